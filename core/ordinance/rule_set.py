"""The shape of a rule set. A TOML file's tables and keys are these classes and their fields."""

from dataclasses import dataclass, field
from typing import Literal

SurfaceKind = Literal[
    "roof", "parking", "road", "arterial", "driveway", "sidewalk", "storage", "loading",
    "fueling", "maintenance", "fueling_roof", "other",
]  # fmt: skip
LandUse = Literal["residential", "multifamily", "commercial", "industrial", "institutional"]
Texture = Literal[
    "gravel", "coarse_sand", "sand", "fine_sand", "loamy_sand", "sandy_loam", "loam", "silt_loam", "silt",
    "sandy_clay_loam", "clay_loam", "silty_clay_loam", "sandy_clay", "silty_clay", "clay",
]  # fmt: skip
Community = Literal[
    "calcareous_fen", "sedge_meadow", "open_bog", "coniferous_bog", "low_prairie", "coniferous_swamp",
    "lowland_hardwood_swamp", "ephemeral_pond", "shrub_carr", "alder_thicket", "wet_meadow", "marsh",
    "degraded", "cultivated", "gravel_pit", "fill_site",
]  # fmt: skip
Claim = Literal["agriculture", "underground_utility", "state_agency", "silviculture", "routine_maintenance", "waiver"]


@dataclass(frozen=True, kw_only=True)
class Clause:
    cite: str
    enabled: bool = True
    unconfirmed: bool = False


@dataclass(frozen=True, kw_only=True)
class Distance(Clause):
    ft: float


@dataclass(frozen=True, kw_only=True)
class Readings:
    """Our choices where the text is silent."""

    equal_meets_limit: bool
    touch_ft: float
    unknown_edge_ft: float
    delineation_beats_inventory: bool
    square_at_culverts: bool
    drains_over_sqft: float
    boring_reach_ft: float

    def short(self, measured_ft: float, limit_ft: float) -> bool:
        if abs(measured_ft - limit_ft) < 1:  # rounding is slow, and can only matter here
            measured_ft, limit_ft = round(measured_ft, 2), round(limit_ft, 2)
        return measured_ft < limit_ft or (not self.equal_meets_limit and 0 < limit_ft == measured_ft)


@dataclass(frozen=True, kw_only=True)
class LowImperviousness(Clause):
    under_percent: float
    percent_of: Literal["disturbance", "site"]
    under_acres: float
    counted: tuple[SurfaceKind, ...]
    keeps_protective_areas: bool


@dataclass(frozen=True, kw_only=True)
class Applicability(Clause):
    disturbed_acres: float
    any_size_cite: str
    low_imperviousness: LowImperviousness
    claims: dict[Claim, str]


@dataclass(frozen=True, kw_only=True)
class LessSusceptible(Clause):
    percent: float
    min_ft: float
    max_ft: float


@dataclass(frozen=True, kw_only=True)
class Channel(Distance):
    over_acres: float


@dataclass(frozen=True, kw_only=True)
class Widths:
    orw_erw: Distance
    stream: Distance
    lake: Distance
    wetland: Distance
    highly_susceptible: Distance
    less_susceptible: LessSusceptible
    special_interest: Distance
    channel: Channel
    contiguous: Clause


@dataclass(frozen=True, kw_only=True)
class Communities:
    """Which class each wetland community has. One in no list is of unstated class."""

    highly_susceptible: tuple[Community, ...]
    ordinary: tuple[Community, ...]
    less_susceptible: tuple[Community, ...]
    special_interest: tuple[Community, ...]


@dataclass(frozen=True, kw_only=True)
class TopOfChannel(Clause):
    slope_percent: float
    run_ft: float


@dataclass(frozen=True, kw_only=True)
class SiteExemption(Clause):
    under_acres: float  # inf for any size
    # The clause that keeps a site built since October 2004 to its older standard, if there is one.
    maintenance_cite: str = ""
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class SurfaceExemption(Clause):
    status: Literal["exempt", "review"]


@dataclass(frozen=True, kw_only=True)
class Exemptions:
    redevelopment: SiteExemption
    infill: SiteExemption
    crossing: SurfaceExemption
    wetland_fill: SurfaceExemption
    shoreland: SurfaceExemption
    treated: SurfaceExemption
    no_runoff: SurfaceExemption
    existing: SurfaceExemption


@dataclass(frozen=True, kw_only=True)
class ProtectiveArea(Clause):
    explanation_cite: str
    widths: Widths
    communities: Communities
    top_of_channel: TopOfChannel
    exemptions: Exemptions


