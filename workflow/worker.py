"""The process that opens submitted files, so that one which crashes GDAL takes nothing else with it.

It reads a job on each line of its input, and answers with lines of progress and then a result.
"""

import json
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..core.errors import Cancelled, SitingError
from ..core.progress import watched
from .inspecting import inspect_path
from .options import Options
from .reviewing import review_path
from .session import ReviewSession, open_session

Message = dict[str, Any]


class JobRunner:
    """Does jobs that share their options. The reference data is opened once, for the first of them."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._desk: ReviewSession | None = None

    def answer(self, job: Message) -> Message:
        try:
            if self._desk is None:
                options: Message = {
                    name: tuple(value) if isinstance(value, list) else value for name, value in job["options"].items()
                }
                self._desk = self._stack.enter_context(open_session(Options(**options)))
            path = Path(job["path"])
            if "folder" not in job:
                return {"result": asdict(inspect_path(self._desk, path))}
            return {
                "result": asdict(review_path(self._desk, path, job["name"], Path(job["folder"]), job["skip_unchanged"]))
            }
        except SitingError as error:
            return {"error": str(error)}
        except Cancelled:
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return {
                "error": f"{Path(job['path']).name} met a fault in Stormwater Siting ({type(error).__name__}: "
                f"{error}, in "
                f"{Path(place.filename).name} line {place.lineno}). Please report it, with the file if you can."
            }


def serve() -> None:
    # Whatever a library prints must not get into the answers.
    answers = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[str] = queue.SimpleQueue()

    def send(message: Message) -> None:
        print(json.dumps(message), file=answers, flush=True)

    with ExitStack() as stack, watched(lambda fraction, text: send({"progress": [fraction, text]}), None):
        runner = JobRunner(stack)
        threading.Thread(target=_listen, args=(jobs.put,), daemon=True).start()
        while True:
            send(runner.answer(json.loads(jobs.get())))


def _listen(put: Callable[[str], None]) -> None:
    for line in sys.stdin:
        put(line)
    os._exit(0)  # the parent has gone, or is done with us
