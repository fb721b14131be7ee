"""A site as the checks see it: valid 2D geometry in feet, and facts in the ordinance's words.

`None` is always "not known". Features with equal facts share one record.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import compress
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from .terms import Role

Geometry = Any
Geometries = NDArray[np.object_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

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

F = TypeVar("F")


def geometries(items: Iterable[Geometry]) -> Geometries:
    return np.fromiter(items, dtype=object)


@dataclass(frozen=True)
class Features(Generic[F]):
    """Every feature of one role."""

    geometry: Geometries = field(default_factory=lambda: geometries(()))
    names: list[str] = field(default_factory=list)
    facts: list[F] = field(default_factory=list)
    # False where the name is only a layer and row, which reordering would change.
    named: Flags = field(default_factory=lambda: np.zeros(0, bool))
    # How far each feature may be from where it is drawn.
    slack_ft: Floats = field(default_factory=lambda: np.zeros(0))
    unplaced: tuple[str, ...] = ()
    # Why nothing can be concluded from this role; empty if something can.
    missing: str = "no layer was given"

    def __len__(self) -> int:
        return len(self.geometry)

    @cached_property
    def _repeated_names(self) -> set[str]:
        if len(set(self.names)) == len(self):
            return set()
        return {name for name, count in Counter(self.names).items() if count > 1}

    @cached_property
    def bounds(self) -> Floats:
        return np.asarray(shapely.bounds(self.geometry))

    def key(self, index: int) -> str:
        """What tells this feature from the others, whatever the order of the rows."""
        name = self.names[index] if self.named[index] else ""
        if name and name not in self._repeated_names:
            return name
        return "{}@{:.1f},{:.1f},{:.1f},{:.1f}".format(name, *self.bounds[index].tolist())

    def only(self, kept: Flags) -> "Features[F]":
        if kept.all():
            return self
        return replace(
            self,
            geometry=self.geometry[kept],
            names=list(compress(self.names, kept)),
            facts=list(compress(self.facts, kept)),
            named=self.named[kept],
            slack_ft=self.slack_ft[kept],
        )

    def alone(self, index: int, geometry: Geometry) -> "Features[F]":
        """One of these features, drawn somewhere else."""
        return replace(
            self,
            geometry=geometries([geometry]),
            names=[self.names[index]],
            facts=[self.facts[index]],
            named=self.named[[index]],
            slack_ft=self.slack_ft[[index]],
            unplaced=(),
        )


class Raster(Protocol):
    """Heights in feet at site coordinates; NaN where there is no data."""

    cell_ft: float

    def sample(self, x: Floats, y: Floats) -> Floats: ...


@dataclass(frozen=True)
class Site:
    site: Features[SiteFacts] = field(default_factory=Features)
    disturbance: Features[Plain] = field(default_factory=Features)
    impervious: Features[Surface] = field(default_factory=Features)
    waters: Features[Water] = field(default_factory=Features)
    infiltration: Features[Practice] = field(default_factory=Features)
    borings: Features[Boring] = field(default_factory=Features)
    drainage_areas: Features[DrainageArea] = field(default_factory=Features)
    wells: Features[Typed] = field(default_factory=Features)
    conduits: Features[Typed] = field(default_factory=Features)
    contamination: Features[Plain] = field(default_factory=Features)
    facts: SiteFacts = SiteFacts()
    # The reference data lists the ORW and ERW hereabouts, so a water not among them is neither.
    resource_waters_known: bool = False
    # Where true north points, clockwise from the grid's north.
    north_deg: float = 0.0
    water_table: Raster | None = None
    dem: Raster | None = None
    # Input that may hold something the checks did not see.
    gaps: tuple[str, ...] = ()

    def of(self, role: Role) -> Features[Any]:
        features: Features[Any] = getattr(self, role)
        return features

    def states_none(self, role: Role) -> bool:
        return role in self.facts.none_of

    def knows(self, role: Role) -> bool:
        """Whether we have all there is of a role, be that nothing."""
        features = self.of(role)
        return (not features.missing or self.states_none(role)) and not features.unplaced

    @cached_property
    def boundary(self) -> Geometry | None:
        return shapely.union_all(self.site.geometry) if len(self.site) else None

    @cached_property
    def area_sqft(self) -> float | None:
        """None unless the whole site is drawn: its size earns exemptions."""
        return None if self.boundary is None or self.site.unplaced else round(self.boundary.area)

    @cached_property
    def works(self) -> Geometries:
        """The disturbance, the new surfaces and the practices."""
        new = np.array([not surface.existing for surface in self.impervious.facts], bool)
        return np.concatenate([self.disturbance.geometry, self.impervious.geometry[new], self.infiltration.geometry])

    def land_use_at(self, practice: Practice) -> str | None:
        return None if practice.land_use == UNRECOGNISED else practice.land_use or self.facts.land_use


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
