"""Impervious surface is kept out of the protective area."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..case import Case
from ..findings import Finding, found, relieved
from ..measure import near_pairs
from ..model import Geometry, geometries
from ..parallel import meanwhile
from ..progress import cancellable
from ..rules import Readings
from ..shapes import offending_parts, polygon_part
from ..strips import Strip
from ..terms import RANK, Status
from ..text import feet, sentence, titled
from .exemptions import site_relief, surface_relief


class Rank(NamedTuple):
    """Which of a water's parts speaks for it: a violation first, then the deepest."""

    violation: bool
    depth_ft: float


@dataclass(slots=True)
class Conflict:
    pair: int
    strip: Strip
    distance_ft: float
    rank: Rank
    # The zone, from the strip's geometry, whose overlap with the surface is drawn.
    radius_ft: float
    past_mouth: bool
    line: Geometry


def check(case: Case) -> list[Finding]:
    site, strips, readings = case.site, case.strips, case.rules.readings
    shapes = site.impervious.geometry
    slack = site.waters.slack_ft[[strip.row for strip in strips]].tolist()
    reach = np.array([strip.doubt_ft + strip.inset_ft for strip in strips]) + slack
    pairs = near_pairs(shapes, case.shores, reach)
    conflicts: dict[tuple[int, int, int], Conflict] = {}
    for (pair, row, at, distance), line in zip(cancellable(pairs.rows()), pairs.line, strict=True):
        if conflict := _conflict(pair, shapes[row], strips[at], distance, line, slack[at], readings):
            key = (row, strips[at].row, strips[at].part)
            if conflict.rank > conflicts.setdefault(key, conflict).rank:
                conflicts[key] = conflict

    rows = np.array([conflict.pair for conflict in conflicts.values()], dtype=np.intp)
    radii = np.array([conflict.radius_ft for conflict in conflicts.values()])
    exemptions = case.rules.protective_area.exemptions
    whole_site = site_relief(site, exemptions.redevelopment, exemptions.infill)
    with meanwhile(lambda: offending_parts(shapes, pairs, rows, radii)) as drawing:
        findings = [
            relieved(_claimed(case, key[0], conflict), whole_site) for key, conflict in cancellable(conflicts.items())
        ]
    # An exemption holds against one part of a water, so only now can the worst part speak for the feature.
    worst: dict[tuple[int, int], Finding] = {}
    for finding, (key, conflict), part in zip(cancellable(findings), conflicts.items(), drawing.result(), strict=True):
        capped = conflict.strip.cap is not None and conflict.rank.violation
        finding.geometry = (polygon_part(part.difference(conflict.strip.cap)) or part) if capped else part
        held = worst.setdefault(key[:2], finding)
        if (RANK[finding.status], held.shortfall) < (RANK[held.status], finding.shortfall):
            worst[key[:2]] = finding
    return list(worst.values())


def _claimed(case: Case, row: int, conflict: Conflict) -> Finding:
    """The finding, as the surface's own exemptions leave it."""
    finding, surface = _finding(case, row, conflict), case.site.impervious.facts[row]
    if not (surface.exemption or surface.existing):
        return finding
    touches, wetland = conflict.distance_ft <= case.rules.readings.touch_ft, conflict.strip.kind == "wetland"
    return relieved(finding, surface_relief(surface, case.rules.protective_area.exemptions, touches, wetland))


def _conflict(
    pair: int, surface: Geometry, strip: Strip, distance: float, line: Geometry, slack: float, readings: Readings
) -> Conflict | None:
    distance = max(distance - strip.inset_ft, 0.0)
    if not readings.short(distance - slack, strip.doubt_ft):
        return None
    violation, past_mouth = readings.short(distance + slack, strip.sure_ft), False
    if violation and strip.cap is not None and strip.cap.intersects(surface):
        beside = surface.difference(strip.cap)
        further = np.inf if beside.is_empty else max(beside.distance(strip.geometry) - strip.inset_ft, 0.0)
        past_mouth = not readings.short(further + slack, strip.sure_ft)
        if not past_mouth:
            distance, line = further, shapely.shortest_line(beside, strip.geometry)
    violation = violation and not past_mouth
    limit = strip.width.ft if violation or past_mouth else strip.doubt_ft + slack
    if strip.inset_ft:
        line = _shortened(line, distance)
    rank = Rank(violation, limit - distance)
    if strip.known_edge is not None:
        line = shapely.shortest_line(surface, strip.known_edge)
        distance = line.length
    return Conflict(pair, strip, round(distance, 2), rank, limit + strip.inset_ft, past_mouth, line)


def _shortened(line: Geometry, length_ft: float) -> Geometry:
    """A dimension stops at the bank, not at the centre line."""
    ends = shapely.get_coordinates(geometries([line, line.interpolate(length_ft)]))
    return shapely.linestrings(ends[[0, 2]])


def _finding(case: Case, row: int, conflict: Conflict) -> Finding:
    site, strip, distance = case.site, conflict.strip, conflict.distance_ft
    width = strip.width
    place = "lies on" if distance == 0 else f"is {feet(distance)} from"
    opening = f"{sentence(case.surface(row))} {place} {titled(strip.kind, site.waters.names[strip.row])}"
    status, clause, required = Status.REVIEW, width.clause, width.ft
    if conflict.rank.violation:
        status = Status.VIOLATION
        message = f"{opening}; {clause.cite} requires {feet(required)}. {width.origin}"
        move = (
            f"Move it at least {feet(required - distance)}"
            if 0 < distance < required
            else "Move it out of the protective area"
        )
        remedy = (
            f"{move}, or give the written, site-specific explanation of {case.rules.protective_area.explanation_cite}."
        )
    elif conflict.past_mouth:
        message = (
            f"{opening}, past the mouth of its culvert. {clause.cite} requires {feet(required)} beside the open "
            "stream and nothing beside the pipe."
        )
        remedy = "Show that its runoff cannot enter the open stream there."
    else:
        clause, required = width.possible_clause, width.possible_ft
        message, remedy = _doubt(strip, distance, opening, float(site.waters.slack_ft[strip.row]))
    return found(
        "protective_area",
        status,
        clause,
        (site.impervious, row),
        (site.waters, strip.row),
        f"{message.rstrip()} {strip.edge_note}".rstrip(),
        remedy,
        required=required,
        measured=distance,
        dimension=conflict.line,
    )


def _doubt(strip: Strip, distance_ft: float, opening: str, slack_ft: float) -> tuple[str, str]:
    """The message of a surface that may be inside, and the one fact that would settle it."""
    width = strip.width
    requires = f"{width.possible_clause.cite} requires {feet(width.possible_ft)}"
    if width.condition:
        requires += f" if {width.condition}"
    if strip.superseded:
        return (
            f"{opening}, as the inventory maps it; the submittal delineates the site's wetlands otherwise. {requires}.",
            "Submit the delineation report that shows no wetland there.",
        )
    if width.condition and distance_ft < width.possible_ft:
        return f"{opening}; {requires}.", width.settle
    if strip.edge_doubt_ft or not slack_ft:
        edge = "delineated boundary" if strip.kind == "wetland" else "top of the channel"
        return (
            f"{opening} as drawn; {requires}, measured from the {edge}, which may be nearer.",
            f"Submit the surveyed {edge}.",
        )
    return f"{opening}, whose position is good only to {feet(slack_ft)}; {requires}.", "Submit a surveyed position."
