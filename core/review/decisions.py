"""A reviewer's acceptances, laid over the findings."""

from dataclasses import replace

from ..checks.engine import in_order, summed_up
from ..checks.findings import Finding
from ..terms import OPEN, Status
from .comparison import Change, change_of, matched
from .model import Decision, Review


def in_force(review: Review) -> dict[str, Decision]:
    """The decision that holds for each finding, by its id. One lapses when its finding gets worse."""
    return {
        finding.finding_id: decision
        for finding, decision in _decided(review)
        if change_of(decision.finding, finding) is not Change.WORSE
    }


def _decided(review: Review) -> list[tuple[Finding, Decision]]:
    if not review.decisions:
        return []
    # Matching against every finding keeps a decision from straying to a neighbour of its own.
    pairs = matched([decision.finding for decision in review.decisions], review.findings)
    return [
        (review.findings[new], review.decisions[old])
        for new, old in pairs.items()
        if review.findings[new].status in OPEN
    ]


def without(review: Review, finding_id: str) -> list[Decision]:
    """The review's decisions, less any on this finding, in force or lapsed."""
    # A finding that was accepted in two reviews has two, and the second takes the place of the first.
    while own := [decision for finding, decision in _decided(review) if finding.finding_id == finding_id]:
        review = replace(review, decisions=[decision for decision in review.decisions if decision is not own[0]])
    return review.decisions


def standing(review: Review) -> Review:
    """The review as its decisions leave it: accepted findings, and the checks and verdict that follow."""
    holding = in_force(review)
    lapsed = {finding.finding_id: decision for finding, decision in _decided(review)}
    if not lapsed:
        return review
    findings = []
    for finding in review.findings:
        if decision := lapsed.get(finding.finding_id):
            when = f"by {decision.decided_by} on {decision.decided_at[:10]}"
            if finding.finding_id in holding:
                message = f"{finding.message} Accepted {when}: {decision.reason}"
                finding = replace(
                    finding, status=Status.ACCEPTED, message=message, remedy="", general_remedy="", cure=""
                )
            else:
                finding = replace(finding, message=f"{finding.message} It was accepted {when}, but is now worse.")
        findings.append(finding)
    checks = []
    for check in review.checks:
        own = [finding for finding in findings if finding.rule == check.rule]
        if any(finding.status is Status.ACCEPTED for finding in own):
            check = summed_up(check, own)
        checks.append(check)
    return replace(review, findings=in_order(findings), checks=checks)
