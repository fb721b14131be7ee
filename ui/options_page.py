"""Settings ▸ Options ▸ Stormwater Siting."""

from collections.abc import Callable
from typing import Any

from qgis.gui import QgsOptionsPageWidget, QgsOptionsWidgetFactory
from qgis.PyQt.QtWidgets import QFormLayout, QLineEdit, QListWidget

from ..intake.rule_files import SHIPPED
from ..processing.base import icon
from ..qgis_io.settings import Office, load_office, save_office
from .widgets import FOLDER, Choice, ask_path, button, chooser, row

PAGE = "stormwaterSitingOptions"


class OptionsPage(QgsOptionsPageWidget):
    def __init__(self, parent: Any, changed: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setObjectName(PAGE)
        self._changed = changed
        office = load_office()
        self.rules = Choice({name: name for name in SHIPPED}, office.rules)
        self.rules_file = chooser("Rule sets (*.toml)", hint="Used in place of the one above")
        self.reference = QListWidget()
        self.reference.addItems(office.reference)
        self.texts = {name: QLineEdit(getattr(office, name)) for name in ("name", "reviewer")}
        self.files = {
            "mapping": chooser("Mapping files (*.toml)"),
            "logo": chooser("Images (*.png *.jpg *.jpeg)"),
            "layout": chooser("Layout templates (*.qpt)", hint="The built-in layout"),
            "results": chooser(mode=FOLDER, hint="Stormwater reviews, in your documents"),
        }
        for name, widget in self.files.items():
            widget.setFilePath(getattr(office, name))
        self.rules_file.setFilePath("" if office.rules in SHIPPED else office.rules)

        form = QFormLayout(self)
        form.addRow("&Rule set", self.rules)
        form.addRow("Own rule-set &file", self.rules_file)
        form.addRow("Reference &data", self.reference)
        form.addRow(
            "",
            row(
                button("Add File…", lambda: self._add(ask_path(self, "Reference data"))),
                button("Add Folder…", lambda: self._add(ask_path(self, "Reference data", None))),
                button("Remove", lambda: self.reference.takeItem(self.reference.currentRow())),
            ),
        )
        form.addRow("&Mapping file", self.files["mapping"])
        form.addRow("Results f&older", self.files["results"])
        form.addRow("Office &name", self.texts["name"])
        form.addRow("&Logo", self.files["logo"])
        form.addRow("Map &sheet layout", self.files["layout"])
        form.addRow("Re&viewer's name", self.texts["reviewer"])

    def _add(self, path: str) -> None:
        if path:
            self.reference.addItem(path)

    def apply(self) -> None:
        office = Office(
            rules=self.rules_file.filePath() or self.rules.currentData(),
            reference=tuple(self.reference.item(at).text() for at in range(self.reference.count())),
            **{name: widget.text().strip() for name, widget in self.texts.items()},
            **{name: widget.filePath() for name, widget in self.files.items()},
        )
        if office != load_office():
            save_office(office)
            self._changed()


class OptionsFactory(QgsOptionsWidgetFactory):
    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__("Stormwater Siting", icon())
        self._changed = changed

    def createWidget(self, parent: Any) -> OptionsPage:
        return OptionsPage(parent, self._changed)
