"""A plan that is sent twice, as shapefiles and as a geodatabase say, counts once."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import shapely

from ...core.progress import cancellable
from ...core.site.model import Features
from ...core.site.notes import Note, Topic
from ...core.text import counted
from .features import LayerFeatures


def drop_repeats(layers: list[LayerFeatures]) -> None:
    """Take from each of a role's layers the features that an earlier one has too: same name, facts and shape."""
    if len(layers) < 2:
        return
    # Equal shapes have equal boxes, so one figure for each box picks out the few that are worth comparing.
    marks = [made.features.bounds.round(2) @ np.sqrt([2, 3, 5, 7]) for made in layers]
    earlier: set[Hashable] = set()
    for at, made in enumerate(layers):
        features, others = made.features, np.concatenate(marks[:at] + marks[at + 1 :])
        rows = np.flatnonzero(np.isin(marks[at], others)).tolist()
        keys = {row: _key(features, row) for row in cancellable(rows)}
        if repeats := [row for row, key in keys.items() if key in earlier]:
            made.features = features.only(~np.isin(np.arange(len(features)), repeats))
            text = f"{made.layer.source.title} repeats {counted(len(repeats), 'feature')} of another layer."
            made.notes.append(Note(Topic.WARNING, f"{text} Each was counted once."))
        earlier.update(keys.values())


def _key(features: Features[Any], row: int) -> Hashable:
    """Formats differ in their precision, in where a ring starts, and in wrapping one polygon as several."""
    parts = shapely.normalize(shapely.get_parts(shapely.transform(features.geometry[row], lambda xy: xy.round(2))))
    name = features.names[row] if features.named[row] else ""
    return name, features.facts[row], float(features.slack_ft[row]), frozenset(shapely.to_wkb(parts))
