"""One marker on the map for each feature, with the numbers of all its comments."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

import shapely

from ..core.checks.findings import Finding
from ..core.progress import cancellable
from ..core.review.numbering import in_sequence

# Findings on one subject that lie farther apart than this, as on two sides of a large lot, get a marker each.
ONE_MARKER_FT = 25.0
MOST_NUMBERS = 6


def markers_of(findings: list[Finding], numbers: Mapping[str, str] | None = None) -> dict[str, str]:
    """Each marker's text, by the id of the finding that bears it: the first of those that it stands for.

    `numbers` has those of the findings that a map shows by their question's number.
    """
    on_subject: dict[str, list[tuple[str, Finding]]] = defaultdict(list)
    for finding in cancellable(findings):
        if finding.geometry is not None and finding.comment:
            on_subject[finding.subject].append(((numbers or {}).get(finding.finding_id, finding.comment), finding))
    markers = {}
    for items in on_subject.values():
        if len(items) == 1:
            markers[items[0][1].finding_id] = items[0][0]
            continue
        tree, left = shapely.STRtree([finding.geometry for _, finding in items]), set(range(len(items)))
        for at, (_, finding) in enumerate(items):
            reached, own = left & {at}, set()
            while reached:
                left -= reached
                own |= {items[other][0] for other in reached}
                near = tree.query(tree.geometries[list(reached)], "dwithin", ONE_MARKER_FT)[1]
                reached = left.intersection(near.tolist())
            if own:
                markers[finding.finding_id] = _text(own)
    return markers


def _text(numbers: set[str]) -> str:
    """`2, 4–7, 9.1`"""
    ordered = sorted(numbers, key=in_sequence)
    parts = []
    for _, pairs in groupby(enumerate(ordered), lambda pair: int(pair[1]) - pair[0] if pair[1].isdigit() else pair[1]):
        run = [number for _, number in pairs]
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts[:MOST_NUMBERS]) + (" …" if len(parts) > MOST_NUMBERS else "")
