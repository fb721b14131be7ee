"""Whether the chapter applies to the site."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.adjacency import covers_at_least, union_area_sqft
from ..ordinance.exemptions import Exemption
from ..site.kinds import UNRECOGNISED
from ..standards.areas import connected_sqft, disturbed_ground
from ..terms import SQFT_PER_ACRE, Role, Status
from ..text import acres, figure
from .context import CheckContext
from .findings import Finding, found_on_site


@dataclass(frozen=True)
class Scope:
    """The exemption that lifts the chapter, if any."""

    relief: Exemption | None = None
    keeps_protective_areas: bool = False


def scope_of(context: CheckContext) -> Scope:
    site, rule = context.site, context.rules.applicability
    drawn = (site.site, site.disturbance, site.impervious, site.infiltration)
    # No exemption is earned by missing data: what could not be placed may be of any size.
    if site.area_sqft is None or any(features.unplaced for features in drawn) or not rule.enabled:
        return Scope()
    anyway = f"The authority may still apply it ({rule.any_size_cite})."
    ground = disturbed_ground(site)
    if not covers_at_least(ground, rule.disturbed_acres * SQFT_PER_ACRE):
        why = (
            f"The chapter does not apply, as {figure(union_area_sqft(ground), 0)} sq ft is disturbed, which is "
            f"under {acres(rule.disturbed_acres * SQFT_PER_ACRE)}. {anyway}"
        )
        return Scope(Exemption(Status.EXEMPT, rule.cite, why))

    low = rule.low_imperviousness
    of_site = low.percent_of == "site"
    if not (low.enabled and site.knows(Role.IMPERVIOUS) and (of_site or len(site.disturbance))):
        return Scope()
    counts = np.array([surface.surface in (None, *low.counted) for surface in site.impervious.facts], bool)
    if covers_at_least(site.impervious.geometry[counts], low.under_acres * SQFT_PER_ACRE):
        return Scope()
    percent = round(100 * connected_sqft(site) / (site.area_sqft if of_site else union_area_sqft(ground)), 2)
    if percent >= low.under_percent:
        return Scope()
    why = (
        f"The chapter does not apply{', but for its protective areas' if low.keeps_protective_areas else ''}, as "
        f"connected impervious surface is {figure(percent)}% of the {'site' if of_site else 'disturbed area'}, which "
        f"is under {figure(low.under_percent)}%, and the surfaces that count total under "
        f"{acres(low.under_acres * SQFT_PER_ACRE)}. {anyway}"
    )
    return Scope(Exemption(Status.EXEMPT, low.cite, why), low.keeps_protective_areas)


def claims(context: CheckContext) -> list[Finding]:
    """An exemption that the applicant claims cannot be seen on a map, so the reviewer decides it."""
    site, rule = context.site, context.rules.applicability
    cites = {str(claim): cite for claim, cite in rule.claims.items()} | {UNRECOGNISED: rule.cite}
    claimed = [claim for claim in site.facts.exemption if cites.get(claim)]
    if not claimed or not len(site.site):
        return []
    words = " and ".join(claim.replace("_", " ") for claim in claimed)
    return [
        found_on_site(
            "applicability",
            Status.REVIEW,
            replace(rule, cite="; ".join(cites[claim] for claim in claimed)),
            site,
            f"The site claims an exemption ({words}). The other findings stand until the authority grants it.",
            "Submit the facts that support the exemption.",
        )
    ]
