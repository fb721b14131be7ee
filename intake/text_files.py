"""Text and TOML files, however they were saved."""

import codecs
import difflib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..core.errors import SitingError
from .limits import MOST_TEXT_BYTES

RESOURCES = Path(__file__).parent.parent / "resources"


def decode(data: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows saves it."""
    if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return data.decode("utf-16", "replace")
    if len(data) > 3 and (data[1] == data[3] == 0 or data[0] == data[2] == 0):
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def read_text(path: Path, label: str) -> str:
    try:
        if path.stat().st_size > MOST_TEXT_BYTES:
            raise SitingError(f"{label} is over {MOST_TEXT_BYTES >> 20} MB. Save it as a GeoPackage.")
        text = decode(path.read_bytes())
    except OSError as error:
        raise SitingError(f"{label} cannot be read: {error.strerror}. Check the path.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")


def read_toml(path: Path, newest_version: int) -> dict[str, Any]:
    """The file's tables, less its `version`, which is 1 if it gives none."""
    try:
        table = tomllib.loads(read_text(path, str(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SitingError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    version = table.pop("version", 1)
    if str(version) not in [str(known) for known in range(1, newest_version + 1)]:
        raise SitingError(
            f"{path} has version = {version!r}, and this release reads format versions up to {newest_version}. "
            "Correct it, or update Stormwater Siting."
        )
    return table


def nearest(word: str, known: Iterable[str]) -> str:
    """The cure for a word that is not one of those known."""
    known = list(known)
    close = difflib.get_close_matches(word, known, 1)
    return f"Did you mean “{close[0]}”?" if close else f"Use one of: {', '.join(known)}."
