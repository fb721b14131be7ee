"""A full review, from opened sources to written results."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import shapely

from ..core.errors import SitingError
from ..core.progress import step
from ..core.review import InputFile, Review, full_review
from ..core.standards import Dates
from ..intake.files import Opened, input_files, open_path
from ..report.letter import logo_uri
from ..report.review_file import read_review
from ..report.stamp import REPORT_FILE, REVIEW_FILE, ensure_replaceable, read_about
from ..report.summary import Outcome
from ..version import VERSION
from .deciding import carry
from .loading import Desk, Loaded
from .options import Options, as_date, as_path
from .results import outcome_of, write_results


def review_opened(desk: Desk, submittal: Opened, name: str) -> Review:
    """With no name, the review takes the site's."""
    options = desk.options
    with desk.load(submittal) as loaded:
        dates = Dates(as_date(options.received), as_date(options.information_added))
        site = loaded.case.site.site
        name = name or (min(site.names) if site.named.any() and site.named.all() else "Site")
        review = full_review(name, loaded.case, loaded.frame, dates)
        review.notes = loaded.notes + review.notes
        review.inputs = loaded.inputs + _option_files(desk)
        review.about = {
            "product_version": VERSION,
            "reviewed_at": datetime.now().astimezone().isoformat(timespec="seconds"),
            "fingerprint": _fingerprint(desk, submittal.inputs),
            "office": options.office,
            "logo": logo_uri(Path(options.logo)) if options.logo else "",
            "outline": _outline(desk, loaded),
        }
    if options.decisions:
        carry(read_review(Path(options.decisions)), review, desk.projections)
    return review


def review_into(desk: Desk, submittal: Opened, name: str, folder: Path, source: str = "") -> Outcome:
    """Review and write. Decisions in the folder's earlier review carry over."""
    path = folder / REVIEW_FILE
    ensure_replaceable(path)
    review = review_opened(desk, submittal, name)
    review.about["source"] = source
    if path.exists():
        carry(read_review(path), review, desk.projections)
    step(0.9, "Writing the results")
    return write_results(review, folder, desk.options.report)


def review_path(desk: Desk, path: Path, name: str, folder: Path, skip_unchanged: bool = False) -> Outcome:
    guard_inputs(folder, [path], desk.options)
    decisions = as_path(desk.options.decisions)
    if decisions and decisions.resolve().is_relative_to(path.resolve()):
        raise SitingError(
            f"{decisions} is part of the submittal, and a decision is never taken from the applicant's files. "
            "Give your own review file."
        )
    if skip_unchanged and (folder / REPORT_FILE).exists() == desk.options.report:
        with suppress(SitingError, OSError):
            if read_about(folder / REVIEW_FILE).get("fingerprint") == _fingerprint(desk, input_files(path)):
                return replace(outcome_of(read_review(folder / REVIEW_FILE)), unchanged=True)
    step(0.02, f"Opening {path.name}")
    with open_path(path, mapping=desk.given.mapping) as submittal:
        return review_into(desk, submittal, name, folder, str(path.resolve()))


def guard_inputs(folder: Path, inputs: list[Path], options: Options) -> None:
    """Inputs are never written to. The earlier review may give its own decisions, though."""
    for path in (*inputs, *replace(options, decisions=None).paths):
        if (folder / REVIEW_FILE).resolve().is_relative_to(path.resolve()):
            raise SitingError(
                f"The results would be written into {path}, which is an input. Choose another output folder."
            )


def _option_files(desk: Desk) -> list[InputFile]:
    options = desk.options
    named = {
        "rule set": options.rules,
        "mapping": options.mapping,
        "DEM": options.dem,
        "water table": options.water_table,
    }
    return [
        replace(file, kind=kind)
        for kind, path in named.items()
        if path and Path(path).exists() and Path(path).suffix
        for file in input_files(Path(path), reference=True)
    ]


def _fingerprint(desk: Desk, inputs: list[InputFile]) -> str:
    """Changes whenever the result could."""
    options = desk.options
    others = [file for path in (options.decisions, options.logo) if path for file in input_files(Path(path))]
    reference = [opened.inputs for opened in desk.reference]
    basis = (VERSION, desk.rules, options, inputs, reference, _option_files(desk), others)
    return hashlib.sha256(repr(basis).encode(errors="replace")).hexdigest()


def _outline(desk: Desk, loaded: Loaded) -> str:
    case, frame = loaded.case, loaded.frame
    if not len(case.plan):
        return ""
    shape = case.site.boundary or shapely.box(*shapely.total_bounds(case.plan)).buffer(5, quad_segs=1)
    shape = shape.convex_hull if shapely.get_num_coordinates(shape) > 2000 else shape
    degrees = shapely.transform(shape, lambda xy: desk.projections.degrees(frame.wkt, xy / frame.ft_per_unit))
    return str(shapely.to_wkt(degrees, rounding_precision=7))
