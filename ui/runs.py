"""Read and review what the form names."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from qgis.core import QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal, pyqtSlot

from ..core.errors import SitingError
from ..intake.rule_files import load_rules
from ..intake.schema.mapping import Mapping, load_mapping
from ..intake.site.inspection import Inspection
from ..qgis_io.layers import LayerInputs
from ..qgis_io.settings import load_office
from ..report.stamp import REVIEW_FILE
from ..workflow.answers import NO_CHANGES, AnswerChanges
from ..workflow.fetching import PROJECT_FILE
from ..workflow.naming import folder_name, output_names, submittal_name
from ..workflow.options import Options, as_path
from ..workflow.previews import Preview
from ..workflow.standing_worker import StandingWorker
from . import actions
from .form import Form
from .preview import show_preview
from .state import PanelState, guarded

EXAMPLES = Path(__file__).parent.parent / "examples"
THE_PROJECT = "the project"
# Saving several layers at once is one edit.
SETTLE_MS = 200


def _name_of(project: QgsProject) -> str:
    return folder_name(project.baseName() or "Project")


class Runs(QObject):
    input_changed = pyqtSignal()
    # `inspection` is new.
    inspected = pyqtSignal()
    # A run that the user asked for has ended, well or badly.
    reviewed = pyqtSignal()

    def __init__(self, state: PanelState, form: Form) -> None:
        super().__init__(form)
        self.state, self.form = state, form
        self.worker, self.mapping = StandingWorker(), Mapping()
        self._previews: list[Preview] | None = None
        self.inspection: Inspection | None = None
        self.is_example = False
        # The input that the corrections in `mapping` were made for.
        self._corrected = ""
        self._edited = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._edited.timeout.connect(self._follow_edit)
        form.input_changed.connect(self._new_input)
        form.facts.crs_changed.connect(self.inspect)
        project = QgsProject.instance()
        project.cleared.connect(self._project_closed)
        project.layersAdded.connect(self._watch)
        self._watch(project.mapLayers().values())

    @guarded
    def _new_input(self) -> None:
        """The panel holds one project at a time, so that every tab speaks of the same one."""
        form = self.form
        self.state.jobs.give_up()
        self.state.close_review()
        if self.is_example:
            form.facts.dem.setFilePath("")
            form.facts.water_table.setFilePath("")
        self.is_example, self.inspection = False, None
        form.facts.clear()
        self.input_changed.emit()
        # They stay for a file that was replaced. Another site's "Layer1" may be anything.
        now = THE_PROJECT if form.use_project.isChecked() else str(form.submittal or "")
        before, self._corrected = self._corrected, now
        if before not in ("", now) or self.mapping.is_empty:
            self.mapping = Mapping()  # also if the office's file cannot be read
            self.load_mapping(as_path(load_office().mapping))
        if now:
            self.inspect()

    def load_mapping(self, path: Path | None) -> None:
        self.mapping = load_mapping(path, load_rules(self.form.rules.currentData()).own_layers)

    @pyqtSlot()
    def _project_closed(self) -> None:
        """What was said of its layers does not hold for the next project, and no result may land in that."""
        self.state.jobs.give_up()
        self.state.overlay.clear()
        self.form.use_project.setChecked(False)

    def _watch(self, layers: list[object]) -> None:
        for layer in layers:
            if isinstance(layer, QgsVectorLayer):
                layer.afterCommitChanges.connect(self._edited.start)

    def _follow_edit(self) -> None:
        if self.state.shown and self.form.use_project.isChecked():
            self._edited.start() if self.state.jobs.busy else self.rerun()

    def request(self) -> tuple[Path | LayerInputs, str, Options]:
        """What to read, its name, and the options."""
        mapping = None
        if not self.mapping.is_empty:
            mapping = self.state.scratch_file("mapping.toml")
            mapping.write_text(self.mapping.toml(), encoding="utf-8")
        options = self.form.options(mapping)
        if self.is_example:
            options = replace(options, reference=(), mapping=None)
        elif fetched := self.fetched_file():
            options = replace(options, reference=(*options.reference, fetched))
        if path := self.form.submittal:
            return path, submittal_name(path), options
        if not self.form.use_project.isChecked():
            raise SitingError("Choose a submittal first, or use the open project's layers.")
        project = QgsProject.instance()
        layers = actions.project_layers(project, self.state.jobs.cancelled)
        return layers, _name_of(project), options

    def project_folder(self) -> Path | None:
        """Where the results of what the form names will go."""
        results, path = as_path(self.form.facts.results.filePath()), self.form.submittal
        if self.is_example or not results or not (path or self.form.use_project.isChecked()):
            return None
        return results / (output_names([path], results)[0] if path else _name_of(QgsProject.instance()))

    def fetched_file(self) -> Path | None:
        """The reference data that was fetched for this project, or else for its earlier review."""
        earlier = as_path(self.form.facts.earlier.filePath())
        files = [folder / PROJECT_FILE for folder in (self.project_folder(), earlier and earlier.parent) if folder]
        return next(filter(Path.is_file, files), None)

    @guarded
    def inspect(self, then_run: bool = False) -> None:
        self.state.bar.clearWidgets()
        what, name, options = self.request()
        # The office's data shows which coordinate system is likeliest.
        options = replace(options.for_inspection(), reference=options.reference)

        def done(inspection: Inspection) -> None:
            self.inspection, self._previews = inspection, None
            self.inspected.emit()
            if then_run:
                self.run()

        work = lambda: actions.inspect(self.worker, what, name, options)  # noqa: E731
        self.state.jobs.start(f"Reading {name}", work, done, getattr(what, "bridge", None))

    @guarded
    def preview(self, layer: str) -> None:
        """The shapes are read when they are first asked for."""
        state = self.state
        if self._previews is not None:
            state.bar.clearWidgets()
            show_preview(state.canvas, state.overlay, self._previews, layer)
        elif not state.jobs.busy:
            what, name, options = self.request()

            def done(previews: list[Preview]) -> None:
                self._previews = previews
                self.preview(layer)

            work = lambda: actions.previews(self.worker, what, options.for_inspection())  # noqa: E731
            state.jobs.start(f"Drawing {name}", work, done, getattr(what, "bridge", None))

    @guarded
    def run(self) -> None:
        def done(shown: actions.Shown) -> None:
            self.state.show(shown, True)
            self.reviewed.emit()

        self._review(NO_CHANGES, done)

    @guarded
    def rerun(self, changes: AnswerChanges = NO_CHANGES) -> None:
        """Leave the map and the tabs where they are."""
        self._review(changes, self.state.show)

    def _review(self, changes: AnswerChanges, done: Callable[[actions.Shown], None]) -> None:
        state, (what, name, options) = self.state, self.request()
        if self.inspection and self.inspection.systems is not None:
            raise SitingError(f"{self.inspection.error} Then choose it on the Input tab.")
        folder = state.scratch / name if self.is_example else self.project_folder()
        if folder is None:
            raise SitingError("Choose a results folder, on the Site tab.")

        def failed(error: str) -> None:
            """An earlier verdict must not stand under a run that failed."""
            state.close_review((folder.name, error))
            self.reviewed.emit()

        state.rewrite(
            f"Reviewing {folder.name}",
            folder / REVIEW_FILE,
            lambda: actions.review(self.worker, what, folder, options, changes, state.scratch),
            done,
            failed if changes == NO_CHANGES else None,
            getattr(what, "bridge", None),
        )

    @guarded
    def open_review(self, path: Path) -> None:
        def done(shown: actions.Shown) -> None:
            self.state.show(shown, True)
            self.reviewed.emit()

        self.state.jobs.start("Opening a review", lambda: actions.load(path), done)

    @guarded
    def review_example(self) -> None:
        form = self.form
        form.blockSignals(True)
        form.set_submittal(str(EXAMPLES / "Fox Hollow.gpkg"))
        form.blockSignals(False)
        form.facts.clear()
        form.rules.setCurrentText("kohler")
        form.facts.dem.setFilePath(str(EXAMPLES / "dem.tif"))
        form.facts.water_table.setFilePath(str(EXAMPLES / "water_table.tif"))
        self.is_example, self._corrected, self.mapping = True, str(form.submittal), Mapping()
        self.inspect(True)
