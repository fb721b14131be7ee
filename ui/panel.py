"""The review panel: from a submittal to a letter."""

import html
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsProcessingUtils, QgsProject
from qgis.gui import QgsDockWidget, QgsMessageBar
from qgis.PyQt.QtCore import Qt, QTimer, QUrl, pyqtSlot
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QApplication, QProgressBar, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from ..core.errors import SitingError
from ..core.terms import OPEN, Status
from ..intake.rule_files import load_rules
from ..intake.schema.mapping import Mapping, load_mapping
from ..qgis_io.layers import LayerInputs
from ..qgis_io.pdf import export_pdf
from ..qgis_io.results import add_group, remove_layers, tables_to_show
from ..qgis_io.settings import load_office, save_office
from ..report.atomic import replacing
from ..report.html_report import headline, report_html
from ..report.maps.features import focus_of
from ..report.stamp import REPORT_FILE, REVIEW_FILE
from ..workflow.deciding import decide
from ..workflow.naming import folder_name, output_names, submittal_name
from ..workflow.options import Options, as_path
from . import actions, canvas
from .accept_dialog import AcceptDialog
from .findings_view import FindingsView
from .form import Form
from .input_view import InputView
from .jobs import Jobs, message_of
from .widgets import ask_path, button, row

EXAMPLES = Path(__file__).parent.parent / "examples"
REVIEWS, MAPPINGS = "Review files (*.gpkg)", "Mapping files (*.toml)"


def guarded(method: Callable[..., None]) -> Callable[..., None]:
    """Whatever goes wrong is a line in the message bar, never a traceback."""

    @wraps(method)
    def run(panel: "Panel", *arguments: Any) -> None:
        try:
            method(panel, *arguments)
        except Exception as error:
            panel.warn(message_of(error, traceback.format_exc()))

    return run


