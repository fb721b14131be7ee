"""What is known of each kind of feature, in the ordinance's words. `None` is always "not known"."""

from dataclasses import dataclass, fields
from typing import Any

from ..terms import Role

SURFACES = (
    *("roof", "parking", "road", "arterial", "driveway", "sidewalk", "storage", "loading"),
    *("fueling", "maintenance", "fueling_roof", "other"),
)
ROOFS = ("roof", "fueling_roof")
LAND_USES = ("residential", "multifamily", "commercial", "industrial", "institutional")
# Stands for a word that no vocabulary knows, where a blank would have a milder meaning.
UNRECOGNISED = "unrecognised"


@dataclass(frozen=True)
class Plain:
    """Facts of a feature that has none but its shape."""


@dataclass(frozen=True)
class SiteFacts:
    dev_type: str | None = None
    land_use: str | None = None
    post_2004: bool | None = None
    exemption: tuple[str, ...] = ()
    none_of: tuple[str, ...] = ()
    flow_az: float | None = None
    cn_perv: float | None = None
    cn_imp: float | None = None


@dataclass(frozen=True)
class Surface:
    surface: str | None = None
    tier: str | None = None
    drains_to: str | None = None
    connected: bool | None = None
    existing: bool | None = None
    exemption: tuple[str, ...] = ()


@dataclass(frozen=True)
class Water:
    type: str | None = None  # stream, lake, wetland, channel, or ditch: a channel that may be a stream
    classes: tuple[str, ...] = ()
    channel_ft: float | None = None
    avg_wid_ft: float | None = None
    drain_ac: float | None = None
    enclosed: bool | None = None
    filled: bool | None = None
    surveyed: bool | None = None
    reference: bool = False


@dataclass(frozen=True)
class Level:
    """An elevation known to lie between two bounds. `high` is None for "not encountered"."""

    low: float
    high: float | None


@dataclass(frozen=True)
class Boring:
    gw_el: Level | None = None
    rock_el: Level | None = None
    end_el: float | None = None
    layer_ft: float | None = None
    fines_pct: float | None = None
    rate_inhr: float | None = None
    texture: str | None = None


@dataclass(frozen=True)
class Practice(Boring):
    id: str | None = None
    type: str | None = None
    bottom_el: float | None = None
    subsurface: bool | None = None
    regional: bool | None = None
    pretreated: bool | None = None
    engineered: bool | None = None
    land_use: str | None = None
    eff_sqft: float | None = None


@dataclass(frozen=True)
class DrainageArea:
    drains_to: str | None = None
    cn_perv: float | None = None
    cn_imp: float | None = None


@dataclass(frozen=True)
class Typed:
    """A well or a conduit."""

    type: str | None = None


FACTS: dict[Role, type] = {
    Role.SITE: SiteFacts,
    Role.DISTURBANCE: Plain,
    Role.IMPERVIOUS: Surface,
    Role.WATERS: Water,
    Role.INFILTRATION: Practice,
    Role.BORINGS: Boring,
    Role.DRAINAGE_AREAS: DrainageArea,
    Role.WELLS: Typed,
    Role.CONDUITS: Typed,
    Role.CONTAMINATION: Plain,
}


def merged_facts(parcels: list[SiteFacts]) -> SiteFacts:
    """One site from its parcels. A statement on one holds for all; anything else must agree."""
    values: dict[str, Any] = {}
    for name in (entry.name for entry in fields(SiteFacts)):
        given = {getattr(parcel, name) for parcel in parcels}
        if name in ("exemption", "none_of"):
            values[name] = tuple(sorted({word for words in given for word in words}))
            continue
        if name not in ("dev_type", "post_2004", "land_use"):
            given.discard(None)
        values[name] = given.pop() if len(given) == 1 else None
    return SiteFacts(**values)
