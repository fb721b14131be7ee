"""A drawing's texts, given to the features that they lie in or beside."""

import re
from collections import Counter
from typing import Any

import shapely

from ..raw_layer import Guessed, Rows

# The column of a text that could be a name. Its other columns are guesses at fields.
LABEL = "*label"
BESIDE_FT = 20.0


def apply_labels(features: Rows, texts: Rows) -> None:
    """Fill the features' blank cells, in place. Each text is for the nearest feature only."""
    if not texts.numbers or not features.numbers:
        return
    (text, feature), gaps = shapely.STRtree(features.geometry).query_nearest(
        texts.geometry, BESIDE_FT, return_distance=True, all_matches=False
    )
    own: dict[int, list[tuple[int, float]]] = {}
    for at, row, gap in zip(feature.tolist(), text.tolist(), gaps.tolist(), strict=True):
        own.setdefault(at, []).append((row, gap))
    names = {
        at: _name([(texts.columns[LABEL][row], gap) for row, gap in own[at]]) for at in own if LABEL in texts.columns
    }
    uses = Counter(names.values())
    for at, name in names.items():
        # A block's attributes name it, and “Asphalt pavement” in three outlines names none of them.
        if uses[name] == 1 and not any(values[at] for values in features.columns.values()):
            features.columns["name"][at] = name
    for column, cells in texts.columns.items():
        for at, rows in own.items():
            guesses = {cells[row].value: cells[row] for row, _ in rows if isinstance(cells[row], Guessed)}
            if len(guesses) == 1:
                (features.columns[column][at],) = guesses.values()


def _name(candidates: list[tuple[Any, float]]) -> str | None:
    """The one best text: inside before beside, and a tag such as RG-1 before words."""
    ranks = {name: (gap > 0, not re.search(r"\d", name)) for name, gap in candidates if name}
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    return best[0] if len(best) == 1 else None
