"""Files are written whole or not at all."""

import os
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.errors import SitingError

PARTIAL = ".partial"
# A draft older than this was left by a run that was killed.
ABANDONED_SECONDS = 3600


@contextmanager
def replacing(folder: Path) -> Iterator[Callable[[str], Path]]:
    """Gives a draft path for each file name. When all are written they take their places, in that order."""
    drafts: dict[Path, Path] = {}
    current = folder

    def draft(name: str) -> Path:
        nonlocal current
        current = folder / name
        drafts[current] = folder / f".{name}.{uuid.uuid4().hex[:8]}{PARTIAL}"
        return drafts[current]

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob(f".*{PARTIAL}"):
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > ABANDONED_SECONDS:
                    old.unlink()
        yield draft
        for path in drafts.values():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        for current, path in drafts.items():
            path.replace(current)
    except (OSError, sqlite3.Error) as error:
        raise SitingError(
            f"{current} could not be written ({getattr(error, 'strerror', None) or error}). Close it in other "
            "programs, "
            "check the free space and your permissions, or choose another folder. Earlier results are as they were."
        ) from None
    finally:
        for path in drafts.values():
            with suppress(OSError):
                path.unlink()
