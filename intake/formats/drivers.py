"""GDAL through `osgeo` wherever that imports, as in every QGIS; else through fiona."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ...core.errors import SitingError
from ..source import Source

# Degrees of arc to a chord: 0.008 ft off a curve of 5,000-ft radius.
ARC_STEP_DEG = 0.2


@dataclass(frozen=True)
class Request:
    """One file, and the one driver that may open it: no file chooses its own."""

    path: Path
    label: str
    driver: str
    options: dict[str, str] = field(default_factory=dict)
    config: dict[str, str] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, str]:
        return {"OGR_ARC_STEPSIZE": str(ARC_STEP_DEG)} | self.config

    def unreadable(self, error: object) -> SitingError:
        cause = str(error).replace(str(self.path), self.path.name).rstrip(". ")
        return SitingError(f"{self.label} cannot be read ({cause}). It may be damaged: export it and send it again.")


def has_gdal() -> bool:
    return find_spec("osgeo") is not None


def open_layers(request: Request, stack: ExitStack) -> list[Source]:
    """The file's layers, which can be read until the stack closes."""
    if has_gdal():
        from . import gdal_driver

        return gdal_driver.open_layers(request, stack)
    if find_spec("fiona") is None:
        raise SitingError(f"{request.label} needs GDAL to be read. Run: python -m pip install fiona")
    from . import fiona_driver

    return fiona_driver.open_layers(request, stack)
