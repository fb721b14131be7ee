"""Bring a review, or one finding, into view."""

from typing import Any

import shapely
from qgis.core import QgsCoordinateTransform, QgsCsException, QgsGeometry, QgsProject, QgsRectangle

from ..core.checks.findings import Finding
from ..core.site.frame import Frame
from ..qgis_io.results import crs_of

MARGIN_FT = 70.0


def zoom_to(canvas: Any, bounds: tuple[float, ...], frame: Frame) -> None:
    edges = (edge + side * MARGIN_FT for edge, side in zip(bounds, (-1, -1, 1, 1), strict=True))
    transform = QgsCoordinateTransform(crs_of(frame), canvas.mapSettings().destinationCrs(), QgsProject.instance())
    try:
        canvas.setExtent(transform.transformBoundingBox(QgsRectangle(*(edge / frame.ft_per_unit for edge in edges))))
    except QgsCsException:
        return  # the project's CRS does not reach the site
    canvas.refresh()


def flash(canvas: Any, finding: Finding, frame: Frame) -> None:
    if finding.geometry is None:
        return
    zoom_to(canvas, finding.geometry.bounds, frame)
    # Grown a little, so that a sliver's flash can be seen.
    shape = shapely.transform(finding.geometry.buffer(2), lambda xy: xy / frame.ft_per_unit)
    canvas.flashGeometries([QgsGeometry.fromWkt(shape.wkt)], crs_of(frame))
