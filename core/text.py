"""Figures and lists as a letter would print them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .terms import SQFT_PER_ACRE

# A name that ends in one of these says what it is.
NOUNS = frozenset(
    [
        "creek",
        "river",
        "lake",
        "pond",
        "marsh",
        "ditch",
        "lot",
        "walk",
        "drive",
        "street",
        "road",
        "dock",
        "bridge",
        "footbridge",
        "canopy",
    ]
)


def figure(value: float, places: int = 2) -> str:
    text = f"{value:,.{places}f}"
    text = text.rstrip("0").rstrip(".") if places else text
    return "0" if text == "-0" else text


@lru_cache(maxsize=20_000)
def feet(value: float) -> str:
    return f"{figure(value)} ft"


def square_feet(value: float) -> str:
    return f"{figure(value, 0 if value >= 10 else 1)} sq ft"


def acres(area_sqft: float) -> str:
    amount = figure(area_sqft / SQFT_PER_ACRE)
    return f"{amount} acre" if amount == "1" else f"{amount} acres"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 6, joint: str = "and") -> str:
    """`a, b and c`, cut short after `most` items."""
    words = list(items)
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def storms(years: Sequence[int]) -> str:
    """`2- and 10-year storms`."""
    return f"{listed(f'{own}-' for own in years)}year storm{'s' * (len(years) > 1)}"


def titled(kind: str, name: str) -> str:
    """`wetland W-1`, but plain `Wetland A` where the name already says what it is."""
    lower = name.lower()
    return name if kind in lower or lower.rpartition(" ")[2] in NOUNS else f"{kind} {name}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def loose_name(name: str) -> str:
    """A name with its case, spaces and dashes set aside. A dash between digits stays, or 1-1 would be 11."""
    return re.sub(r"(?<!\d)[\s_#.-]+|[\s_#.-]+(?!\d)", "", name.casefold())
