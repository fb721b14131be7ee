"""Results as the rows of our layers."""

from dataclasses import astuple
from operator import attrgetter

import shapely

from ..core.checks.findings import Check, Finding, Zone
from ..core.geometry.arrays import geometries
from ..core.progress import cancellable
from ..core.review.comparison import Comparison
from ..core.review.model import PlanFeature, Review
from ..core.siting.allowed_areas import Part
from ..core.terms import Role, Status
from ..core.text import feet, figure
from . import schema
from .comments import comment_numbers
from .geopackage import Content

finding_row = attrgetter(*(column.name for column in schema.FINDING))
# From the bottom of the map up.
DRAWING_ORDER = (
    *(Role.DRAINAGE_AREAS, Role.DISTURBANCE, Role.SITE, Role.CONTAMINATION, Role.WATERS, Role.CONDUITS),
    *(Role.IMPERVIOUS, Role.INFILTRATION, Role.BORINGS, Role.WELLS),
)


def findings_contents(findings: list[Finding]) -> list[Content]:
    """The violations and the advisories."""
    numbers = comment_numbers(findings)
    contents = []
    for table, violations in ((schema.VIOLATIONS, True), (schema.ADVISORIES, False)):
        own = [finding for finding in findings if (finding.status is Status.VIOLATION) == violations]
        rows = [(*finding_row(finding), numbers.get(finding.finding_id)) for finding in cancellable(own)]
        contents.append(Content(table, rows, [finding.geometry for finding in own]))
    return contents


def checks_content(checks: list[Check]) -> Content:
    return Content(schema.CHECKS, [astuple(check) for check in checks])


def dimension_label(finding: Finding) -> str:
    measured, required = finding.measured or 0, finding.required or 0
    # One decimal, unless that would print a violation as its own limit.
    length = figure(measured, 2 if abs(measured - required) < 0.1 else 1)
    if finding.status is Status.REVIEW:
        return f"{length} ft ({f'{figure(required)} may be required' if measured < required else 'edge in doubt'})"
    return f"{length} ft ({figure(required)} required)" if required else feet(measured)


def dimensions_content(findings: list[Finding]) -> Content:
    own = [finding for finding in findings if finding.dimension is not None]
    rows = [
        (f.finding_id, f.status, f.rule, f.subject, f.source, f.measured, f.required, dimension_label(f)) for f in own
    ]
    return Content(schema.DIMENSIONS, rows, [finding.dimension for finding in own])


def zones_content(table: schema.Table, zones: list[Zone]) -> Content:
    rows = [(z.rule, z.status, z.source, z.kind, z.distance_ft, z.citation, z.reason) for z in zones]
    return Content(table, rows, [zone.geometry for zone in zones])


def plan_contents(plan: list[PlanFeature]) -> list[Content]:
    plan = sorted(plan, key=lambda feature: DRAWING_ORDER.index(Role(feature.role)))
    shapes = geometries(feature.geometry for feature in plan)
    dimensions = shapely.get_dimensions(shapes).tolist()
    contents = []
    for dimension, table in enumerate((schema.PLAN_POINTS, schema.PLAN_LINES, schema.PLAN_AREAS)):
        own = [feature for feature, has in zip(plan, dimensions, strict=True) if has == dimension]
        contents.append(Content(table, [(f.role, f.name, f.kind) for f in own], [feature.geometry for feature in own]))
    return contents


def map_contents(review: Review) -> list[Content]:
    moves = [(move.subject, move.distance_ft, move.direction) for move in review.moves]
    return [
        *findings_contents(review.findings),
        dimensions_content(review.findings),
        zones_content(schema.PROTECTIVE_AREAS, review.protective_areas),
        zones_content(schema.UNCERTAIN_AREAS, review.uncertain_areas),
        zones_content(schema.EXCLUSION_ZONES, review.exclusion_zones),
        Content(schema.MOVES, moves, [move.geometry for move in review.moves]),
        *plan_contents(review.plan),
    ]


def parts_content(table: schema.Table, parts: list[Part]) -> Content:
    rows = [(part.standing, part.reasons, part.citation, round(part.geometry.area, 2)) for part in parts]
    return Content(table, rows, [part.geometry for part in parts])


def comparison_content(comparisons: list[Comparison]) -> Content:
    rows = [
        (row.change, *finding_row(row.latest), row.before and row.before.status, row.before and row.before.measured)
        for row in comparisons
    ]
    return Content(schema.COMPARISON, rows, [row.latest.geometry for row in comparisons])
