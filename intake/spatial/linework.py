"""Areas and points from a drawing's lines, hatches and blocks."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import shapely

from ...core.geometry.adjacency import groups
from ...core.geometry.arrays import Geometries, Geometry, geometries
from ...core.geometry.buffers import polygon_part
from ...core.terms import Role
from ..raw_layer import Rows
from .repair import made_valid

NOTHING = shapely.Polygon()
# Ends this near each other were meant to meet.
GAP_FT = 0.5
SAME_AREA = 0.98
# A well drawn as a circle no wider than this is at its centre.
SYMBOL_FT = 40.0
NARROWEST_WALK_FT = 3.5
POINT_ROLES = (Role.WELLS, Role.BORINGS, Role.CONDUITS, Role.CONTAMINATION)
# An outline inside another is an island in these. In a basin it is a contour, in a building a wall.
ISLAND_ROLES = (Role.IMPERVIOUS, Role.WATERS, Role.DISTURBANCE)


@dataclass
class Piece:
    row: int
    # Empty where the entity has no shape that can be used.
    geometry: Geometry
    hatched: bool = False


def closed_area(line: Geometry) -> Geometry | None:
    """What a line encloses, if all its parts close or very nearly."""
    areas = []
    for part in shapely.get_parts(line):
        points = shapely.get_coordinates(part)
        if len(points) < 4 or np.hypot(*(points[0] - points[-1])) > GAP_FT:
            return None
        areas.append(polygon_part(made_valid(shapely.Polygon(points))))
    # A loop that is given twice would cancel itself.
    distinct = {area.normalize().wkb: area for area in areas}.values()
    area = polygon_part(reduce(shapely.symmetric_difference, distinct, shapely.Polygon()))
    return area if area.area else None


def assembled(rows: Rows, role: Role, kind_of_layer: str | None) -> Rows:
    """A CAD layer's entities as the features that a person would see in it."""
    kinds = rows.entities or []
    skipped = ("text", "symbol" if role in POINT_ROLES else "insert")
    areas, lines, others = [], [], []
    for at, (shape, kind) in enumerate(zip(rows.geometry, kinds, strict=True)):
        if kind in skipped:
            continue
        if shape is None or shape.geom_type.endswith("Point"):
            others.append(Piece(at, shape or NOTHING))
        elif shape.geom_type.endswith("Polygon"):
            # GDAL may give a hatch's separate rings as one shell with holes.
            rings = shapely.get_rings(shapely.get_parts(shape))
            areas.append(
                Piece(at, closed_area(shapely.multilinestrings(rings)) or NOTHING, kind == "hatch" or len(rings) > 1)
            )
        else:
            lines += [Piece(at, part) for part in shapely.get_parts(shapely.get_parts(shape))]
    others += [piece for piece in areas if piece.geometry.is_empty]
    areas = [piece for piece in areas if not piece.geometry.is_empty]
    if kind_of_layer not in ("channel", "ditch"):
        closed, lines = _closed(lines)
        areas += closed
    if role in (Role.WELLS, Role.BORINGS):
        areas = _centres(areas)
    else:
        areas = _nested(_once(areas), role if role in ISLAND_ROLES and kind_of_layer != "roof" else None)
    # A line on or inside an area (a joint, a stripe, the cross in a symbol) adds nothing to it.
    drawn = shapely.buffer(
        geometries(piece.geometry for piece in areas), GAP_FT if role not in POINT_ROLES[:2] else SYMBOL_FT / 2
    )
    covered = shapely.union_all(drawn) if lines or others else None
    loose = [piece for piece in lines if not shapely.covers(covered, piece.geometry)]
    loose += [
        piece for piece in others if kinds[piece.row].endswith("insert") or not shapely.covers(covered, piece.geometry)
    ]
    pieces = sorted(areas + loose, key=lambda piece: piece.row)
    result = rows.take([piece.row for piece in pieces])
    result.geometry = geometries(piece.geometry or None for piece in pieces)
    _name_by_text(result, rows)
    return result


