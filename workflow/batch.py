"""Review submittals, each apart from the others and from the program that asked."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..core.errors import SitingError
from ..core.progress import checkpoint, is_cancelled, step
from ..core.terms import Verdict
from ..intake.site.inspection import Inspection, LayerReport
from ..report.stamp import REVIEW_FILE
from ..report.summary import Outcome
from .naming import output_names
from .options import Options, check_options
from .processes import Worker


def review_all(
    paths: list[Path],
    out: Path,
    options: Options,
    *,
    jobs: int = 1,
    inbox: bool = False,
    finished: Callable[[Outcome], None] = lambda outcome: None,
) -> list[Outcome]:
    """An outcome for each path, in order. In an `inbox`, what has not changed is skipped and no link is followed.

    Progress and `finished` are called on this thread.
    """
    check_options(options)
    for path in (*paths, *options.paths):
        if out.resolve().is_relative_to(path.resolve()):
            raise SitingError(
                f"The results would be written into {path}, which is an input. Choose another output folder."
            )
    names = output_names(paths, out)
    waiting = list(range(len(paths)))[::-1]
    events: queue.SimpleQueue[tuple[int, Outcome | tuple[float, str]]] = queue.SimpleQueue()
    stop, lock = threading.Event(), threading.Lock()

    def work() -> None:
        with Worker(options, stop.is_set) as worker:
            while not stop.is_set():
                with lock:
                    if not waiting:
                        return
                    at = waiting.pop()
                report = lambda fraction, text, at=at: events.put((at, (fraction, text)))  # noqa: E731
                events.put((at, _review(worker, paths[at], names[at], out, inbox, report)))

    outcomes: dict[int, Outcome] = {}
    done = [0.0] * len(paths)
    with ThreadPoolExecutor(max(jobs, 1)) as pool:
        threads = [pool.submit(work) for _ in range(min(max(jobs, 1), len(paths)))]
        try:
            while len(outcomes) < len(paths):
                checkpoint()
                try:
                    at, event = events.get(timeout=0.1)
                except queue.Empty:
                    for thread in filter(lambda thread: thread.done(), threads):
                        thread.result()
                    continue
                if isinstance(event, Outcome):
                    outcomes[at], done[at] = event, 1.0
                    finished(event)
                else:
                    done[at] = event[0]
                    step(sum(done) / len(paths), event[1] if len(paths) == 1 else f"{names[at]}: {event[1]}")
        finally:
            stop.set()
    return [outcomes[at] for at in range(len(paths))]


def _review(
    worker: Worker, path: Path, name: str, out: Path, inbox: bool, progress: Callable[[float, str], None]
) -> Outcome:
    try:
        if inbox and path.is_symlink():
            raise SitingError(f"{path.name} is a link, which is never followed. Put the file itself in the folder.")
        result = worker.do(
            {"path": str(path), "name": name, "folder": str(out / name), "skip_unchanged": inbox}, progress
        )
    except SitingError as error:
        earlier = " Its folder still holds an earlier run's results." if (out / name / REVIEW_FILE).exists() else ""
        return Outcome(name, Verdict.ERROR, message=f"{error}{earlier}")
    return Outcome(verdict=Verdict(result.pop("verdict")), **result)


def inspect_apart(path: Path, options: Options) -> Inspection:
    check_options(options)
    with Worker(options, is_cancelled) as worker:
        result = worker.do({"path": str(path)}, lambda fraction, text: None)
    return Inspection(layers=[LayerReport(**layer) for layer in result.pop("layers")], **result)
