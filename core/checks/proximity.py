"""A practice too near a well, a conduit or a contaminated site: what those checks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..geometry.arrays import Geometry
from ..geometry.distance import Pairs, near_pairs
from ..geometry.encroachment import offending_parts
from ..ordinance.rule_set import Clause
from ..progress import checkpoint
from ..site.model import Features
from ..terms import Status
from ..text import feet, sentence, titled
from .context import CheckContext
from .findings import Finding, found


@dataclass(frozen=True)
class Near:
    """A practice and a source within reach of each other."""

    context: CheckContext
    sources: Features[Any]
    pairs: Pairs
    pair: int
    practice: int
    source: int
    distance_ft: float

    @property
    def slack_ft(self) -> float:
        return float(self.sources.slack_ft[self.source] + self.context.site.infiltration.slack_ft[self.practice])

    @property
    def shapes(self) -> tuple[Geometry, Geometry]:
        return self.context.site.infiltration.geometry[self.practice], self.sources.geometry[self.source]

    def within(self, limit_ft: float) -> Status:
        """`violation` if surely, `review` if only for some true position of the source."""
        short = self.context.rules.readings.short
        if short(self.distance_ft + self.slack_ft, limit_ft):
            return Status.VIOLATION
        return Status.REVIEW if limit_ft and short(self.distance_ft - self.slack_ft, limit_ft) else Status.PASS

    def opening(self, kind: str) -> str:
        place = f"is {feet(self.distance_ft)} from" if self.distance_ft else "lies on"
        source = titled(kind, self.sources.names[self.source])
        rough = f", whose position is good only to {feet(self.slack_ft)}" if self.slack_ft >= 0.05 else ""
        return f"{sentence(self.context.practice(self.practice))} {place} {source}{rough}"

    def move(self, limit_ft: float) -> str:
        if 0 < self.distance_ft < limit_ft:
            return f"Move it at least {feet(limit_ft - self.distance_ft)}"
        return f"Move it more than {feet(limit_ft)} away"

    def finding(self, rule: str, status: Status, clause: Clause, limit_ft: float, message: str, remedy: str) -> Finding:
        practices = self.context.site.infiltration
        radius = np.array([limit_ft + (self.slack_ft if status is Status.REVIEW else 0)])
        return found(
            rule,
            status,
            clause,
            (practices, self.practice),
            (self.sources, self.source),
            message,
            remedy,
            required=limit_ft,
            measured=self.distance_ft,
            geometry=offending_parts(practices.geometry, self.pairs, np.array([self.pair]), radius)[0],
            dimension=self.pairs.line[self.pair],
        )


def nearby(context: CheckContext, sources: Features[Any], reach_ft: float) -> Iterator[Near]:
    practices = context.site.infiltration
    reach = reach_ft + sources.slack_ft + practices.slack_ft.max(initial=0)
    pairs = near_pairs(practices.geometry, sources.geometry, reach)
    for pair, practice, source, distance in pairs.rows():
        checkpoint()
        yield Near(context, sources, pairs, pair, practice, source, round(distance, 2))
