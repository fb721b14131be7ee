"""What the user asks of a review, whichever front end they ask through."""

import math
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from ..core.errors import SitingError
from ..core.terms import Role
from ..intake.rule_files import load_rules
from ..intake.schema.mapping import load_mapping
from ..intake.text_files import nearest


@dataclass(frozen=True, kw_only=True)
class Options:
    """The command line's options, under the same names."""

    rules: str | Path
    reference: tuple[str | Path, ...] = ()
    mapping: str | Path | None = None
    crs: str | None = None
    none_of: tuple[str, ...] = ()
    flow_azimuth: float | None = None
    water_table: str | Path | None = None
    dem: str | Path | None = None
    z_unit: str | None = None
    decisions: str | Path | None = None
    report: bool = True
    received: str | None = None
    information_added: str | None = None
    office: str = ""
    logo: str | Path | None = None

    @property
    def paths(self) -> list[Path]:
        """Every input that the options name."""
        named = (*self.reference, self.mapping, self.water_table, self.dem, self.decisions, self.logo)
        return [Path(path) for path in named if path]


def check_options(options: Options) -> None:
    """Raise, before any work is done, for what would fail every submittal alike."""
    load_rules(options.rules)
    for path in options.paths:
        if not path.exists():
            raise SitingError(f"{path} does not exist. Check the path.")
    load_mapping(as_path(options.mapping))
    for role in options.none_of:
        if role not in tuple(Role):
            raise SitingError(f"none-of holds “{role}”, which is not a role. {nearest(role, Role)}")
    if options.flow_azimuth is not None and not math.isfinite(options.flow_azimuth):
        raise SitingError("The flow azimuth is not a number. Give degrees clockwise from true north.")
    if options.z_unit not in (None, "ft", "m"):
        raise SitingError(f"The height unit is “{options.z_unit}”. Give ft or m.")
    as_date(options.received)
    as_date(options.information_added)


def as_path(path: str | Path | None) -> Path | None:
    return Path(path) if path else None


def as_date(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise SitingError(f"“{text}” is not a date. Write it as YYYY-MM-DD.") from None


def split_roles(text: str) -> tuple[str, ...]:
    return tuple(word.strip().lower().replace(" ", "_") for word in re.split("[,;]", text) if word.strip())
