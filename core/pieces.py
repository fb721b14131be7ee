"""Large shapes cut small, so that a surface beside a great lake meets only the shore near it."""

from dataclasses import dataclass

import numpy as np
import shapely

from .model import Geometries, Geometry, Indices, geometries
from .progress import checkpoint

PIECE_VERTICES = 400


@dataclass(frozen=True)
class Pieces:
    geometry: Geometries
    owner: Indices

    @staticmethod
    def of(shapes: Geometries) -> "Pieces":
        large = shapely.get_num_coordinates(shapes) > PIECE_VERTICES
        parts, owners = [shapes[~large]], [np.flatnonzero(~large)]
        for row in np.flatnonzero(large):
            parts.append(geometries(_cut(shapes[row])))
            owners.append(np.full(len(parts[-1]), row))
        return Pieces(np.concatenate(parts), np.concatenate(owners))


def _cut(shape: Geometry) -> list[Geometry]:
    done, waiting = [], [shape]
    while waiting:
        checkpoint()
        part = waiting.pop()
        west, south, east, north = part.bounds
        if shapely.get_num_coordinates(part) <= PIECE_VERTICES or max(east - west, north - south) < 50:
            done.append(part)
            continue
        # Off the middle, so that a cut does not fall on the vertices of a regular shape.
        if east - west > north - south:
            cut = west + (east - west) * 0.500713
            boxes = [(west - 1, south - 1, cut, north + 1), (cut, south - 1, east + 1, north + 1)]
        else:
            cut = south + (north - south) * 0.500713
            boxes = [(west - 1, south - 1, east + 1, cut), (west - 1, cut, east + 1, north + 1)]
        waiting += [half for half in _halves(part, boxes) if not half.is_empty]
    return done


def _halves(shape: Geometry, boxes: list[tuple[float, float, float, float]]) -> list[Geometry]:
    """The quick clip promises nothing, so it is used only where it has lost nothing."""
    size = shapely.area if shape.area else shapely.length
    try:
        halves = [shapely.clip_by_rect(shape, *box) for box in boxes]
        if size(shape) and abs(size(halves).sum() - size(shape)) <= 1e-9 * size(shape):
            return halves
    except shapely.errors.GEOSException:
        pass
    return [shapely.intersection(shapely.make_valid(shape), shapely.box(*box)) for box in boxes]
