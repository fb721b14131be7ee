"""Run a vectorised function in chunks, on several cores, where the user can cancel between them."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .progress import checkpoint

T = TypeVar("T")
THREADS = min(os.cpu_count() or 1, 8)


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator["Future[T]"]:
    """Start geometry work on another thread, to run beside Python work that holds the GIL."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(copy_context().run, work)


def in_chunks(function: Callable[..., Any], *arrays: NDArray[Any], size: int = 2000) -> NDArray[Any]:
    """`function(*arrays)`, joined along the last axis.

    Shapely releases the GIL. Prepared geometries are not thread-safe, so none may be passed.
    """
    checkpoint()
    count = len(arrays[0])
    if count <= size:
        return np.asarray(function(*arrays))
    pool = ThreadPoolExecutor(THREADS)
    try:
        jobs = [
            pool.submit(function, *(array[start : start + size] for array in arrays)) for start in range(0, count, size)
        ]
        results = []
        for job in jobs:
            results.append(job.result())
            checkpoint()
    finally:
        pool.shutdown(cancel_futures=True)
    return np.concatenate(results, axis=-1)
