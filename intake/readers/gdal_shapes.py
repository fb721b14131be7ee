"""Shapes that GDAL can hold and GEOS cannot."""

from typing import Any

from osgeo import ogr

from ...gdal_settings import local_settings
from .request import ARC_STEP_DEG


def plain_wkb(wkb: bytes) -> tuple[bytes | None, bool]:
    """A curve, a surface of patches or an unclosed ring as plain geometry, and whether it had an arc."""
    try:
        with local_settings({}):
            shape = ogr.CreateGeometryFromWkb(wkb)
            curved = bool(shape.HasCurveGeometry(True))
            if shape.HasCurveGeometry():
                shape = shape.GetLinearGeometry(ARC_STEP_DEG)
            shape = _without_patches(shape)
            shape.FlattenTo2D()
            shape.CloseRings()
            return bytes(shape.ExportToIsoWkb()), curved
    except RuntimeError:
        return None, False


def _without_patches(shape: Any) -> Any:
    kind = ogr.GT_Flatten(shape.GetGeometryType())
    if kind in (ogr.wkbTIN, ogr.wkbPolyhedralSurface, ogr.wkbTriangle):
        return ogr.ForceTo(shape, ogr.wkbMultiPolygon)
    if kind != ogr.wkbGeometryCollection:
        return shape
    collection = ogr.Geometry(ogr.wkbGeometryCollection)
    for at in range(shape.GetGeometryCount()):
        collection.AddGeometry(_without_patches(shape.GetGeometryRef(at).Clone()))
    return collection
