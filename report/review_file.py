"""The review GeoPackage, written and read back whole."""

import json
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

import shapely

from ..core.checks.engine import in_order
from ..core.checks.findings import Check, Finding, Zone
from ..core.errors import SitingError
from ..core.review.decisions import standing
from ..core.review.model import Decision, PlanFeature, PracticeFact, Review
from ..core.review.questions import Question
from ..core.site.answers import Answer
from ..core.site.frame import Frame
from ..core.site.notes import InputFile, Note
from ..core.siting.moves import Move
from ..core.standards.model import Standard
from ..core.terms import Status
from . import schema
from .contents import map_layers
from .geopackage import read_table, write_geopackage
from .migrations import from_version_2
from .stamp import FORMAT_VERSION, read_about, reading
from .tables import records_of, rows_of

# The tables that hold one of a review's lists as it is: the list's name in `Review`, and the type of its records.
# A new one needs a line here and its place in `schema.REVIEW_TABLES`.
LISTS: dict[schema.Table, tuple[str, type]] = {
    schema.PROTECTIVE_AREAS: ("protective_areas", Zone),
    schema.UNCERTAIN_AREAS: ("uncertain_areas", Zone),
    schema.EXCLUSION_ZONES: ("exclusion_zones", Zone),
    schema.MOVES: ("moves", Move),
    schema.PRACTICES: ("practices", PracticeFact),
    schema.STANDARDS: ("standards", Standard),
    schema.BASIS: ("notes", Note),
    schema.INPUTS: ("inputs", InputFile),
    schema.QUESTIONS: ("questions", Question),
    schema.ANSWERS: ("answers", Answer),
}
DECIDED = ("reason", "decided_by", "decided_at")


def write_review(review: Review, path: Path) -> None:
    """The layers show the review as its decisions leave it. What they changed is kept, so one can be withdrawn."""
    shown = standing(review)
    unchanged = set(map(id, shown.findings))
    undecided = {
        "findings": {f.finding_id: [f.status, f.message, f.remedy] for f in review.findings if id(f) not in unchanged},
        "checks": [astuple(check) for check in review.checks],
        "remedies": {f.finding_id: [f.general_remedy, f.cure] for f in review.findings},
    }
    about = review.about | {
        "format_version": str(FORMAT_VERSION),
        "submittal": review.name,
        "verdict": shown.verdict,
        "rule_set": review.rule_set,
        "rule_title": review.rule_title,
        "frame": json.dumps(asdict(review.frame)),
        "undecided": json.dumps(undecided),
        "surroundings_ft": str(review.surroundings_ft),
        "withdrawn": json.dumps(sorted(review.withdrawn)),
    }
    layers = map_layers(shown)
    layers[schema.CHECKS] = rows_of(schema.CHECKS, shown.checks)
    for table, (name, _) in LISTS.items():
        if table not in layers:
            layers[table] = rows_of(table, getattr(review, name))
    layers[schema.DECISIONS] = rows_of(
        schema.DECISIONS,
        [decision.finding for decision in review.decisions],
        dimension=[shapely.to_wkt(decision.finding.dimension) for decision in review.decisions],
        **{name: [getattr(decision, name) for decision in review.decisions] for name in DECIDED},
    )
    keys = sorted(about)
    layers[schema.ABOUT] = rows_of(schema.ABOUT, keys, key=keys, value=[about[key] for key in keys])
    write_geopackage(path, review.frame, layers)


def read_review(path: Path) -> Review:
    try:
        return _read(path)
    except (ValueError, KeyError, TypeError) as error:
        raise SitingError(
            f"{path} has been altered and cannot be read ({error}). Restore a copy, or move it away and run the "
            "review again."
        ) from None


def _read(path: Path) -> Review:
    about = read_about(path)
    frame, undecided = Frame(**json.loads(about.pop("frame"))), json.loads(about.pop("undecided"))
    withdrawn = set(map(tuple, json.loads(about.pop("withdrawn", "[]"))))  # version 1 kept none
    version, surroundings_ft = int(about.pop("format_version")), about.pop("surroundings_ft", Review.surroundings_ft)
    with reading(path) as db:
        layers = {table: read_table(db, table, frame) for table in schema.REVIEW_TABLES}

    def records(kind: type[Any], *tables: schema.Table, **given: Any) -> list[Any]:
        return [record for table in tables for record in records_of(kind, table, layers[table], **given)]

    dimensions = layers[schema.DIMENSIONS]
    lines = dict(zip(dimensions["finding_id"], shapely.get_geometry(dimensions.geometry.array, 0), strict=True))
    findings = records(Finding, schema.VIOLATIONS, schema.ADVISORIES)
    for at, finding in enumerate(findings):
        finding.dimension = lines.get(finding.finding_id)
        finding.general_remedy, finding.cure = undecided.get("remedies", {}).get(finding.finding_id, ("", ""))
        if before := undecided["findings"].get(finding.finding_id):
            findings[at] = replace(finding, status=Status(before[0]), message=before[1], remedy=before[2])
    drawn = [shapely.from_wkt(text) for text in layers[schema.DECISIONS]["dimension"]]
    decided = records(Finding, schema.DECISIONS, dimension=drawn)
    review = Review(
        about["submittal"],
        frame,
        about["rule_set"],
        about["rule_title"],
        in_order(findings),
        [Check(rule, Status(status), *rest) for rule, status, *rest in undecided["checks"]],
        plan=records(PlanFeature, schema.PLAN_AREAS, schema.PLAN_LINES, schema.PLAN_POINTS),
        decisions=records(Decision, schema.DECISIONS, finding=decided),
        withdrawn=withdrawn,
        about=about,
        surroundings_ft=float(surroundings_ft),
        **{name: records(kind, table) for table, (name, kind) in LISTS.items()},
    )
    if version < 3:
        from_version_2(review)
    return review
