"""Records as data frames, and back.

A frame here holds plain Python values, and its shapes are in the site's feet. It has no CRS, and so no pyproj object,
which lets it pass between threads.
"""

from collections.abc import Iterator, Sequence
from dataclasses import MISSING, fields
from enum import EnumType
from operator import attrgetter
from typing import Any, TypeVar, get_type_hints

import numpy as np
import shapely
from geopandas import GeoDataFrame
from pandas import DataFrame

from ...core.geometry.arrays import Geometries, Geometry, geometries
from ...core.geometry.buffers import as_areas
from ...core.progress import checkpoint
from ...core.site.frame import Frame
from .schema import AREA, BOOLEAN, INTEGER, LINE, MIXED, REAL, TEXT, Table

T = TypeVar("T")
# Each table's rows: a GeoDataFrame if it has shapes.
Layers = dict[Table, DataFrame]
BATCH = 4000
DTYPES = {TEXT: object, REAL: float, INTEGER: "Int64", BOOLEAN: "boolean"}


def rows_of(table: Table, records: Sequence[Any], /, **given: Sequence[Any]) -> DataFrame:
    """A row for each record. A column, or `geometry`, is the record's attribute unless its values are `given`."""

    def values(name: str, attribute: str) -> Sequence[Any]:
        return given[name] if name in given else list(map(attrgetter(attribute or name), records))

    cells = np.empty((len(table.columns), len(records)), dtype=object)
    for at, column in enumerate(table.columns):
        checkpoint()
        cells[at] = values(column.name, column.attribute)
    rows = DataFrame(cells.T, columns=table.names, dtype=object)
    return GeoDataFrame(rows, geometry=geometries(values("geometry", ""))) if table.geometry else rows


def records_of(kind: type[T], table: Table, rows: DataFrame, **given: Sequence[Any]) -> list[T]:
    """A dataclass from each row, undoing `rows_of`. A field whose cell is empty takes its default."""
    cells = {column.attribute or column.name: rows[column.name].tolist() for column in table.columns}
    if table.geometry:
        cells["geometry"] = rows.geometry.tolist()
    hints, columns = get_type_hints(kind), {}
    for field in fields(kind):  # type: ignore[arg-type]
        if field.name in cells:
            hint = hints[field.name]
            empty = field.default if field.default is not MISSING else "" if hint is str else None
            typed = isinstance(hint, EnumType) or hint is bool
            columns[field.name] = [empty if c is None else hint(c) if typed else c for c in cells[field.name]]
    named = columns | given
    return [kind(**dict(zip(named, row, strict=True))) for row in zip(*named.values(), strict=True)]


def stored_shapes(table: Table, rows: DataFrame, frame: Frame) -> Geometries:
    """Shapes of the table's one dimension, in the units of the frame's own system."""
    if not table.geometry:
        return np.full(len(rows), None, dtype=object)
    shapes = np.asarray(rows.geometry.array)
    if table.geometry == AREA:
        shapes = as_areas(shapes)
    elif table.geometry != MIXED:
        parts, owners = shapely.get_parts(shapes, return_index=True)
        collect = shapely.multilinestrings if table.geometry == LINE else shapely.multipoints
        shapes = collect(parts, indices=owners, out=np.full(len(shapes), None, dtype=object))
    return shapes if frame.ft_per_unit == 1 else shapely.transform(shapes, lambda xy: xy / frame.ft_per_unit)


def as_multiple(shape: Geometry | None) -> Geometry | None:
    """A layer of areas holds one type, so a lone polygon is stored as a MultiPolygon."""
    return shapely.MultiPolygon([shape]) if isinstance(shape, shapely.Polygon) else shape


def batches(table: Table, rows: DataFrame, frame: Frame) -> Iterator[tuple[list[list[Any]], Geometries]]:
    """Cells and stored shapes, some at a time, so that a county's WKB is never all in memory."""
    for start in range(0, len(rows), BATCH):
        checkpoint()
        some = rows.iloc[start : start + BATCH] if len(rows) > BATCH else rows
        yield some.to_numpy(dtype=object)[:, : len(table.columns)].tolist(), stored_shapes(table, some, frame)


def with_crs(table: Table, rows: DataFrame, frame: Frame) -> GeoDataFrame:
    """The layer as its file holds it. The result must not outlive the thread that it is made on."""
    typed = rows[table.names].astype({column.name: DTYPES[column.kind] for column in table.columns})
    for column in table.columns:
        if column.kind == TEXT:
            typed[column.name] = typed[column.name].map(str, na_action="ignore")
    shapes = geometries(map(as_multiple, stored_shapes(table, rows, frame)))
    return GeoDataFrame(typed, geometry=shapes, crs=frame.authority or frame.wkt)
