"""Distances, edge to edge. Every decision is made by these; buffers only draw."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from .model import Floats, Geometries, Geometry, Indices, geometries
from .parallel import in_chunks
from .progress import cancellable, checkpoint

PIECE_VERTICES = 400
# Past this many subjects in its box, a piece repays the index that GEOS builds for it.
CROWD = 24
STRETCHES = 12
PIECES_AT_ONCE = 500
# A distance is rounded before it meets a limit, so searches reach a little past the limit.
ROUNDING_FT = 0.01


@dataclass(frozen=True)
class Pieces:
    """Shapes cut small, so that a surface beside a great lake meets only the shore near it."""

    geometry: Geometries
    owner: Indices

    @staticmethod
    def of(shapes: Geometries) -> "Pieces":
        large = shapely.get_num_coordinates(shapes) > PIECE_VERTICES
        parts, owners = [shapes[~large]], [np.flatnonzero(~large)]
        for row in np.flatnonzero(large):
            parts.append(geometries(_cut(shapes[row])))
            owners.append(np.full(len(parts[-1]), row))
        return Pieces(np.concatenate(parts), np.concatenate(owners))


def _cut(shape: Geometry) -> list[Geometry]:
    done, waiting = [], [shape]
    while waiting:
        checkpoint()
        part = waiting.pop()
        west, south, east, north = part.bounds
        if shapely.get_num_coordinates(part) <= PIECE_VERTICES or max(east - west, north - south) < 50:
            done.append(part)
            continue
        # Off the middle, so that a cut does not fall on the vertices of a regular shape.
        if east - west > north - south:
            cut = west + (east - west) * 0.500713
            boxes = [(west - 1, south - 1, cut, north + 1), (cut, south - 1, east + 1, north + 1)]
        else:
            cut = south + (north - south) * 0.500713
            boxes = [(west - 1, south - 1, east + 1, cut), (west - 1, cut, east + 1, north + 1)]
        waiting += [half for half in _halves(part, boxes) if not half.is_empty]
    return done


def _halves(shape: Geometry, boxes: list[tuple[float, float, float, float]]) -> list[Geometry]:
    """The quick clip promises nothing, so it is used only where it has lost nothing."""
    size = shapely.area if shape.area else shapely.length
    try:
        halves = [shapely.clip_by_rect(shape, *box) for box in boxes]
        if size(shape) and abs(size(halves).sum() - size(shape)) <= 1e-9 * size(shape):
            return halves
    except shapely.errors.GEOSException:
        pass
    return [shapely.intersection(shapely.make_valid(shape), shapely.box(*box)) for box in boxes]


@dataclass(frozen=True)
class Pairs:
    """Subjects and sources that are near each other, with the shortest line of each pair."""

    subject: Indices
    source: Indices
    distance_ft: Floats
    line: Geometries
    # Each near piece of a source, and the pair that it belongs to, in the order of the pairs.
    piece: Indices
    piece_pair: Indices
    pieces: Pieces

    def __len__(self) -> int:
        return len(self.subject)

    def rows(self) -> list[tuple[int, int, int, float]]:
        """(pair, subject, source, distance) in plain numbers."""
        columns = self.subject.tolist(), self.source.tolist(), self.distance_ft.tolist()
        return list(zip(range(len(self)), *columns, strict=True))

    def pieces_of(self, chosen: Indices) -> tuple[Indices, Indices]:
        """The near pieces of the chosen pairs: the place of each one's pair in `chosen`, and the piece."""
        starts, ends = np.searchsorted(self.piece_pair, [chosen, chosen + 1])
        at = np.repeat(np.arange(len(chosen)), ends - starts)
        return at, self.piece[starts[at] + np.arange(len(at)) - np.searchsorted(at, at)]


def near_pairs(subjects: Geometries, sources: Geometries | Pieces, reach_ft: Floats | float) -> Pairs:
    """Every subject and source that lie within the source's reach of each other."""
    pieces = sources if isinstance(sources, Pieces) else Pieces.of(sources)
    reach = reach_ft[pieces.owner] if isinstance(reach_ft, np.ndarray) else np.full(len(pieces.owner), reach_ft)
    reach = reach + ROUNDING_FT
    tree = shapely.STRtree(subjects)

    def measured(rows: Indices) -> NDArray[np.void]:
        at, subject = _candidates(tree, pieces.geometry[rows], reach[rows])
        found = np.empty(len(at), [("piece", np.intp), ("subject", np.intp), ("distance", float), ("line", object)])
        found["piece"], found["subject"] = rows[at], subject
        found["line"] = in_chunks(shapely.shortest_line, subjects[subject], pieces.geometry[rows[at]])
        found["distance"] = shapely.length(found["line"])
        return found[found["distance"] <= reach[rows[at]]]

    near = in_chunks(measured, np.arange(len(reach)), size=PIECES_AT_ONCE)
    piece, subject, distance, lines = near["piece"], near["subject"], near["distance"], near["line"]
    source = pieces.owner[piece]
    order = np.lexsort((piece, distance, source, subject))
    piece, subject, source = piece[order], subject[order], source[order]
    first = np.ones(len(order), bool)
    first[1:] = (subject[1:] != subject[:-1]) | (source[1:] != source[:-1])
    return Pairs(
        subject[first], source[first], distance[order[first]], lines[order[first]], piece, np.cumsum(first) - 1, pieces
    )


