"""Each drainage area's curve number: what is stated, what the soils and the drawing allow, and what is used."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import shapely

from ..geometry.arrays import Geometry
from ..geometry.buffers import polygon_part
from ..hydrology.runoff import IMPERVIOUS_CN
from ..ordinance.chapter import ByGroup, curve_number_of, predevelopment_cn_of
from ..ordinance.rule_set import RuleSet
from ..site.kinds import COVERS, DUAL_GROUPS, SOIL_GROUPS
from ..site.model import Site
from ..terms import SQFT_PER_ACRE, Role
from ..text import figure, listed
from .problems import Item, Problem, items_of

# Curve numbers are reported whole, so a difference up to this is only rounding.
ROUNDING = 0.5
UNMAPPED = "unknown"
# The share of some ground that each soil group has.
Shares = dict[str, float]


@dataclass(frozen=True)
class Span:
    """A curve number whose soil or cover may leave it anywhere between two figures."""

    low: float
    high: float

    @property
    def settled(self) -> bool:
        return self.high - self.low <= ROUNDING

    def __str__(self) -> str:
        return figure(self.low, 1) if self.settled else f"{figure(self.low, 1)} to {figure(self.high, 1)}"


@dataclass
class Area:
    item: Item
    # None for an area that is listed and not drawn.
    shape: Geometry | None
    sqft: float | None
    # The curve number that the peaks use, and how it was reached.
    cn: float | None = None
    working: str = ""
    # Before development, the most that the ordinance allows: by the stated soil group, and by the mapped soils.
    limit: Span | None = None
    mapped_limit: Span | None = None
    # After development, the least that its impervious surface and soils allow.
    least_cn: float | None = None
    # What leaves its curve number unknown or in doubt.
    problems: list[Problem] = field(default_factory=list)

    @property
    def phase(self) -> str:
        return self.item.facts.phase or "post"


def areas_of(site: Site, rules: RuleSet) -> list[Area]:
    ground = _Ground(site)
    areas = []
    for item in items_of(site, Role.DRAINAGE_AREAS, Role.SUBAREAS):
        shape = site.of(item.role).geometry[item.row]
        sqft = shape.area if shape else item.facts.acres and item.facts.acres * SQFT_PER_ACRE
        area = Area(item, shape, sqft)
        if item.facts.doubt("cn"):
            area.problems = [item.lacks("cn")]
        elif item.facts.offsite and not ground.is_mostly_on_site(shape):
            area.cn, area.problems = item.facts.cn, item.lacking("cn")
            area.working = "Off the site, so taken as it is stated."
        elif area.phase == "pre":
            _work_pre(area, ground, rules)
        else:
            _work_post(area, ground, rules)
        areas.append(area)
    return sorted(areas, key=lambda area: (area.phase != "pre", area.item.name))


class _Ground:
    """The soils and the impervious surface under any shape."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._soils, self._surfaces = shapely.STRtree(site.soils.geometry), shapely.STRtree(site.impervious.geometry)

    def is_mostly_on_site(self, shape: Geometry | None) -> bool:
        return bool(shape and self.site.boundary and shape.intersection(self.site.boundary).area > shape.area / 2)

    def pervious(self, shape: Geometry) -> Geometry:
        paved = shapely.union_all(self.site.impervious.geometry[self._surfaces.query(shape, "intersects")])
        return polygon_part(shape.difference(paved))

    def mapped_soils(self, shape: Geometry | None) -> Shares:
        """Where map units overlap, a single group beats a dual one, and a lighter soil a heavier."""
        if not shape:
            return {UNMAPPED: 1.0}
        soils, near, rest, shares = self.site.soils, self._soils.query(shape, "intersects"), shape, {}
        for group in (*SOIL_GROUPS, *DUAL_GROUPS):
            if units := [soils.geometry[at] for at in near if soils.facts[at].hsg == group]:
                left = polygon_part(rest.difference(polygon_part(shapely.union_all(units))))
                shares[group], rest = (rest.area - left.area) / shape.area, left
        return {group: share for group, share in (shares | {UNMAPPED: rest.area / shape.area}).items() if share > 1e-9}

    def soils(self, item: Item, shape: Geometry | None) -> Shares:
        return {item.facts.hsg: 1.0} if item.facts.hsg else self.mapped_soils(shape)


