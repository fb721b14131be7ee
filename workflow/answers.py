"""Which answers a review starts from: those that earlier reviews stored, and any that are new."""

from dataclasses import dataclass, replace

from ..core.review.model import Review
from ..core.site.answers import Answer, latest


@dataclass(frozen=True)
class AnswerChanges:
    """What a reviewer has just done. A new answer that does not fit is an error, and nothing is then stored."""

    given: tuple[Answer, ...] = ()
    # The keys of stored answers.
    withdrawn: tuple[tuple[str, ...], ...] = ()


NO_CHANGES = AnswerChanges()


def answers_for(
    earlier: list[Review], from_file: tuple[Answer, ...], changes: AnswerChanges
) -> tuple[list[Answer], set[tuple[str, ...]]]:
    """The answers in force, and the keys of those that were withdrawn or replaced, which must not come back."""
    stored = sorted((answer for review in earlier for answer in review.answers), key=lambda answer: answer.answered_at)
    withdrawn = {*changes.withdrawn, *(key for review in earlier for key in review.withdrawn)}
    given = [replace(answer, given_in=answer.given_in or "That answer cannot be used") for answer in changes.given]
    # To give an answer again in person is to stand by it, whatever the submittal now states.
    again = {answer.fact for answer in given}
    held = [answer for answer in latest([*latest(stored, withdrawn), *from_file]) if answer.fact not in again]
    answers = latest([*held, *given])
    return answers, {*changes.withdrawn, *(answer.key for answer in stored)} - {answer.key for answer in answers}
