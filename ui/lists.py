"""Lists for a narrow panel: two lines to a row, and no column out of sight."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPalette
from qgis.PyQt.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from ..core.terms import Status
from .widgets import tooltip

# Behind a comment's number.
SWATCHES = {
    Status.VIOLATION: "#f58a54",
    Status.REVIEW: "#f0e442",
    Status.CONDITION: "#66c5ab",
    Status.ACCEPTED: "#80b8d8",
    Status.EXEMPT: "#cccccc",
}


def as_two_line_list(table: Any, name: str, wide_column: int) -> None:
    table.setAccessibleName(name)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    table.setMinimumHeight(6 * table.fontMetrics().lineSpacing())
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(2 * table.fontMetrics().lineSpacing() + 6)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setSectionResizeMode(wide_column, QHeaderView.ResizeMode.Stretch)


def fit_columns(table: Any) -> None:
    """Qt's own fit leaves room for a sort arrow in every heading."""
    header, metrics = table.horizontalHeader(), table.fontMetrics()
    for column in range(header.count()):
        title = table.model().headerData(column, Qt.Orientation.Horizontal)
        width = max(table.sizeHintForColumn(column), metrics.horizontalAdvance(title) + 12)
        header.resizeSection(column, min(width, 8 * metrics.height()))


class Line(NamedTuple):
    # What the row stands for.
    subject: Any
    cells: Sequence[str]
    tip: str = ""
    faint: bool = False
    # It colours the first cell.
    status: Status | None = None


class RowList(QTableWidget):
    """One row is chosen at a time."""

    chosen = pyqtSignal()

    def __init__(self, name: str, headings: Sequence[str], wide_column: int) -> None:
        super().__init__(0, len(headings))
        self.lines: list[Line] = []
        self.setHorizontalHeaderLabels(headings)
        as_two_line_list(self, name, wide_column)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.itemSelectionChanged.connect(self.chosen)
        # To come back to the row that is chosen already, after looking elsewhere on the map.
        self.clicked.connect(self.chosen)

    def show_lines(self, lines: list[Line], at: int = -1) -> None:
        """`at` is the row to choose, if there is one."""
        self.blockSignals(True)
        self.lines = lines
        self.setRowCount(len(lines))
        for number, line in enumerate(lines):
            for column, text in enumerate(line.cells):
                item = QTableWidgetItem(text)
                item.setToolTip(tooltip(line.tip))
                if line.faint:
                    item.setForeground(self.palette().color(QPalette.ColorRole.PlaceholderText))
                if column == 0 and line.status:
                    item.setBackground(QColor(SWATCHES[line.status]))
                    item.setForeground(QColor("black"))
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(number, column, item)
        fit_columns(self)
        self.clearSelection()
        self.setCurrentCell(at if 0 <= at < len(lines) else -1, 0)
        self.blockSignals(False)
        self.chosen.emit()

    def current(self) -> Any:
        rows = self.selectionModel().selectedRows()
        return self.lines[rows[0].row()].subject if rows else None
