"""The exemptions that a site or a surface can earn."""

from dataclasses import dataclass

from ..geometry.adjacency import covers_at_least
from ..site.facts import Surface
from ..site.model import Site
from ..terms import SQFT_PER_ACRE, Status
from ..text import acres
from .rule_set import Exemptions, SiteExemption, SurfaceExemption


@dataclass(frozen=True)
class Exemption:
    """An exemption, or a claim to one (`review`) that needs proof."""

    status: Status
    cite: str
    why: str
    remedy: str = ""


# What each claim says, and the proof it needs where the rule set does not take it on trust.
CLAIMS = {
    "existing": ("It is an existing surface, left as it is", "Show that it is left as it is."),
    "crossing": ("It is a structure that crosses or gives access to the water", "Show that it is one."),
    "wetland_fill": ("It lies on an authorised wetland fill", "Submit the fill permit."),
    "shoreland": ("It is a structure that the shoreland rules allow", "Show that they allow it."),
    "treated": (
        "Its runoff is said to be treated by a practice before it enters the water",
        "Show that the practice meets the quality and peak-flow standards, and that the bank keeps its cover.",
    ),
    "no_runoff": (
        "Its runoff is said never to enter the water",
        "Show where its runoff goes, and that the bank keeps its cover.",
    ),
}


def site_exemption(site: Site, redevelopment: SiteExemption, infill: SiteExemption) -> Exemption | None:
    """What redevelopment or in-fill earns. Infiltration and peak flow have the same two exemptions."""
    exemption = {"redevelopment": redevelopment, "infill": infill}.get(site.facts.dev_type or "new")
    if exemption is None or not exemption.enabled:
        return None
    what = "The site is redevelopment" if site.facts.dev_type == "redevelopment" else "The site is in-fill"
    if exemption.under_acres != float("inf"):
        limit = exemption.under_acres * SQFT_PER_ACRE
        if site.area_sqft is None or site.area_sqft >= limit:
            return None
        # A boundary that could not hold the plan is only one of the site's parcels.
        if covers_at_least(site.works, limit):
            return None
        what += f" of under {acres(limit)}"
    if exemption.maintenance_cite and site.facts.post_2004 is not False:
        return Exemption(
            Status.REVIEW,
            f"{exemption.cite}; {exemption.maintenance_cite}",
            f"{what}, which is exempt unless what it replaces was held to NR 151 on or after October 1, 2004.",
            "Show which standards the older development had to meet.",
        )
    return Exemption(Status.EXEMPT, exemption.cite, f"{what}, which is exempt. {exemption.note}".strip())


def surface_exemption(surface: Surface, rule: Exemptions, touches: bool, wetland: bool) -> Exemption | None:
    """The strongest of a surface's own claims that holds against one water."""
    claimed = {*surface.exemption, *(["existing"] if surface.existing else [])}
    if not touches:
        claimed -= {"crossing", "wetland_fill"}
    if not wetland:
        claimed -= {"wetland_fill"}
    reliefs = []
    for claim, (why, proof) in CLAIMS.items():
        exemption: SurfaceExemption = getattr(rule, claim)
        if claim in claimed and exemption.enabled:
            if exemption.status == "exempt":
                return Exemption(Status.EXEMPT, exemption.cite, f"{why}, which is exempt.")
            reliefs.append(Exemption(Status.REVIEW, exemption.cite, f"{why}, which may exempt it.", proof))
    return reliefs[0] if reliefs else None
