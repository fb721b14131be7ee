"""A finished review: all that the report, the map sheets and the review file hold."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from .allowed import beyond
from .case import Case
from .checks.separation import needs
from .cure import Move, suggest_moves
from .engine import run_checks
from .findings import Check, Finding, Zone, verdict_of
from .model import Geometry, Practice
from .progress import step
from .protective_zones import protective_areas, uncertain_areas
from .readings import readings_used, unconfirmed_used
from .shapes import window_around
from .siting_zones import siting_zones
from .soils import clearances
from .standards import Dates, Standard, standards_of
from .terms import ALL_RULES, CONSTRAINTS, LOCATION_BANS, Role, Status, Verdict
from .text import feet, figure, listed, square_feet

# How far round the plan the review keeps what it was held against: the longest setback and a little.
SURROUNDINGS_FT = 1100.0


@dataclass(frozen=True)
class Frame:
    """The coordinate system of the results. Shapes in memory are in feet: its units times `ft_per_unit`."""

    wkt: str
    name: str
    ft_per_unit: float = 1.0
    authority: str = ""  # such as EPSG:7614
    north_deg: float = 0.0


@dataclass(frozen=True)
class Note:
    """A line of the review's basis."""

    topic: str
    text: str


# The topics that a user should see at once. A caveat narrows what the verdict means, and is printed beside it.
URGENT_TOPICS = ("Caveat", "Warning", "Repair")


@dataclass(frozen=True)
class InputFile:
    path: str
    kind: str
    sha256: str = ""
    size: int | None = None
    remark: str = ""


@dataclass(frozen=True)
class PlanFeature:
    role: str
    name: str
    kind: str
    geometry: Geometry


@dataclass(frozen=True)
class PracticeFact:
    practice: str
    item: str
    value: str


@dataclass(frozen=True)
class Decision:
    """A reviewer's acceptance, with the finding as it stood then."""

    finding: Finding
    reason: str
    decided_by: str
    decided_at: str

    @property
    def key(self) -> tuple[str, str, str]:
        """The same in every review that it is carried to, and in the order of time."""
        return self.decided_at, self.finding.finding_id, self.reason


@dataclass
class Review:
    name: str
    frame: Frame
    rule_set: str
    rule_title: str
    # As the checks gave them. `decisions.standing` gives them as the reviewer has left them.
    findings: list[Finding]
    checks: list[Check]
    protective_areas: list[Zone] = field(default_factory=list)
    uncertain_areas: list[Zone] = field(default_factory=list)
    exclusion_zones: list[Zone] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    plan: list[PlanFeature] = field(default_factory=list)
    practices: list[PracticeFact] = field(default_factory=list)
    standards: list[Standard] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    inputs: list[InputFile] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    # The keys of decisions that were taken back, which an earlier review must not bring in again.
    withdrawn: set[tuple[str, ...]] = field(default_factory=set)
    # The product's version, the date, the letterhead, the source and its fingerprint.
    about: dict[str, str] = field(default_factory=dict)

    def count(self, status: Status) -> int:
        return sum(finding.status is status for finding in self.findings)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.checks)


def full_review(name: str, case: Case, frame: Frame, dates: Dates) -> Review:
    findings, checks = run_checks(case, ALL_RULES)
    review = Review(name, frame, case.rules.name, case.rules.title, findings, checks)
    step(0.76, "Drawing the zones")
    if len(case.plan):
        window = window_around(case.plan, 500)
        review.protective_areas = protective_areas(case, window)
        review.uncertain_areas = uncertain_areas(case, window)
        if case.floor:
            floors = protective_areas(case.floor, window) + uncertain_areas(case.floor, window)
            review.uncertain_areas += beyond(review.protective_areas + review.uncertain_areas, floors)
        review.exclusion_zones = _exclusion_zones(case)
        review.plan = _plan(case)
    step(0.82, "Looking for the smallest cure")
    review.moves = suggest_moves(case, findings)
    step(0.86, "Working out the site's standards")
    review.standards = standards_of(case, dates)
    review.practices = [fact for row in range(len(case.site.infiltration)) for fact in _practice(case, row)]
    used = {check.rule for check in checks if check.status not in (Status.NOT_CHECKED, Status.NOT_APPLICABLE)}
    review.notes = [Note("Reading", text) for text in readings_used(case.rules, used)]
    review.notes += [Note("Unconfirmed figure", text) for text in unconfirmed_used(case.rules, used)]
    return review


