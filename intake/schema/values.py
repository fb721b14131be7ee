"""A layer's cells, turned into names and facts."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ...core.site.facts import Level, OwnFacts, Water
from ...core.site.fields import Field, Kind
from ...core.site.kinds import UNRECOGNISED
from ...core.site.roles import fields_of, info_of
from ...core.terms import AnyRole, Role
from ..raw_layer import Coded, Rows
from . import agency_codes, cells
from .layer_names import own_layer_of, role_of
from .layers import Layer
from .mapping import Mapping
from .vocabulary import AGENCY_FIELDS, data, meanings, squeezed

NULLS = ("nan", "null", "<null>")
UNREAD = object()


@dataclass
class Interpreter:
    """Reads one layer's cells, and keeps what it made of each word."""

    layer: Layer
    role: AnyRole
    mapping: Mapping
    # For each field, the words met and what they were taken as; None if they were not understood.
    seen: dict[str, dict[str, str | None]] = field(default_factory=dict)
    # Pairs of the layer's fields that could each be one of ours, and disagree.
    conflicts: dict[str, tuple[str, str]] = field(default_factory=dict)
    _parsed: dict[tuple[str, Any, bool], Any] = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.role)

    def _is(self, name: str, *kinds: Kind) -> bool:
        return name in self.fields and self.fields[name].kind in kinds

    def names(self, rows: Rows) -> tuple[list[str], list[bool]]:
        names = [""] * len(rows.numbers)
        for column in (*self.layer.fields.get("name", ()), *self.layer.fields.get("id", ())):
            labels = _labels(rows.columns[column])
            names = [name or label for name, label in zip(names, labels, strict=True)] if any(names) else labels
        named, layer = list(map(bool, names)), self.layer.source.name
        if not all(named):
            names = [name or f"{layer} row {at}" for name, at in zip(names, rows.numbers, strict=True)]
        return names, named

    def facts(self, rows: Rows, dimensions: list[int]) -> list[Any]:
        """None for a row that is no feature of its role, such as upland in a wetland inventory."""
        labels = ("name",) if self.role is Role.INFILTRATION else ("name", "id")
        columns = [(name, column) for name, own in self.layer.fields.items() if name not in labels for column in own]
        values = [rows.columns[column] for _, column in columns]
        record = cache(lambda dimension, *row: self._record(columns, row, dimension == 2))
        try:
            return list(map(record, dimensions, *values))
        except TypeError:  # a cell that holds a list
            values = [[cell if isinstance(cell, Hashable) else cells.text_of(cell) for cell in own] for own in values]
            return list(map(record, dimensions, *values))

    def _record(self, columns: list[tuple[str, str]], row: tuple[Any, ...], is_area: bool) -> Any:
        if not isinstance(self.role, Role):
            texts = zip(columns, map(cells.text_of, row), strict=True)
            return OwnFacts(cells=tuple((name, text) for (name, _), text in texts if not cells.is_blank(text)))
        given: dict[str, Any] = {}
        held_by: dict[str, str] = {}
        for (name, column), cell in zip(columns, row, strict=True):
            value = self._value(name, cell, is_area)
            if value is None or (value is UNREAD and name in given):
                continue
            if given.get(name, UNREAD) is UNREAD:
                given[name], held_by[name] = value, column
            elif name == "class":  # the greatest width that fits applies
                given[name] += value
            elif given[name] != value and name != "id":
                self.conflicts[name] = (held_by[name], column)
        implied = {name: self._parse(name, text, is_area) for name, text in self.layer.implied.items()}
        if self.role is Role.WATERS:
            return self._water(given, implied, is_area)
        for name, value in given.items():
            if value is UNREAD:
                # A blank tier is none off industrial land, and a practice's blank land use is the site's.
                doubted = name == "tier" or (self.role, name) == (Role.INFILTRATION, "land_use")
                given[name] = (
                    Level(-math.inf, math.inf) if self._is(name, Kind.LEVEL) else UNRECOGNISED if doubted else None
                )
        # A word that we do not know casts doubt on what the layer's name implied, except for a label.
        return info_of(self.role).facts(
            **implied | {name: v for name, v in given.items() if v is not None or not self.fields[name].label_only}
        )

    def _water(self, given: dict[str, Any], implied: dict[str, Any], is_area: bool) -> Any:
        codes = [given.pop(name) for name in AGENCY_FIELDS if name in given]
        coded = next((code for code in codes if code is not UNREAD), None)
        if codes and codes[0] is UNREAD and coded in (None, agency_codes.ENCLOSED, agency_codes.UPLAND):
            coded = agency_codes.UNSURE
        classes = (*given.pop("class", ()), *implied.get("class", ()))
        stated = given.pop("type", None)
        if isinstance(stated, tuple):  # a plant community, given as the type
            classes += stated
            stated = "wetland"
        facts = {name: value for name, value in given.items() if value is not UNREAD}
        # A map code never lowers a width.
        if stated is None and coded and set(classes) - {"orw", "erw", "ordinary", UNRECOGNISED}:
            stated = "wetland"
        if isinstance(stated, str):
            kind = coded if stated in ("channel", "ditch") and coded in ("stream", "lake", "ditch") else stated
        elif coded == agency_codes.UPLAND:
            return None
        elif coded == agency_codes.ENCLOSED:
            kind, facts = "stream", {"enclosed": True} | facts
        elif coded == agency_codes.UNSURE or (stated is UNREAD and not coded):
            kind = "wetland" if implied.get("type") == "wetland" else None
        else:
            kind = coded or implied.get("type")
        if kind is None and "class" in implied:
            kind = "lake" if is_area else "stream"
        return Water(type=kind, classes=classes, reference=self.layer.source.reference, **facts)

    def _value(self, name: str, cell: Any, is_area: bool) -> Any:
        key = (name, cell, is_area)
        if key not in self._parsed:
            text = cells.text_of(cell.code if isinstance(cell, Coded) and name in AGENCY_FIELDS else cell)
            mapped = self.mapping.values_of(self.layer.source.name, self.role, name).get(text.casefold())
            value = self._parse(name, mapped or text, is_area, mapped is not None)
            if _unread(value) and isinstance(cell, Coded) and isinstance(cell.code, str) and not cell.code.isdigit():
                value = self._parse(name, cell.code, is_area)
            self._parsed[key] = value
            listed = name in AGENCY_FIELDS or self._is(name, Kind.CHOICE, Kind.SEVERAL, Kind.YES_NO)
            if _unread(value) or (listed and value is not None):
                self.seen.setdefault(name, {})[text] = None if _unread(value) else _word(value)
        return self._parsed[key]

    def _parse(self, name: str, text: str, is_area: bool, mapped: bool = False) -> Any:
        """None for a blank, and UNREAD for what is not understood."""
        if self._is(name, Kind.TEXT):
            return _label(text) or None
        if cells.is_blank(text):
            return None
        if self._is(name, Kind.SEVERAL):
            return self._several(name, text)
        value: Any
        if self._is(name, Kind.YES_NO):
            value = cells.yes_or_no(text)
        elif self._is(name, Kind.LEVEL):
            value = cells.level(text)
        elif name in AGENCY_FIELDS:
            value = (
                (text if text == agency_codes.UPLAND else self._one("type", text))
                if mapped
                else agency_codes.meaning(name, text, is_area)
            )
        elif self._is(name, Kind.CHOICE):
            value = self._one(name, text)
        else:
            value = cells.number(text, cells.UNITS[self.fields[name].unit])
            if value == 0 and not self.fields[name].may_be_zero:
                return None
            if value is not None and not self.fields[name].least <= value <= self.fields[name].most:
                value = None
        return UNREAD if value is None else value

    def _one(self, name: str, text: str) -> Any:
        values, exact = meanings(re.sub(r"^(\d)[.,]0+$", r"\1", text), self.fields[name])
        if self.role is Role.WATERS and values in ([], ["wetland"]):
            classes, whole = meanings(text, self.fields["class"])
            if (
                whole
                and classes
                and not {"orw", "erw", "ordinary"} & set(classes)
                and squeezed(text) not in ("high", "low")
            ):
                return tuple(classes)
        safe = self.fields[name].label_only or set(values) <= set(
            data()["among_other_words"].get(self.fields[name].words, ())
        )
        # Paving beside a roof is a second surface, though beside parking it is only the material.
        mixed = values == ["roof"] and re.search("pav|asphalt|concrete|gravel|lot", text, re.IGNORECASE)
        return values[0] if len(values) == 1 and (exact or safe) and not mixed else None

    def _several(self, name: str, text: str) -> tuple[str, ...] | None:
        if name != "class" and (squeezed(text) == "none" or cells.yes_or_no(text) is False):
            return None
        values: list[str] = []
        for part in filter(squeezed, re.split(r"[;,/|+&]| and (?!coniferous)", text)):
            if name == "none_of":
                # Only a whole role can be absent: "no private wells" says nothing of the others.
                naming = role_of(part)
                whole = naming.role is not None and (not naming.implied or squeezed(part) in map(squeezed, Role))
                found = [str(naming.role)] if whole else []
                if own := own_layer_of(part, self.mapping.own_layers):
                    found, whole = [own], True
            else:
                found, whole = meanings(part, self.fields[name])
            values += found if whole else [*found, UNRECOGNISED]
        return tuple(dict.fromkeys(values))


def _label(value: Any) -> str:
    text = cells.text_of(value)
    return "" if text.lower() in NULLS else text


def _labels(values: list[Any]) -> list[str]:
    """A column that is tidy text already, as nearly all are, is found to be so in one pass."""
    if set(map(type, values)) == {str}:
        text = f"|{'|'.join(values)}|".lower()
        if text.isprintable() and not any(
            mark in text for mark in ("  ", "| ", " |", *(f"|{null}|" for null in NULLS))
        ):
            return values
    return [_label(value) for value in values]


def _unread(value: Any) -> bool:
    return value is UNREAD or (isinstance(value, tuple) and UNRECOGNISED in value)


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, tuple) else str(value)
