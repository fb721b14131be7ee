"""No infiltration through contaminated soil."""

from ...geometry.buffers import has_depth, polygon_part
from ...terms import Status
from ...text import feet, sentence, square_feet, titled
from ..context import CheckContext
from ..findings import Finding, found
from ..proximity import nearby


def check(context: CheckContext) -> list[Finding]:
    site, rule = context.site, context.rules.contamination
    bars = f"{rule.cite} bars infiltration through soil that holds contaminants of concern"
    findings = []
    for near in nearby(context, site.contamination, rule.point_case_ft):
        practice, soil = near.shapes
        if not soil.area:
            if near.within(rule.point_case_ft) is not Status.PASS:
                message = (
                    f"{near.opening('contamination case')}, whose extent is not mapped. {bars}, "
                    f"and within {feet(rule.point_case_ft)} it may."
                )
                remedy = "Submit the extent of the contamination, or soil tests from under the practice."
                findings.append(near.finding("contamination", Status.REVIEW, rule, rule.point_case_ft, message, remedy))
        elif near.distance_ft == 0:
            overlap = polygon_part(practice.intersection(soil)) if practice.area else practice
            if has_depth(overlap) or not practice.area:
                where = titled("contaminated soil", site.contamination.names[near.source])
                findings.append(
                    found(
                        "contamination",
                        Status.VIOLATION,
                        rule,
                        (site.infiltration, near.practice),
                        (site.contamination, near.source),
                        f"{sentence(context.practice(near.practice))} overlaps {where} by "
                        f"{square_feet(overlap.area)}; {bars}.",
                        "Move it off that soil, or show that the soil has been removed.",
                        measured=0.0,
                        geometry=overlap,
                    )
                )
    return findings
