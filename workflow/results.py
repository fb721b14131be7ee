"""A review's folder of results, and the overview of a batch."""

from pathlib import Path

import shapely

from ..core.review.decisions import standing
from ..core.review.model import Review
from ..core.site.frame import Frame
from ..core.site.notes import Topic
from ..core.terms import OPEN, Status
from ..report.atomic import replacing
from ..report.comments import comments_of
from ..report.geopackage import write_geopackage
from ..report.html_report import headline, report_html, write_comments
from ..report.review_file import write_review
from ..report.schema import OVERVIEW
from ..report.stamp import COMMENTS_FILE, REPORT_FILE, REVIEW_FILE, ensure_replaceable
from ..report.summary import OVERVIEW_FILE, Outcome
from ..report.tables import rows_of

MOST_LINES = 12
WGS84 = Frame(
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
    'UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]',
    "WGS 84",
    authority="EPSG:4326",
)


def write_results(review: Review, folder: Path, report: bool = True, file_name: str = REVIEW_FILE) -> Outcome:
    ensure_replaceable(folder / file_name)
    with replacing(folder) as draft:
        # The review file goes first: it is the one that another program may hold, and then nothing moves.
        write_review(review, draft(file_name))
        if report:
            shown = standing(review)
            draft(REPORT_FILE).write_text(report_html(shown), encoding="utf-8", errors="replace")
            write_comments(shown, draft(COMMENTS_FILE))
    if not report and file_name == REVIEW_FILE:
        # An earlier run's report would now say something else than the review beside it.
        for name in (REPORT_FILE, COMMENTS_FILE):
            (folder / name).unlink(missing_ok=True)
    return outcome_of(review)


def outcome_of(review: Review) -> Outcome:
    shown = standing(review)
    comments = [comment for comment in comments_of(shown.findings) if comment.first.status in OPEN]
    lines = [f"{comment.number}. {comment.first.status}: {comment.text}" for comment in comments[:MOST_LINES]]
    if len(comments) > MOST_LINES:
        lines.append(f"... and {len(comments) - MOST_LINES} more comments.")
    lines += [f"{note.topic}: {note.text}" for note in review.notes if note.topic in (Topic.WARNING, Topic.REPAIR)][
        :MOST_LINES
    ]
    violations = shown.count(Status.VIOLATION)
    advisories = len(shown.findings) - violations
    return Outcome(
        review.name,
        shown.verdict,
        violations,
        advisories,
        headline(shown),
        False,
        lines,
        review.about.get("outline", ""),
    )


def write_overview(folder: Path, outcomes: list[Outcome]) -> Path:
    shapes = [shapely.from_wkt(outcome.outline or None) for outcome in outcomes]
    with replacing(folder) as draft:
        write_geopackage(draft(OVERVIEW_FILE), WGS84, {OVERVIEW: rows_of(OVERVIEW, outcomes, geometry=shapes)})
    return folder / OVERVIEW_FILE
