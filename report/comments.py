"""Findings as the numbered comments of a letter."""

from collections import defaultdict
from dataclasses import dataclass

from ..core.checks.findings import Finding
from ..core.progress import cancellable
from ..core.terms import Status

# More like findings than this are one comment, with a table.
MOST_APART = 3
# An accepted or exempt finding asks nothing of the applicant, so it comes last.
HEADINGS = {
    Status.VIOLATION: "Must be corrected",
    Status.REVIEW: "Needs more information",
    Status.CONDITION: "Conditions",
    Status.ACCEPTED: "Accepted by the reviewer",
    Status.EXEMPT: "Exempt",
}


@dataclass(frozen=True)
class Comment:
    number: int
    findings: list[Finding]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def items(self) -> list[tuple[str, Finding]]:
        """Each finding with the number that the map gives it."""
        if len(self.findings) == 1:
            return [(str(self.number), self.first)]
        return [(f"{self.number}.{place}", finding) for place, finding in enumerate(self.findings, 1)]

    @property
    def text(self) -> str:
        if len(self.findings) == 1:
            return self.first.message
        return f"{len(self.findings):,} findings are alike, and are listed below. The first: {self.first.message}"

    @property
    def has_cures(self) -> bool:
        return any(finding.cure for finding in self.findings)

    @property
    def remedy(self) -> str:
        if len(self.findings) == 1 or not self.first.general_remedy:
            return self.first.remedy
        general = self.first.general_remedy
        return f"For each: {general[0].lower()}{general[1:]}"


def comments_of(findings: list[Finding]) -> list[Comment]:
    """The findings must be in order, worst status first."""
    alike: dict[tuple[Status, str, str, str], list[Finding]] = defaultdict(list)
    for finding in cancellable(findings):
        # An acceptance has its own reason, which a table would hide.
        own = finding.finding_id if finding.status is Status.ACCEPTED else ""
        alike[finding.status, finding.rule, finding.citation, own or finding.general_remedy].append(finding)
    groups: list[list[Finding]] = []
    for group in alike.values():
        if len(group) > MOST_APART:
            groups.append(sorted(group, key=lambda finding: -(finding.shortfall or 0)))
        else:
            groups += [[finding] for finding in group]
    return [Comment(number, group) for number, group in enumerate(groups, 1)]


def comment_numbers(findings: list[Finding]) -> dict[str, str]:
    return {finding.finding_id: number for comment in comments_of(findings) for number, finding in comment.items}
