"""Run the checks, and say of every rule what became of it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter

import shapely

from ..geometry.arrays import geometries
from ..ordinance.exemptions import Exemption, site_exemption
from ..parallel import in_chunks
from ..progress import cancellable, step
from ..terms import OPEN, PROTECTIVE_RULES, RANK, RULE_TITLES, Role, Status
from ..text import counted, listed
from . import applicability
from .applicability import Scope
from .context import CheckContext
from .findings import Check, Finding, exempted, finding_id, worst
from .infiltration import (
    conduits,
    contamination,
    filtering_layer,
    low_permeability,
    pretreatment,
    separation,
    source_area,
    wells,
)
from .protective_area import impervious as protective_area
from .protective_area import vegetative_cover


@dataclass(frozen=True)
class Rule:
    check: Callable[[CheckContext], list[Finding]]
    subject: Role | None
    # What the subject is held against; without it the rule cannot pass.
    source: Role | None = None
    # Other roles in which a feature with no geometry leaves the rule in doubt.
    also: tuple[Role, ...] = ()


RULES = {
    "protective_area": Rule(protective_area.check, Role.IMPERVIOUS, Role.WATERS),
    "vegetative_cover": Rule(vegetative_cover.check, None, Role.WATERS, (Role.DISTURBANCE,)),
    "conduit": Rule(conduits.check, Role.INFILTRATION, Role.CONDUITS),
    "well_as_conduit": Rule(conduits.check_wells, Role.INFILTRATION, Role.WELLS),
    "community_well": Rule(wells.check_community, Role.INFILTRATION, Role.WELLS),
    "private_well": Rule(wells.check_private, Role.INFILTRATION, Role.WELLS),
    "contamination": Rule(contamination.check, Role.INFILTRATION, Role.CONTAMINATION),
    "source_area": Rule(source_area.check, Role.INFILTRATION, Role.IMPERVIOUS, (Role.DRAINAGE_AREAS,)),
    "separation": Rule(separation.check, Role.INFILTRATION, also=(Role.BORINGS,)),
    "filtering_layer": Rule(filtering_layer.check, Role.INFILTRATION, also=(Role.BORINGS,)),
    "pretreatment": Rule(pretreatment.check, Role.INFILTRATION, Role.IMPERVIOUS),
    "low_permeability": Rule(low_permeability.check, Role.INFILTRATION),
}
ORDER = {rule: place for place, rule in enumerate(RULE_TITLES)}
STILL_BINDS = "The state rule may still bind."


def run_checks(context: CheckContext, rules: tuple[str, ...]) -> tuple[list[Finding], list[Check]]:
    """The findings, worst first, and a row for each rule."""
    scope = applicability.scope_of(context)
    floor_scope = applicability.scope_of(context.floor) if context.floor else Scope()
    findings = applicability.claims(context) + _unplaced(context, "applicability", (Role.SITE,))
    checks = [_applicability_row(context, scope, findings)]
    for place, name in enumerate(rules):
        step(0.4 + 0.35 * place / len(rules), f"Checking: {RULE_TITLES[name].lower()}")
        own, check = _run(context, name, scope, floor_scope)
        findings += own
        checks.append(check)
    if gaps := _gaps(context, scope):
        checks.append(Check("input", Status.NOT_CHECKED, " ".join(gaps), context.rules.applicability.cite))
    return _finished(findings, context.rules.name), checks


def _gaps(context: CheckContext, scope: Scope) -> list[str]:
    gaps = list(context.site.gaps)
    if scope.relief and len(context.site.disturbance) and not context.site.knows(Role.IMPERVIOUS):
        gaps.append("No impervious surfaces were given, so the exemption rests on the disturbance layer alone.")
    return gaps


def _applicability_row(context: CheckContext, scope: Scope, findings: list[Finding]) -> Check:
    rule = context.rules.applicability
    if scope.relief and not scope.keeps_protective_areas:
        findings.clear()  # a claim adds nothing to an exemption that the map shows
        why = f"{scope.relief.why} {STILL_BINDS}" if context.floor else scope.relief.why
        return Check("applicability", Status.EXEMPT, why, scope.relief.cite)
    if findings:
        return Check("applicability", Status.REVIEW, findings[0].message, findings[0].citation)
    if scope.relief:
        return Check("applicability", Status.PASS, scope.relief.why, scope.relief.cite)
    reason = "The chapter applies." if len(context.site.site) else "No site boundary was given, so the chapter applies."
    return Check("applicability", Status.PASS, reason, rule.cite)


def _relief(scope: Scope, rule: str) -> Exemption | None:
    return None if scope.keeps_protective_areas and rule in PROTECTIVE_RULES else scope.relief


def _run(context: CheckContext, name: str, scope: Scope, floor_scope: Scope) -> tuple[list[Finding], Check]:
    floor = context.floor if context.floor and context.floor.rules.clause(name).enabled else None
    own = context.rules.clause(name).enabled
    cite = (context if own or not floor else floor).rules.clause(name).cite
    if not own and not floor:
        return [], Check(name, Status.NOT_APPLICABLE, "This rule set has no such rule.", cite)
    rule, relief = RULES[name], _relief(scope, name)
    status, reason = _readiness(context, rule)
    findings: list[Finding] = []
    if status is not Status.NOT_APPLICABLE and (rule.subject is None or len(context.site.of(rule.subject))):
        findings = rule.check(context) if own else []
        if floor and not _relief(floor_scope, name) and name not in ("vegetative_cover", "low_permeability"):
            findings += _from_floor(context, name, findings, rule.check(floor))
    if status is not Status.NOT_APPLICABLE:
        roles = tuple(role for role in (rule.subject, rule.source, *rule.also) if role)
        findings += _unplaced(context if own or not floor else floor, name, roles)
    if relief:
        findings = [exempted(finding, relief) for finding in findings]
    if floor:
        for finding in findings:
            if finding.status is Status.EXEMPT:
                finding.message += f" {STILL_BINDS}"
    if relief and not findings:
        return findings, Check(name, Status.NOT_APPLICABLE, "The site is exempt.", f"{cite}; {relief.cite}")
    if relief or not findings:
        return findings, Check(name, Status.EXEMPT if relief else status, tally(findings) or reason, cite)
    unchecked = [status] if status is Status.NOT_CHECKED else []
    reason = f"{tally(findings)} {reason}" if unchecked else tally(findings)
    return findings, Check(name, worst({finding.status for finding in findings}.union(unchecked)), reason, cite)


def _readiness(context: CheckContext, rule: Rule) -> tuple[Status, str]:
    """What the rule's row says if it has no findings."""
    site = context.site
    if rule.subject is None and not len(site.site) and not len(site.disturbance):
        return (
            Status.NOT_APPLICABLE,
            "No site or disturbance was given. Ground disturbed in a protective area needs cover.",
        )
    for role in (rule.subject, rule.source):
        if role is None or not site.of(role).missing:
            continue
        if not site.states_none(role):
            return Status.NOT_CHECKED, f"Not checked: for {role.label}, {site.of(role).missing}."
        statement = f"It is stated that there are none: “none_of: {role}”."
        return Status.NOT_APPLICABLE if role in (rule.subject, Role.IMPERVIOUS) else Status.PASS, statement
    return Status.PASS, "No conflict was found."


