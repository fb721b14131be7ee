"""WKB as two-dimensional shapely geometry."""

import struct
from dataclasses import dataclass

import numpy as np
import shapely

from ...core.errors import SitingError
from ...core.geometry.arrays import Geometries, geometries
from ...core.progress import checkpoint
from ..limits import MOST_VERTICES
from ..raw_layer import Rows
from .request import has_gdal

BATCH = 2500
# How points, lines, polygons and their multi-part forms begin: flat, and with Z, M or both. GEOS reads these itself.
FLAT = [struct.pack("<BI", 1, kind) for kind in range(1, 7)]
RAISED = {struct.pack("<BI", 1, kind + more) for kind in range(1, 7) for more in (1000, 2000, 3000, 1 << 31)}


@dataclass
class Decoder:
    """Takes a layer a batch at a time, so that its WKB and its shapes need not both be in memory."""

    title: str
    # Whether an arc was drawn as a line.
    curved: bool = False
    _bytes: int = 0

    def decode(self, batch: list[bytes | None]) -> Geometries:
        checkpoint()
        self._bytes += sum(map(len, filter(None, batch)))
        if self._bytes > 16 * MOST_VERTICES:
            raise SitingError(
                f"{self.title} is past the limit of {MOST_VERTICES:,} vertices. Send only the plan's data."
            )
        wkb = geometries(batch)
        unusual = np.flatnonzero(~np.isin(wkb.astype("S5"), FLAT)).tolist()
        for at in unusual:
            if not wkb[at] or wkb[at][:5] not in RAISED:
                wkb[at] = self._plain(wkb[at])
        with np.errstate(invalid="ignore"):
            shapes = shapely.from_wkb(wkb, on_invalid="ignore")
            for at in np.flatnonzero(shapely.is_missing(shapes)).tolist():
                shapes[at] = shapely.from_wkb(self._plain(wkb[at]), on_invalid="ignore")
            shapes[unusual] = shapely.force_2d(shapes[unusual])
        return shapes

    def _plain(self, wkb: bytes | None) -> bytes | None:
        if not wkb or not has_gdal():
            return wkb or None
        from .gdal_shapes import plain_wkb

        plain, curved = plain_wkb(wkb)
        self.curved |= curved
        return plain


def flat_and_finite(shapes: Geometries) -> Geometries:
    """The shapes without heights, in place; None for one that is empty or is not all numbers."""
    with np.errstate(invalid="ignore"):
        raised = shapely.has_z(shapes)
        shapes[raised] = shapely.force_2d(shapes[raised])
        west, south, east, north = shapely.bounds(shapes).T
        shapes[~np.isfinite(west + south + east + north + shapely.length(shapes))] = None
    return shapes


def decoded(rows: Rows, title: str) -> Rows:
    """The rows with flat and finite shapely geometry."""
    if rows.valid is not None:
        return rows
    shapes, decoder = rows.geometry.copy(), Decoder(title, rows.curved)
    # A batch at a time, since a pass over a whole county finds nothing left in the processor's cache.
    for start in range(0, len(shapes), BATCH):
        batch = shapes[start : start + BATCH]
        encoded = ~shapely.is_valid_input(batch)
        batch[encoded] = decoder.decode(batch[encoded].tolist())
        flat_and_finite(batch)
    rows.geometry, rows.curved = shapes, decoder.curved
    return rows
