"""Practices keep their distance from drinking-water wells."""

from ...ordinance.rule_set import WellSetback
from ...site.facts import Practice
from ...site.model import Site
from ...terms import Status
from ...text import feet, listed
from ..context import CheckContext
from ..findings import Finding
from ..proximity import Near, nearby

WELL_WORDS = {
    "community": "community well",
    "noncommunity": "non-community well",
    "private": "private well",
    "monitoring": "monitoring well",
    None: "well",
}
# A well of unknown type is held to both rules.
TYPES = {"community_well": ("community", None), "private_well": ("private", "noncommunity", None)}


def covered_runoff(site: Site, practice: Practice, rule: WellSetback) -> bool | None:
    use = site.land_use_at(practice)
    if practice.regional or use in rule.covered_uses:
        return True
    return None if use is None or practice.regional is None else False


def check_community(context: CheckContext) -> list[Finding]:
    return _check(context, "community_well", context.rules.community_well)


def check_private(context: CheckContext) -> list[Finding]:
    return _check(context, "private_well", context.rules.private_well)


def _check(context: CheckContext, name: str, rule: WellSetback) -> list[Finding]:
    wells = context.site.wells
    candidates = nearby(context, wells, max(rule.ft, rule.other_runoff.ft))
    findings = (_judge(near, name, rule) for near in candidates if wells.facts[near.source].type in TYPES[name])
    return [finding for finding in findings if finding]


def _judge(near: Near, name: str, rule: WellSetback) -> Finding | None:
    site = near.context.site
    practice, kind = site.infiltration.facts[near.practice], site.wells.facts[near.source].type
    covered = covered_runoff(site, practice, rule)
    opening = near.opening(WELL_WORDS[kind])
    runoff = f"{listed(rule.covered_uses, joint='or')} runoff or a regional device"
    if covered is False:
        other = rule.other_runoff
        if not other.enabled or near.within(other.ft) is Status.PASS:
            return None
        message = f"{opening}. The {feet(rule.ft)} ban is for {runoff}, but {other.cite} may require {feet(other.ft)}."
        return near.finding(
            name, Status.REVIEW, other, other.ft, message, f"{near.move(other.ft)}, or show that it does not apply."
        )

    status = near.within(rule.ft)
    if status is Status.PASS:
        return None
    requires, settle = f"{rule.cite} requires {feet(rule.ft)}", "submit a surveyed well location"
    if kind is None and name == "community_well":
        status, requires, settle = Status.REVIEW, f"{requires} if it is a community well", "state the well's type"
    elif covered is None:
        unknown = "the land use" if site.land_use_at(practice) is None else "whether the practice is a regional device"
        status, requires, settle = Status.REVIEW, f"{requires} for {runoff}", f"state {unknown}"
    return near.finding(name, status, rule, rule.ft, f"{opening}; {requires}.", f"{near.move(rule.ft)}, or {settle}.")
