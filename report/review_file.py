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
from ..core.site.frame import Frame
from ..core.site.notes import InputFile, Note, Topic
from ..core.siting.moves import Move
from ..core.standards.model import Standard
from ..core.terms import Status
from . import schema
from .contents import checks_content, finding_row, map_contents
from .geopackage import Content, read_table, write_geopackage
from .stamp import FORMAT_VERSION, read_about, reading


def write_review(review: Review, path: Path) -> None:
    """The layers show the review as its decisions leave it. What they changed is kept, so one can be withdrawn."""
    shown = standing(review)
    unchanged = set(map(id, shown.findings))
    undecided = {
        "findings": {f.finding_id: [f.status, f.message, f.remedy] for f in review.findings if id(f) not in unchanged},
        "checks": [astuple(check) for check in review.checks],
    }
    about = review.about | {
        "format_version": str(FORMAT_VERSION),
        "submittal": review.name,
        "verdict": shown.verdict,
        "rule_set": review.rule_set,
        "rule_title": review.rule_title,
        "frame": json.dumps(asdict(review.frame)),
        "undecided": json.dumps(undecided),
        "withdrawn": json.dumps(sorted(review.withdrawn)),
    }
    decided = [
        (*finding_row(d.finding), d.reason, d.decided_by, d.decided_at, shapely.to_wkt(d.finding.dimension))
        for d in review.decisions
    ]
    contents = [
        *map_contents(shown),
        checks_content(shown.checks),
        Content(schema.PRACTICES, [astuple(fact) for fact in review.practices]),
        Content(schema.STANDARDS, [astuple(standard) for standard in review.standards]),
        Content(schema.BASIS, [astuple(note) for note in review.notes]),
        Content(schema.INPUTS, [astuple(file) for file in review.inputs]),
        Content(schema.DECISIONS, decided, [decision.finding.geometry for decision in review.decisions]),
        Content(schema.ABOUT, sorted(about.items())),
    ]
    write_geopackage(path, review.frame, contents)


def _finding(row: Any, shape: Any, dimension: Any) -> Finding:
    values = {column.name: value for column, value in zip(schema.FINDING, row, strict=False)}
    return Finding(status=Status(values.pop("status")), **values, geometry=shape, dimension=dimension)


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
    del about["format_version"]
    with reading(path) as db:
        contents = {table: read_table(db, table, frame) for table in schema.REVIEW_TABLES}

    def shaped(*tables: schema.Table) -> list[tuple[Any, Any]]:
        return [pair for table in tables for pair in zip(contents[table].rows, contents[table].shapes, strict=True)]

    def zones(table: schema.Table) -> list[Zone]:
        return [
            Zone(row[0], Status(row[1]), row[2], row[3], row[4], row[5], row[6], shape) for row, shape in shaped(table)
        ]

    lines = {row[0]: shapely.get_geometry(shape, 0) for row, shape in shaped(schema.DIMENSIONS)}
    findings = [_finding(row, shape, lines.get(row[0])) for row, shape in shaped(schema.VIOLATIONS, schema.ADVISORIES)]
    for at, finding in enumerate(findings):
        if before := undecided["findings"].get(finding.finding_id):
            findings[at] = replace(finding, status=Status(before[0]), message=before[1], remedy=before[2])
    return Review(
        about["submittal"],
        frame,
        about["rule_set"],
        about["rule_title"],
        in_order(findings),
        [Check(rule, Status(status), reason, cite) for rule, status, reason, cite in undecided["checks"]],
        zones(schema.PROTECTIVE_AREAS),
        zones(schema.UNCERTAIN_AREAS),
        zones(schema.EXCLUSION_ZONES),
        [Move(row[0], row[1], row[2], shape) for row, shape in shaped(schema.MOVES)],
        [
            PlanFeature(row[0], row[1], row[2], shape)
            for row, shape in shaped(schema.PLAN_AREAS, schema.PLAN_LINES, schema.PLAN_POINTS)
        ],
        [PracticeFact(*row) for row in contents[schema.PRACTICES].rows],
        [Standard(*row) for row in contents[schema.STANDARDS].rows],
        [Note(Topic(topic), text) for topic, text in contents[schema.BASIS].rows],
        [InputFile(*row) for row in contents[schema.INPUTS].rows],
        [
            Decision(_finding(row, shape, shapely.from_wkt(row[-1])), *row[-4:-1])
            for row, shape in shaped(schema.DECISIONS)
        ],
        withdrawn,
        about,
    )
