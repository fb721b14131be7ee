"""What words mean, from `resources/vocabulary.toml`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from ...core.site.fields import Field
from ...core.site.roles import fields_of
from ...core.terms import AnyRole, Role
from ..text_files import RESOURCES

Words = tuple[str, ...]
T = TypeVar("T")
# The fields in which agencies give a code for the kind of a water.
AGENCY_FIELDS = (
    "fcode",
    "ftype",
    "featuretype",
    "featuretypelabel",
    "hydrotype",
    "attribute",
    "wetland_type",
    "wetcode",
)


@cache
def data() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "vocabulary.toml").read_text("utf-8"))


def words(text: str) -> Words:
    """`NHDFlowlines_2` is nhd, flowline, 2."""
    parts = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+", text)
    return tuple(
        re.sub(r"(?<=...)(?<!s)s$", "", part.lower()) if part.lower() != "waters" else "waters" for part in parts
    )


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def phrases(lists: Mapping[T, Iterable[str]]) -> dict[Words, T]:
    return {words(phrase): meaning for meaning, entries in lists.items() for phrase in entries}


def found_in(text: Words, known: Mapping[Words, T]) -> tuple[list[T], list[str]]:
    """The meanings of the phrases in a text, the longest first claiming its words, and the words left."""
    meanings, free = [], [True] * len(text)
    for length in range(min(len(text), 6), 0, -1):
        for start in range(len(text) - length + 1):
            span = slice(start, start + length)
            if text[span] in known and all(free[span]):
                meanings.append(known[text[span]])
                free[span] = [False] * length
    return meanings, [word for word, left in zip(text, free, strict=True) if left]


@cache
def cell_words(kind: str) -> frozenset[str]:
    return frozenset(map(squeezed, data()["cells"][kind]))


@cache
def value_phrases(field: Field) -> dict[Words, str]:
    """Each way to say one of a field's values."""
    others = data()["values"].get(field.words, {})
    return phrases({value: [value, *others.get(value, ())] for value in field.choices})


class Meaning(NamedTuple):
    """The values that a text names, and whether they account for all of it."""

    values: list[str]
    whole: bool
    negated: bool = False


def meaning(text: str, known: Mapping[Words, str], filler_list: str = "", whole_cell_only: bool = False) -> Meaning:
    """Nothing is read from a text that holds a negation, unless all of it is an entry."""
    # "No. 3" is a number.
    tokens = words(re.sub(r"\bno\.?\s*(?=\d)", "", text, flags=re.IGNORECASE))
    joined = {"".join(phrase): value for phrase, value in known.items()}
    if "?" not in text and (value := joined.get("".join(tokens)) or joined.get(squeezed(text))):
        return Meaning([value], True)
    # Abbreviations mean something alone, but not as one word among others.
    values, left = found_in(tokens, {phrase: value for phrase, value in known.items() if len("".join(phrase)) > 2})
    if cell_words("negations") & set(left):
        return Meaning([], False, negated=True)
    filler = _filler(filler_list)
    # A number or a letter only tells one lot from the next.
    plain = all(word.isdigit() or word in filler or (len(word) == 1 and values) for word in left)
    return Meaning(list(dict.fromkeys(values)), plain and not whole_cell_only and "?" not in text)


@cache
def _filler(list_name: str) -> frozenset[str]:
    own = (*data()["cells"]["filler"], *data()["filler"].get(list_name, ()))
    return frozenset(word for text in own for word in words(text))


def choices(role: AnyRole, name: str) -> list[str]:
    """The values of a field, if it has a list."""
    field = fields_of(role).get(name)
    return list(field.choices) if field else []


@cache
def field_names(role: AnyRole) -> dict[str, list[str]]:
    """Each field that is read from a role's layers, with its names from the best to the least."""
    names = {name: [name, *field.synonyms] for name, field in fields_of(role).items()}
    return names | {name: [name] for name in (AGENCY_FIELDS if role is Role.WATERS else ())}
