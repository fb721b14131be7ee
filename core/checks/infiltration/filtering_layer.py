"""Enough fine soil lies between a practice and groundwater or bedrock."""

from dataclasses import dataclass

from ...infiltration.drainage import kinds_of
from ...infiltration.soils import Log, clearances
from ...ordinance.rule_set import Clause
from ...site.kinds import ROOFS, Texture
from ...terms import Role, Status
from ...text import feet, figure, listed, sentence
from ..context import CheckContext
from ..findings import Finding, found
from ..rule import Rule
from .readings import drainage_readings


@dataclass(frozen=True, kw_only=True)
class SoilLayer:
    ft: float
    fines_percent: float


@dataclass(frozen=True, kw_only=True)
class FilteringLayer(Clause):
    layers: tuple[SoilLayer, ...]
    too_coarse_under_roofs: tuple[Texture, ...]


def check(context: CheckContext, rule: FilteringLayer) -> list[Finding]:
    site, findings = context.site, []
    for row, catchment in enumerate(context.catchments):
        sure, maybe = (
            {kinds_of(site.impervious.facts[at]) for at in rows} for rows in (catchment.sure, catchment.maybe)
        )
        needed = any(set(kinds).isdisjoint(ROOFS) for kinds in sure)
        roofs_only = sure and not site.impervious.unplaced and all(set(kinds) <= set(ROOFS) for kinds in sure | maybe)
        finding = None if roofs_only else _layer(context, rule, row, needed)
        if not needed and sure:
            finding = _under_roofs(context, rule, row) or finding
        if finding:
            findings.append(finding)
    return findings


def _meets(rule: FilteringLayer, layer_ft: float, fines_pct: float) -> bool:
    return any(layer_ft >= layer.ft and fines_pct >= layer.fines_percent for layer in rule.layers)


def _layer(context: CheckContext, rule: FilteringLayer, row: int, needed: bool) -> Finding | None:
    practice, logs = context.site.infiltration.facts[row], context.logs[row]
    gaps = clearances(practice.bottom_el, logs)
    least, most = min(gap.least_ft for gap in gaps), min(gap.most_ft for gap in gaps)
    layers = listed(
        (f"{feet(layer.ft)} with {figure(layer.fines_percent)}% fines" for layer in rule.layers), joint="or"
    )
    requires = f"{rule.cite} requires a filtering layer of {layers} above groundwater and bedrock"
    subject, name = (context.site.infiltration, row), context.practice(row)

    def review(lacking: str, remedy: str, boring: str = "") -> Finding:
        message = f"{requires}. For {name}, {lacking}."
        return found("filtering_layer", Status.REVIEW, rule, subject, None, message, remedy, source_name=boring)

    soils = [
        (log.facts.layer_ft, log.facts.fines_pct, log.name)
        for log in logs
        if log.facts.layer_ft is not None and log.facts.fines_pct is not None
    ]
    failed = [(min(depth, most), fines, at) for depth, fines, at in soils if not _meets(rule, min(depth, most), fines)]
    if not failed:
        if not soils or any(_fails_in_part(rule, log) for log in logs):
            return review(
                "the layer's thickness and fines are not both given", "Submit both, from a boring at the practice."
            )
        if not all(_meets(rule, min(depth, least), fines) for depth, fines, _ in soils):
            return review(
                "it is not shown that the whole layer lies above them",
                "Submit the elevations of its bottom, groundwater and bedrock.",
            )
        return None

    depth, fines, boring = min(failed, key=lambda soil: (soil[1], soil[0]))
    depth = max(depth, 0.0)
    message = (
        f"{sentence(name)} has {feet(depth)} of soil with {figure(fines)}% "
        f"fines{f' in boring {boring}' if boring else ''}; {requires}."
    )
    status, remedy = Status.VIOLATION, "Raise or move the practice, or use an engineered soil that protects as well."
    if practice.engineered:
        status, remedy = Status.REVIEW, "Show that the engineered soil protects as well; the authority decides."
    elif not needed:
        status, remedy = Status.REVIEW, "State what drains to it: roof runoff alone needs no such layer."
    thickness = min((layer.ft for layer in rule.layers if fines >= layer.fines_percent), default=None)
    required, measured, unit = thickness, depth, "ft"
    if thickness is None:
        required, measured, unit = min((layer.fines_percent for layer in rule.layers), default=0), fines, "% fines"
    return found(
        "filtering_layer", status, rule, subject, None, message, remedy,
        required=required, measured=measured, unit=unit, source_name=boring,
    )  # fmt: skip


def _fails_in_part(rule: FilteringLayer, log: Log) -> bool:
    """Whether a log that gives one figure of the two fails on that one."""
    depth, fines = log.facts.layer_ft, log.facts.fines_pct
    return not _meets(rule, float("inf") if depth is None else depth, 100 if fines is None else fines)


def _under_roofs(context: CheckContext, rule: FilteringLayer, row: int) -> Finding | None:
    """A subsurface practice for roof runoff needs only soil finer than coarse sand."""
    practice, logs = context.site.infiltration.facts[row], context.logs[row]
    if not rule.too_coarse_under_roofs or practice.subsurface is False:
        return None
    coarse = [log for log in logs if log.facts.texture in rule.too_coarse_under_roofs]
    least_fines = min((layer.fines_percent for layer in rule.layers), default=0)
    shown = any(log.facts.texture or (log.facts.fines_pct or 0) >= least_fines for log in logs)
    requires = f"{rule.cite} requires soil finer than coarse sand under a subsurface practice for roof runoff"
    name, subject = sentence(context.practice(row)), (context.site.infiltration, row)
    if coarse:
        sure = practice.subsurface and not practice.engineered
        message = f"{name} lies on {str(coarse[0].facts.texture).replace('_', ' ')}; {requires}."
        remedy = (
            "Move it, or use an engineered soil."
            if sure
            else "State whether it is subsurface, and what soil is placed under it."
        )
        status = Status.VIOLATION if sure else Status.REVIEW
        return found("filtering_layer", status, rule, subject, None, message, remedy, source_name=coarse[0].name)
    if practice.subsurface and not shown:
        message = f"{name} has no stated soil texture; {requires}."
        return found("filtering_layer", Status.REVIEW, rule, subject, None, message, "State the soil texture under it.")
    return None


FILTERING_LAYER = Rule(
    id="filtering_layer",
    title="Filtering layer",
    summary="The thickness and fines of the soil between a practice and groundwater or bedrock.",
    clause_type=FilteringLayer,
    check=check,
    subject=Role.INFILTRATION,
    also=(Role.BORINGS,),
    readings=drainage_readings,
)
