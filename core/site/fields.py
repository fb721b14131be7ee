"""What a field is, and how sure we are of a fact. The fields are the rows of `facts.py` and `site_facts.py`."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Any, Self


class Kind(StrEnum):
    NUMBER = "number"
    # An elevation, a bound on one, or "not encountered".
    LEVEL = "level"
    YES_NO = "yes or no"
    CHOICE = "choice"
    SEVERAL = "several"
    TEXT = "text"


@dataclass(frozen=True, kw_only=True)
class Field:
    kind: Kind
    label: str
    # Asks for it; {it} stands for the feature or the layer.
    question: str = ""
    # Its name in a layer, and its attribute in a record of facts. Both come from its row, unless the row gives a name.
    name: str = ""
    attribute: str = ""
    # Its other names in a layer, best first. A name cut to ten characters matches too.
    synonyms: tuple[str, ...] = ()
    unit: str = ""
    least: float = 0
    most: float = math.inf
    # Shapefiles store an empty number as 0. Where 0 is a possible value, it is only in doubt.
    may_be_zero: bool = False
    choices: tuple[str, ...] = ()
    # The list under [values] in the vocabulary that holds other words for its values.
    words: str = ""
    # A value can lift a rule, so it must be the whole cell and not a word in it.
    whole_cell_only: bool = False
    # It only labels a feature, so a word that we do not know changes no result.
    label_only: bool = False
    # Where two of a layer's fields could each be this one, the higher figure governs.
    highest_governs: bool = False

    @property
    def title(self) -> str:
        """As a form shows it."""
        unit = f" ({self.unit})" if self.unit else ""
        return f"{self.label}{unit}{', or NE' if self.kind is Kind.LEVEL else ''}"

    @property
    def wanted(self) -> str:
        """What a number or a choice may be, to follow “Give”."""
        if self.kind is not Kind.NUMBER:
            return f"one of: {', '.join(self.choices)}"
        least = (
            "" if self.least < 0 else f" of {self.least:g} or more" if self.may_be_zero or self.least else " above 0"
        )
        most = f", up to {self.most:g}" if math.isfinite(self.most) else ""
        return f"a number{least}{most}{self.unit and f', in {self.unit}'}"


def _row(kind: Kind, label: str, question: str, synonyms: str, **details: Any) -> Any:
    declared = Field(kind=kind, label=label, question=question, synonyms=tuple(synonyms.split()), **details)
    return dataclasses.field(default=() if kind is Kind.SEVERAL else None, metadata={"field": declared})


def number(label: str, unit: str, question: str, synonyms: str = "", **details: Any) -> Any:
    return _row(Kind.NUMBER, label, question, synonyms, unit=unit, **details)


def elevation(label: str, question: str, synonyms: str = "", **details: Any) -> Any:
    return number(label, "ft", question, synonyms, least=-math.inf, **details)


def level(label: str, question: str, synonyms: str = "", **details: Any) -> Any:
    return _row(Kind.LEVEL, label, question, synonyms, unit="ft", **details)


def yes_no(label: str, question: str, synonyms: str = "", **details: Any) -> Any:
    return _row(Kind.YES_NO, label, question, synonyms, choices=("yes", "no"), **details)


def choice(label: str, choices: tuple[str, ...], question: str, synonyms: str = "", **details: Any) -> Any:
    return _row(Kind.CHOICE, label, question, synonyms, choices=choices, **details)


def several(label: str, choices: tuple[str, ...], question: str, synonyms: str = "", **details: Any) -> Any:
    return _row(Kind.SEVERAL, label, question, synonyms, choices=choices, **details)


def text(label: str, question: str, synonyms: str = "", **details: Any) -> Any:
    return _row(Kind.TEXT, label, question, synonyms, **details)


def _declared_fields(record: type) -> dict[str, Field]:
    """The rows of a class of facts, by their names in a layer."""
    rows = [(entry.name, entry.metadata["field"]) for entry in dataclasses.fields(record) if entry.metadata]
    return {row.name or name: replace(row, name=row.name or name, attribute=name) for name, row in rows}


declared_fields: Callable[[type], dict[str, Field]] = cache(_declared_fields)


# Not a row of any table: what a layer or a feature is. A doubt on it makes any finding about it at most `review`.
ROLE = "role"


class Certainty(StrEnum):
    STATED = "stated"
    GUESSED = "guessed"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Doubt:
    """A fact that the submittal speaks of and does not settle. The record holds only what it does settle."""

    field: str
    # None where the words were not understood at all.
    guess: Any
    # What the submittal says, such as: “Not ORW/ERW” in CLASS.
    basis: str = dataclasses.field(compare=False)


@dataclass(frozen=True)
class Fact:
    value: Any
    certainty: Certainty
    source: str


@dataclass(frozen=True, kw_only=True)
class Facts:
    """The facts of one feature. An attribute holds only what is stated, so no check can mistake a guess for a fact."""

    doubts: tuple[Doubt, ...] = ()
    # Each stated field, and where it was stated.
    sources: tuple[tuple[str, str], ...] = dataclasses.field(default=(), compare=False, repr=False)
    layer: str = dataclasses.field(default="", compare=False, repr=False)
    # The role that it is stated to have, or `ignore`, if not its layer's. It is moved there before any check.
    belongs_to: str = ""

    def doubt(self, name: str) -> Doubt | None:
        return next((doubt for doubt in self.doubts if doubt.field == name), None)

    def guess(self, name: str) -> Any:
        return getattr(self.doubt(name), "guess", None)

    def is_open(self, name: str) -> bool:
        """Whether there is anything to ask about a field."""
        return name == ROLE or self.fact(name).certainty is not Certainty.STATED

    def stating(self, name: str, value: Any, source: str) -> Self:
        """These facts with one more, which settles any doubt on it."""
        values: dict[str, Any] = (
            {"belongs_to": value} if name == ROLE else {declared_fields(type(self))[name].attribute: value}
        )
        return replace(
            self,
            **values,
            doubts=tuple(doubt for doubt in self.doubts if doubt.field != name),
            sources=tuple((dict(self.sources) | {name: source}).items()),
        )

    def doubting(self, doubt: Doubt) -> Self:
        return replace(self, doubts=(*self.doubts, doubt))

    def value(self, name: str) -> Any:
        return getattr(self, declared_fields(type(self))[name].attribute)

    def fact(self, name: str) -> Fact:
        if doubt := self.doubt(name):
            return Fact(doubt.guess, Certainty.UNKNOWN if doubt.guess is None else Certainty.GUESSED, doubt.basis)
        if name == ROLE or (self.value(name) in (None, ()) and name not in dict(self.sources)):
            return Fact(None, Certainty.UNKNOWN, "")
        return Fact(self.value(name), Certainty.STATED, dict(self.sources).get(name, ""))
