"""What fetched reference data shows of one site, and what it leaves unchecked."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ...core.site.model import Features
from ...core.site.notes import Note, Topic
from ...core.terms import AnyRole, Role
from ...core.text import counted, feet, listed, sentence
from ...gdal_settings import has_gdal
from ..fetched import DEM, FetchedLayer, State
from ..raw_layer import Box

# No list has every well or every sinkhole, so an empty one settles only these.
SETTLED_BY_AN_EMPTY_MAP = (Role.WATERS, Role.CONTAMINATION)


@dataclass(frozen=True)
class Coverage:
    # The records of each fetched file.
    files: tuple[tuple[FetchedLayer, ...], ...]
    # The plan's box, in degrees.
    plan: Box
    reach_ft: float

    def _covers(self, record: FetchedLayer) -> bool:
        return record.covers(self.plan, self.reach_ft)

    @cached_property
    def _records(self) -> list[FetchedLayer]:
        """An office may keep a file for each site. Those of other sites count only if none is of this one."""
        here = [file for file in self.files if any(map(self._covers, file))]
        return [record for file in here or self.files for record in file]

    @cached_property
    def usable(self) -> list[FetchedLayer]:
        return [record for record in self._records if record.whole and self._covers(record)]

    @cached_property
    def lacking(self) -> list[FetchedLayer]:
        """A layer that was replaced is not lacking, though its fallback may be."""
        had = {record.title for record in self.usable}
        wanted = (record for record in self._records if record.state is not State.REPLACED)
        return list({record.title: record for record in wanted if record.title not in had}.values())

    @property
    def dem(self) -> Path | None:
        """An office's own comes after the state's in a catalogue, and is preferred."""
        rasters = [record.raster for record in self.usable if record.role == DEM and has_gdal()]
        return Path(rasters[-1]) if rasters else None

    def judged(self, role: AnyRole, features: Features[Any], sent: bool) -> Features[Any]:
        """The features, with what can be concluded from them. `sent` says that the submittal has a layer of these."""
        if lacking := [record for record in self.lacking if record.role == role]:
            causes = "; ".join(map(_why_lacking, lacking))
            return replace(features, missing=f"{causes}. Fetch the reference data again")
        # A list of the resource waters says nothing of the other waters.
        maps = [record for record in self.usable if record.role == role and "class" not in record.implied]
        if not features.missing or not maps or sent or features.unplaced:
            return features
        if role in SETTLED_BY_AN_EMPTY_MAP:
            return replace(features, missing="")
        titles = listed(f"“{record.title}”" for record in maps)
        return replace(features, missing=f"{titles} lists none nearby, which does not show that there are none")

    def knows_resource_waters(self, otherwise: bool) -> bool:
        """Whole lists settle it even if they are empty. Without any, the office's own data may."""
        if any("class" in record.implied for record in self.lacking):
            return False
        return otherwise or any("class" in record.implied for record in self.usable)

    def notes(self) -> list[Note]:
        notes = [Note(Topic.LAYER, _provenance(record)) for record in self.usable]
        notes += [
            Note(Topic.WARNING, f"{sentence(_why_lacking(record))}.") for record in self.lacking if record.role == DEM
        ]
        notes += [
            Note(Topic.WARNING, f"{sentence(_why_lacking(record))}, so its fallback was used.")
            for record in self._records
            if record.state is State.REPLACED
        ]
        for record in self.usable:
            if record.role == Role.WELLS and record.features:
                rough = f", and places them only to about {feet(record.accuracy_ft)}" if record.accuracy_ft else ""
                notes.append(Note(Topic.CAVEAT, f"The fetched layer “{record.title}” may lack some wells{rough}."))
            if record.ends_nearby:
                text = f"The fetched layer “{record.title}” ends near the site, and shows nothing beyond its edge."
                notes.append(Note(Topic.CAVEAT, text))
        return notes


def _why_lacking(record: FetchedLayer) -> str:
    layer = f"the layer “{record.title}” from {record.publisher}"
    return f"{layer} was fetched for another area" if record.whole else f"{layer} is missing, as {record.problem}"


def _provenance(record: FetchedLayer) -> str:
    held = "" if record.raster else f", with {counted(record.features, 'feature')} round the site"
    url = record.moved_to or record.url
    return f"Layer “{record.title}” was fetched from {record.publisher} on {record.fetched_on}{held} ({url})."
