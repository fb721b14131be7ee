"""What the panel's buttons do, with no widget in sight. All but `project_layers` runs in the background."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qgis.core import QgsVectorLayer

from ..core.errors import SitingError
from ..core.progress import IsCancelled
from ..core.review.decisions import standing
from ..core.review.model import Review
from ..intake.site.inspection import Inspection
from ..qgis_io.layers import LayerInputs
from ..qgis_io.results import SHOWS
from ..report.comments import comment_numbers
from ..report.review_file import read_review
from ..report.stamp import REVIEW_FILE
from ..workflow.answers import NO_CHANGES, AnswerChanges
from ..workflow.batch import check_request, failed_outcome
from ..workflow.deciding import compare_files
from ..workflow.fetching import PROJECT_FILE
from ..workflow.inspecting import inspect_opened
from ..workflow.options import Options
from ..workflow.previews import Preview, previews_of
from ..workflow.results import update_summary
from ..workflow.reviewing import guard_inputs, review_into
from ..workflow.session import open_session
from ..workflow.standing_worker import StandingWorker
from .findings_view import Entry


@dataclass(frozen=True)
class Shown:
    path: Path
    review: Review
    entries: list[Entry]
    earlier: Path | None
    # What was saved is saved, but a file beside it needs attention.
    warnings: Sequence[str] = ()


def project_layers(project: Any, cancelled: IsCancelled) -> LayerInputs:
    inputs = LayerInputs(cancelled)
    for layer in project.mapLayers().values():
        ours = layer.customProperty(SHOWS) or any(name in layer.source() for name in (REVIEW_FILE, PROJECT_FILE))
        if isinstance(layer, QgsVectorLayer) and not ours:
            if not layer.isValid():
                raise SitingError(f"Layer “{layer.name()}” cannot be opened. Repair its source, or remove it.")
            inputs.add(layer)
    if not inputs.layers:
        raise SitingError("The project has no vector layers. Add the plan's layers, or choose a submittal.")
    return inputs


def inspect(worker: StandingWorker, what: Path | LayerInputs, name: str, options: Options) -> Inspection:
    if isinstance(what, Path):
        return worker.inspect(what, options)
    with open_session(options) as session, what.opened() as opened:
        return inspect_opened(session, opened, name)


def previews(worker: StandingWorker, what: Path | LayerInputs, options: Options) -> list[Preview]:
    if isinstance(what, Path):
        return worker.previews(what, options)
    with open_session(options) as session, what.opened() as opened:
        return previews_of(session, opened)


def review(
    worker: StandingWorker,
    what: Path | LayerInputs,
    folder: Path,
    options: Options,
    changes: AnswerChanges,
    scratch: Path,
) -> Shown:
    """A review that replaces one of other input is compared with it, and the earlier one is kept."""
    path, name, out = folder / REVIEW_FILE, folder.name, folder.parent
    check_request([what] if isinstance(what, Path) else [], out, options)
    try:
        if isinstance(what, Path):
            outcome = worker.review(what, name, out, options, changes)
        else:
            guard_inputs(folder, what.paths, options)
            with open_session(options) as session, what.opened(hashed=True) as opened:
                outcome = review_into(session, opened, name, folder, changes=changes)
    except SitingError as error:
        # An answer that is refused says nothing against the review as it stands.
        if isinstance(what, Path) and changes == NO_CHANGES:
            update_summary(out, failed_outcome(name, out, error))
        raise
    outcome = update_summary(out, outcome)
    earlier = Path(options.decisions) if options.decisions and Path(options.decisions) != path else None
    shown = load(path, earlier or max(path.parent.glob("review ????-??-?? ??????.gpkg"), default=None))
    return replace(shown, warnings=outcome.warnings)


def reload(shown: Shown) -> Shown:
    """A change that was saved is shown, even if the review that it was compared with has gone."""
    try:
        return load(shown.path, shown.earlier)
    except SitingError:
        return load(shown.path)


def load(path: Path, earlier: Path | None = None) -> Shown:
    review = standing(read_review(path))
    numbers = comment_numbers(review.findings)
    if earlier is None:
        return Shown(
            path,
            review,
            [Entry(finding, review.title_of(finding.rule), numbers[finding.finding_id]) for finding in review.findings],
            None,
        )
    rows, _ = compare_files(earlier, path)
    entries = [
        Entry(
            row.latest, review.title_of(row.latest.rule), numbers[row.after.finding_id] if row.after else "", row.change
        )
        for row in rows
    ]
    return Shown(path, review, entries, earlier)
