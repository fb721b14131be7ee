"""A site under a rule set, with what several checks need worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Geometries, geometries
from ..geometry.subdivide import Pieces
from ..infiltration.drainage import Catchment, catchments
from ..infiltration.soils import Log, logs_by_practice
from ..ordinance.rule_set import RuleSet
from ..site.model import Site
from ..terms import PLAN_ROLES
from ..text import titled
from ..waters.edges import strips_of
from ..waters.strip import Strip


@dataclass(frozen=True)
class CheckContext:
    site: Site
    rules: RuleSet

    @cached_property
    def plan(self) -> Geometries:
        """All that the applicant drew."""
        return np.concatenate([self.site.of(role).geometry for role in PLAN_ROLES])

    @cached_property
    def strips(self) -> list[Strip]:
        return strips_of(self.site, self.rules, self.plan if len(self.plan) else None)

    @cached_property
    def shores(self) -> Pieces:
        return Pieces.of(geometries(strip.geometry for strip in self.strips))

    @cached_property
    def catchments(self) -> list[Catchment]:
        return catchments(self.site, self.rules.readings)

    @cached_property
    def logs(self) -> list[list[Log]]:
        return logs_by_practice(self.site, self.rules.readings)

    @cached_property
    def floor(self) -> "CheckContext | None":
        return CheckContext(self.site, self.rules.floor) if self.rules.floor else None

    def practice(self, row: int) -> str:
        """A practice as a letter names it: `basin IB-1`."""
        practices = self.site.infiltration
        return titled((practices.facts[row].type or "practice").replace("_", " "), practices.names[row])

    def surface(self, row: int) -> str:
        surfaces = self.site.impervious
        return titled(SURFACE_WORDS.get(surfaces.facts[row].surface, "surface"), surfaces.names[row])


SURFACE_WORDS: dict[str | None, str] = {
    **{word: word for word in ("road", "driveway", "sidewalk")},
    **{word: f"{word} area" for word in ("parking", "storage", "loading", "fueling", "maintenance")},
    "roof": "building",
    "arterial": "road",
    "fueling_roof": "canopy",
}
