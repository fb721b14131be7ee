"""A pond's rows of stages and outlets, checked and made into a basin that can be routed."""

from itertools import pairwise

from ..hydrology.ponds import Basin, Orifice, Outlet, Rating, Weir
from ..terms import Role
from ..text import feet, figure
from .problems import Item, Problem, ask_table

COEFFICIENTS = {"orifice": 0.6, "weir": 3.0}
# Beyond these, a coefficient is the other device's, or is metric.
USUAL_COEFFICIENTS = {"orifice": (0.3, 1.0), "weir": (2.0, 4.5)}


def basin_of(pond: Item, stages: list[Item], outlets: list[Item]) -> Basin | list[Problem]:
    """A rating among the stages is the whole outflow, so the outlets are then not read."""
    rated = any(stage.facts.flow_cfs for stage in stages) or (
        not outlets and any(stage.facts.flow_cfs is not None for stage in stages)
    )
    problems = [problem for stage in stages for problem in stage.lacking("elev", "area_sqft", optional=("flow_cfs",))]
    if rated:
        problems += [stage.lacks("flow_cfs") for stage in stages[1:] if stage.facts.flow_cfs is None]
    else:
        problems += [problem for outlet in outlets for problem in _outlet_problems(outlet)]
    if problems := problems or _stage_problems(pond, stages) or _start_problems(pond, stages):
        return problems
    if not rated and not outlets:
        remedy = "Give its orifices and weirs, or the outflow at each stage (0 if it has no outlet)."
        return [Problem("pond", pond.name, "no outlet is given", remedy, ask_table(Role.OUTLETS))]
    elevations = tuple(stage.facts.elev for stage in stages)
    rating = Rating(elevations, tuple(stage.facts.flow_cfs or 0.0 for stage in stages))
    return Basin(
        elevations,
        tuple(stage.facts.area_sqft for stage in stages),
        (rating,) if rated else tuple(map(_outlet, outlets)),
        elevations[0] if pond.facts.start_el is None else pond.facts.start_el,
    )


def _stage_problems(pond: Item, stages: list[Item]) -> list[Problem]:
    if len(stages) < 2 or not any(stage.facts.area_sqft for stage in stages):
        cause = f"{pond.name} has no storage"
        return [stages[0].problem(cause, "Give its area at two stages or more, from the bottom to the top.")]
    problems = []
    for below, above in pairwise(stages):
        low, high = below.facts, above.facts
        if high.elev <= low.elev:
            cause = f"the elevation of {pond.name} goes from {feet(low.elev)} to {feet(high.elev)}"
            problems.append(above.problem(cause, "List the stages from the lowest up, each above the last."))
        elif (high.flow_cfs or 0) < (low.flow_cfs or 0):
            cause = f"the outflow of {pond.name} falls from {figure(low.flow_cfs)} to {figure(high.flow_cfs or 0)} cfs"
            problems.append(above.problem(cause, "Give the total outflow at each stage, which cannot fall."))
    return problems[:1]


def _start_problems(pond: Item, stages: list[Item]) -> list[Problem]:
    bottom, top, start = stages[0].facts.elev, stages[-1].facts.elev, pond.facts.start_el
    if start is None or bottom <= start < top:
        return pond.lacking(optional=("start_el",))
    cause = f"the starting level of {feet(start)} is outside the stages, which run from {feet(bottom)} to {feet(top)}"
    return [pond.problem(cause, "Correct one or the other.", "start_el")]


def _outlet_problems(outlet: Item) -> list[Problem]:
    kind, coefficient = outlet.facts.type, outlet.facts.coef
    size = {"orifice": ("diam_in",), "weir": ("length_ft",)}.get(kind, ())
    problems = outlet.lacking("type", "elev", *size, optional=("coef",))
    if kind and coefficient and not USUAL_COEFFICIENTS[kind][0] <= coefficient <= USUAL_COEFFICIENTS[kind][1]:
        cause = f"{figure(coefficient)} cannot be the coefficient of this {kind}"
        problems.append(
            outlet.problem(cause, f"Give it for feet and seconds, or leave it blank for {COEFFICIENTS[kind]}.")
        )
    return problems


def _outlet(item: Item) -> Outlet:
    facts = item.facts
    coefficient = facts.coef or COEFFICIENTS[facts.type]
    if facts.type == "weir":
        return Weir(facts.elev, facts.length_ft, coefficient)
    return Orifice(facts.elev, facts.diam_in / 12, coefficient)
