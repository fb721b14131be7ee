"""What else the chapter asks of the site, with the working, to hold against the applicant's models."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import shapely

from .case import Case
from .checks.applicability import connected_sqft, disturbed_ground
from .checks.exemptions import site_relief
from .contact import union_area_sqft
from .model import DrainageArea, Site
from .rules import Deadline, Optional, PeakFlow, Target, Tier
from .shapes import polygon_part
from .terms import SQFT_PER_ACRE, Role
from .text import acres, counted, figure, listed, square_feet

IMPERVIOUS_CN = 98
UNKNOWN = "Not known"


@dataclass(frozen=True)
class Standard:
    item: str
    value: str
    working: str = ""
    citation: str = ""
    amount: float | None = None
    unit: str = ""


@dataclass(frozen=True)
class Dates:
    received: date | None = None
    information_added: date | None = None


def runoff_inches(rain_inches: float, curve_number: float) -> float:
    """TR-55, equations 2-3 and 2-4."""
    retention = 1000 / curve_number - 10
    excess = rain_inches - 0.2 * retention
    return excess**2 / (excess + retention) if excess > 0 else 0.0


def standards_of(case: Case, dates: Dates) -> list[Standard]:
    site, rules = case.site, case.rules.standards
    paved = site.knows(Role.IMPERVIOUS)
    disturbed = union_area_sqft(disturbed_ground(site)) if len(site.site) or len(site.disturbance) else None
    connected = connected_sqft(site, disturbed_only=True) if paved else None
    percent = round(100 * connected / disturbed, 2) if connected is not None and disturbed else None
    stand_in = "The disturbance" if len(site.disturbance) else "The whole site, as no disturbance was given,"
    rows = [
        _area("Site area", site.area_sqft, ""),
        _area("Disturbed area", disturbed, f"{stand_in} with the new surfaces and the practices."),
        _area("Impervious area", union_area_sqft(site.impervious.geometry) if paved else None, "Overlaps count once."),
        Standard("Connected imperviousness", UNKNOWN, "It needs the surfaces and the site or its disturbance.")
        if percent is None or connected is None or disturbed is None
        else Standard(
            "Connected imperviousness",
            f"{figure(percent, 1)}%",
            f"{square_feet(connected)} connected, of {square_feet(disturbed)} disturbed.",
            amount=percent,
            unit="%",
        ),
        *_infiltration(site, rules.target, percent),
        _optional(site, rules.optional),
        _solids(case, disturbed),
        _peak_flow(site, rules.peak_flow),
    ]
    surfaces = zip(site.impervious.names, site.impervious.facts, strict=True)
    if fueling := [name for name, facts in surfaces if facts.surface in ("fueling", "maintenance", "fueling_roof")]:
        working = f"Runoff from {listed(sorted(fueling))} needs a practice that removes petroleum."
        rows.append(Standard("Fueling and maintenance areas", "No visible sheen", working, rules.fueling.cite))
    rows += _drainage_areas(site, case.rules.readings.drains_over_sqft)
    if rules.deadline.enabled:
        rows.append(_deadline(rules.deadline, dates))
    return rows + [Standard("Left to the reviewer", item.text, "", item.cite) for item in rules.left_to_reviewer]


def _area(item: str, sqft: float | None, working: str) -> Standard:
    if sqft is None:
        return Standard(item, UNKNOWN, "The layer that it needs was not given.")
    return Standard(item, acres(sqft), f"{square_feet(sqft)}. {working}".strip(), amount=sqft, unit="sq ft")


def _tier(site: Site, target: Target, percent: float | None) -> Tier | None:
    """None where a missing fact would choose between tiers."""
    for tier in target.tiers:
        by_share = tier.up_to_connected_percent < 100
        if (tier.land_uses and site.facts.land_use is None) or (by_share and percent is None):
            return None
        if site.facts.land_use in (tier.land_uses or (site.facts.land_use,)) and not (
            by_share and (percent or 0) > tier.up_to_connected_percent
        ):
            return tier
    return None


def _infiltration(site: Site, target: Target, percent: float | None) -> Iterator[Standard]:
    tier = _tier(site, target, percent)
    if tier is None:
        cites = "; ".join(dict.fromkeys(tier.cite for tier in target.tiers))
        yield Standard(
            "Infiltration target", UNKNOWN, "It depends on the land use or the connected imperviousness.", cites
        )
        return
    by_use = any(other.land_uses for other in target.tiers)
    basis = (
        f"The land use is {site.facts.land_use}."
        if by_use
        else f"Connected imperviousness is {figure(percent or 0, 1)}%."
    )
    value = f"{figure(tier.target_percent)}% of {target.baseline} infiltration volume"
    yield Standard(
        "Infiltration target", value, f"{basis} On average annual rainfall.", tier.cite, tier.target_percent, "%"
    )
    if tier.storm_percent:
        yield _storm_volume(site, target, tier)
    if site.area_sqft is None:
        return
    cap = round(site.area_sqft * tier.cap_percent / 100)
    working = f"{figure(tier.cap_percent)}% of the site. A cap on what can be required, not a minimum."
    yield Standard("Most infiltration area that can be required", square_feet(cap), working, tier.cite, cap, "sq ft")
    if site.knows(Role.INFILTRATION):
        practices = site.infiltration
        rows = [at for at, facts in enumerate(practices.facts) if not (target.swales_cite and facts.type == "swale")]
        stated = [practices.facts[at].eff_sqft for at in rows]
        drawn = [at for at, area in zip(rows, stated, strict=True) if area is None]
        provided = round(sum(area or 0 for area in stated) + union_area_sqft(practices.geometry[drawn]))
        working = (
            f"{figure(100 * provided / site.area_sqft)}% of the site, which "
            f"{'reaches' if provided >= cap else 'is under'} the cap. "
            f"{'An outline stands in where no effective area is stated. ' if drawn else ''}"
            f"{f'Turf swales do not count ({target.swales_cite}).' if len(rows) < len(practices) else ''}"
        )
        yield Standard(
            "Infiltration area provided", square_feet(provided), working.strip(), tier.cite, provided, "sq ft"
        )


def _storm_volume(site: Site, target: Target, tier: Tier) -> Standard:
    """Pervious and impervious ground are computed apart, by drainage area and then for the rest of the site."""
    item = "Or, of the 2-year storm's runoff"
    value = f"{figure(tier.storm_percent)}%"
    unknown = Standard(item, value, "For the volume, give the site, its surfaces and cn_perv.", tier.cite)
    if site.boundary is None or not site.knows(Role.IMPERVIOUS):
        return unknown
    paved, rest, areas = shapely.union_all(site.impervious.geometry), site.boundary, site.drainage_areas
    by_number: dict[tuple[str, float], float] = {}
    order = sorted(range(len(areas)), key=areas.key)
    for shape, facts in [*((areas.geometry[at], areas.facts[at]) for at in order), (site.boundary, DrainageArea())]:
        ground, rest = polygon_part(rest.intersection(shape)), polygon_part(rest.difference(shape))
        impervious = ground.intersection(paved).area
        for kind, number, sqft in (
            ("impervious", facts.cn_imp or site.facts.cn_imp or IMPERVIOUS_CN, impervious),
            ("pervious", facts.cn_perv or site.facts.cn_perv, ground.area - impervious),
        ):
            if sqft >= 1:
                if number is None:
                    return unknown
                by_number[kind, number] = by_number.get((kind, number), 0) + sqft
    runoff = {key: runoff_inches(target.storm_inches, key[1]) for key in by_number}
    total = sum(sqft * runoff[key] / 12 for key, sqft in by_number.items())
    terms = [
        f"{square_feet(sqft)} {key[0]} at CN {figure(key[1])} ({runoff[key]:.2f} in)"
        for key, sqft in sorted(by_number.items())
    ]
    working = (
        f"{figure(target.storm_inches)} in of rain on {listed(terms, 12)} gives {figure(total, 0)} cu ft by TR-55."
    )
    volume = round(total * tier.storm_percent / 100)
    return Standard(item, f"{value}: {figure(volume, 0)} cu ft", working, tier.cite, volume, "cu ft")


def _optional(site: Site, rule: Optional) -> Standard:
    if relief := site_relief(site, rule.redevelopment, rule.infill):
        return Standard("Infiltration optional", "Perhaps" if relief.remedy else "Yes", relief.why, relief.cite)
    return Standard("Infiltration optional", "Not for the whole site", f"It is optional for {rule.others}.", rule.cite)


def _solids(case: Case, disturbed_sqft: float | None) -> Standard:
    rule, item = case.rules.standards.solids, "Suspended solids"
    if rule.text:
        return Standard(item, "See the ordinance", rule.text, rule.cite)
    kind = case.site.facts.dev_type or "new"
    small = disturbed_sqft is not None and disturbed_sqft < rule.reduced_under_acres * SQFT_PER_ACRE
    percent = rule.reduced_percent if small and kind != "new" else rule.percent
    size = f", {acres(disturbed_sqft)} disturbed" if disturbed_sqft else ""
    working = f"Development type: {kind}{size}. Against no controls, on average annual rainfall."
    return Standard(item, f"Reduce by {figure(percent)}%", working, rule.cite, percent, "%")


def _peak_flow(site: Site, rule: PeakFlow) -> Standard:
    item = "Peak flow"
    if not rule.storm_years:
        return Standard(item, "See the rule", "This rule set does not hold its storms.", rule.cite)
    storms = f"{listed(f'{years}-' for years in rule.storm_years)}year, 24-hour storms"
    if relief := site_relief(site, rule.redevelopment, rule.infill):
        return Standard(item, f"{storms}, unless exempt" if relief.remedy else "Exempt", relief.why, relief.cite)
    return Standard(item, storms, f"No higher than before development. {rule.others}".strip(), rule.cite)


def _drainage_areas(site: Site, least_sqft: float) -> Iterator[Standard]:
    areas = site.drainage_areas
    if not len(areas):
        return
    one, other = shapely.STRtree(areas.geometry).query(areas.geometry, "intersects")
    one, other = one[one < other], other[one < other]
    shared = shapely.area(shapely.intersection(areas.geometry[one], areas.geometry[other]))
    overlaps = sorted(
        f"{' and '.join(sorted((areas.names[a], areas.names[b])))} ({square_feet(sqft)})"
        for a, b, sqft in zip(one, other, shared, strict=True)
        if sqft > least_sqft
    )
    total = round(float(shared[shared > least_sqft].sum()))
    yield Standard(
        "Overlaps between drainage areas", square_feet(total) if total else "None", listed(overlaps), "", total, "sq ft"
    )
    covered = shapely.union_all(areas.geometry)
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(covered))))
    ground = shapely.union_all([filled, *(site.disturbance if len(site.disturbance) else site.site).geometry])
    sizes = shapely.area(shapely.get_parts(ground.difference(covered)))
    gaps = sizes[sizes > least_sqft]
    total = round(float(gaps.sum()))
    working = f"Disturbed or enclosed ground in no drainage area: {counted(len(gaps), 'piece')}." if total else ""
    yield Standard("Gaps between drainage areas", square_feet(total) if total else "None", working, "", total, "sq ft")


def _deadline(rule: Deadline, dates: Dates) -> Standard:
    item = "Decision due"
    terms = (
        f"Silence for {rule.business_days} business days from receipt means approval; after added information the "
        f"authority has {rule.after_added_days}."
    )
    start, days = dates.received, rule.business_days
    if dates.information_added:
        start, days = dates.information_added, rule.after_added_days
    if start is None:
        return Standard(item, f"{days} business days from receipt", terms, rule.cite, days, "business days")
    due = np.busday_offset(start, days, roll="backward", holidays=list(rule.closed_days))
    closed = (
        "weekends and the listed closed days"
        if rule.closed_days
        else "weekends only, so holidays can only make it later"
    )
    working = f"{days} business days from {start}, leaving out {closed}. {terms}"
    return Standard(item, str(due), working, rule.cite, days, "business days")
