"""The Projects tab: where each project in the results folder stands."""

from pathlib import Path
from typing import Any

from qgis.PyQt.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from ...core.terms import Verdict
from ...core.text import counted
from ...workflow.options import REVIEWS
from ...workflow.project.listing import ProjectRow
from ..lists import Line, RowList
from ..runs import Runs
from ..state import PanelState, guarded
from ..widgets import ask_path, button, plain_label, row


class ProjectsTab(QWidget):
    def __init__(self, state: PanelState, runs: Runs) -> None:
        super().__init__()
        self.state, self.runs, self._form = state, runs, runs.form
        self.table = RowList("Projects", ("Project", "Round", "Verdict", "Open", "Days left"), wide_column=0)
        self.open_button = button("Open", self.open)
        self.next_button = button("Next Round…", self.next_round, "Choose the resubmittal of this project")
        self.other_button = button("Open a File…", self.open_file, "A review.gpkg from anywhere")
        self.hint = plain_label("This folder has no projects yet. To start one, drop a submittal on this panel.")
        folder = QFormLayout()
        folder.addRow("Results folder", self._form.results)
        layout = QVBoxLayout(self)
        layout.addLayout(folder)
        layout.addWidget(self.hint)
        layout.addWidget(self.table, 1)
        layout.addLayout(row(self.open_button, self.next_button, self.other_button))
        self.table.chosen.connect(self._enable)
        self.table.activated.connect(self.open_button.click)
        self._form.projects_changed.connect(self._show_projects)
        state.jobs.busy_changed.connect(self._enable)
        self._enable()

    def showEvent(self, event: Any) -> None:
        """Others may have worked in the folder meanwhile."""
        super().showEvent(event)
        self._form.find_projects()

    def _show_projects(self) -> None:
        shown, projects = self.state.shown, self._form.projects
        at = next((at for at, project in enumerate(projects) if shown and project.path == shown.path), 0)
        self.hint.setVisible(not projects)
        self.table.show_lines(list(map(_line, projects)), at)

    def _enable(self, _: Any = None) -> None:
        free = not self.state.jobs.busy
        for widget in (self.open_button, self.next_button):
            widget.setEnabled(free and self.table.current() is not None)
        self.other_button.setEnabled(free)

    def open(self) -> None:
        self.runs.open_review(self.table.current().path)

    def open_file(self) -> None:
        if path := ask_path(self, "Open a review", REVIEWS):
            self.runs.open_review(Path(path))

    @guarded
    def next_round(self) -> None:
        project = self.table.current()
        if path := ask_path(self, f"Choose the resubmittal of {project.name}"):
            self.runs.next_round(Path(path), project.path)


def _line(project: ProjectRow) -> Line:
    if project.verdict is Verdict.ERROR:
        return Line(project, (project.name, "", project.verdict, "", ""), "Open it to see why it cannot be read.")
    folder = project.path.parent.name
    name = project.name if project.name == folder else f"{project.name}\n{folder}"
    due = f"{project.days_left}\n{project.due:%b} {project.due.day}" if project.due else ""
    deadline = f"The deadline is {project.due}." if project.due else "For a deadline, give its date on the Site tab."
    tip = f"{project.name}: {counted(project.open_comments, 'comment')} open. {deadline}"
    return Line(project, (name, str(project.round), project.verdict, str(project.open_comments), due), tip)
