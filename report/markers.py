"""One marker on the map for each feature, with the numbers of all its comments."""

from collections import defaultdict
from itertools import groupby

import shapely

from ..core.checks.findings import Finding
from .comments import Comment

# Findings on one subject that lie farther apart than this, as on two sides of a large lot, get a marker each.
ONE_MARKER_FT = 25.0
MOST_NUMBERS = 6


def markers_of(comments: list[Comment]) -> dict[str, str]:
    """Each marker's text, by the id of the finding that bears it: the worst of those that it stands for."""
    on_subject: dict[str, list[tuple[str, Finding]]] = defaultdict(list)
    for comment in comments:
        for number, finding in comment.items:
            if finding.geometry is not None:
                on_subject[finding.subject].append((number, finding))
    markers = {}
    for items in on_subject.values():
        if len(items) == 1:
            markers[items[0][1].finding_id] = items[0][0]
            continue
        tree, left = shapely.STRtree([finding.geometry for _, finding in items]), set(range(len(items)))
        for at, (_, finding) in enumerate(items):
            reached, numbers = left & {at}, set()
            while reached:
                left -= reached
                numbers |= {items[other][0] for other in reached}
                near = tree.query(tree.geometries[list(reached)], "dwithin", ONE_MARKER_FT)[1]
                reached = left.intersection(near.tolist())
            if numbers:
                markers[finding.finding_id] = _text(numbers)
    return markers


def _text(numbers: set[str]) -> str:
    """`2, 4–7, 9.1`"""
    ordered = sorted(numbers, key=lambda number: tuple(map(int, number.split("."))))
    parts = []
    for _, pairs in groupby(enumerate(ordered), lambda pair: int(pair[1]) - pair[0] if pair[1].isdigit() else pair[1]):
        run = [number for _, number in pairs]
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts[:MOST_NUMBERS]) + (" …" if len(parts) > MOST_NUMBERS else "")