def _exclusion_zones(case: Case) -> list[Zone]:
    """For the strictest practice proposed. Every well's 1,000-ft circle would hide the map, so those are left out."""
    site = case.site
    if not len(site.infiltration) and site.boundary is None:
        return []
    near = shapely.union_all([*site.site.geometry, *site.infiltration.geometry])
    rules = tuple(name for name in LOCATION_BANS if name != "well_as_conduit")
    zones: dict[tuple[str, str, Status, bytes], Zone] = {}
    for use, regional in {(facts.land_use, facts.regional) for facts in site.infiltration.facts} or {(None, None)}:
        practice = Practice(land_use=use, regional=regional)
        own = siting_zones(case, near, practice, rules)
        floors = beyond(own, siting_zones(case.floor, near, practice, rules)) if case.floor else []
        zones |= {(zone.rule, zone.source, zone.status, zone.geometry.wkb): zone for zone in own + floors}
    return [zones[key] for key in sorted(zones)]


def _plan(case: Case) -> list[PlanFeature]:
    window, features = window_around(case.plan, SURROUNDINGS_FT), []
    for role in Role:
        own = case.site.of(role)
        shapes = own.geometry
        if role in CONSTRAINTS and len(own):
            shapes = shapes.copy()
            shapes[~shapely.intersects(window, shapes)] = None
            beyond_window = ~shapely.is_missing(shapes) & ~shapely.covers(window, shapes)
            shapes[beyond_window] = shapely.intersection(shapes[beyond_window], window)
        for name, facts, shape in zip(own.names, own.facts, shapes, strict=True):
            if shape is not None:
                kind = (
                    "enclosed"
                    if getattr(facts, "enclosed", None)
                    else getattr(facts, "surface", getattr(facts, "type", ""))
                )
                features.append(PlanFeature(role, name, kind or "", shape))
    return features


def _practice(case: Case, row: int) -> list[PracticeFact]:
    site, catchment, logs = case.site, case.catchments[row], case.logs[row]
    practice = site.infiltration.facts[row]
    sure, possible = needs(case, row)
    gaps = clearances(practice.bottom_el, logs)
    least, most = min(gap.least_ft for gap in gaps), min(gap.most_ft for gap in gaps)
    separation = feet(least) if least == most else f"at least {feet(least)}" if least > -np.inf else "not known"
    needed = "none" if possible is None else feet(possible.ft) if possible is sure else f"up to {feet(possible.ft)}"
    layers = [
        f"{feet(log.facts.layer_ft)} with {figure(log.facts.fines_pct)}% fines"
        for log in logs
        if log.facts.layer_ft is not None and log.facts.fines_pct is not None
    ]
    sources = listed(sorted(site.impervious.names[at] for at in catchment.sure)) or "nothing stated"
    facts = {
        "Area": square_feet(site.infiltration.geometry[row].area),
        "Land use": site.land_use_at(practice) or "not stated",
        "Receives runoff from": sources + (f"; perhaps {len(catchment.maybe):,} more" if catchment.maybe else ""),
        "Bottom elevation": "not stated" if practice.bottom_el is None else feet(practice.bottom_el),
        "Borings": listed(log.name for log in logs if log.name) or "none near",
        "Separation": f"{separation} (required: {needed})",
        "Filtering layer": listed(dict.fromkeys(layers)) or "not stated",
        "Pretreatment": {True: "yes", False: "no", None: "not stated"}[practice.pretreated],
    }
    return [PracticeFact(site.infiltration.names[row], item, value) for item, value in facts.items()]
