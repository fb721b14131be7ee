"""The review panel: from a submittal to a letter. It only puts the parts together."""

from pathlib import Path
from typing import Any

from qgis.gui import QgsDockWidget
from qgis.PyQt.QtWidgets import QProgressBar, QTabWidget, QVBoxLayout, QWidget

from ..workflow.options import REVIEWS
from .fetch_row import FetchRow
from .form import Form
from .runs import Runs
from .state import PanelState
from .tabs.findings import FindingsTab
from .tabs.input import InputTab
from .tabs.questions import QuestionsTab
from .widgets import ask_path, button, row, scrolling


class Panel(QgsDockWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__("Stormwater Siting")
        self.setObjectName("StormwaterSitingPanel")
        self.setAcceptDrops(True)
        self.state, self.form = state, form = PanelState(iface), Form()
        self.jobs, self.runs = state.jobs, Runs(state, form)
        self.input, self.findings = InputTab(state, self.runs), FindingsTab(state)
        self.questions = QuestionsTab(state, self.runs)
        self.fetch_row = FetchRow(state, self.runs)
        self.tabs = QTabWidget(documentMode=True)
        for page, title in (
            (self.input, "Input"),
            (scrolling(form.facts), "Site"),
            (self.questions, "Questions"),
            (self.findings, "Findings"),
        ):
            self.tabs.addTab(page, title)
            if page.layout():
                page.layout().setContentsMargins(0, 6, 0, 0)
        self.run_button = button("Run Review", self.runs.run)
        self.open_button = button("Open a Review…", self._open_review, "Go back to a review.gpkg")
        self.progress, self.cancel_button = QProgressBar(), button("Cancel", self.jobs.cancel)

        self.setWidget(QWidget())
        layout = QVBoxLayout(self.widget())
        layout.addWidget(state.bar)
        layout.addWidget(form)
        layout.addWidget(self.fetch_row)
        layout.addLayout(row(self.run_button, self.open_button, self.progress, self.cancel_button))
        layout.addWidget(self.tabs, 1)

        self.runs.input_changed.connect(lambda: self.tabs.setCurrentWidget(self.input))
        self.runs.reviewed.connect(lambda: self.tabs.setCurrentWidget(self.findings))
        self.tabs.currentChanged.connect(lambda _: state.overlay.clear())
        self.closed.connect(state.overlay.clear)
        self.jobs.busy_changed.connect(self._show_busy)
        self.jobs.progressed.connect(lambda percent: self.progress.setValue(int(percent)))
        self._show_busy(False)

    def _show_busy(self, busy: bool) -> None:
        self.progress.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.open_button.setVisible(not busy)
        self.run_button.setEnabled(not busy)

    def _open_review(self) -> None:
        if path := ask_path(self, "Open a review", REVIEWS):
            self.runs.open_review(Path(path))

    def stop(self) -> None:
        """Before the plugin is unloaded."""
        self.jobs.stop()
        self.runs.worker.close()
        self.state.overlay.clear()

    def review_example(self) -> None:
        self.runs.review_example()

    def dragEnterEvent(self, event: Any) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: Any) -> None:
        self.form.set_submittal(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        event.acceptProposedAction()
