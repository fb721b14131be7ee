"""CSV and XLSX tables of wells, borings and other points."""

import csv
import io
import re
import zipfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numpy as np
import shapely

from ...core.errors import SitingError
from ...core.model import Geometry, geometries
from ...core.terms import Role
from ..archives import Entry
from ..cells import FEET, is_blank, number, text_of
from ..limits import MOST_TEXT_BYTES
from ..source import Rows, Source, source_of
from ..text_files import read_text
from ..understanding import header_key
from ..vocabulary import data, field_names, squeezed, words
from .drivers import Request, open_layers
from .shapefile import projection_beside

HEADER_WITHIN_ROWS = 30
# Degrees to four decimals place a point to about this; each further decimal divides it by ten.
FOUR_DECIMALS_FT = 30.0
SECOND_FT = 100.0
DMS = re.compile(r"(-?)(\d{1,3})[°ºd :-]+(\d{1,2}(?:\.\d+)?)(?:['′’m :-]+(\d{1,2}(?:\.\d+)?))?['′’\"″”s]*")
TELLING_WORDS = ("latitude", "longitude", "lat", "lon", "lng", "northing", "easting")
# What stands in a table and is none of its rows: a note, a total, or the units under the header.
REMARK = re.compile(
    r"(#\s*\D|\*|(grand |sub)?totals?\b|(notes?|source)\b).*|.*[:.] .*|(\S+ ){3,}.*\.|(\S+ ){7,}.*", re.IGNORECASE
)
UNIT = re.compile(r"[(\[].*[)\]]|-+|units?|ft|feet|m|deg|degrees|dd|%|in/hr?", re.IGNORECASE)
Table = list[list[str]]


def open_csv(entry: Entry, scratch: Path, stack: ExitStack) -> list[Source]:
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
    table = max(readings, key=lambda rows: _header(rows)[0])
    # A quotation mark left open swallows the rows after it, and a well with them.
    width = max(map(len, table), default=0)
    swallowed = [
        at
        for at, row in enumerate(table)
        if row and row[-1].count("\n") and len(re.findall(r"[,;\t|]", row[-1])) >= width - 1
    ]
    if swallowed and text.count('"') % 2 and _header(table)[0]:
        raise SitingError(
            f"{entry.label} has a quotation mark left open in row {swallowed[0] + 1}. Close or remove it."
        )
    source = _source(entry.path.stem, entry.label, table, ragged_is_wrong=True)
    source.crs = source.crs or projection_beside(entry.path)
    return [source]


def open_xlsx(entry: Entry, scratch: Path, stack: ExitStack) -> list[Source]:
    config = {"OGR_XLSX_HEADERS": "DISABLE", "OGR_XLSX_FIELD_TYPES": "STRING"}
    request = Request(entry.path, entry.label, "XLSX", config=config)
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
        sources.append(_source(sheet.name, entry.label, table, ragged_is_wrong=False))
    return sources


@cache
def _axes() -> dict[str, str]:
    return {squeezed(name): axis for axis, names in data()["coordinates"].items() for name in names}


@cache
def _our_fields() -> set[str]:
    return {squeezed(name) for role in Role for names in field_names(role).values() for name in names}


def _axis(heading: str) -> str | None:
    """By the whole heading, less any unit, or by a telling word in it: `Lat_NAD83`."""
    telling = {_axes()[word] for word in words(heading) if word in TELLING_WORDS and len(heading) <= 24}
    whole = _axes().get(squeezed(re.sub(r"\s*[(\[].*[)\]]$", "", heading)))
    return whole or (telling.pop() if len(telling) == 1 else None)


def _header(table: Table) -> tuple[int, int]:
    """How much the likeliest header row looks like one, and which row it is."""
    scores = [
        3 * len({_axis(text_of(cell)) for cell in row} - {None})
        + len({header_key(text_of(cell)) for cell in row} & _our_fields())
        for row in table[:HEADER_WITHIN_ROWS]
    ]
    return (max(scores), scores.index(max(scores))) if scores else (0, 0)


def _source(name: str, label: str, table: Table, ragged_is_wrong: bool) -> Source:
    start = _header(table)[1]
    table = [[text_of(cell) for cell in row] for row in table] or [[]]
    headings, body = table[start], []
    for at, row in enumerate(table[start + 1 :], start + 2):
        if any(row) and row != headings:  # a header may come again after a page break
            body.append((at, row + [""] * (len(headings) - len(row))))
    columns: dict[str, list[str]] = {}
    for place, heading in enumerate(headings):
        while heading in columns:
            heading += " "
        if heading.strip():
            columns[heading] = [row[place] for _, row in body]
    axes = {axis: columns[heading] for heading in reversed(columns) if (axis := _axis(heading.strip()))}
    rows = Rows(geometries([None] * len(body)), columns, [at for at, _ in body], np.zeros(len(body)))
    crs = _place(rows, axes, label)
    if ragged_is_wrong:
        # A stray delimiter has shifted this row's cells, so its figures are under the wrong headings.
        rows.geometry[[any(row[len(headings) :]) for _, row in body]] = None
    kept = [at for at, (_, row) in enumerate(body) if rows.geometry[at] is not None or not _is_remark(row)]
    rows.notes += [
        f"{label}, row {body[at][0]} was taken for a remark." for at in sorted(set(range(len(body))) - set(kept))
    ]
    rows = rows.take(kept)
    placed = {"wkt"} <= axes.keys() or {"x", "y"} <= axes.keys() or {"longitude", "latitude"} <= axes.keys()
    source = source_of(name, label, crs, rows, "table" if placed else "text")
    source.fields = {heading: "" for heading in columns if not (placed and _axis(heading.strip()))}
    return source


