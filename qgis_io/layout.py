"""The map sheet: a print layout that an office can save, edit and use in its place."""

from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsLayoutItemLabel,
    QgsLayoutItemLegend,
    QgsLayoutItemMap,
    QgsLayoutItemPicture,
    QgsLayoutItemScaleBar,
    QgsLayoutMeasurement,
    QgsLayoutPoint,
    QgsLayoutSize,
    QgsLegendStyle,
    QgsPrintLayout,
    QgsReadWriteContext,
    QgsTextFormat,
)
from qgis.PyQt.QtGui import QFont
from qgis.PyQt.QtXml import QDomDocument

from ..core.errors import SitingError
from ..intake.text_files import read_text

PANEL_X, PANEL_WIDTH = 217.0, 54.0
# QGIS 3.42 moved this enum.
COMPONENT = getattr(Qgis, "LegendComponent", None) or QgsLegendStyle.Style


def _text(points: float, bold: bool = False) -> Any:
    text = QgsTextFormat()
    text.setFont(QFont("Arial"))
    text.setSize(points)
    text.setForcedBold(bold)
    return text


def _placed(layout: Any, item: Any, item_id: str, x: float, y: float, width: float, height: float) -> Any:
    item.setId(item_id)
    layout.addLayoutItem(item)
    item.attemptMove(QgsLayoutPoint(x, y))
    item.attemptResize(QgsLayoutSize(width, height))
    return item


def default_layout(project: Any) -> Any:
    """US Letter, landscape. Names reach the labels as variables, whose text is never evaluated."""
    layout = QgsPrintLayout(project)
    layout.initializeDefaults()
    layout.pageCollection().page(0).setPageSize(QgsLayoutSize(279.4, 215.9))
    map_item = _placed(layout, QgsLayoutItemMap(layout), "map", 10, 10, 203.2, 195.9)
    map_item.setFrameEnabled(True)
    map_item.setFrameStrokeWidth(QgsLayoutMeasurement(0.3))
    for name, text, y, height, style in (
        ("title", "[% @site_name %]", 10, 10.5, _text(11, bold=True)),
        (
            "sheet",
            "[% @sheet_title %]\n[% @rule_title %]\nVerdict: [% @verdict %]. Reviewed [% @reviewed_on %]",
            21,
            14,
            _text(8),
        ),
        ("scale", "[% @sheet_scale %]", 164, 5, _text(8, bold=True)),
        ("office", "[% @office %]", 198, 8, _text(8)),
    ):
        width = PANEL_WIDTH - (13 if name == "scale" else 0)
        label = _placed(layout, QgsLayoutItemLabel(layout), name, PANEL_X, y, width, height)
        label.setText(text)
        label.setTextFormat(style)

    legend = _placed(layout, QgsLayoutItemLegend(layout), "legend", PANEL_X, 36, PANEL_WIDTH, 125)
    legend.setLinkedMap(map_item)
    legend.setBoxSpace(0)
    legend.setSymbolWidth(6)
    legend.setSymbolHeight(2.8)
    legend.rstyle(COMPONENT.SymbolLabel).setTextFormat(_text(7.5))
    legend.rstyle(COMPONENT.Symbol).setMargin(QgsLegendStyle.Side.Top, 1.1)
    legend.rstyle(COMPONENT.Hidden).setMargin(QgsLegendStyle.Side.Top, 0)

    bar = _placed(layout, QgsLayoutItemScaleBar(layout), "scale bar", PANEL_X - 1, 169, PANEL_WIDTH, 10)
    bar.setStyle("Single Box")
    bar.setLinkedMap(map_item)
    bar.setUnits(Qgis.DistanceUnit.Feet)
    bar.setUnitLabel("ft")
    bar.setNumberOfSegments(2)
    bar.setNumberOfSegmentsLeft(0)
    bar.setHeight(1.5)
    bar.setLabelBarSpace(1)
    bar.setTextFormat(_text(7))
    north = _placed(layout, QgsLayoutItemPicture(layout), "north arrow", PANEL_X + PANEL_WIDTH - 12, 164, 12, 14)
    north.setPicturePath(str(Path(__file__).parent.parent / "resources" / "icons" / "north.svg"))
    north.setLinkedMap(map_item)
    north.setNorthMode(QgsLayoutItemPicture.NorthMode.TrueNorth)
    logo = _placed(layout, QgsLayoutItemPicture(layout), "logo", PANEL_X, 181, PANEL_WIDTH, 16)
    logo.setPictureAnchor(QgsLayoutItemPicture.ReferencePoint.LowerLeft)
    return layout


def sheet_layout(project: Any, template: Path | None) -> Any:
    if template is None:
        return default_layout(project)
    layout, document = QgsPrintLayout(project), QDomDocument()
    document.setContent(read_text(template, str(template)))
    if not layout.loadFromTemplate(document, QgsReadWriteContext())[1] or not isinstance(
        layout.itemById("map"), QgsLayoutItemMap
    ):
        raise SitingError(
            f"{template} is not a layout template with a map whose id is “map”. Start from the one that the "
            "Stormwater Siting menu saves."
        )
    return layout


def save_default_layout(project: Any, path: Path) -> None:
    if not default_layout(project).saveAsTemplate(str(path), QgsReadWriteContext()):
        raise SitingError(f"{path} could not be written. Choose another folder.")
