"""DXF drawings, and DWG by way of LibreDWG: one source for each CAD layer."""

import shutil
import subprocess  # nosec B404
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import shapely

from ....core.errors import SitingError
from ....core.terms import Role
from ...raw_layer import RawLayer, raw_layer_of, rows_of
from ...schema.layer_names import role_of
from ...text_files import decode
from ..archives import Entry
from ..gdal.drivers import open_layers
from ..gdal.request import OpenRequest
from ..gdal.shapefile import projection_beside

CONVERSION_SECONDS = 300
# Entities with an outline that GDAL passes over without a word.
UNREAD = ("MPOLYGON", "REGION", "3DSOLID", "BODY", "MESH", "SURFACE", "ACAD_PROXY_ENTITY", "AECC", "AEC_")
ENTITIES = {
    "text": ("Text", "Attribute", "Dimension", "Leader"),
    "hatch": ("Hatch", "Trace", "Solid"),
}
# In drawing units. A block wider than this is no symbol for one point.
WIDEST_SYMBOL = 60


@dataclass
class Entity:
    layer: str
    shape: Any
    values: dict[str, Any]
    kind: str


@dataclass
class Contents:
    """What GDAL does not tell of a drawing."""

    hidden_layers: set[str] = field(default_factory=set)
    unread: list[tuple[str, str]] = field(default_factory=list)
    external: list[str] = field(default_factory=list)


def open_dwg(entry: Entry, scratch: Path, stack: ExitStack) -> list[RawLayer]:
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


def open_dxf(entry: Entry, scratch: Path, stack: ExitStack) -> list[RawLayer]:
    return _layers(entry.path, entry, stack)


def _layers(path: Path, entry: Entry, stack: ExitStack) -> list[RawLayer]:
    contents, crs = _scan(path, entry.label), projection_beside(entry.path)
    entities, faults = _drawn(path, entry.label, stack)
    entities += [
        Entity(layer, None, {"name": f"A {kind} entity on layer {layer}"}, "unread") for layer, kind in contents.unread
    ]
    layers: dict[str, list[Entity]] = {}
    for entity in entities:
        layers.setdefault(entity.layer.casefold(), []).append(entity)
    sources = []
    for key, own in layers.items():
        if all(entity.kind == "text" for entity in own):
            if role_of(own[0].layer, drawing=True).role not in (Role.WELLS, Role.CONDUITS):
                continue
            own = [Entity(e.layer, None, {"name": f"The text “{e.values['*text']}”"}, "unread") for e in own]
        rows = rows_of(
            [(e.shape, e.values if "name" in map(str.lower, e.values) else {"name": None} | e.values) for e in own]
        )
        rows.entities, rows.curved = [entity.kind for entity in own], True
        source = raw_layer_of(own[0].layer, entry.label, crs, rows, "drawing")
        source.fields.pop("*text", None)
        if key in contents.hidden_layers:
            source.notes.append(f"{source.title} is frozen or off in the drawing. It was read all the same.")
        sources.append(source)
    lacking = dict.fromkeys(contents.external, "it is an external reference, which must be bound into the drawing")
    if faults:
        lacking["damaged entities"] = "part of the drawing is damaged or of a kind that cannot be read"
    for name, why in lacking.items():
        sources.append(replace(raw_layer_of(name, entry.label, crs, rows_of([(None, {})]), "drawing"), unreadable=why))
    return sources


def _drawn(path: Path, label: str, stack: ExitStack) -> tuple[list[Entity], list[str]]:
    """A block is a point with attributes if it is a well, and its outline if it is a building: so read both ways."""
    inserts: dict[str, Entity] = {}
    for shape, values in _read(path, label, stack, inline=False)[0]:
        if values.get("BlockName"):
            pairs = (str(attribute).partition(" ") for attribute in values.get("BlockAttributes") or ())
            attributes = {tag: value for tag, _, value in pairs}
            inserts[values["EntityHandle"] or f"*{len(inserts)}"] = Entity(values["Layer"], shape, attributes, "insert")
    records, faults = _read(path, label, stack, inline=True)
    entities, symbols = [], dict[str, list[Entity]]()
    for shape, values in records:
        layer, classes, insert = values["Layer"], values.get("SubClasses") or "", inserts.get(values["EntityHandle"])
        kind = next((kind for kind, marks in ENTITIES.items() if any(mark in classes for mark in marks)), "line")
        if kind == "text" or (kind == "line" and values.get("Text") is not None):
            entities.append(
                Entity(layer, shape, {"*text": values.get("Text") if "Dimension" not in classes else None}, "text")
            )
            continue
        entities.append(Entity(layer, shape, insert.values if insert else {}, kind))
        if insert and insert.layer == layer:
            symbols.setdefault(values["EntityHandle"], []).append(entities[-1])
    # A block that is missing or empty is still a well where it stands, but a building that was lost.
    for handle in inserts.keys() - {values["EntityHandle"] for _, values in records}:
        if not handle.startswith("*"):  # with no handle of its own, an insert cannot be matched to its parts
            inserts[handle].kind = "empty insert"
    for handle, parts in symbols.items():
        west, south, east, north = shapely.total_bounds([_shape(e.shape) for e in (inserts[handle], *parts)])
        if max(east - west, north - south) > WIDEST_SYMBOL:
            del inserts[handle]  # a group of things, each where it is drawn
            continue
        for part in parts:
            part.kind = "symbol"
    return [*inserts.values(), *entities], faults


def _shape(shape: Any) -> Any:
    return shapely.from_wkb(shape, on_invalid="ignore") if isinstance(shape, bytes) else shape


def _read(path: Path, label: str, stack: ExitStack, inline: bool) -> tuple[list[tuple[Any, dict[str, Any]]], list[str]]:
    """Model space only, as a layout holds the title block in paper units; and the faults met."""
    config = {"DXF_INLINE_BLOCKS": str(inline).upper(), "DXF_MERGE_BLOCK_GEOMETRIES": "FALSE"}
    if not inline:
        config["OGR_ARC_STEPSIZE"] = "45"  # only the insertion points are wanted
    sources = open_layers(OpenRequest(path, label, "DXF", config=config), stack)
    source = next(source for source in sources if source.name == "entities")
    rows = source.read(list(source.fields), None)
    records = [dict(zip(rows.columns, values, strict=True)) for values in zip(*rows.columns.values(), strict=True)]
    for values in records:
        values["Layer"] = values["Layer"] or "0"
    return [pair for pair in zip(rows.geometry, records, strict=True) if not pair[1].get("PaperSpace")], rows.notes


def _scan(path: Path, label: str) -> Contents:
    contents, section, ended = Contents(), "", False
    kind, groups, block, inserted = "", dict[str, str](), "", {""}
    unread: dict[str, list[tuple[str, str]]] = {}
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
            elif kind in ("BLOCK", "ENDBLK"):
                block = groups.get("2", "")
                contents.external += [block] if flags & 4 else []
            elif kind == "INSERT" and groups.get("67") != "1":
                inserted.add(groups.get("2", ""))
            elif section in ("ENTITIES", "BLOCKS") and kind.startswith(UNREAD) and groups.get("67") != "1":
                unread.setdefault(block, []).append((groups.get("8", "0"), kind))
            ended = ended or (kind, section) == ("ENDSEC", "ENTITIES") or value == b"EOF"
            kind, groups = value.decode("latin-1"), {}
    if not ended and (kind, section) != ("ENDSEC", "ENTITIES"):
        raise SitingError(f"{label} is cut short, or is not a DXF drawing. Save it and send it again.")
    contents.unread = [entity for name in sorted(inserted) for entity in unread.get(name, ())]
    return contents
