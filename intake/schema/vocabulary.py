"""What words mean, from `resources/vocabulary.toml`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from ...core.terms import Role
from ..text_files import RESOURCES

Words = tuple[str, ...]
T = TypeVar("T")

# The list in the vocabulary that each field of words draws on.
VALUE_LISTS: dict[tuple[Role, str], str] = {
    (Role.SITE, "dev_type"): "dev_type",
    (Role.SITE, "land_use"): "land_use",
    (Role.SITE, "exemption"): "claim",
    (Role.IMPERVIOUS, "surface"): "surface",
    (Role.IMPERVIOUS, "tier"): "tier",
    (Role.IMPERVIOUS, "exemption"): "exemption",
    (Role.WATERS, "type"): "water",
    (Role.WATERS, "class"): "class",
    (Role.INFILTRATION, "type"): "practice",
    (Role.INFILTRATION, "land_use"): "land_use",
    (Role.INFILTRATION, "texture"): "texture",
    (Role.BORINGS, "texture"): "texture",
    (Role.WELLS, "type"): "well",
    (Role.CONDUITS, "type"): "conduit",
}
YES_NO = (
    *("post_2004", "connected", "existing", "enclosed", "filled", "surveyed"),
    *("subsurface", "regional", "pretreated", "engineered"),
)
# A word from these lists can lift a rule, so it must be the whole cell and not a word in it.
WHOLE_CELL_ONLY = ("dev_type", "tier", "exemption")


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
def value_phrases(list_name: str) -> dict[Words, str]:
    return phrases({value: [value, *others] for value, others in data()["values"][list_name].items()})


@cache
def _whole_values(list_name: str) -> dict[str, str]:
    return {"".join(phrase): value for phrase, value in value_phrases(list_name).items()}


def meanings(text: str, list_name: str) -> tuple[list[str], bool]:
    """The values that a cell names, and whether they account for all of it."""
    tokens, whole = words(text), _whole_values(list_name)
    if value := whole.get("".join(tokens)) or whole.get(squeezed(text)):
        return [value], True
    if list_name in WHOLE_CELL_ONLY or cell_words("negations") & set(tokens):
        return [], False
    # Abbreviations mean something alone, but not as one word among others.
    known = {phrase: value for phrase, value in value_phrases(list_name).items() if len("".join(phrase)) > 2}
    values, left = found_in(tokens, known)
    return list(dict.fromkeys(values)), all(word.isdigit() or word in cell_words("filler") for word in left)


def choices(role: Role, field: str) -> list[str]:
    """The canonical values of a field, if it has a list."""
    if field in YES_NO:
        return ["yes", "no"]
    return list(data()["values"][VALUE_LISTS[role, field]]) if (role, field) in VALUE_LISTS else []


@cache
def field_names(role: Role) -> dict[str, list[str]]:
    """Each of a role's fields, with its names from the best to the least."""
    tables = data()["fields"]
    own = tables["any"] | (tables["borings"] if role is Role.INFILTRATION else {}) | tables.get(role, {})
    return {field: [field, *others] for field, others in own.items()}
