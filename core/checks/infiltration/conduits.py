"""Practices keep their distance from direct conduits to groundwater, of which wells are one kind."""

from dataclasses import dataclass

from ...infiltration.gradient import gradient
from ...terms import RANK, Status
from ...text import counted, feet
from ..context import CheckContext
from ..findings import Finding
from ..proximity import Near, nearby
from .wells import WELL_WORDS


@dataclass(frozen=True)
class Result:
    near: Near
    status: Status
    limit_ft: float
    requires: str
    remedy: str


def check(context: CheckContext) -> list[Finding]:
    conduits, rule = context.site.conduits, context.rules.conduit
    findings = []
    for near in nearby(context, conduits, max(rule.upgradient_ft, rule.downgradient_ft)):
        if result := _judge(near):
            opening = near.opening((conduits.facts[near.source].type or "conduit").replace("_", " "))
            message = f"{opening}; {rule.cite} {result.requires}."
            findings.append(near.finding("conduit", result.status, rule, result.limit_ft, message, result.remedy))
    return findings


def check_wells(context: CheckContext) -> list[Finding]:
    """One finding per practice: in well country, one for each well would bury the rest."""
    wells, rule, conduit = context.site.wells, context.rules.well_as_conduit, context.rules.conduit
    uncleared: dict[int, list[Result]] = {}
    for near in nearby(context, wells, max(conduit.upgradient_ft, conduit.downgradient_ft)):
        if result := _judge(near):
            uncleared.setdefault(near.practice, []).append(result)
    findings = []
    binding = rule.status == "violation"
    for results in uncleared.values():
        first = min(results, key=lambda r: (binding and RANK[r.status], r.near.distance_ft, wells.key(r.near.source)))
        message = (
            f"{first.near.opening(WELL_WORDS[wells.facts[first.near.source].type])}. Wells are listed among the direct "
            f"conduits to groundwater, from which {rule.cite} {first.requires}. "
            f"In all, {counted(len(results), 'well is', 'wells are')} not cleared."
        )
        remedy = first.remedy if binding else "The authority decides whether a cased well is a direct conduit."
        status = first.status if binding else Status.REVIEW
        findings.append(first.near.finding("well_as_conduit", status, rule, first.limit_ft, message, remedy))
    return findings


def _judge(near: Near) -> Result | None:
    rule = near.context.rules.conduit
    close, far = near.within(rule.downgradient_ft), near.within(rule.upgradient_ft)
    any_gradient = f"requires {feet(rule.downgradient_ft)} whatever the gradient"
    if close is Status.VIOLATION:
        remedy = f"{near.move(rule.downgradient_ft)}, and {feet(rule.upgradient_ft)} away if it is upgradient."
        return Result(near, close, rule.downgradient_ft, any_gradient, remedy)
    if far is not Status.PASS:
        site = near.context.site
        slope = gradient(site, *near.shapes, rule, near.slack_ft)
        upgradient = f"requires {feet(rule.upgradient_ft)} where the practice is upgradient"
        if slope.status is Status.VIOLATION:
            sure = far is Status.VIOLATION and (not near.slack_ft or gradient(site, *near.shapes, rule).status is far)
            remedy = f"{near.move(rule.upgradient_ft)}, or to the downgradient side."
            status = Status.VIOLATION if sure else Status.REVIEW
            return Result(near, status, rule.upgradient_ft, f"{upgradient}, as it is here: {slope.why}", remedy)
        if slope.status is Status.REVIEW:
            remedy = "Submit groundwater elevations at the practice and at the conduit."
            return Result(near, Status.REVIEW, rule.upgradient_ft, f"{upgradient}, and {slope.why}", remedy)
    if close is Status.REVIEW:
        return Result(near, close, rule.downgradient_ft, any_gradient, "Submit a surveyed location.")
    return None