def _weighted(shares: Shares, tables: Iterable[ByGroup]) -> Span:
    def total(pick: Callable[..., float]) -> float:
        possible = {group: SOIL_GROUPS if group == UNMAPPED else group.split("/") for group in shares}
        return sum(
            share * pick(table[own] for table in tables for own in possible[group]) for group, share in shares.items()
        )

    return Span(round(total(min), 1), round(total(max), 1))


def _soils_text(shares: Shares) -> str:
    if len(shares) == 1:
        return "soil of unknown group" if UNMAPPED in shares else f"soil group {next(iter(shares))}"
    return "soil groups " + listed((f"{group} ({figure(100 * share, 1)}%)" for group, share in shares.items()), 8)


def _soil_problem(item: Item, shares: Shares) -> Problem:
    if dual := [group for group in shares if group in DUAL_GROUPS]:
        cause = f"the soil is of a dual group ({listed(dual)}), which depends on whether it is drained"
        return item.problem(cause, "State which group applies.", "hsg")
    return item.lacks("hsg")


def _work_pre(area: Area, ground: _Ground, rules: RuleSet) -> None:
    item, stated = area.item, area.item.facts.cn
    greatest = predevelopment_cn_of(rules).greatest
    covers = [item.facts.cover] if item.facts.cover else COVERS
    if not predevelopment_cn_of(rules).enabled or any(cover not in greatest for cover in covers):
        area.cn, area.problems, area.working = stated, item.lacking("cn"), "As stated. The rule set holds no limit."
        return
    tables, shares = [greatest[cover] for cover in covers], ground.soils(item, area.shape)
    area.limit = limit = _weighted(shares, tables)
    area.mapped_limit = _weighted(ground.mapped_soils(area.shape), tables)
    cover = f"{item.facts.cover} on " if item.facts.cover and len(set(greatest.values())) > 1 else ""
    area.working = f"The limit for {cover}{_soils_text(shares)} is {limit}."
    if limit.settled or (stated and stated <= limit.low):
        area.cn = min(stated or limit.low, limit.low)
        return
    # The most that it can be. A peak that is too high even so is a violation.
    area.cn = stated and min(stated, limit.high)
    by_cover = [_weighted(shares, [table]) for table in tables]
    if not all(span.settled for span in by_cover):
        area.problems.append(_soil_problem(item, shares))
    if len(set(by_cover)) > 1:
        area.problems.append(item.lacks("cover"))


def _work_post(area: Area, ground: _Ground, rules: RuleSet) -> None:
    item, site, rule = area.item, ground.site, curve_number_of(rules)
    area.cn = item.facts.cn
    if area.shape is None or not site.knows(Role.IMPERVIOUS):
        area.problems = item.lacking("cn")
        area.working = f"As stated: {'the impervious surface' if area.shape else 'it'} is not drawn."
        return
    pervious = ground.pervious(area.shape)
    paved, shares = 1 - pervious.area / area.shape.area, ground.soils(item, pervious)
    drawn = f"{figure(100 * paved, 1)}% drawn impervious"
    if area.cn:
        least = _weighted(shares, [rule.least_pervious]).low
        area.least_cn = round(paved * IMPERVIOUS_CN + (1 - paved) * least, 1)
        area.working = (
            f"{drawn} at {IMPERVIOUS_CN}, and the rest at no less than {figure(least, 1)} for {_soils_text(shares)}, "
            f"give at least {figure(area.least_cn, 1)}."
        )
        return
    hard, soft = item.facts.cn_imp or site.facts.cn_imp or IMPERVIOUS_CN, item.facts.cn_perv or site.facts.cn_perv
    rest = Span(soft, soft) if soft else _weighted(shares, [rule.lawn])
    derived = Span(*(round(paved * hard + (1 - paved) * number, 1) for number in (rest.low, rest.high)))
    basis = "as stated in cn_perv" if soft else f"as lawn on {_soils_text(shares)}"
    area.working = f"Derived: {drawn} at {figure(hard)}, and the rest at {rest} {basis}, give {derived}."
    if derived.settled:
        area.cn = derived.high
    else:
        area.problems = [item.lacks("cn")]
