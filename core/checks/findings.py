"""What the checks return."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import blake2s
from typing import Any

from ..geometry.arrays import Geometry
from ..ordinance.exemptions import Exemption
from ..ordinance.rule_set import Clause
from ..site.model import Features
from ..terms import RANK, Status, Verdict


@dataclass(slots=True)
class Finding:
    """One rule, held against one subject and one source."""

    finding_id: str
    status: Status
    rule: str
    citation: str
    subject: str
    source: str
    message: str
    remedy: str = ""
    required: float | None = None
    measured: float | None = None
    shortfall: float | None = None
    unit: str = ""
    area_sqft: float | None = None
    rule_set: str = ""
    geometry: Geometry | None = None
    # The shortest line from the subject to the source.
    dimension: Geometry | None = None
    # The subject's place among its role's features; only meaningful during a run.
    subject_row: int = field(default=-1, compare=False, repr=False)


@dataclass(frozen=True)
class Check:
    """The outcome of one rule."""

    rule: str
    status: Status
    reason: str
    citation: str


@dataclass(frozen=True)
class Zone:
    """Ground that a rule bars (`violation`) or may bar (`review`)."""

    rule: str
    status: Status
    source: str
    kind: str
    distance_ft: float
    citation: str
    reason: str
    geometry: Geometry


Ref = tuple[Features[Any], int]
UNCONFIRMED = " This figure has not been confirmed against its official source."


def finding_id(rule: str, subject_key: str, source_key: str) -> str:
    text = f"{rule}\0{subject_key}\0{source_key}"
    return blake2s(text.encode(errors="replace"), digest_size=6).hexdigest()


def found(
    rule: str,
    status: Status,
    clause: Clause,
    subject: Ref,
    source: Ref | None,
    message: str,
    remedy: str = "",
    *,
    required: float | None = None,
    measured: float | None = None,
    unit: str = "ft",
    geometry: Geometry | None = None,
    dimension: Geometry | None = None,
    source_name: str = "",
) -> Finding:
    """A finding; its shape is the whole subject unless `geometry` gives the offending part."""
    subjects, row = subject
    shortfall = None
    if required is not None and measured is not None:
        shortfall = max(round(required - measured, 2), 0.0)
    return Finding(
        finding_id(rule, subjects.key(row), source[0].key(source[1]) if source else ""),
        status,
        rule,
        clause.cite,
        subjects.names[row],
        source[0].names[source[1]] if source else source_name,
        message + UNCONFIRMED if clause.unconfirmed else message,
        remedy,
        required,
        measured,
        shortfall,
        unit if required is not None or measured is not None else "",
        geometry=subjects.geometry[row] if geometry is None else geometry,
        dimension=dimension,
        subject_row=row,
    )


def exempted(finding: Finding, relief: Exemption | None) -> Finding:
    """The finding as an exemption leaves it. A claim that needs proof only softens a violation."""
    if relief is None or finding.status is Status.EXEMPT:
        return finding
    if relief.status is Status.REVIEW and finding.status is not Status.VIOLATION:
        return finding
    return replace(
        finding,
        status=relief.status,
        citation=f"{finding.citation}; {relief.cite}",
        message=f"{finding.message} {relief.why}",
        remedy=relief.remedy,
    )


def worst(statuses: Iterable[Status], default: Status = Status.PASS) -> Status:
    return min(statuses, key=RANK.__getitem__, default=default)


def verdict_of(checks: list[Check]) -> Verdict:
    statuses = {check.status for check in checks}
    if Status.VIOLATION in statuses:
        return Verdict.FAIL
    if statuses & {Status.REVIEW, Status.NOT_CHECKED}:
        return Verdict.REVIEW
    if any(check.rule == "applicability" and check.status is Status.EXEMPT for check in checks):
        return Verdict.EXEMPT
    return Verdict.PASS
