"""The top of the panel: what to review, and by which rules."""

from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import QStandardPaths, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from ..qgis_io.settings import Office, load_office
from ..workflow.options import Options
from .site_facts import SiteFacts
from .widgets import ask_path, button, row


class Form(QWidget):
    """`facts` is a page of its own, for what is said of one site."""

    input_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.path = QLineEdit()
        self.path.setPlaceholderText("Drop a file or folder here")
        self.path.setMinimumWidth(60)
        self.path.setAcceptDrops(False)
        self.path.setAccessibleName("Submittal")
        self.path.editingFinished.connect(self._typed)
        self.use_project = QCheckBox("Use the open project's layers instead")
        self.use_project.toggled.connect(self._toggled)
        self.rules = QComboBox()
        self._seen = ""
        self._office: Office | None = None
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        choose = (
            button("File…", lambda: self.set_submittal(ask_path(self, "Choose a submittal"))),
            button("Folder…", lambda: self.set_submittal(ask_path(self, "Choose a submittal", None))),
        )
        form.addRow("Submittal", row(self.path, *choose))
        form.addRow("", self.use_project)
        form.addRow("Rule set", self.rules)
        self.facts = SiteFacts()
        self.take_office_settings()

    def take_office_settings(self) -> None:
        """What the user has chosen here stands, unless the office's own choice has changed."""
        before, office, chosen = self._office, load_office(), self.rules.currentText()
        self._office = office
        self.rules.clear()
        for name, rules in office.rule_sets.items():
            self.rules.addItem(name, rules)
        kept = before and before.rules == office.rules and chosen in office.rule_sets
        self.rules.setCurrentText(chosen if kept else office.rules_name)
        if not before or before.results != office.results:
            documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
            self.facts.results.setFilePath(office.results or str(Path(documents, "Stormwater reviews")))

    def set_submittal(self, path: str) -> None:
        if path:
            self.path.setText(path)
            self._seen = ""
            self.use_project.blockSignals(True)
            self.use_project.setChecked(False)
            self.use_project.blockSignals(False)
            self.path.setEnabled(True)
            self._typed()

    def _typed(self) -> None:
        if self.path.text() != self._seen:
            self._seen = self.path.text()
            self.input_changed.emit()

    def _toggled(self, use_project: bool) -> None:
        self.path.setEnabled(not use_project)
        self.input_changed.emit()

    @property
    def submittal(self) -> Path | None:
        text = self.path.text().strip().strip('"')
        return Path(text) if text and not self.use_project.isChecked() else None

    def options(self, mapping: Path | None) -> Options:
        given: dict[str, Any] = load_office().options() | self.facts.options() | {"mapping": mapping}
        return Options(rules=self.rules.currentData(), **given)
