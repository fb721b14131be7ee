"""CSV and XLSX tables of wells, borings and other points."""

import csv
import io
import re
import zipfile
from contextlib import ExitStack
from functools import cache
from pathlib import PurePosixPath

import numpy as np
import shapely

from ...core.errors import SitingError
from ...core.geometry.arrays import Geometries, geometries
from ...core.terms import Role
from ..limits import MOST_TEXT_BYTES
from ..raw_layer import RawLayer, Rows, raw_layer_of, rows_of
from ..schema.cells import text_of
from ..schema.layer_names import role_of
from ..schema.layers import header_key
from ..schema.mapping import AXES, Mapping, lookup, mapped_axis
from ..schema.vocabulary import field_names, squeezed
from ..text_files import decode, read_text
from .archives import Entry
from .coordinates import axis_of, pairs_in, place
from .drivers import open_layers
from .request import OpenRequest
from .shapefile import projection_beside

HEADER_WITHIN_ROWS = 30
# The least score of a header that names two coordinates.
NAMES_BOTH_AXES = 6
AXIS_SETS = [{"x", "y"}, {"longitude", "latitude"}, {"wkt"}]
TEXT_SEARCHED_BYTES = 100_000
# What stands in a table and is none of its rows: a note, a total, or the units under the header.
REMARK = re.compile(
    r"(#\s*\D|\*|(grand |sub)?totals?\b|(notes?|source)\b).*|.*[:.] .*|(\S+ ){3,}.*\.|(\S+ ){7,}.*", re.IGNORECASE
)
UNIT = re.compile(r"[(\[].*[)\]]|-+|units?|ft|feet|m|deg|degrees|dd|%|in/hr?", re.IGNORECASE)
Table = list[list[str]]
# The mapping file's word for each column that it names.
Mapped = dict[str, str]


def open_csv(entry: Entry, mapping: Mapping, stack: ExitStack) -> list[RawLayer]:
    mapped = _mapped(entry.path.stem, entry.label, mapping)
    text = re.sub(r"^sep=.\n", "\n", read_text(entry.path, entry.label).replace("\0", ""))
    readings = []
    for delimiter in ",;\t|":
        try:
            reader = csv.reader(
                io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=False
            )
            readings.append([list(row) for row in reader])
        except csv.Error as error:
            raise SitingError(
                f"{entry.label} cannot be read as a table ({error}). Check its quotation marks."
            ) from None
    table = max(readings, key=lambda rows: _likeness(rows, mapped))
    # A quotation mark left open swallows the rows after it, and a well with them.
    width = max(map(len, table), default=0)
    swallowed = [
        at
        for at, row in enumerate(table)
        if row and row[-1].count("\n") and len(re.findall(r"[,;\t|]", row[-1])) >= width - 1
    ]
    if swallowed and text.count('"') % 2 and _header(table, mapped)[0]:
        raise SitingError(
            f"{entry.label} has a quotation mark left open in row {swallowed[0] + 1}. Close or remove it."
        )
    source = _source(entry.path.stem, entry.label, table, mapped, ragged_is_wrong=True)
    source.crs = source.crs or projection_beside(entry.path)
    return [source]


