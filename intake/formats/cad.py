"""DXF drawings, and DWG by way of LibreDWG: one source for each CAD layer."""

import shutil
import subprocess  # nosec B404
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.errors import SitingError
from ..archives import Entry
from ..source import Source, rows_of, source_of
from ..text_files import decode
from .drivers import Request, open_layers
from .shapefile import projection_beside

CONVERSION_SECONDS = 300
# Entities with an outline that GDAL passes over without a word.
UNREAD = ("MPOLYGON", "REGION", "3DSOLID", "BODY", "MESH", "SURFACE", "ACAD_PROXY_ENTITY", "AECC", "AEC_")
ENTITIES = {
    "text": ("Text", "Attribute", "Dimension", "Leader"),
    "hatch": ("Hatch", "Trace", "Solid"),
    "block": ("BlockReference", "MInsertBlock"),
}


@dataclass
class Contents:
    """What GDAL does not tell of a drawing."""

    hidden_layers: set[str] = field(default_factory=set)
    unread: list[tuple[str, str]] = field(default_factory=list)
    external: list[str] = field(default_factory=list)


def open_dwg(entry: Entry, scratch: Path, stack: ExitStack) -> list[Source]:
    """Never through GDAL's own DWG driver, which silently drops most of a drawing."""
    converter = shutil.which("dwg2dxf")
    ask = "Ask for the drawing as DXF (Save As, in any CAD program)"
    if converter is None:
        raise SitingError(f"{entry.label} is a DWG drawing. {ask}, or install LibreDWG so that dwg2dxf is on the PATH.")
    copy = Path(tempfile.mkdtemp(dir=scratch)) / "drawing.dxf"
    command = [converter, "-y", "-o", str(copy), str(entry.path.absolute())]
    try:
        quiet: Any = subprocess.DEVNULL
        done = subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=CONVERSION_SECONDS, check=False)  # nosec B603
    except (subprocess.TimeoutExpired, OSError):
        done = None
    if done is None or done.returncode or not copy.exists():
        raise SitingError(f"{entry.label} could not be converted by dwg2dxf. {ask}.")
    return _layers(copy, entry, stack)


def open_dxf(entry: Entry, scratch: Path, stack: ExitStack) -> list[Source]:
    return _layers(entry.path, entry, stack)


def _layers(path: Path, entry: Entry, stack: ExitStack) -> list[Source]:
    contents = _scan(path, entry.label)
    layers: dict[str, list[tuple[Any, dict[str, Any], str]]] = {}
    spelling: dict[str, str] = {}

    def add(layer: str, shape: Any, values: dict[str, Any], kind: str) -> None:
        layers.setdefault(spelling.setdefault(layer.casefold(), layer), []).append((shape, values, kind))

    # A block is a point with attributes if it is a well, and its outline if it is a building: so read both ways.
    inserts = {}
    for shape, values in _entities(path, entry.label, stack, inline=False):
        if values.get("BlockName"):
            pairs = (str(attribute).partition(" ") for attribute in values.get("BlockAttributes") or ())
            inserts[values["EntityHandle"]] = values["Layer"], {tag: value for tag, _, value in pairs}
            add(values["Layer"], shape, inserts[values["EntityHandle"]][1], "insert")
    for shape, values in _entities(path, entry.label, stack, inline=True):
        layer, classes = values["Layer"], values.get("SubClasses") or ""
        kind = next((kind for kind, marks in ENTITIES.items() if any(mark in classes for mark in marks)), "line")
        if kind in ("line", "block") and values.get("Text") is not None:
            kind = "text"
        owner, attributes = inserts.get(values["EntityHandle"], (None, {})) if values["EntityHandle"] else (None, {})
        if kind == "text":
            add(layer, shape, {"*text": values.get("Text") if "Text" in classes or not classes else None}, kind)
        else:
            add(layer, shape, attributes, "symbol" if owner == layer else "line" if kind == "block" else kind)
    for layer, entity in contents.unread:
        add(layer, None, {"name": f"A {entity} entity on layer {layer}"}, "unread")
    for name in contents.external:
        add(f"* external reference {name}", None, {}, "unread")

    sources = []
    for name, records in layers.items():
        if all(kind == "text" for _, _, kind in records):
            continue
        rows = rows_of(
            [
                (shape, {"name": None} | values if "name" not in map(str.lower, values) else values)
                for shape, values, _ in records
            ]
        )
        rows.entities, rows.curved = [kind for _, _, kind in records], True
        source = source_of(name, entry.label, projection_beside(entry.path), rows, "drawing")
        source.fields.pop("*text", None)
        if name.casefold() in contents.hidden_layers:
            source.notes.append(f"{source.title} is frozen or off in the drawing. It was read all the same.")
        sources.append(source)
    return sources


def _entities(path: Path, label: str, stack: ExitStack, inline: bool) -> list[tuple[Any, dict[str, Any]]]:
    """Model space only: a layout holds the title block, in paper units."""
    config = {"DXF_INLINE_BLOCKS": str(inline).upper(), "DXF_MERGE_BLOCK_GEOMETRIES": "FALSE"}
    if not inline:
        config["OGR_ARC_STEPSIZE"] = "45"  # only the insertion points are wanted
    sources = open_layers(Request(path, label, "DXF", config=config), stack)
    source = next(source for source in sources if source.name == "entities")
    rows = source.read(list(source.fields), None)
    records = [dict(zip(rows.columns, values, strict=True)) for values in zip(*rows.columns.values(), strict=True)]
    for values in records:
        values["Layer"] = values["Layer"] or "0"
    return [
        (shape, values) for shape, values in zip(rows.geometry, records, strict=True) if not values.get("PaperSpace")
    ]


def _scan(path: Path, label: str) -> Contents:
    contents, section, ended = Contents(), "", False
    kind, groups = "", dict[str, str]()
    with path.open("rb") as file:
        if file.read(18) == b"AutoCAD Binary DXF":
            raise SitingError(f"{label} is a binary DXF. Save it as an ASCII DXF.")
        file.seek(0)
        for line in file:
            code, value = line.strip().decode("latin-1"), file.readline().strip()
            if code in ("2", "8", "62", "67", "70"):
                groups.setdefault(code, decode(value))
            if code != "0":
                continue
            flags = int(groups["70"]) if groups.get("70", "").isdigit() else 0
            if kind == "SECTION":
                section = groups.get("2", "")
            elif kind == "LAYER" and (flags & 1 or groups.get("62", "").startswith("-")):
                contents.hidden_layers.add(groups.get("2", "").casefold())
            elif kind == "BLOCK" and flags & 4:
                contents.external.append(groups.get("2", ""))
            elif section == "ENTITIES" and kind.startswith(UNREAD) and groups.get("67") != "1":
                contents.unread.append((groups.get("8", "0"), kind))
            ended = ended or (kind, section) == ("ENDSEC", "ENTITIES") or value == b"EOF"
            kind, groups = value.decode("latin-1"), {}
    if not ended and (kind, section) != ("ENDSEC", "ENTITIES"):
        raise SitingError(f"{label} is cut short, or is not a DXF drawing. Save it and send it again.")
    return contents
