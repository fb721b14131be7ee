"""Small pieces that the panel and the options page share."""

from collections.abc import Callable
from typing import Any

from qgis.gui import QgsFileWidget
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QLabel, QPushButton

FILE, FOLDER = QgsFileWidget.StorageMode.GetFile, QgsFileWidget.StorageMode.GetDirectory


def chooser(file_filter: str = "", mode: Any = FILE, hint: str = "") -> Any:
    widget = QgsFileWidget()
    widget.setStorageMode(mode)
    widget.setFilter(file_filter)
    widget.lineEdit().setPlaceholderText(hint)
    widget.setFocusProxy(widget.lineEdit())
    return widget


def button(text: str, slot: Callable[[], object], tip: str = "") -> Any:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda _=False: slot())
    return widget


def row(*widgets: Any) -> Any:
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def plain_label(text: str = "") -> Any:
    """Never rich text: it may show a name from a submittal."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def ask_path(parent: Any, title: str, file_filter: str | None = "", save_as: str = "") -> str:
    """A file to open, a file to save, or with no filter a folder."""
    if file_filter is None:
        return str(QFileDialog.getExistingDirectory(parent, title))
    ask = QFileDialog.getSaveFileName if save_as else QFileDialog.getOpenFileName
    return str(ask(parent, title, save_as, file_filter)[0])


class Choice(QComboBox):
    """A list that does not change when the wheel scrolls the view that it is in."""

    def __init__(self, items: dict[str, str], current: str = "") -> None:
        super().__init__()
        for value, text in items.items():
            self.addItem(text, value)
        self.setCurrentIndex(max(self.findData(current), 0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: Any) -> None:
        event.ignore()
