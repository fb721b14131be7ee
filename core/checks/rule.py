"""The record that says all there is to say of one rule."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from ..geometry.arrays import Geometry
from ..ordinance.rule_set import Clause, RuleSet
from ..terms import SITING, AnyRole, Role, Status
from .context import CheckContext
from .findings import Finding, Zone

C = TypeVar("C", bound=Clause)


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[C]):
    # The findings' `rule`, and the name of its table in a rule set.
    id: str
    title: str
    # What it tests, for the manual's list. Like the check, it holds no figure and no citation.
    summary: str = ""
    clause_type: type[C]
    # Its table in a rule set that does not have one. Without this, the table is required.
    default: C | None = None
    # The key of its table, if that is one that the site's standards read too, and not the table of its id.
    kept_in: str = ""
    # The narrowest scope in which it is checked.
    scope: str = SITING
    check: Callable[[CheckContext, C], list[Finding]]
    # None where it is about the site's ground as a whole.
    subject: AnyRole | None
    # Many plans have no such subject, so a plan without its layer is not asked for one.
    subject_is_optional: bool = False
    # What the subject is held against; without it the rule cannot pass.
    source: AnyRole | None = None
    # Other roles in which a feature with no geometry leaves the rule in doubt.
    also: tuple[Role, ...] = ()
    # How far from the plan a source can matter. Data is read, mapped and compared that far.
    reach_ft: Callable[[RuleSet, C], float] = lambda rules, clause: 0.0
    # For a rule on location, the zones that reach some ground, for a subject with the given facts.
    zones: Callable[[CheckContext, C, Geometry, Any], list[Zone]] | None = None
    # Whether those zones are drawn among a review's exclusion zones.
    zones_mapped: bool = True
    # Our choices where its text is silent, in words.
    readings: Callable[[RuleSet, C], Iterable[str]] = lambda rules, clause: ()
    # Its status and the reason when it finds nothing, if there is more to say than that it passed.
    without_findings: Callable[[CheckContext], tuple[Status, str] | None] = lambda context: None
    # It is part of the protective area standard, which has exemptions of its own.
    protective: bool = False
    # Whether what the state's rule finds, and the town's does not, is for review.
    held_to_floor: bool = True

    def clause(self, rules: RuleSet) -> C:
        return cast(C, rules.clause(self.id))

    def binding(self, context: CheckContext) -> list[CheckContext]:
        """The site under each rule set that has this rule: the town's first, then its floor."""
        return [under for under in (context, context.floor) if under and self.clause(under.rules).enabled]

    def findings(self, context: CheckContext) -> list[Finding]:
        clause = self.clause(context.rules)
        return self.check(context, clause) if clause.enabled else []

    def zones_at(self, context: CheckContext, ground: Geometry, subject: Any) -> list[Zone]:
        clause = self.clause(context.rules)
        return self.zones(context, clause, ground, subject) if clause.enabled and self.zones else []
