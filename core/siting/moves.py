"""The shortest move of a practice or a building that clears its location violations."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from ..checks.context import CheckContext
from ..checks.engine import RULES
from ..checks.findings import Finding
from ..checks.protective_area.zones import protective_areas
from ..geometry.arrays import Geometry, geometries
from ..geometry.buffers import has_depth, window_around
from ..infiltration.gradient import direction
from ..progress import checkpoint
from ..terms import LOCATION_BANS, OPEN, Role, Status
from .exclusion_zones import siting_zones

LONGEST_MOVE_FT = 100
# A plan with more offenders than this needs a new layout, not a nudge for each.
MOST_SUBJECTS = 25
MOST_TRIES = 12
COMPASS = (
    *("north", "north-north-east", "north-east", "east-north-east"),
    *("east", "east-south-east", "south-east", "south-south-east"),
    *("south", "south-south-west", "south-west", "west-south-west"),
    *("west", "west-north-west", "north-west", "north-north-west"),
)
PLAINEST_FIRST = sorted(range(16), key=lambda point: (point % 4 > 0) + (point % 2))
LOCATION_RULES = {Role.IMPERVIOUS: ("protective_area",), Role.INFILTRATION: LOCATION_BANS}


@dataclass(frozen=True)
class Move:
    subject: str
    distance_ft: float
    direction: str
    geometry: Geometry


def suggest_moves(context: CheckContext, findings: list[Finding]) -> list[Move]:
    """Find the moves, and add each to the remedies of the violations that it clears."""
    site = context.site
    offenders: dict[tuple[Role, int], list[Finding]] = {}
    for finding in findings:
        for role, rules in LOCATION_RULES.items():
            if finding.status is not Status.VIOLATION or finding.rule not in rules:
                continue
            if role is Role.INFILTRATION or site.impervious.facts[finding.subject_row].surface == "roof":
                offenders.setdefault((role, finding.subject_row), []).append(finding)
    if site.boundary is None or len(offenders) > MOST_SUBJECTS:
        return []
    moves: list[Move] = []
    for (role, row), own in offenders.items():
        taken = [move.geometry for move in moves]
        # A move that also meets the state floor is better advice, where there is one.
        result = context.floor and _shortest([context, context.floor], role, row, taken)
        if result := result or _shortest([context], role, row, taken):
            move, left = result
            moves.append(move)
            advice = f" To clear every location violation, move {move.distance_ft:g} ft {move.direction}"
            advice += "; a point to review would remain." if left else "."
            for finding in own:
                finding.remedy += advice
    return moves


def _shortest(cases: list[CheckContext], role: Role, row: int, taken: list[Geometry]) -> tuple[Move, bool] | None:
    """The move that no case finds a violation in, and whether it leaves something to review."""
    context = cases[0]
    site, features = context.site, context.site.of(role)
    shape = features.geometry[row]
    window = window_around(geometries([shape]), LONGEST_MOVE_FT + 1)
    if role is Role.IMPERVIOUS:
        zones = [zone for each in cases for zone in protective_areas(each, window)]
    else:
        zones = [zone for each in cases for zone in siting_zones(each, window, features.facts[row], LOCATION_BANS)]
    # Zones are drawn a hair wide and only screen the candidates: the checks have the last word.
    barred = [zone.geometry.intersection(window).buffer(-0.06) for zone in zones if zone.status is Status.VIOLATION]
    blocked = shapely.union_all([*barred, *_obstacles(context, role, row, window), *taken])
    ground = shapely.buffer(site.boundary, 0.01)
    shapely.prepare([blocked, ground])
    steps = np.array([direction(point * 22.5 + site.north_deg) for point in PLAINEST_FIRST])
    tries = 0
    for distance in range(1, LONGEST_MOVE_FT + 1):
        checkpoint()
        moved = geometries(shapely.transform(shape, offset.__add__) for offset in steps * distance)
        for at in np.flatnonzero(~shapely.intersects(blocked, moved) & shapely.covers(ground, moved)):
            statuses = [_statuses(each, role, row, moved[at]) for each in (context, context.floor) if each]
            if not any(Status.VIOLATION in own for own in statuses[: len(cases)]):
                move = Move(features.names[row], distance, COMPASS[PLAINEST_FIRST[at]], moved[at])
                return move, any(own & set(OPEN) for own in statuses)
            if (tries := tries + 1) == MOST_TRIES:
                return None
    return None


def _obstacles(context: CheckContext, role: Role, row: int, window: Geometry) -> list[Geometry]:
    """The features that it must stay off. One that it is drawn over already (a lot over a chamber) is none."""
    shape, obstacles = context.site.of(role).geometry[row], []
    for other in (Role.IMPERVIOUS, Role.INFILTRATION, Role.WATERS, Role.WELLS, Role.CONDUITS):
        shapes = context.site.of(other).geometry
        for at in np.flatnonzero(shapely.intersects(window, shapes)).tolist():
            if other in LOCATION_RULES and ((other, at) == (role, row) or has_depth(shape.intersection(shapes[at]))):
                continue
            near = shapes[at].intersection(window)
            obstacles.append(near.buffer(-0.005) if near.area else near.buffer(0.01))
    return obstacles


def _statuses(context: CheckContext, role: Role, row: int, moved: Geometry) -> set[Status]:
    trial = CheckContext(replace(context.site, **{str(role): context.site.of(role).alone(row, moved)}), context.rules)  # type: ignore[arg-type]
    if role is Role.IMPERVIOUS:
        # The waters are as they were, and were worked out for the whole site.
        vars(trial).update(strips=context.strips, shores=context.shores)
    rules = [name for name in LOCATION_RULES[role] if context.rules.clause(name).enabled]
    return {finding.status for name in rules for finding in RULES[name].check(trial)}
