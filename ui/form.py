"""The top of the panel: what to review, and by which rules."""

from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsCoordinateReferenceSystem
from qgis.gui import QgsDoubleSpinBox, QgsProjectionSelectionWidget
from qgis.PyQt.QtCore import QStandardPaths, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from ..core.terms import CONSTRAINTS, Role
from ..qgis_io.settings import Office, load_office
from ..workflow.options import Options
from .widgets import FOLDER, Choice, ask_path, button, chooser, row

RASTERS = "Rasters (*.tif *.tiff *.img *.asc *.vrt);;All files (*)"
UNSET = -1


class Form(QWidget):
    """`facts` is a page of its own, for what is said of one site."""

    input_changed = pyqtSignal()
    crs_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.path = QLineEdit()
        self.path.setPlaceholderText("Drop a file or folder here")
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
        self.facts = self._facts_page()
        self.take_office_settings()

    def _facts_page(self) -> Any:
        self.none_of = {role: QCheckBox(role.label) for role in (*CONSTRAINTS, Role.IMPERVIOUS, Role.INFILTRATION)}
        boxes = QGridLayout()
        for place, box in enumerate(self.none_of.values()):
            boxes.addWidget(box, *divmod(place, 2))
        self.azimuth = QgsDoubleSpinBox()
        self.azimuth.setRange(UNSET, 360)
        self.azimuth.setDecimals(0)
        self.azimuth.setSuffix("° from true north")
        self.azimuth.setClearValue(UNSET, "Not known")
        self.water_table, self.dem = chooser(RASTERS), chooser(RASTERS)
        self.z_unit = Choice({"": "As the rasters state", "ft": "Feet", "m": "Metres"})
        self.crs = QgsProjectionSelectionWidget()
        self.crs.setOptionVisible(QgsProjectionSelectionWidget.CrsOption.CrsNotSet, True)
        self.crs.setNotSetText("As the layers state")
        self.crs.crsChanged.connect(lambda _: self.crs_changed.emit())
        self.received = QLineEdit()
        self.received.setPlaceholderText("YYYY-MM-DD")
        self.earlier = chooser("Review files (*.gpkg)", hint="For a resubmittal")
        self.earlier.setToolTip("Its decisions carry over, and each finding is compared with it.")
        self.results = chooser(mode=FOLDER)
        page = QWidget()
        form = QFormLayout(page)
        form.addRow("There are no", boxes)
        for title, widget in (
            ("Groundwater flows to", self.azimuth),
            ("Water table", self.water_table),
            ("Ground (DEM)", self.dem),
            ("Heights in", self.z_unit),
            ("Missing CRS", self.crs),
            ("Date received", self.received),
            ("Earlier review", self.earlier),
            ("Results folder", self.results),
        ):
            form.addRow(title, widget)
        self.clear_facts()
        return page

    def clear_facts(self) -> None:
        """What was said of one site must not pass silently to the next. The rasters may cover both."""
        for box in self.none_of.values():
            box.setChecked(False)
        self.azimuth.clear()
        self.received.clear()
        self.earlier.setFilePath("")
        self.crs.blockSignals(True)
        self.crs.setCrs(QgsCoordinateReferenceSystem())
        self.crs.blockSignals(False)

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
            self.results.setFilePath(office.results or str(Path(documents, "Stormwater reviews")))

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
        office, crs = load_office(), self.crs.crs()
        return Options(
            rules=self.rules.currentData(),
            reference=office.reference,
            mapping=mapping,
            crs=crs.toWkt(Qgis.CrsWktVariant.Preferred) if crs.isValid() else None,
            none_of=tuple(role for role, box in self.none_of.items() if box.isChecked()),
            flow_azimuth=None if self.azimuth.value() == UNSET else self.azimuth.value(),
            water_table=self.water_table.filePath() or None,
            dem=self.dem.filePath() or None,
            z_unit=self.z_unit.currentData() or None,
            decisions=self.earlier.filePath() or None,
            received=self.received.text().strip() or None,
            office=office.name,
            logo=office.logo or None,
        )
