"""`questions.csv`: it goes to the applicant, and comes back with the values and their sources filled in."""

from operator import attrgetter
from pathlib import Path

from ..core.review.model import Review
from ..core.review.questions import still_open
from .spreadsheets import write_csv

COLUMNS = ("about", "field", "question", "choices", "unit", "guess", "findings", "value", "source")


def write_questions(review: Review, path: Path) -> None:
    write_csv(path, COLUMNS, map(attrgetter(*COLUMNS), still_open(review.questions, review.findings)))
