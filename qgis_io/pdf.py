"""A review as a PDF: the report, an overview and map sheets. Needs the main thread, and no display."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsExpressionContextUtils,
    QgsFeature,
    QgsFillSymbol,
    QgsGeometry,
    QgsLayoutExporter,
    QgsLayoutItemLegend,
    QgsLayoutItemPicture,
    QgsLayoutItemScaleBar,
    QgsLegendRenderer,
    QgsPalLayerSettings,
    QgsProject,
    QgsRectangle,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtCore import QMarginsF, QRectF, QSizeF, Qt, QUrl
from qgis.PyQt.QtGui import (
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from ..core.decisions import standing
from ..core.errors import SitingError
from ..core.progress import checkpoint, step
from ..core.review import Review
from ..report.atomic import replacing
from ..report.letter import logo_of, report_html
from ..report.review_file import read_review
from ..report.sheets import CROWDED, Sheet, sheets_of
from ..report.stamp import REVIEW_FILE
from .layout import COMPONENT, sheet_layout
from .results import crs_of, styled_layer, tables_to_show

DPI = 300
# The text is laid out as for a screen of this many dots to the inch, and scaled to the page.
TEXT_DPI = 96
HEADING_ROOM = 1.25 * TEXT_DPI
LETTER_IN, MARGIN_IN = (8.5, 11.0), 0.75


def review_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [*path.glob(REVIEW_FILE), *sorted(path.glob(f"*/{REVIEW_FILE}"))]
    if not found:
        raise SitingError(
            f"{path} holds no {REVIEW_FILE}. Give a review file, or the folder that a review was written to."
        )
    return found


class _Pages:
    """A PDF whose pages may differ in size."""

    def __init__(self, path: Path, title: str) -> None:
        self.writer, self.painter = QPdfWriter(str(path)), QPainter()
        self.writer.setResolution(DPI)
        self.writer.setTitle(title)
        self.writer.setCreator("Stormwater Siting")

    def turn(self, width_in: float, height_in: float) -> Any:
        size = QPageSize(QSizeF(min(width_in, height_in), max(width_in, height_in)), QPageSize.Unit.Inch)
        way = QPageLayout.Orientation.Landscape if width_in > height_in else QPageLayout.Orientation.Portrait
        self.writer.setPageLayout(QPageLayout(size, way, QMarginsF()))
        if not (self.writer.newPage() if self.painter.isActive() else self.painter.begin(self.writer)):
            raise OSError("a page could not be started")
        return self.painter

    def close(self) -> None:
        if self.painter.isActive():
            self.painter.end()
        del self.painter, self.writer


def export_pdf(reviews: list[Path], target: Path, template: Path | None = None) -> None:
    """One PDF, with each review in turn."""
    if target.suffix.lower() != ".pdf":
        raise SitingError(f"{target} is not the name of a PDF file. Give one that ends in .pdf.")
    with replacing(target.parent) as draft:
        file = draft(target.name)
        pages = _Pages(file, "Stormwater siting review")
        try:
            for place, path in enumerate(reviews):
                review = standing(read_review(path))
                step(place / len(reviews), f"Drawing {review.name}")
                _print_report(pages, review)
                _print_sheets(pages, review, path, template)
        finally:
            pages.close()
        # Qt does not say when the disk fills.
        if b"%%EOF" not in file.read_bytes()[-32:]:
            raise OSError("it was cut short")


def _print_report(pages: _Pages, review: Review) -> None:
    width, height = ((side - 2 * MARGIN_IN) * TEXT_DPI for side in LETTER_IN)
    screen = QImage(1, 1, QImage.Format.Format_RGB32)
    screen.setDotsPerMeterX(round(TEXT_DPI / 0.0254))
    screen.setDotsPerMeterY(round(TEXT_DPI / 0.0254))
    font = QFont("Arial")
    font.setPointSizeF(9.5)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(screen)
    document.setUseDesignMetrics(True)
    document.setDefaultFont(font)
    document.setDocumentMargin(0)
    if logo := logo_of(review):
        document.addResource(
            QTextDocument.ResourceType.ImageResource,
            QUrl("logo"),
            QImage.fromData(base64.b64decode(logo.partition(",")[2])),
        )
    document.setHtml(report_html(review, for_print=True))
    document.setPageSize(QSizeF(width, height))
    _keep_headings_with_their_text(document)
    font.setPixelSize(10)
    for page in range(document.pageCount()):
        checkpoint()
        painter = pages.turn(*LETTER_IN)
        painter.save()
        painter.scale(DPI / TEXT_DPI, DPI / TEXT_DPI)
        painter.translate(MARGIN_IN * TEXT_DPI, MARGIN_IN * TEXT_DPI)
        painter.setFont(font)
        footer = f"{review.name}, page {page + 1} of {document.pageCount()}"
        painter.drawText(QRectF(0, height + 20, width, 20), Qt.AlignmentFlag.AlignRight, footer)
        painter.translate(0, -page * height)
        # Without a palette of its own, the text would take a dark theme's white.
        context = document.documentLayout().PaintContext()
        context.palette.setColor(context.palette.ColorRole.Text, Qt.GlobalColor.black)
        context.clip = QRectF(0, page * height, width, height)
        painter.setClipRect(context.clip)
        document.documentLayout().draw(painter, context)
        painter.restore()


def _keep_headings_with_their_text(document: Any) -> None:
    height, block = document.pageSize().height(), document.begin()
    while block.isValid():
        style = block.blockFormat()
        if (
            style.headingLevel() > 1
            and document.documentLayout().blockBoundingRect(block).top() % height > height - HEADING_ROOM
        ):
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)
            # Qt would lay out only what changed, and leave the later tables where they were.
            document.setPageSize(document.pageSize())
        block = block.next()


@contextmanager
def _project(review: Review, path: Path) -> Iterator[tuple[Any, list[Any]]]:
    """A project of our own, so that the user's is not touched."""
    project = QgsProject()
    try:
        project.setCrs(crs_of(review.frame))
        layers = [styled_layer(path, table) for table in tables_to_show(path) if table.geometry]
        for layer in layers:
            project.addMapLayer(layer, False)
            QgsLegendRenderer.setNodeLegendStyle(project.layerTreeRoot().addLayer(layer), COMPONENT.Hidden)
        yield project, layers
    finally:
        project.clear()


