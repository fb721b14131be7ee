"""Review submittals, each apart from the others and from the program that asked."""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack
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
    stop, own = threading.Event(), threading.local()
    # How far each submittal has got, and the step that was last heard of.
    shares, latest = [0.0] * len(paths), ""

    def start_worker() -> None:
        own.worker = workers.enter_context(Worker(options, stop.is_set))

    def work(at: int) -> Outcome:
        def progress(share: float, text: str) -> None:
            nonlocal latest
            shares[at], latest = share, text if len(paths) == 1 else f"{names[at]}: {text}"

        outcome = _review(own.worker, paths[at], names[at], out, inbox, progress)
        shares[at] = 1.0
        return outcome

    with ExitStack() as workers, ThreadPoolExecutor(max(jobs, 1), initializer=start_worker) as pool:
        places = {pool.submit(work, at): at for at in range(len(paths))}
        pending, said = set(places), ""
        try:
            while pending:
                checkpoint()
                done, pending = wait(pending, 0.05, FIRST_COMPLETED)
                if latest != said:
                    step(sum(shares) / len(paths), said := latest)
                for future in sorted(done, key=places.__getitem__):
                    finished(future.result())
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in places]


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
