"""Which surfaces drain to which practice."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely

from ..ordinance.rule_set import Readings
from ..site.facts import Practice, Surface
from ..site.kinds import LAND_USES, SURFACES
from ..site.model import Site

ELSEWHERE = "none"


@dataclass(frozen=True)
class Catchment:
    """Rows of the surfaces that drain to a practice, and of those that may."""

    sure: list[int]
    maybe: list[int]


def kinds_of(surface: Surface) -> tuple[str, ...]:
    """What a surface may be."""
    return (surface.surface,) if surface.surface else SURFACES


def uses_of(site: Site, practice: Practice) -> tuple[str, ...]:
    """What the land use at a practice may be."""
    use = site.land_use_at(practice)
    return (use,) if use else LAND_USES


def catchments(site: Site, readings: Readings) -> list[Catchment]:
    destinations = cache(lambda text: _destinations(text, site))
    sure: list[set[int]] = [set() for _ in site.infiltration.names]
    unrouted = []
    for row, surface in enumerate(site.impervious.facts):
        practices, known = destinations(surface.drains_to)
        for practice in practices:
            sure[practice].add(row)
        if not known:
            unrouted.append(row)

    areas, shapes = site.drainage_areas, site.impervious.geometry[unrouted]
    at, area = shapely.STRtree(areas.geometry).query(shapes, "intersects")
    overlap = shapely.area(shapely.intersection(shapes[at], areas.geometry[area]))
    routes: dict[int, list[int]] = {}
    for surface_at, area_at, sqft in zip(at.tolist(), area.tolist(), np.round(overlap, 1), strict=True):
        practices, known = destinations(areas.facts[area_at].drains_to)
        # A walk or pad too small ever to pass the threshold goes with the area that holds it.
        if sqft > readings.drains_over_sqft or sqft >= round(shapes[surface_at].area, 1):
            for practice in practices:
                sure[practice].add(unrouted[surface_at])
            if known:
                routes.setdefault(surface_at, []).append(area_at)
    for surface_at, holders in list(routes.items()):
        rest = shapes[surface_at].difference(shapely.union_all(areas.geometry[holders]))
        if round(rest.area, 1) > readings.drains_over_sqft:
            del routes[surface_at]
    anywhere = [row for surface_at, row in enumerate(unrouted) if surface_at not in routes]
    return [Catchment(sorted(rows), [row for row in anywhere if row not in rows]) for rows in sure]


def _destinations(text: str | None, site: Site) -> tuple[list[int], bool]:
    """The practices that a `drains_to` names, and whether all that it names is accounted for."""
    if not text:
        return [], False
    if whole := _named(text, site):
        return whole, True
    parts = [part.strip() for part in re.split(r"[;,&]| and ", text) if part.strip()]
    named = [_named(part, site) for part in parts]
    known = bool(parts) and all(rows or part.casefold() == ELSEWHERE for rows, part in zip(named, parts, strict=True))
    return [row for rows in named for row in rows], known


def _named(text: str, site: Site) -> list[int]:
    """By name or id; failing that, with case, spaces and dashes set aside (`IB 1` for `IB-1`)."""
    practices = site.infiltration
    labels = [(name, facts.id or name) for name, facts in zip(practices.names, practices.facts, strict=True)]
    exact = [row for row, own in enumerate(labels) if text in own]
    return exact or [row for row, own in enumerate(labels) if _loose(text) in map(_loose, own)]


def _loose(name: str) -> str:
    # A dash between digits stays, or 1-1 would be 11.
    return re.sub(r"(?<!\d)[\s_#.-]+|[\s_#.-]+(?!\d)", "", name.casefold())