def open_xlsx(entry: Entry, mapping: Mapping, stack: ExitStack) -> list[RawLayer]:
    config = {"OGR_XLSX_HEADERS": "DISABLE", "OGR_XLSX_FIELD_TYPES": "STRING"}
    request = OpenRequest(entry.path, entry.label, "XLSX", config=config)
    try:
        with zipfile.ZipFile(entry.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_TEXT_BYTES:
                raise SitingError(
                    f"{entry.label} unpacks to over {MOST_TEXT_BYTES >> 20} MB. Send only the plan's tables."
                )
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise request.unreadable(error) from None
    sources = []
    for sheet in open_layers(request, stack):
        columns = sheet.read(list(sheet.fields), None).columns.values()
        # A workbook stores 43.0702 as 43.070200000000001, which is not a claim to precision.
        table = [
            [re.sub(r"^-?\d+\.\d{12,}$", lambda m: f"{float(m[0]):.14g}", cell or "") for cell in row]
            for row in zip(*columns, strict=True)
        ]
        mapped = _mapped(sheet.name, entry.label, mapping)
        sources.append(_source(sheet.name, entry.label, table, mapped, ragged_is_wrong=False))
    return sources


@cache
def _our_fields() -> set[str]:
    return {squeezed(name) for role in Role for names in field_names(role).values() for name in names}


def _axis(heading: str, mapped: Mapped) -> str | None:
    return AXES.get(mapped_axis(mapped, heading)) or axis_of(heading.strip())


def _axes(columns: dict[str, list[str]], mapped: Mapped) -> dict[str, list[str]]:
    """A column that the mapping names comes first, and rules out coordinates of another kind."""
    axes = {axis: columns[heading] for heading in reversed(columns) if (axis := _axis(heading, mapped))}
    named = {axis: columns[heading] for heading in columns if (axis := AXES.get(mapped_axis(mapped, heading)))}
    kinds = [kind for kind in AXIS_SETS if kind & named.keys()] or AXIS_SETS
    return {axis: cells for axis, cells in (axes | named).items() if any(axis in kind for kind in kinds)}


def _mapped(name: str, label: str, mapping: Mapping) -> Mapped:
    """What the mapping says of a table's columns. `Sheet1` has the role of its workbook."""
    role = role_of(mapping.role_word(name) or name).role or role_of(PurePosixPath(label).stem).role
    return mapping.fields_of(name, role)


def _header(table: Table, mapped: Mapped) -> tuple[int, int]:
    """How much the likeliest header row looks like one, and which row it is."""
    scores = [
        3 * len({_axis(text_of(cell), mapped) for cell in row} - {None})
        + len({header_key(text_of(cell)) for cell in row} & _our_fields())
        for row in table[:HEADER_WITHIN_ROWS]
    ]
    return (max(scores), scores.index(max(scores))) if scores else (0, 0)


def _likeness(table: Table, mapped: Mapped) -> tuple[int, int]:
    """Of the ways to split a file's lines, the right one shows headings that we know, or at least coordinates."""
    score = _header(table, mapped)[0]
    return score, 0 if score else len(pairs_in(table[:HEADER_WITHIN_ROWS]))


def _source(name: str, label: str, table: Table, mapped: Mapped, ragged_is_wrong: bool) -> RawLayer:
    score, start = _header(table, mapped)
    table = [[text_of(cell) for cell in row] for row in table] or [[]]
    headings, body = table[start], []
    numbered = [f"column {at + 1}" for at in range(max(map(len, table)))]
    # A surveyor's list of points has no header.
    if score < NAMES_BOTH_AXES and (pairs_in([headings]) or any(lookup(mapped, heading) for heading in numbered)):
        headings, start = numbered, -1
    for at, row in enumerate(table[start + 1 :], start + 2):
        if any(row) and row != headings:  # a header may come again after a page break
            body.append((at, row + [""] * (len(headings) - len(row))))
    columns: dict[str, list[str]] = {}
    for at, heading in enumerate(headings):
        while heading in columns:
            heading += " "
        if heading.strip():
            columns[heading] = [row[at] for _, row in body]
    axes = _axes(columns, mapped)
    rows = Rows(geometries([None] * len(body)), columns, [at for at, _ in body], np.zeros(len(body)))
    crs = place(rows, axes, label)
    if ragged_is_wrong:
        # A stray delimiter has shifted this row's cells, so its figures are under the wrong headings.
        rows.geometry[[any(row[len(headings) :]) for _, row in body]] = None
    kept = [at for at, (_, row) in enumerate(body) if not _is_remark(row, rows.geometry, at)]
    rows.notes += [
        f"{label}, row {body[at][0]} was taken for a remark." for at in sorted(set(range(len(body))) - set(kept))
    ]
    placed = any(kind <= axes.keys() for kind in AXIS_SETS)
    source = raw_layer_of(name, label, crs, rows.take(kept), "table" if placed else "text")
    source.fields = {
        heading: "" for heading in columns if not (placed and axis_of(heading.strip())) or mapped_axis(mapped, heading)
    }
    source.pairs = [] if placed else pairs_in(table)
    return source


def pairs_in_text(entry: Entry) -> list[RawLayer]:
    """A text file is never read as a table, but it may show itself to be a list of points."""
    with entry.path.open("rb") as file:
        lines = decode(file.read(TEXT_SEARCHED_BYTES)).splitlines()
    source = raw_layer_of(entry.path.stem, entry.label, None, rows_of([]), "text")
    source.unreadable = "its format is not read"
    # Where anything else parts the cells, a comma is a decimal mark.
    rows = (re.split(r"[;|\t]" if re.search(r"[;|\t]", line) else ",", line) for line in lines)
    source.pairs = pairs_in(list(map(text_of, row)) for row in rows)
    return [source] if source.pairs else []


def _is_remark(row: list[str], shapes: Geometries, at: int) -> bool:
    cells = list(filter(None, row))
    total = squeezed(cells[0]) in ("total", "totals", "grandtotal", "sum")
    if shapes[at] is None:
        return total or (len(cells) == 1 and bool(REMARK.fullmatch(cells[0]))) or all(map(UNIT.fullmatch, cells))
    # A spreadsheet adds up the coordinates too. A filling station may be named Total.
    return (
        total
        and at > 1
        and np.allclose(*(shapely.get_coordinates(own).sum(axis=0) for own in (shapes[:at], shapes[at])))
    )


def with_coordinates(source: RawLayer, mapping: Mapping) -> RawLayer:
    """A database's plain table, as points if it has columns of coordinates."""
    mapped = _mapped(source.name, source.origin, mapping)
    if source.form != "text" or len({_axis(name, mapped) for name in source.fields} - {None}) < 2:
        return source
    columns = source.read(list(source.fields), None).columns
    table = [list(columns), *(list(map(text_of, row)) for row in zip(*columns.values(), strict=True))]
    return _source(source.name, source.origin, table, mapped, ragged_is_wrong=False)