def _closed(lines: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The areas that the lines enclose, alone or end to end, and the lines left over."""
    areas, open_lines = [], []
    for piece in lines:
        area = closed_area(piece.geometry)
        if area is None:
            open_lines.append(piece)
        else:
            areas.append(Piece(piece.row, area))
    if len(open_lines) < 2:
        return areas, open_lines
    runs = [shapely.get_coordinates(piece.geometry) for piece in open_lines]
    ends = np.array([run[at] for run in runs for at in (0, -1)])
    points = shapely.points(ends)
    one, other = shapely.STRtree(points).query(points, "dwithin", GAP_FT)
    ends = ends[groups(len(ends), one, other)].reshape(-1, 2, 2)
    snapped = geometries(
        shapely.linestrings([first, *run[1:-1], last]) for run, (first, last) in zip(runs, ends, strict=True)
    )
    tree = shapely.STRtree(snapped)
    for face in shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(snapped)))):
        first = tree.query(face.exterior, "dwithin", 0.01).min()
        areas.append(Piece(open_lines[first].row, shapely.Polygon(face.exterior)))
    return areas, open_lines


def _once(areas: list[Piece]) -> list[Piece]:
    """Drop an outline that is a hatch's own edge, and anything drawn twice."""
    kept: list[Piece] = []
    edges: list[Geometry] = []
    boxes = np.zeros((0, 4))
    for piece in sorted(areas, key=lambda piece: not piece.hatched):
        shape = piece.geometry
        near = np.flatnonzero((abs(boxes - shapely.bounds(shape)) < 1).all(axis=1))
        if any(edges[at].intersection(shape).area >= SAME_AREA * edges[at].union(shape).area for at in near):
            continue
        kept.append(piece)
        own = [shape, *(shapely.polygons(shapely.get_rings(shapely.get_parts(shape))) if piece.hatched else ())]
        edges += own
        boxes = np.concatenate([boxes, shapely.bounds(own)])
    return kept


def _nested(areas: list[Piece], islands: Role | None) -> list[Piece]:
    """A hatch says for itself what is filled. In a role with `islands`, every other bare outline inwards is one."""
    shapes = geometries(piece.geometry for piece in areas)
    outer, inner = shapely.STRtree(shapes).query(shapes, "contains_properly" if islands else "contains")
    holders: dict[int, list[int]] = {}
    for holder, held in zip(outer.tolist(), inner.tolist(), strict=True):
        if holder != held:
            holders.setdefault(held, []).append(holder)
    dropped = set()
    for held, own in holders.items():
        nearest = own[shapely.area(shapes[own]).argmin()]
        parent = areas[nearest]
        if areas[held].hatched:
            continue
        if islands and not parent.hatched and len(own) % 2:
            if not _is_doubled(shapes[nearest], shapes[held], islands):
                parent.geometry = polygon_part(shapely.difference(parent.geometry, shapes[held]))
            dropped.add(held)
        elif not islands or parent.hatched:
            dropped.add(held)
    return [piece for at, piece in enumerate(areas) if at not in dropped]


def _is_doubled(outer: Geometry, inner: Geometry, role: Role) -> bool:
    """Whether the inner outline is a kerb, a silt fence or a second flagging. As an island it would erase the area."""
    if role is Role.IMPERVIOUS:  # a walk or a drive may well go round a great lawn
        return bool(2 * (outer.area - inner.area) / (outer.length + inner.length) < NARROWEST_WALK_FT)
    return bool(inner.area > outer.area / 2)


def _centres(areas: list[Piece]) -> list[Piece]:
    pieces = _nested(_once(areas), islands=None)
    for piece in pieces:
        if 2 * shapely.minimum_bounding_radius(piece.geometry) <= SYMBOL_FT:
            piece.geometry = shapely.centroid(piece.geometry)
    return pieces


def _name_by_text(features: Rows, entities: Rows) -> None:
    """A feature with exactly one text of its layer on it, or beside its point, takes that as its name."""
    texts = entities.columns.get("*text", [])
    rows = [at for at, text in enumerate(texts) if text and entities.geometry[at] is not None]
    if not rows or "name" not in features.columns:
        return
    shapes: Geometries = features.geometry
    reach = np.where(shapely.get_dimensions(shapes) == 2, 0.0, SYMBOL_FT / 2)
    feature, text = shapely.STRtree(entities.geometry[rows]).query(shapes, "dwithin", reach)
    for at in np.flatnonzero(np.bincount(feature, minlength=len(shapes)) == 1):
        if not any(values[at] for values in features.columns.values()):
            features.columns["name"][at] = texts[rows[text[feature == at][0]]]
