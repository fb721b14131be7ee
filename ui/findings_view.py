"""The findings: a table to filter and sort, and the chosen one in full."""

import math
from dataclasses import dataclass
from typing import Any

from qgis.gui import QgsFilterLineEdit
from qgis.PyQt.QtCore import QAbstractTableModel, QModelIndex, QSortFilterProxyModel, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QAbstractItemView, QPlainTextEdit, QTableView, QVBoxLayout, QWidget

from ..core.checks.findings import Finding
from ..core.terms import RANK, Status
from ..core.text import figure
from ..report.comments import HEADINGS
from .widgets import Choice, plain_label, row

COLUMNS = ("No.", "Status", "Change", "Subject", "Rule", "Source", "Measured", "Required")
CHANGE = COLUMNS.index("Change")
SWATCHES = {
    Status.VIOLATION: "#e8500a",
    Status.REVIEW: "#f0e442",
    Status.CONDITION: "#009e73",
    Status.ACCEPTED: "#0072b2",
}
Roles = Qt.ItemDataRole
ROOT = QModelIndex()


@dataclass(frozen=True)
class Entry:
    finding: Finding
    title: str
    # Empty for a finding of the earlier review that is now gone.
    number: str
    change: str = ""

    def cells(self) -> tuple[str, ...]:
        f = self.finding
        amounts = ("" if value is None else f"{figure(value)} {f.unit}" for value in (f.measured, f.required))
        status = str(f.status) if self.number else ""
        return (self.number, status, str(self.change), f.subject, self.title, f.source, *amounts)

    def sort_key(self, column: int) -> Any:
        whole, _, part = self.number.partition(".")
        keys = {
            0: int(whole) + int(part or 0) / 1e7 if whole else math.inf,
            1: RANK[self.finding.status] if self.number else len(RANK),
            6: math.inf if self.finding.measured is None else float(self.finding.measured),
            7: math.inf if self.finding.required is None else float(self.finding.required),
        }
        return keys[column] if column in keys else self.cells()[column].casefold()


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def rowCount(self, parent: Any = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Any = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Any, role: Any = Roles.DisplayRole) -> Any:
        return COLUMNS[section] if role == Roles.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Any, role: Any = Roles.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Roles.DisplayRole:
            return entry.cells()[index.column()]
        if role == Roles.DecorationRole and index.column() == 1 and entry.number:
            return QColor(SWATCHES.get(entry.finding.status, "#999999"))
        return None

    def sort(self, column: int, order: Any = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.entries.sort(
            key=lambda entry: entry.sort_key(max(column, 0)), reverse=order == Qt.SortOrder.DescendingOrder
        )
        self.endResetModel()


class _Filter(QSortFilterProxyModel):
    status, words = "", ""

    def filterAcceptsRow(self, at: int, parent: Any) -> bool:
        entry = self.sourceModel().entries[at]
        if self.status and (entry.finding.status != self.status or not entry.number):
            return False
        text = " ".join((*entry.cells(), entry.finding.citation)).casefold() if self.words else ""
        return all(word in text for word in self.words.casefold().split())

    def sort(self, column: int, order: Any = Qt.SortOrder.AscendingOrder) -> None:
        """Python sorts a county's findings in a moment, where Qt would call back for every comparison."""
        self.sourceModel().sort(column, order)


class FindingsView(QWidget):
    chosen = pyqtSignal(object)
    selection_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.headline = plain_label("No review yet"), plain_label()
        font = self.verdict.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * 1.2)
        self.verdict.setFont(font)
        self.search = QgsFilterLineEdit()
        self.search.setPlaceholderText("Filter")
        self.search.setAccessibleName("Filter the findings")
        self.status = Choice({"": "All findings", **{str(status): str(status) for status in HEADINGS}})
        self.status.setAccessibleName("Status to show")
        self._model, self.shown = _Model(), _Filter()
        self.shown.setSourceModel(self._model)
        self.table = table = QTableView()
        table.setAccessibleName("Findings")
        table.setModel(self.shown)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        self.detail = QPlainTextEdit(readOnly=True)
        self.detail.setTabChangesFocus(True)
        self.detail.setPlaceholderText("Choose a finding to zoom to it and read it in full.")
        self.box = QVBoxLayout(self)
        self.box.addWidget(self.verdict)
        self.box.addWidget(self.headline)
        self.box.addLayout(row(self.search, self.status))
        self.box.addWidget(table, 3)
        self.box.addWidget(self.detail, 1)
        self.search.textChanged.connect(self._refilter)
        self.status.currentIndexChanged.connect(self._refilter)
        table.selectionModel().currentRowChanged.connect(self._moved)
        table.selectionModel().selectionChanged.connect(lambda *_: self.selection_changed.emit())
        table.activated.connect(self._moved)
        self.shown.modelReset.connect(self.selection_changed)

    def show_entries(self, verdict: str, headline: str, entries: list[Entry]) -> None:
        self.verdict.setText(verdict)
        self.headline.setText(headline)
        self.detail.clear()
        self._model.beginResetModel()
        self._model.entries = entries
        self._model.endResetModel()
        header = self.table.horizontalHeader()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.table.setColumnHidden(CHANGE, not any(entry.change for entry in entries))
        self.table.resizeColumnsToContents()
        for column in range(len(COLUMNS)):
            header.resizeSection(column, min(header.sectionSize(column), 11 * self.table.fontMetrics().height()))

    def entry(self, at: int) -> Entry:
        return self._model.entries[self.shown.mapToSource(self.shown.index(at, 0)).row()]

    def selected(self) -> list[Finding]:
        entries = (self.entry(index.row()) for index in self.table.selectionModel().selectedRows())
        return [entry.finding for entry in entries if entry.number]

    def _refilter(self, _: Any) -> None:
        self.shown.status, self.shown.words = self.status.currentData(), self.search.text()
        self.shown.invalidate()

    def _moved(self, index: Any, _: Any = None) -> None:
        if index.isValid():
            finding = self.entry(index.row()).finding
            self.detail.setPlainText(f"{finding.message} {finding.remedy}".strip())
            self.chosen.emit(finding)
