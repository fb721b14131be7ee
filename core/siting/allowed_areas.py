"""Where on a site a surface or a practice could go, before anything is designed."""

from dataclasses import dataclass, replace

import shapely

from ..checks.context import CheckContext
from ..checks.engine import RULES
from ..checks.findings import Zone
from ..checks.protective_area.zones import protective_areas, uncertain_areas
from ..geometry.arrays import Geometry
from ..geometry.buffers import polygon_part, window_around
from ..ordinance.exemptions import Exemption, site_exemption
from ..progress import checkpoint
from ..site.facts import Practice
from ..terms import LOCATION_BANS, SQFT_PER_ACRE, Status
from ..text import acres
from .exclusion_zones import siting_zones

ALLOWED, NEEDS_A_FACT, BARRED = "allowed", "needs a fact", "barred"
# Where two zones' edges all but coincide, the part between them is too small to mean anything.
LEAST_PART_SQFT = 0.01


@dataclass(frozen=True)
class Part:
    standing: str
    reasons: str
    citation: str
    geometry: Geometry


def impervious_parts(context: CheckContext, ground: Geometry) -> list[Part]:
    window = window_around(context.site.site.geometry, 1)
    exemptions = context.rules.protective_area.exemptions
    zones: list[Zone] = []
    for under in filter(None, (context, context.floor)):
        if under.rules.protective_area.enabled:
            own = protective_areas(under, window) + uncertain_areas(under, window)
            zones += own if under is context else beyond(zones, own)
    relief = site_exemption(context.site, exemptions.redevelopment, exemptions.infill)
    return _partition(context, ground, zones, ("protective_area",), relief)


def infiltration_parts(context: CheckContext, ground: Geometry) -> list[Part]:
    """For a practice of the site's land use. What lies under it and what drains to it are not judged."""
    zones = siting_zones(context, ground, Practice(), LOCATION_BANS)
    if context.floor:
        zones += beyond(zones, siting_zones(context.floor, ground, Practice(), LOCATION_BANS))
    return _partition(context, ground, zones, LOCATION_BANS, None)


def beyond(own: list[Zone], floors: list[Zone]) -> list[Zone]:
    """The state floor's zones that the town's do not already show. They are only ever `review`."""
    shown: dict[tuple[str, str], list[Geometry]] = {}
    for zone in own:
        shown.setdefault((zone.rule, zone.source), []).append(zone.geometry)
    return [
        replace(zone, status=Status.REVIEW, reason=f"{zone.reason} That is the state rule.")
        for zone in floors
        if zone.geometry.difference(shapely.union_all(shown.get((zone.rule, zone.source), []))).area > LEAST_PART_SQFT
        or (zone.rule, zone.source) not in shown
    ]


def _partition(
    context: CheckContext, ground: Geometry, zones: list[Zone], rules: tuple[str, ...], relief: Exemption | None
) -> list[Part]:
    site, applicability = context.site, context.rules.applicability
    least_sqft = applicability.disturbed_acres * SQFT_PER_ACRE
    if site.area_sqft is not None and site.area_sqft < least_sqft:
        why = f"The site is under {acres(least_sqft)}, so the chapter applies only if the authority says so."
        relief = Exemption(Status.EXEMPT, applicability.cite, why)
    if relief:
        zones = [replace(zone, status=Status.REVIEW, reason=f"{zone.reason} {relief.why}") for zone in zones]
    for name in rules:
        binding = next(
            (under for under in (context, context.floor) if under and under.rules.clause(name).enabled), None
        )
        role = RULES[name].source
        if binding and role and not site.knows(role):
            reason = f"Not checked: for {role.label}, {site.of(role).missing or 'a feature has no geometry'}."
            zones.append(Zone(name, Status.REVIEW, "", "", 0, binding.rules.clause(name).cite, reason, ground))
    zones += [Zone("input", Status.REVIEW, "", "", 0, "", gap, ground) for gap in site.gaps]

    barred = [zone for zone in zones if zone.status is Status.VIOLATION]
    parts, rest = _overlay(ground, barred, BARRED)
    doubtful, rest = _overlay(rest, [zone for zone in zones if zone.status is Status.REVIEW], NEEDS_A_FACT)
    allowed = [Part(ALLOWED, "No location rule reaches here.", "", rest)] if rest.area > LEAST_PART_SQFT else []
    return parts + doubtful + allowed


def _overlay(ground: Geometry, zones: list[Zone], standing: str) -> tuple[list[Part], Geometry]:
    """The ground cut by the zones into parts with the same reasons, and what no zone covers."""
    cells: list[tuple[Geometry, tuple[Zone, ...]]] = [(ground, ())]
    for zone in zones:
        checkpoint()
        cut = []
        for cell, over in cells:
            if not zone.geometry.intersects(cell):
                cut.append((cell, over))
                continue
            halves = ((cell.intersection(zone.geometry), (*over, zone)), (cell.difference(zone.geometry), over))
            cut += [(polygon_part(shape), own) for shape, own in halves if shape.area > LEAST_PART_SQFT]
        cells = cut
    parts = [
        Part(
            standing,
            " ".join(dict.fromkeys(zone.reason for zone in over)),
            "; ".join(dict.fromkeys(zone.citation for zone in over if zone.citation)),
            cell,
        )
        for cell, over in cells
        if over
    ]
    return parts, next((cell for cell, over in cells if not over), shapely.Polygon())
