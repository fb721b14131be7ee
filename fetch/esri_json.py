"""Read what an ArcGIS service says: its errors, coordinate systems, attributes and geometry."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..core.errors import SitingError
from ..core.geometry.arrays import Geometries, geometries
from ..intake.readers.gdal.drivers import open_layers
from ..intake.readers.gdal.request import OpenRequest
from ..intake.schema import agency_codes
from ..intake.spatial.crs import Projections
from ..scratch import scratch_folder
from .web import Refused, ServiceError, json_object, quoted

# The key that holds the coordinates of each kind of geometry.
GEOMETRY_TYPES = {
    "rings": "esriGeometryPolygon",
    "paths": "esriGeometryPolyline",
    "points": "esriGeometryMultipoint",
    "x": "esriGeometryPoint",
}


def parsed(body: bytes) -> dict[str, Any]:
    """A reply's JSON. ArcGIS sends most of its errors this way, with HTTP 200."""
    reply = json_object(body)
    if error := reply.get("error"):
        words = " ".join(map(str, [error.get("message") or "", *(error.get("details") or ())]))
        code = error.get("code")
        raise Refused(f"the service answered with error {code}, {quoted(words)}", code if type(code) is int else 500)
    return reply


def crs_of(reference: dict[str, Any] | None, projections: Projections) -> str | None:
    given = reference or {}
    codes = [
        f"{authority}:{given[key]}"
        for key in ("latestWkid", "wkid")
        if given.get(key)
        for authority in ("EPSG", "ESRI")
    ]
    return next((text for text in (*codes, given.get("wkt")) if projections.system(text)), None)


def columns_of(features: list[dict[str, Any]], fields: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """The attributes by field. A code gives way to its label, unless it is an agency's code that a review reads."""
    labels = {
        field["name"]: {entry["code"]: entry["name"] for entry in (field.get("domain") or {}).get("codedValues", ())}
        for field in fields
    }
    columns: dict[str, list[Any]] = {}
    # The GeoPackage needs these two names for itself.
    taken = {"fid", "geom", "geometry"}
    for name in dict.fromkeys(name for feature in features for name in feature["attributes"]):
        # A join puts each field's table before its name. The first table's field gets the plain name.
        plain = name.rpartition(".")[2]
        ours = plain if plain.lower() not in taken else name.replace(".", "_")
        while ours.lower() in taken:
            ours += "_"
        taken.add(ours.lower())
        own_labels = {} if plain.lower() in agency_codes.FIELDS else labels.get(name, {})
        cells = [feature["attributes"].get(name) for feature in features]
        columns[ours] = [own_labels.get(cell, cell) for cell in cells]
    return columns


def shapes_of(features: list[dict[str, Any]]) -> Geometries:
    """Each feature's geometry, or None where it is empty. GDAL works out which rings are holes."""
    given = [feature.get("geometry") or {} for feature in features]
    shapes = geometries([None] * len(given))
    for key, kind in GEOMETRY_TYPES.items():
        rows = [at for at, geometry in enumerate(given) if geometry.get(key) not in (None, [], "NaN")]
        if rows:
            # Only coordinates reach GDAL, which would follow a link to another page.
            bare = [
                {"attributes": {}, "geometry": {k: given[at][k] for k in (key, "y") if k in given[at]}} for at in rows
            ]
            shapes[rows] = _read_by_gdal({"geometryType": kind, "fields": [], "features": bare})
    return shapes


def _read_by_gdal(collection: dict[str, Any]) -> Geometries:
    with scratch_folder() as folder, ExitStack() as stack:
        path = Path(folder, "reply.json")
        path.write_text(json.dumps(collection), encoding="ascii")
        request = OpenRequest(path, "The reply", "ESRIJSON", config={"OGR_ORGANIZE_POLYGONS": "DEFAULT"})
        try:
            shapes = open_layers(request, stack)[0].read([], None).geometry
        except SitingError:
            shapes = geometries(())
    if len(shapes) != len(collection["features"]):
        raise ServiceError("the geometry in its reply cannot be read")
    return shapes
