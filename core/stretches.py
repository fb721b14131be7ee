"""The stretch of a line that passes a box. A winding line's own box is mostly empty, and most of it is far off."""

import numpy as np
import shapely

from .model import Flags, Floats, Geometries, Indices


def passes(shapes: Geometries, which: Indices, boxes: Floats) -> Flags:
    """For each box, whether the shape `which` may enter it. Only a line is ever found not to."""
    may = shapely.get_dimensions(shapes)[which] != 1
    _, first, last = _spans(shapes, which[~may], boxes[~may], parts=12)
    may[~may] = first <= last
    return may


def stretches(shapes: Geometries, which: Indices, boxes: Floats) -> tuple[Geometries, Flags]:
    """For each box, a stretch of the shape `which` with all that is in the box, and whether it ends outside it.

    None where there is nothing to gain: it is not one line, or its stretches together are longer than it is.
    """
    result, through = np.full(len(which), None, dtype=object), np.zeros(len(which), bool)
    rows = np.flatnonzero(((shapely.get_dimensions(shapes) == 1) & (shapely.get_num_geometries(shapes) == 1))[which])
    points, first, last = _spans(shapes, which[rows], boxes[rows], parts=80)
    counts = np.maximum(last - first + 1, 0)
    shorter = np.bincount(which[rows], counts, len(shapes)) < shapely.get_num_coordinates(shapes)
    cut = shorter[which[rows]] & (counts > 1)
    if cut.any():
        rows, ends = rows[cut], points[np.stack([first[cut], last[cut]])]
        stretch, point = ranges(first[cut], counts[cut])
        result[rows] = shapely.linestrings(points[point], indices=stretch)
        through[rows] = ((ends < boxes[rows, :2]) | (ends > boxes[rows, 2:])).any(axis=2).all(axis=0)
    return result, through


def ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Runs of whole numbers, end to end: which run each is in, and the number."""
    run = np.repeat(np.arange(len(starts)), counts)
    return run, np.arange(len(run)) + (starts + counts - np.cumsum(counts))[run]


def _spans(lines: Geometries, which: Indices, boxes: Floats, parts: int) -> tuple[Floats, Indices, Indices]:
    """The lines' points, and for each box the first and last of them between which its line may be in it.

    Each line is boxed in `parts` parts. Where none meets the box, the first comes after the last.
    """
    asked, which = np.unique(which, return_inverse=True)
    counts, points = shapely.get_num_coordinates(lines[asked])[:, None], shapely.get_coordinates(lines[asked])
    if not len(points):
        return points, which, which
    cuts = np.cumsum(counts)[:, None] - counts + (counts - 1) * np.arange(parts + 1) // parts
    starts, ends = cuts[:, :-1], cuts[:, 1:]
    meets = np.ones((len(which), parts), bool)
    for axis, values in enumerate(points.T):
        low = np.minimum(np.minimum.reduceat(values, starts.ravel()).reshape(ends.shape), values[ends])
        high = np.maximum(np.maximum.reduceat(values, starts.ravel()).reshape(ends.shape), values[ends])
        meets &= (low[which] <= boxes[:, axis + 2, None]) & (high[which] >= boxes[:, axis, None])
    first, last = meets.argmax(axis=1), parts - meets[:, ::-1].argmax(axis=1)
    return points, cuts[which, first], np.where(meets[np.arange(len(which)), first], cuts[which, last], -1)
