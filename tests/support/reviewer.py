"""Works the panel's real widgets as a reviewer would."""

from qgis.PyQt.QtCore import QMimeData, QObject, QPoint, QPointF, Qt, QTimer, QUrl
from qgis.PyQt.QtGui import QDropEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QFileDialog

LEFT = Qt.MouseButton.LeftButton


class Reviewer:
    def __init__(self, qtbot, panel):
        self.qtbot, self.panel = qtbot, panel

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.panel.jobs.busy, timeout=120_000)

    def press(self, button, answer=None):
        """`answer` fills in the dialog that the button opens."""
        assert button.isEnabled()
        if answer:
            QTimer.singleShot(50, lambda: answer(QApplication.activeModalWidget()))
        button.click()
        self.wait()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        self.panel.dropEvent(
            QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        )
        self.wait()

    def correct(self, key, value):
        self.choose(self.panel.input.lists[key], value)

    def choose(self, choice, value):
        at = choice.findData(value)
        assert at >= 0
        choice.setCurrentIndex(at)
        choice.activated.emit(at)
        self.wait()

    def click_row(self, row):
        table = self.panel.findings.table
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 0)).center())

    def click_layer(self, name):
        tree = self.panel.input.tree
        (item,) = tree.findItems(f"{name} (", Qt.MatchFlag.MatchStartsWith)
        tree.scrollToItem(item)
        at = tree.visualItemRect(item)
        self.qtbot.mouseClick(tree.viewport(), LEFT, pos=QPoint(at.left() + 30, at.center().y()))
        self.wait()

    def findings(self, *names):
        """The rows in view, each as the named attributes of its entry or its finding."""
        table = self.panel.findings.table
        entries = [table.entry(row) for row in range(table.model().rowCount())]
        return [tuple(getattr(own if hasattr(own, name) else own.finding, name) for name in names) for own in entries]


def choosing(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        name = dialog.findChild(QObject, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)

    return answer