@dataclass(frozen=True, kw_only=True)
class VegetativeCover(Clause):
    percent: float
    cover: str
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Conduit(Clause):
    upgradient_ft: float
    downgradient_ft: float
    flow_within_deg: float
    head_ft: float


@dataclass(frozen=True, kw_only=True)
class WellAsConduit(Clause):
    status: Literal["review", "violation"]


@dataclass(frozen=True, kw_only=True)
class WellSetback(Distance):
    covered_uses: tuple[LandUse, ...]
    # What other runoff is held to, as `review`.
    other_runoff: Distance


@dataclass(frozen=True, kw_only=True)
class Contamination(Clause):
    point_case_ft: float


@dataclass(frozen=True, kw_only=True)
class BarredArea(Clause):
    surfaces: tuple[SurfaceKind, ...]


@dataclass(frozen=True, kw_only=True)
class SourceArea(Clause):
    tier_1: BarredArea
    tier_2: BarredArea
    fueling: BarredArea
    roofs: Literal["review", "violation"]
    demonstration_cite: str = ""


@dataclass(frozen=True, kw_only=True)
class HeavyTraffic(Distance):
    surfaces: tuple[SurfaceKind, ...]
    land_uses: tuple[LandUse, ...]
    in_any_use: tuple[SurfaceKind, ...]


@dataclass(frozen=True, kw_only=True)
class Separation(Clause):
    heavy_traffic: HeavyTraffic
    other_surfaces: Distance
    subsurface_roof: Distance


@dataclass(frozen=True, kw_only=True)
class SoilLayer:
    ft: float
    fines_percent: float


@dataclass(frozen=True, kw_only=True)
class FilteringLayer(Clause):
    layers: tuple[SoilLayer, ...]
    too_coarse_under_roofs: tuple[Texture, ...]


@dataclass(frozen=True, kw_only=True)
class Pretreatment(Clause):
    surfaces: tuple[SurfaceKind, ...]
    new_roads: tuple[SurfaceKind, ...]
    road_land_uses: tuple[LandUse, ...]


@dataclass(frozen=True, kw_only=True)
class LowPermeability(Clause):
    under_inhr: float
    textures: tuple[Texture, ...]


@dataclass(frozen=True, kw_only=True)
class Tier:
    """An infiltration target. The first tier that fits the site is its tier."""

    cite: str
    target_percent: float
    cap_percent: float
    up_to_connected_percent: float = 100
    land_uses: tuple[LandUse, ...] = ()
    storm_percent: float = 0


@dataclass(frozen=True, kw_only=True)
class Statement:
    cite: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Target:
    baseline: str
    tiers: tuple[Tier, ...]
    storm_inches: float = 0
    swales_cite: str = ""  # the clause that keeps turf swales from counting


@dataclass(frozen=True, kw_only=True)
class Optional(Clause):
    redevelopment: SiteExemption
    infill: SiteExemption
    others: str


@dataclass(frozen=True, kw_only=True)
class Solids(Clause):
    text: str = ""  # stands in for the figures where we do not have them
    percent: float = 0
    reduced_percent: float = 0
    reduced_under_acres: float = 0


@dataclass(frozen=True, kw_only=True)
class PeakFlow(Clause):
    storm_years: tuple[int, ...]
    redevelopment: SiteExemption
    infill: SiteExemption
    others: str = ""


@dataclass(frozen=True, kw_only=True)
class Deadline(Clause):
    business_days: int
    after_added_days: int
    closed_days: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Standards:
    target: Target
    optional: Optional
    solids: Solids
    peak_flow: PeakFlow
    fueling: Clause
    deadline: Deadline
    left_to_reviewer: tuple[Statement, ...]


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    name: str
    title: str
    readings: Readings
    applicability: Applicability
    protective_area: ProtectiveArea
    vegetative_cover: VegetativeCover
    conduit: Conduit
    well_as_conduit: WellAsConduit
    community_well: WellSetback
    private_well: WellSetback
    contamination: Contamination
    source_area: SourceArea
    separation: Separation
    filtering_layer: FilteringLayer
    pretreatment: Pretreatment
    low_permeability: LowPermeability
    standards: Standards
    # A rule that binds wherever this one is silent or weaker. Set by the loader.
    floor: "RuleSet | None" = field(default=None, metadata={"loaded": True})

    def clause(self, rule: str) -> Clause:
        clause: Clause = getattr(self, rule)
        return clause
