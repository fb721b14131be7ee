"""Write GeoPackages with SQLite alone: one writer, with or without GDAL, that can store styles too."""

import sqlite3
import struct
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..core.geometry.arrays import Floats, geometries
from ..core.geometry.buffers import POLYGON, as_areas
from ..core.progress import checkpoint
from ..core.site.frame import Frame
from .schema import AREA, LINE, Table
from .styles import style_of

WGS84 = Frame(
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
    'UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]',
    "WGS 84",
    authority="EPSG:4326",
)
OWN_SRS_ID = 100_000
BATCH = 250
# From this many rows on, large pages are quicker to write. They would only bloat the file of one site.
LARGE_FROM = 10_000
# How the WKB of a MultiPolygon of one part begins. Writing that is quicker than having GEOS copy each polygon.
ONE_POLYGON = struct.pack("<BII", 1, 6, 1)
SKELETON = """
pragma application_id = 1196444487;
pragma user_version = 10300;
pragma journal_mode = off;
pragma synchronous = off;
create table gpkg_spatial_ref_sys (
  srs_name TEXT not null, srs_id INTEGER not null primary key, organization TEXT not null,
  organization_coordsys_id INTEGER not null, definition TEXT not null, description TEXT);
create table gpkg_contents (
  table_name TEXT not null primary key, data_type TEXT not null, identifier TEXT unique, description TEXT default '',
  last_change DATETIME not null default (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
  min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER references gpkg_spatial_ref_sys(srs_id));
create table gpkg_geometry_columns (
  table_name TEXT not null unique references gpkg_contents(table_name), column_name TEXT not null,
  geometry_type_name TEXT not null, srs_id INTEGER not null references gpkg_spatial_ref_sys(srs_id),
  z TINYINT not null, m TINYINT not null, primary key (table_name, column_name));
insert into gpkg_spatial_ref_sys values
  ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', null),
  ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', null);
"""
STYLES = """
create table if not exists layer_styles (
  id INTEGER primary key autoincrement not null, f_table_catalog TEXT(256), f_table_schema TEXT(256),
  f_table_name TEXT(256), f_geometry_column TEXT(256), styleName TEXT(30), styleQML TEXT, styleSLD TEXT,
  useAsDefault BOOLEAN, description TEXT, owner TEXT(30), ui TEXT(30),
  update_time DATETIME default (strftime('%Y-%m-%dT%H:%M:%fZ','now')))
"""


@dataclass(frozen=True)
class Content:
    """A table's rows, with their shapes in the frame's feet."""

    table: Table
    rows: Sequence[Sequence[Any]]
    shapes: Sequence[Any] = ()
    # Its name in the file, if not the table's own.
    layer: str = ""

    def batches(self, frame: Frame) -> Iterator[tuple[Sequence[Sequence[Any]], list[bytes | None], Floats]]:
        """The rows, some at a time, with WKB of the table's one type and its bounds, in the frame's own units."""
        for start in range(0, len(self.rows), BATCH):
            checkpoint()
            rows, shapes = self.rows[start : start + BATCH], geometries(self.shapes[start : start + BATCH])
            if self.table.geometry == AREA:
                shapes = as_areas(shapes)
            elif self.table.geometry:
                parts, owners = shapely.get_parts(shapes, return_index=True)
                collect = shapely.multilinestrings if self.table.geometry == LINE else shapely.multipoints
                shapes = collect(parts, indices=owners, out=np.full(len(shapes), None, dtype=object))
            else:
                shapes = np.full(len(rows), None, dtype=object)
            if frame.ft_per_unit != 1:
                shapes = shapely.transform(shapes, lambda xy: xy / frame.ft_per_unit)
            wkb = shapely.to_wkb(shapes, byte_order=1).tolist()
            wkb = [ONE_POLYGON + own if own and own[1] == POLYGON else own for own in wkb]
            yield rows, wkb, shapely.bounds(shapes)


def write_geopackage(
    path: Path, frame: Frame, contents: Sequence[Content], styles: dict[str, str] | None = None
) -> None:
    """Make a new file. Each table gets its own style, unless `styles` has one for it."""
    with closing(sqlite3.connect(path)) as db:
        if any(len(content.rows) >= LARGE_FROM for content in contents):
            db.execute("pragma page_size = 65536")
        db.executescript(SKELETON)
        _add_system(db, WGS84)
        srs_id = _add_system(db, frame)
        for content in contents:
            _add_table(db, content, frame, srs_id)
            store_style(
                db,
                content.layer or content.table.name,
                (styles or {}).get(content.table.name) or style_of(content.table),
            )
        db.commit()