def _print_sheets(pages: _Pages, review: Review, path: Path, template: Path | None) -> None:
    with _project(review, path) as (project, layers):
        layout = sheet_layout(project, template)
        layout.renderContext().setDpi(DPI)
        layout.renderContext().setTextRenderFormat(Qgis.TextRenderFormat.AlwaysText)
        map_item, page = layout.itemById("map"), layout.pageCollection().page(0).rect()
        map_item.setCrs(project.crs())
        map_item.setKeepLayerSet(True)
        size = map_item.rect()
        sheets = sheets_of(review, size.width() / 25.4, size.height() / 25.4)
        index = _index_layer(sheets[1:], review, project)
        logo = layout.itemById("logo")
        if isinstance(logo, QgsLayoutItemPicture) and logo_of(review):
            logo.setPicturePath("base64:" + logo_of(review).partition(",")[2], Qgis.PictureFormat.Raster)
        labelled = {layer: layer.labelsEnabled() for layer in layers}
        for sheet in sheets:
            checkpoint()
            variables = {
                "site_name": review.name,
                "verdict": review.verdict,
                "rule_title": review.rule_title,
                "reviewed_on": review.about.get("reviewed_at", "")[:10],
                "office": review.about.get("office", ""),
                "sheet_title": sheet.title,
                "sheet_scale": f"1 inch = {sheet.ft_per_inch:,} ft",
            }
            for name, value in variables.items():
                QgsExpressionContextUtils.setLayoutVariable(layout, name, str(value))
            for layer, has_labels in labelled.items():
                layer.setLabelsEnabled(has_labels and (sheet is not sheets[0] or len(review.findings) <= CROWDED))
            map_item.setLayers([index, *layers] if sheet is sheets[0] else layers)
            map_item.zoomToExtent(_rectangle(sheet, review))
            for item in layout.items():
                if isinstance(item, QgsLayoutItemScaleBar):
                    item.setUnitsPerSegment(sheet.ft_per_inch / 2)
                elif isinstance(item, QgsLayoutItemLegend):
                    item.updateFilterByMap(False)
            layout.refresh()
            QgsLayoutExporter(layout).renderPage(pages.turn(page.width() / 25.4, page.height() / 25.4), 0)
        del map_item, logo, layout


def _rectangle(sheet: Sheet, review: Review) -> Any:
    return QgsRectangle(*(edge / review.frame.ft_per_unit for edge in sheet.bounds))


def _index_layer(sheets: list[Sheet], review: Review, project: Any) -> Any:
    """The sheets' outlines, for the overview."""
    layer = QgsVectorLayer("Polygon?crs=EPSG:4326&field=title:string", "Sheets", "memory")
    layer.setCrs(project.crs())
    for sheet in sheets:
        feature = QgsFeature(layer.fields())
        feature.setGeometry(QgsGeometry.fromRect(_rectangle(sheet, review)))
        feature["title"] = sheet.title.partition(" of")[0]
        layer.dataProvider().addFeature(feature)
    layer.renderer().setSymbol(
        QgsFillSymbol.createSimple({"style": "no", "outline_color": "#777777", "outline_width": "0.2"})
    )
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.placement = "title", Qgis.LabelPlacement.OverPoint
    labels.geometryGenerator, labels.geometryGeneratorEnabled = "make_point(x_min($geometry), y_max($geometry))", True
    labels.geometryGeneratorType, labels.quadOffset = Qgis.GeometryType.Point, Qgis.LabelQuadrantPosition.BelowRight
    labels.xOffset = labels.yOffset = 0.6
    text = labels.format()
    text.setSize(7)
    labels.setFormat(text)
    labels.obstacleSettings().setIsObstacle(False)
    layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)
    project.addMapLayer(layer, False)
    return layer
