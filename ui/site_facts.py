"""The Site tab: what is said of one site beyond its files."""

from typing import Any

from qgis.core import QgsCoordinateReferenceSystem
from qgis.gui import QgsDoubleSpinBox
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from ..core.terms import CONSTRAINTS, Role
from .widgets import FOLDER, Choice, chooser, crs_chooser, crs_text

RASTERS = "Rasters (*.tif *.tiff *.img *.asc *.vrt);;All files (*)"
UNSET = -1


class SiteFacts(QWidget):
    crs_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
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
        self.crs = crs_chooser("As the layers state")
        self.crs.crsChanged.connect(lambda _: self.crs_changed.emit())
        self.received, self.information_added = QLineEdit(), QLineEdit()
        for date in (self.received, self.information_added):
            date.setPlaceholderText("YYYY-MM-DD")
        self.earlier = chooser("Review files (*.gpkg)", hint="For a resubmittal")
        self.earlier.setToolTip("Its decisions carry over, and each finding is compared with it.")
        self.results = chooser(mode=FOLDER)
        self.rows = QFormLayout(self)
        self.rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        for title, widget in (
            ("Date received", self.received),
            ("Information added", self.information_added),
            ("There are no", boxes),
            ("Groundwater flows to", self.azimuth),
            ("Water table", self.water_table),
            ("Ground (DEM)", self.dem),
            ("Heights in", self.z_unit),
            ("Missing CRS", self.crs),
            ("Earlier review", self.earlier),
            ("Results folder", self.results),
        ):
            self.rows.addRow(title, widget)
        self.clear()

    def clear(self) -> None:
        """What was said of one site must not pass silently to the next. The rasters may cover both."""
        for box in self.none_of.values():
            box.setChecked(False)
        self.azimuth.clear()
        self.received.clear()
        self.information_added.clear()
        self.earlier.setFilePath("")
        self.blockSignals(True)
        self.crs.setCrs(QgsCoordinateReferenceSystem())
        self.blockSignals(False)

    def options(self) -> dict[str, Any]:
        """By their names in `Options`."""
        return {
            "crs": crs_text(self.crs) or None,
            "none_of": tuple(role for role, box in self.none_of.items() if box.isChecked()),
            "flow_azimuth": None if self.azimuth.value() == UNSET else self.azimuth.value(),
            "water_table": self.water_table.filePath() or None,
            "dem": self.dem.filePath() or None,
            "z_unit": self.z_unit.currentData() or None,
            "decisions": self.earlier.filePath() or None,
            "received": self.received.text().strip() or None,
            "information_added": self.information_added.text().strip() or None,
        }
