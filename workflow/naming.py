"""Which submittals a folder holds, and the folder of results that each gets."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ..core.errors import SitingError
from ..intake.archives import companions, is_geodatabase, is_litter, is_sidecar
from ..report.stamp import REVIEW_FILE, read_about

EXTENSIONS = re.compile(r"(\.(zip|gdb|gpkg|shp|geojson|json|kml|kmz|csv|tsv|xlsx|dxf|dwg))+$", re.IGNORECASE)
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
LONGEST_NAME = 120


def folder_name(name: str) -> str:
    """A name that is one folder, on any system."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name)[:LONGEST_NAME].strip(". ") or "submittal"
    return f"_{name}" if RESERVED.fullmatch(name) else name


def submittal_name(path: Path) -> str:
    return folder_name(EXTENSIONS.sub("", Path(os.path.abspath(path)).name))


def output_names(paths: list[Path], out: Path) -> list[str]:
    """Two of one name never share an output, and each keeps the one that it had in the last run."""
    bases = [submittal_name(path) for path in paths]
    names: dict[int, str] = {}
    taken = {base.casefold() for base in bases}
    for base in sorted(taken):
        own = [at for at, name in enumerate(bases) if name.casefold() == base]
        numbered = (f"{bases[own[0]]}-{number}" for number in range(2, 2 * len(paths) + 2))
        free = (
            [bases[own[0]], *(name for name in numbered if name.casefold() not in taken)][: len(own)]
            if own[1:]
            else [bases[own[0]]]
        )
        taken |= {name.casefold() for name in free}
        for name in free[:] if own[1:] else ():
            with suppress(SitingError, StopIteration):
                source = read_about(out / name / REVIEW_FILE).get("source")
                names[next(at for at in own if str(paths[at].absolute()) == source and at not in names)] = name
                free.remove(name)
        names |= dict(zip((at for at in own if at not in names), free, strict=True))
    return [names[at] for at in range(len(paths))]


def submittals_in(folder: Path, out: Path) -> list[Path]:
    if not folder.is_dir() or is_geodatabase(folder):
        raise SitingError(
            f"{folder} is not a folder of submittals. Give the folder that holds them, or review it as one."
        )
    if out.resolve() == folder.resolve():
        raise SitingError(
            f"The results would be written among the submittals in {folder}. Choose another output folder."
        )
    children = [
        child
        for child in sorted(folder.iterdir(), key=lambda child: child.name.casefold())
        if not is_litter(child.name) and child.resolve() != out.resolve() and not (child.is_file() and _is_part(child))
    ]
    if not children:
        raise SitingError(f"{folder} holds no submittals. Put each in it as a file, a zip or a folder.")
    return children


def _is_part(path: Path) -> bool:
    """A part whose .shp is missing stays in the list, and so gets its error."""
    return is_sidecar(path) and (path.suffix.lower() != ".shx" or ".shp" in companions(path))
