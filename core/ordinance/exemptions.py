"""What an exemption is, and the two that a whole site can earn."""

from dataclasses import dataclass

from ..geometry.adjacency import covers_at_least
from ..site.asks import Asks, ask_site
from ..site.model import Site
from ..terms import SQFT_PER_ACRE, Status
from ..text import acres
from .rule_set import SiteExemption


@dataclass(frozen=True)
class Exemption:
    """An exemption, or a claim to one (`review`) that needs proof."""

    status: Status
    cite: str
    why: str
    remedy: str = ""
    asks: Asks = ()


def site_exemption(site: Site, redevelopment: SiteExemption, infill: SiteExemption) -> Exemption | None:
    """What redevelopment or in-fill earns. Infiltration and peak flow have the same two exemptions."""
    if site.facts.dev_type or not (guess := site.facts.guess("dev_type")):
        return _earned(site, site.facts.dev_type, redevelopment, infill)
    if earned := _earned(site, guess, redevelopment, infill):
        why = f"The site may be {'in-fill' if guess == 'infill' else guess}, which could exempt it."
        return Exemption(Status.REVIEW, earned.cite, why, "State the kind of development.", ask_site(site, "dev_type"))
    return None


def ask_development(site: Site, redevelopment: SiteExemption, infill: SiteExemption) -> Asks:
    """The kind of development, if it is not stated and some kind would earn an exemption."""
    asks = ask_site(site, "dev_type")
    return (
        asks if asks and any(_earned(site, kind, redevelopment, infill) for kind in ("redevelopment", "infill")) else ()
    )


def _earned(site: Site, kind: str | None, redevelopment: SiteExemption, infill: SiteExemption) -> Exemption | None:
    exemption = {"redevelopment": redevelopment, "infill": infill}.get(kind or "new")
    if exemption is None or not exemption.enabled:
        return None
    what = "The site is redevelopment" if kind == "redevelopment" else "The site is in-fill"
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
            ask_site(site, "post_2004"),
        )
    return Exemption(Status.EXEMPT, exemption.cite, f"{what}, which is exempt. {exemption.note}".strip())
