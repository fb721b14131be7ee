"""A layer's cells, turned into names and facts. Only what is wholly understood is stated."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ...core.site.answers import as_written
from ...core.site.boring_log import highest
from ...core.site.facts import Level, OwnFacts
from ...core.site.fields import Doubt, Field, Kind
from ...core.site.roles import fields_of, info_of
from ...core.terms import AnyRole, Role
from ..raw_layer import Coded, Guessed, Rows
from . import agency_codes, cells, other_roles, water_facts
from .columns import as_meant
from .layers import Layer
from .mapping import Mapping
from .readings import NULLS, Reading, read_cell, unsure
from .vocabulary import AGENCY_FIELDS, words


class Said(NamedTuple):
    """A reading, and where it comes from."""

    reading: Reading
    basis: str
    # It was inferred by a reader or from a name, so anything else that is said of the field comes first.
    weak: bool = False


@dataclass
class Interpreter:
    """Reads one layer's cells, and keeps what it made of each word."""

    layer: Layer
    role: AnyRole
    mapping: Mapping
    # For each field, the words met and what they were taken as; None if they were not wholly understood.
    seen: dict[str, dict[str, str | None]] = field(default_factory=dict)
    # Pairs of the layer's fields that could each be one of ours, and disagree.
    conflicts: dict[str, tuple[str, str]] = field(default_factory=dict)
    _readings: dict[tuple[str, Any], Reading | None] = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.role)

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
        labels = ("name",) if hasattr(info_of(self.role).facts, "id") else ("name", "id")
        columns = [(name, column) for name, own in self.layer.fields.items() if name not in labels for column in own]
        units = self.layer.columns.units
        values = [as_meant(self.fields.get(name), rows.columns[own], units.get(own, "")) for name, own in columns]
        record = cache(lambda dimension, *row: self._record(columns, row, dimension == 2))
        try:
            return list(map(record, dimensions, *values))
        except TypeError:  # a cell that holds a list
            values = [[cell if isinstance(cell, Hashable) else cells.text_of(cell) for cell in own] for own in values]
            return list(map(record, dimensions, *values))

    def _record(self, columns: list[tuple[str, str]], row: tuple[Any, ...], is_area: bool) -> Any:
        source = self.layer.source
        if not isinstance(self.role, Role):
            texts = zip(columns, map(cells.text_of, row), strict=True)
            filled = tuple((name, text) for (name, _), text in texts if not cells.is_blank(text))
            return OwnFacts(cells=filled, layer=source.name)
        said: dict[str, list[Said]] = {}
        others: dict[str, Any] = {"reference": source.reference} if self.role is Role.WATERS else {}
        doubts = [self.layer.role_doubt] if self.layer.role_doubt else []
        codes, zeros = (
            [],
            sum(_is_zero(self.fields.get(name), cell) for (name, _), cell in zip(columns, row, strict=True)),
        )
        for (name, column), cell in zip(columns, row, strict=True):
            if name in AGENCY_FIELDS:
                codes += self._code(name, cell, is_area)
                continue
            for own_name, own in self._said(name, column, cell, zeros):
                said.setdefault(own_name, []).append(own)
            if name == info_of(self.role).kind_field and (other := self._other_role(name, column, cell)):
                others |= {"belongs_to": other} if isinstance(other, str) else {}
                doubts += [other] if isinstance(other, Doubt) else []
        settled = self._settled(said, codes, is_area)
        if settled is None:
            return None
        stated = {name: own for name, own in settled.items() if own.reading.value is not None}
        doubts += [Doubt(name, own.reading.guess, own.basis) for name, own in settled.items() if own.reading.unsure]
        return info_of(self.role).facts(
            **{self.fields[name].attribute: own.reading.value for name, own in stated.items()},
            **others,
            doubts=tuple(doubts),
            sources=tuple((name, own.basis) for name, own in stated.items()),
            layer=source.name,
        )

    def _said(self, name: str, column: str, cell: Any, zeros: int) -> list[tuple[str, Said]]:
        """What a cell says, of its own field and of any other."""
        own, text = self.fields[name], cells.text_of(cell.value if isinstance(cell, Guessed) else cell)
        basis = f"“{text}” in field {column} of layer “{self.layer.source.name}”"
        if isinstance(cell, Guessed):
            reading = read_cell(own, text)
            return [(name, Said(unsure(reading.guess or reading.value), cell.basis, True))] if reading else []
        if _is_zero(own, cell):
            # A shapefile stores a blank as 0, which survives any conversion. Several in one row are surely blanks.
            doubtful = zeros == 1 and (own.may_be_zero or own.kind is Kind.LEVEL)
            return [(name, Said(unsure(0.0 if own.may_be_zero else None), f"{basis}, which may be a blank"))] * doubtful
        reading = self._read(name, cell)
        if name != info_of(self.role).kind_field or (reading and reading.value not in (None, "wetland")):
            return [(name, Said(reading, basis))] if reading else []
        if self.role is Role.WATERS and (community := water_facts.community_in(text, self.fields["class"])):
            if not community.unsure:
                self.seen.setdefault(name, {})[text] = as_written(community.value)
                return [(name, Said(Reading("wetland"), basis)), ("class", Said(community, basis))]
            return [
                (name, Said(reading if reading and reading.value else unsure("wetland"), basis)),
                ("class", Said(community, basis)),
            ]
        # A word left over may speak of another field: "filled wetland", "existing parking".
        hinted = [
            other.name
            for other in self.fields.values()
            if other.kind is Kind.YES_NO and set(words(text)) & {other.name, *other.synonyms}
        ]
        hints = [(other, Said(unsure(True), basis, True)) for other in hinted]
        return [(name, Said(reading, basis)), *(hints if reading.unsure else ())] if reading else []

    def _read(self, name: str, cell: Any) -> Reading | None:
        if (name, cell) not in self._readings:
            own, text = self.fields[name], cells.text_of(cell)
            reading = read_cell(own, self._mapped(name, text) or text, self.mapping.own_layers)
            coded = isinstance(cell, Coded) and isinstance(cell.code, str) and not cell.code.isdigit()
            if reading and reading.unsure and coded and (by_code := read_cell(own, cell.code)) and not by_code.unsure:
                reading = by_code
            if reading and (reading.unsure or (own.choices and reading.value != ())):
                self.seen.setdefault(name, {})[text] = None if reading.unsure else as_written(reading.value)
            self._readings[name, cell] = reading
        return self._readings[name, cell]

    def _mapped(self, name: str, text: str) -> str | None:
        return self.mapping.values_of(self.layer.source.name, self.role, name).get(text.casefold())

    def _other_role(self, name: str, column: str, cell: Any) -> str | Doubt | None:
        text = cells.text_of(cell)
        if isinstance(cell, Guessed) or cells.is_blank(text) or self._mapped(name, text):
            return None
        understood = self.seen.get(name, {}).get(text) is not None
        other = other_roles.by_kind(self.role, text, understood, f"“{text}” in field {column}")
        if isinstance(other, str):
            self._readings[name, cell] = None
            self.seen.setdefault(name, {}).pop(text, None)
        return other

    def _code(self, name: str, cell: Any, is_area: bool) -> list[str | None]:
        """What an agency's code means, if the cell holds one; None for a code that we do not know."""
        text = cells.text_of(cell.code if isinstance(cell, Coded) else cell)
        if cells.is_blank(text):
            return []
        code = agency_codes.meaning(name, text, is_area)
        if mapped := self._mapped(name, text):
            code = (
                mapped
                if mapped == agency_codes.UPLAND
                else getattr(read_cell(self.fields["type"], mapped), "value", None)
            )
        self.seen.setdefault(name, {})[text] = code
        return [code]

    def _settled(self, said: dict[str, list[Said]], codes: list[str | None], is_area: bool) -> dict[str, Said] | None:
        """One reading for each field, from its cells and from the layer's name."""
        by_name = f"the name of layer “{self.layer.source.name}”"
        implied = {
            name: own for name, text in self.layer.implied.items() if (own := read_cell(self.fields[name], text))
        }
        settled = {name: self._combined(name, own) for name, own in said.items()}
        if self.role is Role.WATERS:
            given = {name: own.reading for name, own in settled.items() if not own.weak}
            if not water_facts.settle_type(given, implied, codes, is_area):
                return None
            for name in given.keys() & {"type", "enclosed"}:
                basis = settled[name].basis if name in settled else "an agency's code" if codes else by_name
                settled[name] = Said(given[name], basis)
        for name, reading in implied.items():
            held = settled.get(name)
            if held is None or held.weak or (held.reading.unsure and self.fields[name].label_only):
                settled[name] = Said(reading, by_name)
            elif self.fields[name].kind is Kind.SEVERAL:
                settled[name] = self._combined(name, [held, Said(reading, by_name)])
            elif held.reading.unsure and held.reading.guess is None:
                settled[name] = held._replace(reading=unsure(reading.value))
        for name, text in self.layer.guesses.items():
            if name not in settled and (reading := read_cell(self.fields[name], text) or unsure()):
                settled[name] = Said(unsure(reading.guess or reading.value), by_name)
        return settled

    def _combined(self, name: str, said: list[Said]) -> Said:
        """What several cells say of one field, the best first."""
        own, said = self.fields[name], [each for each in said if not each.weak] or said
        readings, basis = [each.reading for each in said], " and ".join(dict.fromkeys(each.basis for each in said))
        if len(set(readings)) == 1 or own.name == "id":
            return said[0]
        if own.kind is Kind.SEVERAL:  # the greatest width that fits applies
            values, guesses = (
                tuple(dict.fromkeys(item for part in parts for item in part or ()))
                for parts in ([r.value for r in readings], [r.guess for r in readings])
            )
            return Said(Reading(values, any(reading.unsure for reading in readings), guesses or None), basis)
        if own.highest_governs:
            return Said(_highest(name, readings), basis)
        meant = list(dict.fromkeys(value for r in readings for value in (r.value, r.guess) if value is not None))
        if len(meant) < 2:  # a field that is not understood at all is about something else
            return min(said, key=lambda each: (each.reading.unsure, each.reading.guess is None))
        self.conflicts[name] = (self.layer.fields.get(name, [name])[0], self.layer.fields.get(name, [name])[-1])
        return Said(unsure(meant[0]), f"{basis}, which disagree")


def _is_zero(own: Field | None, cell: Any) -> bool:
    """A 0 that is stored as a number. One that was typed as text is meant."""
    return own is not None and own.kind in (Kind.NUMBER, Kind.LEVEL) and type(cell) in (int, float) and cell == 0


def _highest(name: str, readings: list[Reading]) -> Reading:
    """Water stands at least as high as any column puts it. One that cannot be read may put it higher."""
    levels: list[Level] = [reading.value for reading in readings if reading.value]
    if not levels:
        return unsure()
    unread = any(reading.unsure for reading in readings)
    return Reading(highest(name, [*levels, Level(-math.inf, math.inf)] if unread else levels), unread)


def _label(value: Any) -> str:
    text = cells.text_of(value.value if isinstance(value, Guessed) else value)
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