def _is_remark(row: list[str]) -> bool:
    cells = list(filter(None, row))
    total = squeezed(cells[0]) in ("total", "totals", "grandtotal", "sum")
    return total or (len(cells) == 1 and bool(REMARK.fullmatch(cells[0]))) or all(map(UNIT.fullmatch, cells))


def with_coordinates(source: Source) -> Source:
    """A database's plain table, as points if it has columns of coordinates."""
    if source.form != "text" or len({_axis(name) for name in source.fields} - {None}) < 2:
        return source
    columns = source.read(list(source.fields), None).columns
    table = [list(columns), *(list(map(text_of, row)) for row in zip(*columns.values(), strict=True))]
    return _source(source.name, source.origin, table, ragged_is_wrong=False)


def _place(rows: Rows, axes: dict[str, list[str]], label: str) -> str | None:
    """Fill in the rows' geometry, and give its CRS if the columns say what that is."""
    plane = [(_plane(x), _plane(y)) for x, y in zip(axes.get("x", []), axes.get("y", []), strict=False)]
    given = [abs(value) for point in plane for value in point if value]
    in_degrees = (bool(given) and max(given) <= 180) or bool(plane and not given and any(map(_degrees, axes["x"])))
    geographic = (
        axes.get("longitude", axes["x"] if in_degrees else []),
        axes.get("latitude", axes["y"] if in_degrees else []),
    )
    if all(geographic) and any(map(_degrees, geographic[0])):
        for at, cells in enumerate(zip(*geographic, strict=True)):
            _place_on_earth(rows, at, cells[0], cells[1], label)
        return "OGC:CRS84"
    if plane:
        rows.geometry[:] = [shapely.Point(x, y) if x and y else None for x, y in plane]
    elif "wkt" in axes:
        rows.geometry[:] = [_from_wkt(text) for text in axes["wkt"]]
        return "OGC:CRS84" if (abs(shapely.get_coordinates(rows.geometry)) <= 180).all() else None
    return "OGC:CRS84" if not given else None


def _from_wkt(text: str) -> Geometry | None:
    try:
        return shapely.from_wkt(text, on_invalid="ignore")
    except NotImplementedError:
        return None


def _plane(text: str) -> float | None:
    return number(
        text, dict.fromkeys(FEET, 1.0), decimal_comma=bool(re.fullmatch(r"-?\d{1,2},\d{3}", text)) and text[0] == "-"
    )


def _degrees(text: str) -> tuple[float, float] | None:
    """An angle, and how many feet its last digit leaves open."""
    match = re.fullmatch(r"([NSEW]?)\s*(.*?)\s*([NSEW]?)", text.replace("−", "-").removeprefix("'"))
    if match is None or is_blank(text):
        return None
    sign, body = -1 if (match[1] or match[3]) in ("S", "W") else 1, match[2]
    value = number(body, {"": 1.0}, decimal_comma=True)
    if value is not None:
        mantissa, _, exponent = body.lower().partition("e")
        decimals = len(re.sub(r"^[^.,]*[.,]?|\D", "", mantissa)) - int(number(exponent, {"": 1.0}) or 0)
        return (-abs(value) if sign < 0 else value), FOUR_DECIMALS_FT * 10.0 ** (4 - min(max(decimals, 0), 12))
    if dms := DMS.fullmatch(body):
        value = int(dms[2]) + float(dms[3]) / 60 + float(dms[4] or 0) / 3600
        slack = SECOND_FT * (1 if dms[4] else 60) / 10 ** len((dms[4] or dms[3]).partition(".")[2])
        return (-value if dms[1] or sign < 0 else value), slack
    return None


def _place_on_earth(rows: Rows, at: int, longitude: str, latitude: str, label: str) -> None:
    east, north = _degrees(longitude), _degrees(latitude)
    if not east or not north:
        return
    (x, y), mended = (east[0], north[0]), []
    if abs(y) > abs(x):
        x, y = y, x
        mended.append("its longitude and latitude were swapped")
    if x > 0:
        x = -x
        mended.append("its longitude had no minus sign")
    if not (-180 <= x <= -60 and 15 <= y <= 72):  # North America
        return
    rows.geometry[at] = shapely.Point(x, y)
    # A spreadsheet drops trailing zeros, so the finer of the two figures shows the precision.
    slack = min(east[1], north[1])
    if rows.slack_ft is not None and slack >= 0.05:
        rows.slack_ft[at] = slack
    if mended:
        name = next((values[at] for values in rows.columns.values() if values[at] not in ("", longitude, latitude)), "")
        rows.notes.append(
            f"{label}, row {rows.numbers[at]} ({name}): {' and '.join(mended)}; it was read as {y:g}, {x:g}."
        )
