"""Whatever was drawn, as valid two-dimensional geometry."""

import numpy as np
import shapely

from ..core.errors import SitingError
from ..core.model import Geometries, Geometry, geometries
from ..core.parallel import in_chunks
from ..core.shapes import polygon_part
from .formats.drivers import has_gdal
from .limits import MOST_VERTICES
from .source import Rows

# The type codes of WKB points, lines, polygons and their multi-part forms, in two dimensions.
PLAIN_WKB = {bytes([1, kind, 0, 0, 0]) for kind in range(1, 7)}
COLLECTION = 7


def decoded(rows: Rows, title: str) -> Rows:
    """The rows with shapely geometry; None where it is empty or is not all numbers."""
    shapes = rows.geometry.copy()
    encoded = np.flatnonzero(~shapely.is_valid_input(shapes))
    wkb = shapes[encoded].tolist()
    if sum(map(len, wkb)) > 16 * MOST_VERTICES:
        raise SitingError(f"{title} is past the limit of {MOST_VERTICES:,} vertices. Send only the plan's data.")
    for at in [at for at, shape in zip(encoded.tolist(), wkb, strict=True) if shape[:5] not in PLAIN_WKB]:
        plain = _plain(shapes[at])
        rows.curved = rows.curved or len(plain or b"") > len(shapes[at])
        shapes[at] = plain
    with np.errstate(invalid="ignore"):
        wkb = shapes[encoded]
        shapes[encoded] = in_chunks(lambda part: shapely.from_wkb(part, on_invalid="ignore"), wkb, size=2500)
        for at in np.flatnonzero(shapely.is_missing(shapes[encoded]) & wkb.astype(bool)).tolist():
            shapes[encoded[at]] = shapely.from_wkb(_plain(wkb[at]), on_invalid="ignore")
        raised = shapely.has_z(shapes)
        shapes[raised] = shapely.force_2d(shapes[raised])
        shapes[~np.isfinite(shapely.bounds(shapes).sum(axis=1) + shapely.length(shapes))] = None
    rows.geometry = shapes
    return rows


def _plain(wkb: bytes) -> bytes | None:
    if not has_gdal():
        return wkb
    from .formats.gdal_driver import plain_wkb

    return plain_wkb(wkb)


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