def _add_system(db: sqlite3.Connection, frame: Frame) -> int:
    organization, _, code = frame.authority.partition(":")
    if not code.isdigit():
        organization, code = "NONE", str(OWN_SRS_ID)
    db.execute(
        "insert or ignore into gpkg_spatial_ref_sys values (?, ?, ?, ?, ?, null)",
        (frame.name, int(code), organization, int(code), frame.wkt),
    )
    return int(code)


def _add_table(db: sqlite3.Connection, content: Content, frame: Frame, srs_id: int) -> None:
    table, layer = content.table, content.layer or content.table.name
    quoted = '"{}"'.format(layer.replace('"', '""'))
    # The columns' names are the schema's own, and users' text goes in as parameters only.
    columns = [f"geom {table.geometry}"] * bool(table.geometry) + [f'"{c.name}" {c.kind}' for c in table.columns]
    db.execute(f"create table {quoted} (fid INTEGER primary key autoincrement not null, {', '.join(columns)})")
    insert = f"insert into {quoted} values (null{', ?' * len(columns)})"  # nosec B608
    low = high = np.full(2, np.nan)
    for rows, wkb, boxes in content.batches(frame):
        if table.geometry:
            low, high = np.fmin(low, np.fmin.reduce(boxes[:, :2])), np.fmax(high, np.fmax.reduce(boxes[:, 2:]))
            rows = [(blob, *row) for blob, row in zip(_blobs(wkb, boxes, srs_id), rows, strict=True)]
        db.executemany(insert, rows)
    bounds = [*low.tolist(), *high.tolist()]  # SQLite stores NaN as null
    db.execute(
        "insert into gpkg_contents (table_name, data_type, identifier, description, min_x, min_y, max_x, "
        "max_y, srs_id) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            layer,
            "features" if table.geometry else "attributes",
            layer,
            table.title,
            *bounds,
            srs_id if table.geometry else None,
        ),
    )
    if table.geometry:
        db.execute("insert into gpkg_geometry_columns values (?, 'geom', ?, ?, 0, 0)", (layer, table.geometry, srs_id))


def _blobs(shapes: list[bytes | None], boxes: Floats, srs_id: int) -> list[bytes | None]:
    """The header is "GP", version 0, little-endian with an x-y envelope, the system, and then that envelope."""
    return [
        wkb and struct.pack("<2sBBi4d", b"GP", 0, 3, srs_id, west, east, south, north) + wkb
        for wkb, (west, south, east, north) in zip(shapes, boxes.tolist(), strict=True)
    ]


def store_style(db: sqlite3.Connection, layer: str, qml: str) -> None:
    """As QGIS stores a layer's default style, so that it opens styled in any project."""
    db.execute(STYLES)
    db.execute(
        "insert or ignore into gpkg_contents (table_name, data_type, identifier) values ('layer_styles', "
        "'attributes', 'layer_styles')"
    )
    column = db.execute("select column_name from gpkg_geometry_columns where table_name = ?", (layer,)).fetchone()
    db.execute("delete from layer_styles where f_table_name = ? and styleName = ?", (layer, layer))
    db.execute("update layer_styles set useAsDefault = 0 where f_table_name = ?", (layer,))
    db.execute(
        "insert into layer_styles (f_table_catalog, f_table_schema, f_table_name, f_geometry_column, "
        "styleName, styleQML, "
        "styleSLD, useAsDefault, description, owner) values ('', '', ?, ?, ?, ?, '', 1, 'Stormwater Siting', '')",
        (layer, column[0] if column else "", layer, qml),
    )


def read_table(db: sqlite3.Connection, table: Table, frame: Frame) -> Content:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    shape = "geom" if table.geometry else "null"
    rows = db.execute(f"select {shape}, {names} from {table.name} order by fid").fetchall()  # nosec B608
    envelope_bytes = (0, 32, 48, 48, 64, 0, 0, 0)
    shapes = shapely.from_wkb(
        geometries(row[0] and row[0][8 + envelope_bytes[row[0][3] >> 1 & 7] :] for row in rows), on_invalid="ignore"
    )
    return Content(table, [row[1:] for row in rows], list(shapely.transform(shapes, lambda xy: xy * frame.ft_per_unit)))
