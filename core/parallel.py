"""Run a vectorised function in chunks, on several cores, where the user can cancel between them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .progress import checkpoint

THREADS = min(os.cpu_count() or 1, 8)

_in_a_pool = ContextVar("in_a_pool", default=False)


def in_chunks(function: Callable[..., Any], *arrays: NDArray[Any], size: int = 2000) -> NDArray[Any]:
    """`function(*arrays)`, joined along the last axis.

    Shapely releases the GIL. Prepared geometries are not thread-safe, so none may be passed.
    """

    def chunk(start: int) -> NDArray[Any]:
        checkpoint()
        return np.asarray(function(*(array[start : start + size] for array in arrays)))

    starts = range(0, len(arrays[0]) or 1, size)
    if len(starts) == 1 or _in_a_pool.get():
        return np.concatenate([chunk(start) for start in starts], axis=-1)
    context = copy_context()
    context.run(_in_a_pool.set, True)
    pool = ThreadPoolExecutor(THREADS)
    try:
        jobs = [pool.submit(context.copy().run, chunk, start) for start in starts]
        results = [job.result() for job in jobs]
    finally:
        pool.shutdown(cancel_futures=True)
    return np.concatenate(results, axis=-1)
