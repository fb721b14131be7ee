"""The readings and unconfirmed figures behind the rules that a review used, in words."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from ..ordinance.rule_set import Clause, RuleSet
from ..terms import RULE_TITLES
from ..text import feet, figure, listed


def readings_used(rules: RuleSet, used: set[str]) -> list[str]:
    read, area, conduit = rules.readings, rules.protective_area, rules.conduit
    heavy = rules.separation.heavy_traffic
    wells = {"community_well", "private_well"}
    drained = {"source_area", "separation", "filtering_layer", "pretreatment"}
    ordinary = listed((name.replace("_", " ") for name in area.communities.ordinary), 20)
    readings: list[tuple[set[str], object, str]] = [
        (
            used,
            True,
            f"A distance equal to a limit {'meets' if read.equal_meets_limit else 'breaks'} it. Things touch if "
            f"the gap is up to {feet(read.touch_ft)}.",
        ),
        (
            {"protective_area"},
            True,
            f"An edge that was not surveyed may lie {feet(read.unknown_edge_ft)} nearer than it is drawn.",
        ),
        (
            {"protective_area"},
            area.widths.contiguous.enabled,
            "Wetlands that touch form one complex, with the greatest width among them and the open streams and "
            "lakes that they touch. Streams and lakes keep their own width.",
        ),
        (
            {"protective_area"},
            area.widths.less_susceptible.min_ft < area.widths.less_susceptible.max_ft,
            "A wetland's average width, where none is stated, is its area over the length of its centre line.",
        ),
        ({"protective_area"}, ordinary, f"These communities are ordinary wetlands: {ordinary}."),
        (
            {"protective_area"},
            read.delineation_beats_inventory,
            "Inside the site, the submittal's wetland delineation prevails over an inventory, subject to review.",
        ),
        (
            {"protective_area"},
            read.square_at_culverts,
            "A stream's protective area ends square where the stream enters a culvert.",
        ),
        (
            {"protective_area"},
            area.exemptions.existing.enabled,
            "An existing surface that is left as it is need not be removed. In-fill is sized by the site's area.",
        ),
        (
            {"conduit"},
            conduit.enabled,
            f"A practice is upgradient of a conduit that lies within {figure(conduit.flow_within_deg)}° of "
            f"straight down-flow, or where the water table is over {feet(conduit.head_ft)} lower.",
        ),
        (
            {"well_as_conduit"},
            rules.well_as_conduit.enabled,
            f"A well counts as a direct conduit, with the status {rules.well_as_conduit.status}.",
        ),
        (
            wells,
            True,
            f"The well setbacks bind regional devices and {listed(rules.private_well.covered_uses)} runoff. A "
            "non-community well is held to the private well's distance.",
        ),
        (
            {"contamination"},
            True,
            f"A contamination case known only as a point may reach {feet(rules.contamination.point_case_ft)}.",
        ),
        (wells | drained, True, "The siting bans bind every proposed practice, also where infiltrating is optional."),
        (
            drained,
            True,
            f"A surface drains where more than {figure(read.drains_over_sqft)} sq ft of it lies in a drainage "
            f"area. Borings within {feet(read.boring_reach_ft)} speak for a practice, and the worst governs.",
        ),
        (
            {"separation"},
            heavy.enabled,
            f"On {listed(heavy.land_uses, joint='or')} land, {listed(heavy.surfaces)} surfaces need "
            f"{feet(heavy.ft)} of separation.",
        ),
    ]
    texts = [text for about, applies, text in readings if applies and about & used]
    if rules.floor:
        texts.append(f"What {rules.floor.title} finds and this ordinance does not is for review.")
    return texts


def unconfirmed_used(rules: RuleSet, used: set[str]) -> list[str]:
    own = [
        f"{RULE_TITLES[name]}: {feet(clause.ft) + ', ' if hasattr(clause, 'ft') else ''}{clause.cite}."
        for name in RULE_TITLES
        if name in used and name != "input"
        for clause in _clauses(rules.clause(name))
        if clause.unconfirmed
    ]
    return list(dict.fromkeys(own + (unconfirmed_used(rules.floor, used) if rules.floor else [])))


def _clauses(table: object) -> Iterator[Clause]:
    if isinstance(table, Clause):
        if not table.enabled:
            return
        yield table
    if is_dataclass(table):
        for entry in fields(table):
            yield from _clauses(getattr(table, entry.name))
