"""What words mean, from `resources/vocabulary.toml`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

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


@cache
def _whole_values(field: Field) -> dict[str, str]:
    return {"".join(phrase): value for phrase, value in value_phrases(field).items()}


def meanings(text: str, field: Field) -> tuple[list[str], bool]:
    """The values that a cell names, and whether they account for all of it."""
    tokens, whole = words(text), _whole_values(field)
    if value := whole.get("".join(tokens)) or whole.get(squeezed(text)):
        return [value], True
    if field.whole_cell_only or cell_words("negations") & set(tokens):
        return [], False
    # Abbreviations mean something alone, but not as one word among others.
    known = {phrase: value for phrase, value in value_phrases(field).items() if len("".join(phrase)) > 2}
    values, left = found_in(tokens, known)
    return list(dict.fromkeys(values)), all(word.isdigit() or word in cell_words("filler") for word in left)


def choices(role: AnyRole, name: str) -> list[str]:
    """The values of a field, if it has a list."""
    field = fields_of(role).get(name)
    return list(field.choices) if field else []


@cache
def field_names(role: AnyRole) -> dict[str, list[str]]:
    """Each field that is read from a role's layers, with its names from the best to the least."""
    names = {name: [name, *field.synonyms] for name, field in fields_of(role).items()}
    return names | {name: [name] for name in (AGENCY_FIELDS if role is Role.WATERS else ())}
