"""Where a practice may not go, or may not without a further fact, drawn."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from ..checks.context import CheckContext
from ..checks.engine import RULES
from ..checks.findings import Zone
from ..checks.infiltration.wells import TYPES, WELL_WORDS, covered_runoff
from ..geometry.arrays import Geometry, geometries
from ..geometry.buffers import MARGIN_FT, polygon_part, zone_of
from ..geometry.distance import near_pairs
from ..infiltration.gradient import direction, edges_of, samples_of
from ..ordinance.rule_set import Clause, Conduit, WellSetback
from ..progress import checkpoint
from ..site.facts import Practice
from ..site.model import Features, Raster
from ..terms import Role, Status
from ..text import feet, titled

GRID_FT = 10.0
# (status, distance, ground, why)
Ring = tuple[Status, float, Geometry, str]


def siting_zones(context: CheckContext, near: Geometry, practice: Practice, rules: tuple[str, ...]) -> list[Zone]:
    """The zones that reach `near`, for a practice with these facts."""
    site, zones = context.site, []
    for name in rules:
        clause = context.rules.clause(name)
        if not clause.enabled:
            continue
        sources = site.of(RULES[name].source or Role.WELLS)
        for row in near_pairs(
            geometries([near]), sources.geometry, _reach_ft(context, clause) + sources.slack_ft
        ).source:
            checkpoint()
            kind, rings = _rings(context, name, sources, row, practice)
            for status, distance, ground, why in rings:
                if ground.intersects(near):
                    reason = why.format(source=titled(kind, sources.names[row]), ft=feet(distance))
                    zones.append(Zone(name, status, sources.names[row], kind, distance, clause.cite, reason, ground))
    return zones


def _reach_ft(context: CheckContext, clause: Clause) -> float:
    if isinstance(clause, WellSetback):
        return max(clause.ft, clause.other_runoff.ft)
    conduit, contamination = context.rules.conduit, context.rules.contamination
    return (
        contamination.point_case_ft if clause is contamination else max(conduit.upgradient_ft, conduit.downgradient_ft)
    )


def _rings(
    context: CheckContext, name: str, sources: Features[Any], row: int, practice: Practice
) -> tuple[str, list[Ring]]:
    shape, slack = sources.geometry[row], float(sources.slack_ft[row])
    if name == "contamination":
        if shape.area:
            return "contaminated soil", [(Status.VIOLATION, 0.0, shape, "On {source}.")]
        distance = context.rules.contamination.point_case_ft
        why = "Within {ft} of {source}, whose extent is not mapped."
        return "contamination case", [(Status.REVIEW, distance, zone_of(shape, distance + slack), why)]
    kind = sources.facts[row].type
    if name == "conduit":
        return (kind or "conduit").replace("_", " "), list(_conduit_rings(context, shape, slack))
    if name == "well_as_conduit":
        binding = context.rules.well_as_conduit.status == "violation"
        rings = [
            (status if binding else Status.REVIEW, distance, ground, f"{why} A well may be a direct conduit.")
            for status, distance, ground, why in _conduit_rings(context, shape, slack)
        ]
        return WELL_WORDS[kind], rings
    rule = context.rules.community_well if name == "community_well" else context.rules.private_well
    covered = covered_runoff(context.site, practice, rule)
    if kind not in TYPES[name] or (covered is False and not rule.other_runoff.enabled):
        return "", []
    if covered and not (kind is None and name == "community_well"):
        return WELL_WORDS[kind], list(_setback_rings(shape, rule.ft, slack))
    distance = rule.other_runoff.ft if covered is False else rule.ft
    why = "Within {ft} of {source}; whether that binds depends on " + ("its type." if covered else "the runoff.")
    return WELL_WORDS[kind], [(Status.REVIEW, distance, zone_of(shape, distance + slack), why)]


def _setback_rings(shape: Geometry, distance_ft: float, slack_ft: float) -> Iterator[Ring]:
    if distance_ft > slack_ft:
        yield Status.VIOLATION, distance_ft, zone_of(shape, distance_ft - slack_ft), "Within {ft} of {source}."
    if slack_ft:
        why = "May be within {ft} of {source}, whose position is rough."
        yield Status.REVIEW, distance_ft, zone_of(shape, distance_ft + slack_ft), why


def _conduit_rings(context: CheckContext, shape: Geometry, slack_ft: float) -> Iterator[Ring]:
    site, rule = context.site, context.rules.conduit
    yield from _setback_rings(shape, rule.downgradient_ft, slack_ft)
    rough = zone_of(shape, slack_ft) if slack_ft else shape
    circle = zone_of(rough, rule.upgradient_ft)
    barred, doubtful = shapely.Polygon(), circle
    if site.facts.flow_az is not None:
        # The practice is upgradient where the conduit is down-flow of it, so the sector points up-flow.
        up, half = site.facts.flow_az + site.north_deg + 180, rule.flow_within_deg
        barred = _swept(shape, up - half, up + half, rule.upgradient_ft - slack_ft)
        halves = [_swept(rough, up, up + turn * (180 - half), rule.upgradient_ft) for turn in (-1, 1)]
        doubtful = shapely.union_all(halves)
    if site.water_table is not None:
        above, below = _by_head(shape, rough, circle, site.water_table, rule)
        doubtful = shapely.union(circle.difference(below), barred)
        barred = above.intersection(zone_of(shape, max(rule.upgradient_ft - slack_ft, 0)))
    barred = polygon_part(barred)
    if not barred.is_empty:
        yield Status.VIOLATION, rule.upgradient_ft, barred, "Within {ft} upgradient of {source}."
    why = "Within {ft} of {source}, and not shown to be downgradient."
    yield Status.REVIEW, rule.upgradient_ft, polygon_part(polygon_part(doubtful).difference(barred)), why


def _swept(shape: Geometry, first_az: float, last_az: float, radius_ft: float) -> Geometry:
    """All that a sector of at most a half circle covers as its point moves over the shape."""
    if radius_ft <= 0:
        return shapely.Polygon()
    count = math.ceil(math.radians(abs(last_az - first_az)) / 2 / math.acos(radius_ft / (radius_ft + 0.03))) + 1
    sector = np.array(
        [(0, 0), *(direction(az) * (radius_ft + MARGIN_FT) for az in np.linspace(first_az, last_az, count))]
    )
    corners = (edges_of(shape)[:, :, None] + sector).reshape(-1, 2 * len(sector), 2)
    return shapely.union_all([*shapely.convex_hull(shapely.linestrings(corners)), *([shape] if shape.area else [])])


def _by_head(
    shape: Geometry, rough: Geometry, circle: Geometry, table: Raster, rule: Conduit
) -> tuple[Geometry, Geometry]:
    """The grid cells whose every corner is upgradient, and those whose every corner is clear."""
    west, south, east, north = circle.bounds
    cell = max(GRID_FT, max(east - west, north - south) / 400)
    xs, ys = np.arange(west, east + cell, cell), np.arange(south, north + cell, cell)
    x, y = (axis.ravel() for axis in np.meshgrid(xs, ys))
    head = table.sample(x, y)
    above, below = np.zeros(len(x), bool), np.ones(len(x), bool)
    for points, sure in ((samples_of(shape), True), (samples_of(rough), False)):
        for (px, py), there in zip(points, table.sample(*points.T), strict=True):
            distance = np.hypot(x - px, y - py)
            if sure:
                # The zone is cut to its true edge afterwards, so a point needs no allowance here.
                above |= (head - there > rule.head_ft + 0.01) & ((distance <= rule.upgradient_ft) | (len(points) == 1))
            else:
                below &= (head - there < -rule.head_ft - 0.01) | (distance > rule.upgradient_ft + 2 * cell)
    return _cells(above, xs, ys), _cells(below, xs, ys)


def _cells(corners: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> Geometry:
    grid = corners.reshape(len(ys), len(xs))
    cells = grid[1:, 1:] & grid[:-1, 1:] & grid[1:, :-1] & grid[:-1, :-1]
    change = np.diff(np.pad(cells, ((0, 0), (1, 1))).astype(int), axis=1)
    (rows, starts), (_, ends) = np.nonzero(change == 1), np.nonzero(change == -1)
    return polygon_part(shapely.union_all(shapely.box(xs[starts], ys[rows], xs[ends], ys[rows + 1]))).simplify(0)