class Panel(QgsDockWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__("Stormwater Siting")
        self.setObjectName("StormwaterSitingPanel")
        self.setAcceptDrops(True)
        self.iface = iface
        self.shown: actions.Shown | None = None
        self._scratch = Path(tempfile.mkdtemp(dir=QgsProcessingUtils.tempFolder()))
        self._is_example = False
        # The input that the corrections on the Input tab were made for.
        self._corrected = ""
        self.jobs, self.bar, self.form, self.findings = Jobs(), QgsMessageBar(), Form(), FindingsView()
        self.input = InputView(self.save_mapping, self.load_mapping)
        self.run_button = button("Run Review", self.run)
        self.open_button = button("Open a Review…", self.open_review, "Go back to a review.gpkg")
        self.cancel_button = button("Cancel", self.jobs.cancel)
        self.progress = QProgressBar()
        self.accept_button = button("Accept…", self.accept, "Accept the chosen findings, with a reason")
        self.withdraw_button = button("Withdraw", self.withdraw, "Withdraw the acceptance of the chosen findings")
        self.report_button = button("Open Report", self.open_report)
        self.pdf_button = button("Export PDF…", self.export)
        self.compare_button = button("Compare…", self.compare, "Compare with an earlier review of this site")
        self._lay_out()
        self.form.input_changed.connect(self._new_input)
        self.form.crs_changed.connect(self.inspect)
        self.input.corrected.connect(self.inspect)
        self.findings.chosen.connect(self._zoom)
        self.findings.selection_changed.connect(self._enable)
        self.jobs.busy_changed.connect(lambda _: self._enable())
        self.jobs.progressed.connect(lambda percent: self.progress.setValue(int(percent)))
        self.jobs.failed.connect(self.warn)
        QgsProject.instance().cleared.connect(self._project_closed)
        self._enable()

    def _lay_out(self) -> None:
        self.findings.box.addLayout(row(self.accept_button, self.withdraw_button, self.compare_button))
        self.findings.box.addLayout(row(self.report_button, self.pdf_button))
        facts = QScrollArea(widgetResizable=True)
        facts.setWidget(self.form.facts)
        self.tabs = QTabWidget()
        for page, title in ((self.input, "Input"), (facts, "Site Facts"), (self.findings, "Findings")):
            self.tabs.addTab(page, title)
        self.setWidget(QWidget())
        layout = QVBoxLayout(self.widget())
        layout.addWidget(self.bar)
        layout.addWidget(self.form)
        layout.addLayout(row(self.run_button, self.open_button, self.progress, self.cancel_button))
        layout.addWidget(self.tabs, 1)

    def _enable(self) -> None:
        busy, statuses = self.jobs.busy, {finding.status for finding in self.findings.selected()}
        self.progress.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.open_button.setVisible(not busy)
        self.run_button.setEnabled(not busy)
        self.accept_button.setEnabled(not busy and bool(statuses & set(OPEN)))
        self.withdraw_button.setEnabled(not busy and Status.ACCEPTED in statuses)
        for widget in (self.report_button, self.pdf_button, self.compare_button):
            widget.setEnabled(not busy and self.shown is not None)

    def warn(self, text: str) -> None:
        self.bar.clearWidgets()
        # The bar is one line high, so the whole text is a click away.
        self.bar.pushMessage("", html.escape(text), text, Qgis.MessageLevel.Warning, 0)

    def dragEnterEvent(self, event: Any) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: Any) -> None:
        self.form.set_submittal(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        event.acceptProposedAction()

    @guarded
    def _new_input(self) -> None:
        if self._is_example:
            self.form.dem.setFilePath("")
            self.form.water_table.setFilePath("")
        self._is_example = False
        self.form.clear_facts()
        self.input.clear("Choose a submittal to see what is in it.")
        self.tabs.setCurrentWidget(self.input)
        # They stay for a file that was replaced. Another site's "Layer1" may be anything.
        now = "the project" if self.form.use_project.isChecked() else str(self.form.submittal or "")
        before, self._corrected = self._corrected, now
        if before not in ("", now) or self.input.mapping.is_empty:
            self.input.mapping = Mapping()  # also if the office's file cannot be read
            self.input.mapping = self._mapping(as_path(load_office().mapping))
        if self.form.submittal or self.form.use_project.isChecked():
            self.inspect()

    def _mapping(self, path: Path | None) -> Mapping:
        return load_mapping(path, load_rules(self.form.rules.currentData()).own_layers)

    @pyqtSlot()
    def _project_closed(self) -> None:
        """What was said of its layers does not hold for the next project, and no result may land in that."""
        self.jobs.give_up()
        self.form.use_project.setChecked(False)

    def _job(self) -> tuple[Path | LayerInputs, str, Options]:
        """What to read, its name, and the options."""
        self.bar.clearWidgets()
        mapping = None
        if not self.input.mapping.is_empty:
            mapping = Path(tempfile.mkdtemp(dir=self._scratch)) / "mapping.toml"
            mapping.write_text(self.input.mapping.toml(), encoding="utf-8")
        options = self.form.options(mapping)
        if self._is_example:
            options = replace(options, reference=(), mapping=None)
        if path := self.form.submittal:
            return path, submittal_name(path), options
        if not self.form.use_project.isChecked():
            raise SitingError("Choose a submittal first, or use the open project's layers.")
        project = QgsProject.instance()
        return (
            actions.project_layers(project, self.jobs.cancelled),
            folder_name(project.baseName() or "Project"),
            options,
        )

    @guarded
    def inspect(self) -> None:
        what, name, options = self._job()
        options = options.for_inspection()
        work = lambda: actions.inspect(what, name, options)  # noqa: E731
        self.jobs.start(f"Reading {name}", work, self.input.show_inspection, getattr(what, "bridge", None))

    @guarded
    def run(self) -> None:
        what, name, options = self._job()
        if not self.form.results.filePath():
            raise SitingError("Choose a results folder, under Site Facts.")
        out = self._scratch if self._is_example else Path(self.form.results.filePath())
        name = output_names([what], out)[0] if isinstance(what, Path) else name
        work = lambda: actions.review(what, name, out, options, self._scratch)  # noqa: E731
        self._rewrite(f"Reviewing {name}", out / name / REVIEW_FILE, work, getattr(what, "bridge", None), name)

    def _rewrite(
        self, title: str, path: Path, work: Callable[[], actions.Shown], bridge: Any = None, reviewed: str = ""
    ) -> None:
        """Run work that replaces a review file. Its layers let go of it meanwhile. `reviewed` names a new review."""
        before = self.shown if self.shown and self.shown.path == path else None
        self.iface.mapCanvas().stopRendering()
        remove_layers(QgsProject.instance(), path)

        def undone(error: str) -> None:
            if error and reviewed:
                self._show_error(reviewed, error)
            elif before:
                self._show(before, False)

        self.jobs.start(title, work, lambda shown: self._show(shown, bool(reviewed)), bridge, undone)

    def _show_error(self, name: str, error: str) -> None:
        """An earlier verdict must not stand under a run that failed."""
        if self.shown:
            remove_layers(QgsProject.instance(), self.shown.path)
        self.iface.mapCanvas().refresh()
        self.shown = None
        self.findings.show_entries(f"{name}: ERROR", error, [])
        self.tabs.setCurrentWidget(self.findings)
        self._enable()

    @guarded
    def _show(self, shown: actions.Shown, zoom: bool = True) -> None:
        project, review = QgsProject.instance(), shown.review
        if self.shown and self.shown.path != shown.path:
            remove_layers(project, self.shown.path)
        self.shown = shown
        add_group(project, shown.path, tables_to_show(shown.path), f"Review of {review.name}")
        compared = f" Compared with {Path(*shown.earlier.parts[-2:])}." if shown.earlier else ""
        self.findings.show_entries(
            f"{review.name}: {review.verdict.upper()}", headline(review) + compared, shown.entries
        )
        self.tabs.setCurrentWidget(self.findings)
        self._enable()
        view, focus = self.iface.mapCanvas(), focus_of(review)
        extent = view.extent()
        # In a project with no other layers, QGIS first zooms to everything that was added.
        QTimer.singleShot(
            0, lambda: canvas.zoom_to(view, focus, review.frame) if zoom and focus else view.setExtent(extent)
        )

    @guarded
    def review_example(self) -> None:
        self.form.blockSignals(True)
        self.form.set_submittal(str(EXAMPLES / "Fox Hollow.gpkg"))
        self.form.blockSignals(False)
        self.form.clear_facts()
        self.form.rules.setCurrentText("kohler")
        self.form.dem.setFilePath(str(EXAMPLES / "dem.tif"))
        self.form.water_table.setFilePath(str(EXAMPLES / "water_table.tif"))
        self._is_example, self._corrected, self.input.mapping = True, str(self.form.submittal), Mapping()
        what, name, options = self._job()

        def inspected(inspection: Any) -> None:
            self.input.show_inspection(inspection)
            self.run()

        self.jobs.start(f"Reading {name}", lambda: actions.inspect(what, name, options), inspected)

    @guarded
    def open_review(self) -> None:
        if path := ask_path(self, "Open a review", REVIEWS):
            self.jobs.start("Opening a review", lambda: actions.load(Path(path)), self._show)

    @guarded
    def _zoom(self, finding: Any) -> None:
        if self.shown:
            canvas.flash(self.iface.mapCanvas(), finding, self.shown.review.frame)

    @guarded
    def accept(self) -> None:
        findings, office = [finding for finding in self.findings.selected() if finding.status in OPEN], load_office()
        dialog = AcceptDialog(self, findings, office.reviewer)
        if dialog.exec():
            reviewer = dialog.reviewer.text().strip()
            save_office(replace(office, reviewer=reviewer))
            self._decide([finding.finding_id for finding in findings], dialog.reason.toPlainText(), reviewer)
        dialog.deleteLater()

    @guarded
    def withdraw(self) -> None:
        self._decide([f.finding_id for f in self.findings.selected() if f.status is Status.ACCEPTED], None, "")

    def _decide(self, finding_ids: list[str], reason: str | None, reviewer: str) -> None:
        if shown := self.shown:

            def work() -> actions.Shown:
                decide(shown.path, finding_ids, reason, reviewer)
                return actions.load(shown.path, shown.earlier)

            self._rewrite("Recording the decision", shown.path, work)

    @guarded
    def compare(self) -> None:
        if (shown := self.shown) and (earlier := ask_path(self, "Choose the earlier review", REVIEWS)):
            self.jobs.start(
                "Comparing", lambda: actions.load(shown.path, Path(earlier)), lambda new: self._show(new, False)
            )

    @guarded
    def open_report(self) -> None:
        if self.shown:
            path = self.shown.path.with_name(REPORT_FILE)
            if self.shown.path.name != REVIEW_FILE or not path.exists():
                path = self._scratch / REPORT_FILE
                path.write_text(report_html(self.shown.review), encoding="utf-8")
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
                raise SitingError(f"No browser could be started. The report is {path}.")

    @guarded
    def export(self) -> None:
        # A PDF does not follow later decisions, so its name says when it was true.
        shown, name = self.shown, f"report {datetime.now():%Y-%m-%d %H%M}.pdf"
        if shown and (
            target := ask_path(self, "Export the report", "PDF files (*.pdf)", str(shown.path.with_name(name)))
        ):
            QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                export_pdf([shown.path], Path(target.removesuffix(".pdf") + ".pdf"), as_path(load_office().layout))
            finally:
                QApplication.restoreOverrideCursor()
            self.bar.pushSuccess("Exported", html.escape(Path(target).name))

    @guarded
    def save_mapping(self) -> None:
        if path := as_path(ask_path(self, "Save the mapping", MAPPINGS, "mapping.toml")):
            with replacing(path.parent) as draft:
                draft(path.name).write_text(self.input.mapping.toml(), encoding="utf-8")
            self.bar.pushSuccess("Saved", html.escape(path.name))

    @guarded
    def load_mapping(self) -> None:
        if path := as_path(ask_path(self, "Load a mapping", MAPPINGS)):
            self.input.mapping = self._mapping(path)
            self.inspect()
