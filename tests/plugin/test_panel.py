"""The reviewer's whole loop, through the real widgets."""

from dataclasses import replace

import pytest
from plans import FAR_ROOF, f, lake, pad, placed, rows, site, write
from qgis.core import QgsApplication, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QMimeData, QObject, QPointF, Qt, QTimer, QUrl, pyqtSlot
from qgis.PyQt.QtGui import QDesktopServices, QDropEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QFileDialog

from stormwater_siting.intake.schema.mapping import load_mapping
from stormwater_siting.qgis_io.settings import Office, load_office, save_office
from stormwater_siting.ui.options_page import OptionsPage
from stormwater_siting.ui.panel import Panel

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
        choice = self.panel.input.lists[key]
        choice.setCurrentIndex(choice.findData(value))
        self.wait()

    def click_row(self, row):
        table = self.panel.findings.table
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 0)).center())

    def table(self, *columns):
        view = self.panel.findings
        return [tuple(view.entry(row).cells()[column] for column in columns) for row in range(view.shown.rowCount())]


def choosing(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        name = dialog.findChild(QObject, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)

    return answer


@pytest.fixture
def reviewer(qtbot, qgis_iface, tmp_path):
    save_office(Office(results=str(tmp_path / "out"), name="Public Works"))
    panel = Panel(qgis_iface)
    qtbot.addWidget(panel)
    panel.resize(500, 800)
    panel.show()
    yield Reviewer(qtbot, panel)
    panel.jobs.stop()


def submittal(path, surfaces):
    path.unlink(missing_ok=True)
    blue = [f(lake()[0], "W", type="lake", KIND_CD="7", surveyed="yes")]
    return write(path, {"site": site(), "Blue Things": blue, "buildings": [*surfaces, FAR_ROOF]})


def test_the_whole_loop(reviewer, qgis_iface, tmp_path):
    panel, folder = reviewer.panel, tmp_path / "out" / "Plan"
    reviewer.drop(submittal(tmp_path / "Plan.gpkg", [pad(60, "Shed"), pad(30, "Barn", 100), pad(40, "Silo", -100)]))
    assert panel.input.lists["Blue Things",].currentText() == "(no role)"
    reviewer.correct(("Blue Things",), "waters")
    reviewer.correct(("Blue Things", "KIND_CD"), "class")
    reviewer.correct(("Blue Things", "class", "7"), "orw")
    assert "Everything was understood" in panel.input.status.text()
    QTimer.singleShot(50, lambda: choosing(tmp_path / "m.toml")(QApplication.activeModalWidget()))
    panel.save_mapping()
    assert load_mapping(tmp_path / "m.toml").values == {"Blue Things": {"class": {"7": "orw"}}}

    panel.form.none_of["infiltration"].click()
    reviewer.press(panel.run_button)
    assert panel.findings.verdict.text() == "Plan: FAIL"
    panel.findings.table.sortByColumn(6, Qt.SortOrder.AscendingOrder)
    panel.findings.status.setCurrentText("violation")
    assert reviewer.table(3, 6) == [("Barn", "30 ft"), ("Silo", "40 ft"), ("Shed", "60 ft")]
    reviewer.qtbot.keyClicks(panel.findings.search, "shed")
    reviewer.click_row(0)
    extent, centre = qgis_iface.mapCanvas().extent(), placed(pad(60)[0]).centroid
    assert (extent.center().x(), extent.center().y()) == pytest.approx((centre.x, centre.y), abs=5)
    assert "requires 75 ft" in panel.findings.detail.toPlainText()

    def accept(dialog):
        enabled = dialog.ok.isEnabled()
        dialog.reason.setPlainText("No practical alternative.")
        dialog.reviewer.setText("Zoning administrator")
        dialog.reject() if enabled else dialog.ok.click()

    reviewer.press(panel.accept_button, accept)
    assert rows(folder / "review.gpkg", "select subject, decided_by from decisions") == [
        ("Shed", "Zoning administrator")
    ]
    assert QgsProject.instance().mapLayersByName("Violations")[0].featureCount() == 2
    assert load_office().reviewer == "Zoning administrator"

    class Browser(QObject):
        opened = None

        @pyqtSlot(QUrl)
        def visit(self, url):
            self.opened = url.toLocalFile()

    browser = Browser()
    QDesktopServices.setUrlHandler("file", browser.visit)
    reviewer.press(panel.report_button)
    QDesktopServices.unsetUrlHandler("file")
    assert browser.opened == str(folder / "report.html")
    assert "Public Works" in (folder / "report.html").read_text("utf-8")
    reviewer.press(panel.pdf_button, choosing(tmp_path / "letter.pdf"))
    assert (tmp_path / "letter.pdf").read_bytes().startswith(b"%PDF")

    panel.findings.search.clear()
    panel.findings.status.setCurrentIndex(0)
    reviewer.drop(submittal(tmp_path / "Plan.gpkg", [pad(60, "Store"), pad(20, "Barn", 100)]))
    reviewer.press(panel.run_button)
    changes = [("Barn", "violation", "worse"), ("Silo", "", "resolved"), ("Store", "accepted", "unchanged")]
    assert reviewer.table(3, 1, 2)[:3] == changes
    reviewer.press(panel.run_button)
    assert reviewer.table(3, 1, 2)[:3] == changes
    reviewer.press(panel.compare_button, choosing(next(folder.glob("review *.gpkg"))))
    assert reviewer.table(3, 1, 2)[:3] == changes
    reviewer.click_row(2)
    reviewer.press(panel.withdraw_button)
    assert rows(folder / "review.gpkg", "select count(*) from violations") == [(2,)]
    assert [group.name() for group in QgsProject.instance().layerTreeRoot().findGroups()] == ["Review of Plan"]


def test_the_open_projects_layers(reviewer, tmp_path):
    path = write(tmp_path / "a.gpkg", {"lakes": [lake()], "buildings": [pad(30)]})
    QgsProject.instance().addMapLayers(
        [QgsVectorLayer(f"{path}|layername={name}", name) for name in ("lakes", "buildings")]
    )
    reviewer.press(reviewer.panel.form.use_project)
    for _ in range(2):
        reviewer.press(reviewer.panel.run_button)
        assert reviewer.table(1, 3) == [("violation", "A")]


def test_an_error_is_a_message(reviewer, tmp_path):
    reviewer.press(reviewer.panel.run_button)
    assert "Choose a submittal" in reviewer.panel.bar.currentItem().text()
    (tmp_path / "a.zip").write_text("no")
    reviewer.drop(tmp_path / "a.zip")
    reviewer.press(reviewer.panel.run_button)
    assert "a.zip is not a whole zip file" in reviewer.panel.bar.currentItem().text()


def clear_site(path, **more):
    path.unlink(missing_ok=True)
    return write(path, {"site": site(none_of="infiltration"), "lakes": [lake()], "buildings": [FAR_ROOF]} | more)


def test_a_correction_stays_with_its_own_submittal(reviewer, tmp_path):
    reviewer.drop(clear_site(tmp_path / "A.gpkg", Layer1=[pad(900)]))
    reviewer.correct(("Layer1",), "ignore")
    for name, verdict in (("A", "PASS"), ("B", "REVIEW")):
        reviewer.drop(clear_site(tmp_path / f"{name}.gpkg", Layer1=[pad(7)]))
        reviewer.press(reviewer.panel.run_button)
        assert reviewer.panel.findings.verdict.text() == f"{name}: {verdict}"


def test_a_statement_does_not_pass_to_the_next_project(reviewer, tmp_path):
    form, path = reviewer.panel.form, write(tmp_path / "a.gpkg", {"buildings": [pad(30)]})
    QgsProject.instance().addMapLayer(QgsVectorLayer(str(path), "buildings"))
    reviewer.press(form.use_project)
    form.none_of["waters"].click()
    reviewer.panel.run_button.click()
    QgsProject.instance().clear()
    assert not form.none_of["waters"].isChecked()
    reviewer.qtbot.waitUntil(lambda: not QgsApplication.taskManager().countActiveTasks())
    assert not QgsProject.instance().mapLayers()


def test_a_filter_is_said_beside_the_verdict(reviewer, tmp_path):
    path = clear_site(tmp_path / "a.gpkg", buildings=[FAR_ROOF, pad(7, "Garage")])
    layers = [QgsVectorLayer(f"{path}|layername={name}", name) for name in ("site", "lakes", "buildings")]
    layers[-1].setSubsetString("name <> 'Garage'")
    QgsProject.instance().addMapLayers(layers)
    reviewer.press(reviewer.panel.form.use_project)
    reviewer.press(reviewer.panel.run_button)
    assert "is filtered by name <> 'Garage'" in reviewer.panel.findings.headline.text()
    report = (tmp_path / "out" / "Project" / "report.html").read_text("utf-8")
    assert report.index("is filtered by name &lt;&gt;") < report.index("This report aids")


def test_an_earlier_pass_does_not_stand_under_a_failed_run(reviewer, tmp_path):
    panel = reviewer.panel
    reviewer.drop(clear_site(tmp_path / "A.gpkg"))
    reviewer.press(panel.run_button)
    assert panel.findings.verdict.text() == "A: PASS"
    (tmp_path / "A.gpkg").write_text("damaged")
    reviewer.press(panel.run_button)
    assert (panel.findings.verdict.text(), panel.pdf_button.isEnabled()) == ("A: ERROR", False)
    assert "A,error" in (tmp_path / "out" / "summary.csv").read_text("utf-8")


def test_the_panels_choices_outlast_the_options_dialog(reviewer, tmp_path):
    form = reviewer.panel.form
    form.rules.setCurrentText("wilson")
    form.results.setFilePath(str(tmp_path / "mine"))
    for change, rules in (({"name": "Town Hall"}, "wilson"), ({"rules": "nr151"}, "nr151")):
        save_office(replace(load_office(), **change))
        form.take_office_settings()
        assert (form.rules.currentText(), form.results.filePath()) == (rules, str(tmp_path / "mine"))


def test_the_options_page(qtbot):
    changes = []
    page = OptionsPage(None, lambda: changes.append(load_office()))
    qtbot.addWidget(page)
    page.rules.setCurrentText("wilson")
    page.texts["name"].setText("Town of Wilson")
    page.reference.addItem("wells.gpkg")
    page.apply()
    assert changes == [Office(rules="wilson", name="Town of Wilson", reference=("wells.gpkg",))]
