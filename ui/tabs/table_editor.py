"""A small table that takes rows pasted from a spreadsheet."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QKeySequence
from qgis.PyQt.QtWidgets import QApplication, QHeaderView, QTableWidget, QTableWidgetItem

Cells = list[list[str]]


class TableEditor(QTableWidget):
    """It always ends in a blank row to type in."""

    def __init__(self, headings: dict[str, str], column_of: Callable[[str], int | None], keyed: bool) -> None:
        """Each heading has its tooltip. `column_of` reads a pasted heading. If `keyed`, a first cell names its row."""
        super().__init__(1, len(headings))
        self._column_of, self._keyed = column_of, keyed
        self.setHorizontalHeaderLabels(list(headings))
        for column, tip in enumerate(headings.values()):
            self.horizontalHeaderItem(column).setToolTip(tip)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.itemChanged.connect(self._keep_a_blank_row)

    def rows(self, start: int = 0) -> Cells:
        """The rows that hold anything."""
        return [cells for cells in map(self.cells, range(start, self.rowCount())) if any(cells)]

    def set_rows(self, rows: Cells) -> None:
        self.setRowCount(0)
        self.setRowCount(1)
        self._fill(0, range(self.columnCount()), rows)

    def paste(self) -> None:
        """Cells land at the chosen cell. Under a row of headings, each lands in the column that its heading names."""
        rows = [row for row in csv.reader(io.StringIO(QApplication.clipboard().text()), "excel-tab") if any(row)]
        named = [self._column_of(cell) for cell in rows[0]] if rows else []
        top, left = max(self.currentRow(), 0), max(self.currentColumn(), 0)
        columns: Sequence[int | None] = range(left, self.columnCount())
        if len(set(named) - {None}) > 1:
            columns, rows = named, rows[1:]
        if not (self._keyed and 0 in columns):
            self._fill(top, columns, rows)
            return
        for cells in rows:
            name = dict(zip(columns, cells, strict=False)).get(0, "").strip().casefold()
            names = [self.cells(row)[0].casefold() for row in range(self.rowCount() - 1)]
            if name in names:
                self._fill(names.index(name), [column or None for column in columns], [cells])
            else:
                self._fill(len(names), columns, [cells])

    def copy(self) -> None:
        chosen = self.selectedIndexes()
        columns, text = sorted({cell.column() for cell in chosen}), io.StringIO()
        rows = map(self.cells, sorted({cell.row() for cell in chosen}))
        csv.writer(text, "excel-tab").writerows([cells[column] for column in columns] for cells in rows)
        QApplication.clipboard().setText(text.getvalue())

    def keyPressEvent(self, event: Any) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Delete):
            for item in self.selectedItems():
                item.setText("")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # As in a spreadsheet. Left to the dialog, it would press a button.
            self.setCurrentCell(min(self.currentRow() + 1, self.rowCount() - 1), self.currentColumn())
        else:
            super().keyPressEvent(event)

    def cells(self, row: int) -> list[str]:
        items = (self.item(row, column) for column in range(self.columnCount()))
        return [item.text().strip() if item else "" for item in items]

    def _fill(self, top: int, columns: Sequence[int | None], rows: Cells) -> None:
        self.setRowCount(max(self.rowCount(), top + len(rows) + 1))
        for row, cells in enumerate(rows, top):
            for column, text in zip(columns, cells, strict=False):
                if column is not None:
                    self.setItem(row, column, QTableWidgetItem(text.strip()))

    def _keep_a_blank_row(self, _: Any) -> None:
        if any(self.cells(self.rowCount() - 1)):
            self.insertRow(self.rowCount())
