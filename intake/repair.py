"""Whatever was drawn, as valid geometry."""

import numpy as np
import shapely

from ..core.model import Geometries, Geometry, geometries
from ..core.parallel import in_chunks
from ..core.shapes import polygon_part
from .source import Rows

COLLECTION = 7


def repaired(shapes: Geometries) -> tuple[Geometries, list[int]]:
    """The shapes made valid, and the rows of those that were not."""
    broken = np.flatnonzero(~in_chunks(shapely.is_valid, shapes, size=5000) & ~shapely.is_missing(shapes))
    shapes = shapes.copy()
    shapes[broken] = geometries(map(made_valid, shapes[broken]))
    return shapes, broken.tolist()


def made_valid(shape: Geometry) -> Geometry:
    """Keeps all the ground that was drawn: both lobes of a bow tie, and where two parts overlap."""
    parts = []
    for part in shapely.get_parts(shapely.get_parts(shape)):
        valid = shapely.make_valid(part)
        parts += [polygon_part(valid), shapely.make_valid(part.buffer(0))] if valid.area else [valid]
    return shapely.union_all(parts)


def by_dimension(rows: Rows) -> Rows:
    """A row for each kind of geometry in a collection."""
    mixed = shapely.get_type_id(rows.geometry) == COLLECTION
    if not mixed.any():
        return rows
    order, shapes = [], []
    for at, shape in enumerate(rows.geometry):
        own = [shape]
        if mixed[at]:
            parts = shapely.get_parts(shapely.get_parts(shapely.get_parts(shape)))
            dimensions = shapely.get_dimensions(parts)
            own = [shapely.union_all(parts[dimensions == each]) for each in np.unique(dimensions)] or [None]
        order += [at] * len(own)
        shapes += own
    rows = rows.take(order)
    rows.geometry = geometries(shapes)
    return rows
