"""Progress and cancelling, for code too deep to be handed callbacks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from .errors import Cancelled

T = TypeVar("T")
Progress = Callable[[float, str], None]
IsCancelled = Callable[[], bool]

_watchers: ContextVar[tuple[Progress | None, IsCancelled | None]] = ContextVar("watchers", default=(None, None))


@contextmanager
def watched(progress: Progress | None, cancelled: IsCancelled | None) -> Iterator[None]:
    """Send this thread's steps to the callbacks. One that is None stays as it was."""
    outer = _watchers.get()
    token = _watchers.set((progress or outer[0], cancelled or outer[1]))
    try:
        yield
    finally:
        _watchers.reset(token)


def is_cancelled() -> bool:
    cancelled = _watchers.get()[1]
    return bool(cancelled and cancelled())


def checkpoint() -> None:
    """Stop here if the user has cancelled."""
    if is_cancelled():
        raise Cancelled


def cancellable(items: Iterable[T]) -> Iterator[T]:
    """The items, with a checkpoint now and then."""
    for count, item in enumerate(items):
        if count % 2000 == 0:
            checkpoint()
        yield item


def step(fraction: float, text: str) -> None:
    checkpoint()
    if progress := _watchers.get()[0]:
        progress(fraction, text)
