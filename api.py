"""The public Python interface. Everything else in the package may change from release to release."""

from dataclasses import dataclass
from pathlib import Path

from .core.checks.findings import Check, Finding
from .core.errors import SitingError
from .core.review.decisions import standing
from .core.terms import Verdict
from .report.review_file import read_review as _read
from .report.stamp import REVIEW_FILE
from .workflow.batch import review_all
from .workflow.deciding import decide
from .workflow.options import Options

__all__ = ["Options", "Result", "SitingError", "accept", "read_review", "review"]


@dataclass(frozen=True)
class Result:
    submittal: str
    verdict: str
    findings: list[Finding]
    checks: list[Check]
    review_file: Path


def review(submittal: str | Path, out: str | Path, options: Options) -> Result:
    """Review a file or folder, as the `review` command does, into `out/<submittal>/`."""
    (outcome,) = review_all([Path(submittal)], Path(out), options)
    if outcome.verdict is Verdict.ERROR:
        raise SitingError(outcome.message)
    return read_review(Path(out, outcome.submittal, REVIEW_FILE))


def read_review(review_file: str | Path) -> Result:
    """A review file, as its decisions leave it."""
    shown = standing(_read(Path(review_file)))
    return Result(shown.name, shown.verdict, shown.findings, shown.checks, Path(review_file))


def accept(review_file: str | Path, finding_id: str, reason: str, decided_by: str) -> Result:
    """Accept a violation or a review finding. The verdict and the report follow."""
    decide(Path(review_file), [finding_id], reason, decided_by)
    return read_review(review_file)
