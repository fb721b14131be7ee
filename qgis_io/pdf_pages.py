"""A PDF whose pages may differ in size."""

from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import QMarginsF, QSizeF
from qgis.PyQt.QtGui import (
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)

DPI = 300
# About how much of a review's time goes to its text, before its maps.
TEXT_SHARE = 0.3


class Pages:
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