def _boxes(shapes: Geometries, margin_ft: Floats) -> Geometries:
    return shapely.box(*(shapely.bounds(shapes) + margin_ft[:, None] * np.array([-1, -1, 1, 1])).T)


def _candidates(subjects: shapely.STRtree, pieces: Geometries, reach_ft: Floats) -> tuple[Indices, Indices]:
    """Pairs of a piece and a subject that may be within reach: by their boxes, unless a box holds a crowd."""
    piece, subject = subjects.query(_boxes(pieces, reach_ft))
    beside = _beside(subjects.geometries, pieces, reach_ft, piece, subject)
    piece, subject = piece[beside], subject[beside]
    crowded = np.bincount(piece, minlength=len(pieces)) > CROWD

    def by_distance(rows: Indices) -> Indices:
        at, hit = subjects.query(pieces[rows], "dwithin", distance=reach_ft[rows])
        return np.stack([rows[at], hit])

    sifted = in_chunks(by_distance, np.flatnonzero(crowded), size=100)
    return np.append(piece[~crowded[piece]], sifted[0]), np.append(subject[~crowded[piece]], sifted[1])


def _beside(
    subjects: Geometries, pieces: Geometries, reach_ft: Floats, piece: Indices, subject: Indices
) -> NDArray[np.bool_]:
    """Which pairs to keep. A winding line's box is mostly empty, so the boxes of its stretches are asked instead."""
    keep = shapely.get_dimensions(pieces)[piece] != 1
    lines, which = np.unique(piece[~keep], return_inverse=True)
    if not len(lines):
        return keep
    counts, points = shapely.get_num_coordinates(pieces[lines])[:, None], shapely.get_coordinates(pieces[lines])
    cuts = np.cumsum(counts)[:, None] - counts + (counts - 1) * np.arange(STRETCHES + 1) // STRETCHES
    starts, ends = cuts[:, :-1], cuts[:, 1:]
    boxes = shapely.bounds(subjects[subject[~keep]]) + reach_ft[piece[~keep], None] * np.array([-1, -1, 1, 1])
    meets = np.ones((len(which), STRETCHES), bool)
    for axis, values in enumerate(points.T):
        low = np.minimum(np.minimum.reduceat(values, starts.ravel()).reshape(ends.shape), values[ends])
        high = np.maximum(np.maximum.reduceat(values, starts.ravel()).reshape(ends.shape), values[ends])
        meets &= (low[which] <= boxes[:, axis + 2, None]) & (high[which] >= boxes[:, axis, None])
    keep[~keep] = meets.any(axis=1)
    return keep


def touching(shapes: Geometries, asked: Indices, gap_ft: Floats | float) -> tuple[Indices, Indices]:
    """Pairs of different shapes, the first among `asked`, within the greater of their gaps of each other."""
    gap = np.broadcast_to(gap_ft, len(shapes)) + ROUNDING_FT / 2
    at, other = shapely.STRtree(_boxes(shapes, gap)).query(shapes[asked])
    is_asked = np.isin(np.arange(len(shapes)), asked)
    # A pair of two that were both asked for is tested once, and given both ways round.
    once = (asked[at] < other) | ~is_asked[other]
    one, other = asked[at][once], other[once]
    sizes, limit = shapely.get_num_coordinates(shapes), np.maximum(gap[one], gap[other])
    small = np.maximum(sizes[one], sizes[other]) <= PIECE_VERTICES
    close = np.zeros(len(one), bool)
    close[small] = in_chunks(shapely.dwithin, shapes[one[small]], shapes[other[small]], limit[small], size=500)
    large = np.where(sizes[one] > sizes[other], one, other)[~small]
    shapely.prepare(shapes[large])
    close[~small] = shapely.dwithin(shapes[large], shapes[(one + other)[~small] - large], limit[~small])
    shapely.destroy_prepared(shapes[large])
    back = close & is_asked[other]
    return np.append(one[close], other[back]), np.append(other[close], one[back])


def groups(count: int, one: Indices, other: Indices) -> Indices:
    """A label for each of `count` things, the same for all that the pairs link together."""
    parent = list(range(count))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = item = parent[parent[item]]
        return item

    for a, b in zip(cancellable(one.tolist()), other.tolist(), strict=True):
        parent[root(a)] = root(b)
    return np.array([root(item) for item in range(count)], dtype=np.intp)


def union_area_sqft(shapes: Geometries) -> float:
    """The ground that the shapes cover, overlaps counted once."""
    one, other = touching(shapes, np.arange(len(shapes)), 0.0)
    label = groups(len(shapes), one, other)
    total = 0.0
    for members in np.split(np.argsort(label), np.flatnonzero(np.diff(np.sort(label))) + 1):
        checkpoint()
        total += shapes[members[0]].area if len(members) == 1 else shapely.union_all(shapes[members]).area
    return round(total)


def covers_at_least(shapes: Geometries, area_sqft: float) -> bool:
    """Whether the shapes cover this much. A county is settled by its few largest."""
    largest_first = shapes[np.argsort(-shapely.area(shapes))]
    count = 64
    while union_area_sqft(largest_first[:count]) < area_sqft:
        if count >= len(shapes):
            return False
        count *= 8
    return True
