"""The report, laid out by Qt on the pages of a PDF."""

import base64
from typing import Any

from qgis.PyQt.QtCore import QRectF, QSizeF, Qt, QUrl
from qgis.PyQt.QtGui import (
    QFont,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from ..core.progress import checkpoint
from ..core.review.model import Review
from ..report.html_report import logo_of, report_html
from .pdf_pages import DPI, Pages

# The text is laid out as for a screen of this many dots to the inch, and scaled to the page.
TEXT_DPI = 96
HEADING_ROOM = 1.25 * TEXT_DPI
LETTER_IN, MARGIN_IN = (8.5, 11.0), 0.75


def print_report(pages: Pages, review: Review) -> None:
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