def tally(findings: list[Finding]) -> str:
    nouns = {
        Status.VIOLATION: ("violation", ""),
        Status.REVIEW: ("to review", "to review"),
        Status.CONDITION: ("condition", ""),
        Status.ACCEPTED: ("accepted", "accepted"),
        Status.EXEMPT: ("exempt", "exempt"),
    }
    statuses = Counter(map(attrgetter("status"), findings))
    counts = [counted(statuses[status], *noun) for status, noun in nouns.items() if status in statuses]
    return f"{listed(counts)}." if counts else ""


def _from_floor(context: CheckContext, name: str, own: list[Finding], floors: list[Finding]) -> list[Finding]:
    """What the state rule finds and the town's does not is for review. A town's exemption stands."""
    known = {finding.finding_id for finding in own}
    exemptions = context.rules.protective_area.exemptions
    relief = (
        site_exemption(context.site, exemptions.redevelopment, exemptions.infill) if name in PROTECTIVE_RULES else None
    )
    silent = f"{context.rules.title} does not bar this, but the state rule applies as well."
    return [
        exempted(replace(finding, status=Status.REVIEW, message=f"{finding.message} {silent}"), relief)
        for finding in floors
        if finding.status in OPEN and finding.finding_id not in known
    ]


def _unplaced(context: CheckContext, name: str, roles: tuple[Role, ...]) -> list[Finding]:
    cite = context.rules.clause(name).cite
    return [
        Finding(
            finding_id(name, f"unplaced {role}", label),
            Status.REVIEW,
            name,
            cite,
            label,
            "",
            f"{label} ({role.label}) has no usable geometry, so {cite} could not be checked for it.",
            "Submit it with its location.",
        )
        for role in roles
        for label in context.site.of(role).unplaced
    ]


def _finished(findings: list[Finding], rule_set: str) -> list[Finding]:
    areas = in_chunks(shapely.area, geometries(map(attrgetter("geometry"), findings)), size=5000).round(2).tolist()
    lengths = in_chunks(shapely.length, geometries(map(attrgetter("dimension"), findings)), size=5000).tolist()
    for finding, area, length in zip(cancellable(findings), areas, lengths, strict=True):
        finding.dimension = finding.dimension if length >= 0.005 else None
        finding.rule_set = rule_set
        finding.area_sqft = None if finding.geometry is None else area
    distinct = len({finding.finding_id for finding in findings}) == len(findings)
    findings = in_order(findings)
    seen: dict[str, int] = {}
    for finding in () if distinct else findings:
        # A feature drawn twice gives two findings that only a count can tell apart.
        seen[finding.finding_id] = repeat = seen.get(finding.finding_id, 0) + 1
        if repeat > 1:
            finding.finding_id += f"-{repeat}"
    return findings


def in_order(findings: list[Finding]) -> list[Finding]:
    # One string sorts several times faster than a tuple of them.
    return sorted(
        findings, key=lambda f: f"{RANK[f.status]}{ORDER.get(f.rule, 99):02}{f.subject}\0{f.source}\0{f.finding_id}"
    )
