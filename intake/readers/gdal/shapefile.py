"""Shapefiles, with the parts that go missing on the way."""

import codecs
import shutil
import struct
import tempfile
from contextlib import ExitStack
from pathlib import Path

from ....core.errors import SitingError
from ...raw_layer import RawLayer
from ...text_files import read_text
from ..archives import Entry, companions
from .drivers import open_layers
from .request import OpenRequest

SNIFFED_BYTES = 8 << 20


def projection_beside(path: Path) -> str | None:
    prj = companions(path).get(".prj")
    return read_text(prj, prj.name).strip() or None if prj and prj.is_file() and not prj.is_symlink() else None


def open_shapefile(entry: Entry, scratch: Path, stack: ExitStack) -> list[RawLayer]:
    parts = companions(entry.path) | {".shp": entry.path}
    if links := [part.name for part in parts.values() if part.is_symlink() and not entry.path.is_symlink()]:
        raise SitingError(f"{entry.label} has a part, {links[0]}, that is a link and not a file. Send the file itself.")
    with entry.path.open("rb") as file:
        header = file.read(100)
    if len(header) < 100 or struct.unpack(">i", header[24:28])[0] * 2 > entry.path.stat().st_size:
        raise SitingError(f"{entry.label} is cut short, or is not a shapefile. Export it and send it again.")
    path, notes, config = entry.path, [], {}
    needed = {suffix: parts[suffix] for suffix in (".shp", ".shx", ".dbf") if suffix in parts}
    if ".shx" not in needed or any(part.name != path.stem + suffix for suffix, part in needed.items()):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        path = folder / f"{path.stem}.shp"
        for suffix, part in needed.items():
            shutil.copyfile(part, path.with_name(path.stem + suffix))
    if ".shx" not in needed:
        config["SHAPE_RESTORE_SHX"] = "YES"
        notes.append(f"{entry.label} has no .shx index; one was rebuilt in a copy.")
    options = {"ENCODING": encoding_of(parts)}
    (source,) = open_layers(OpenRequest(path, entry.label, "ESRI Shapefile", options, config), stack)
    if ".dbf" not in needed:
        notes.append(f"{entry.label} has no .dbf, so its features have no attributes.")
    elif _records(needed[".dbf"]) not in (source.count, None):
        raise SitingError(
            f"{entry.label} has {source.count:,} shapes, and its .dbf another number of rows. Export it and "
            "send it again."
        )
    source.name, source.crs, source.notes = entry.path.stem, projection_beside(entry.path), notes
    return [source]


def _records(dbf: Path) -> int | None:
    with dbf.open("rb") as file:
        header = file.read(12)
    if len(header) < 12:
        return -1
    count, header_bytes, record_bytes = struct.unpack("<4xIHH", header)
    whole = dbf.stat().st_size >= header_bytes + count * record_bytes
    return None if record_bytes <= 1 else int(count) if whole else -1


def encoding_of(parts: dict[str, Path]) -> str:
    """UTF-8 if the text is valid as that, which other text hardly ever is; else what the .cpg says."""
    if ".dbf" not in parts:
        return "UTF-8"
    with parts[".dbf"].open("rb") as file:
        data = file.read(SNIFFED_BYTES)
    # A writer may have cut a name in the middle of a character, so a few faults are allowed.
    text = data[int.from_bytes(data[8:10], "little") :].decode("utf-8", "replace")
    faults = text.count("\ufffd")
    if faults <= (len(text) - len(text.encode("ascii", "ignore")) - faults) // 2:
        return "UTF-8"
    stated = (
        read_text(parts[".cpg"], parts[".cpg"].name).strip().upper().removeprefix("ANSI ") if ".cpg" in parts else ""
    )
    try:
        name = codecs.lookup(stated).name
    except (LookupError, ValueError):
        return "CP1252"
    return name.upper() if name.startswith("cp") else "CP1252"
