"""A site under a rule set, with what several checks need worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Geometries, geometries
from ..geometry.subdivide import Pieces
from ..infiltration.drainage import Catchment, catchments
from ..infiltration.soils import Log, logs_by_practice
from ..ordinance.rule_set import RuleSet
from ..peak_flow.curve_numbers import Area, areas_of
from ..peak_flow.study import Study, study_of
from ..site.model import Site
from ..site.roles import kind_of
from ..terms import PLAN_ROLES, SITING, AnyRole, Role
from ..text import titled
from ..waters.edges import strips_of
from ..waters.strip import Strip


@dataclass(frozen=True)
class CheckContext:
    site: Site
    rules: RuleSet
    scope: str = SITING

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
    def areas(self) -> list[Area]:
        return areas_of(self.site, self.rules)

    @cached_property
    def peaks(self) -> Study:
        return study_of(self.site, self.rules, self.areas)

    @cached_property
    def floor(self) -> "CheckContext | None":
        return CheckContext(self.site, self.rules.floor) if self.rules.floor else None

    def named(self, role: AnyRole, row: int) -> str:
        """A feature as a letter names it: `basin IB-1`."""
        features = self.site.of(role)
        return titled(kind_of(role, features.facts[row]), features.names[row])

    def practice(self, row: int) -> str:
        return self.named(Role.INFILTRATION, row)

    def surface(self, row: int) -> str:
        return self.named(Role.IMPERVIOUS, row)
