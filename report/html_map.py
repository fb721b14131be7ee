"""The report's small map, as data for an SVG."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry import Point

from ..core.geometry.arrays import Geometry, geometries
from ..core.review.model import Review
from ..core.terms import CONSTRAINTS
from . import schema
from .contents import map_layers
from .styles import looks

WIDTH, HEIGHT = 860, 560
MOST_SHAPES = 4000
MOST_NUMBERS = 60
BADGE_PX = 22
# Its number and status, where it is, and where it points.
Badge = tuple[str, str, int, int, int, int]


@dataclass(frozen=True)
class Map:
    # (look, SVG path, whether it is an area), from the bottom up.
    paths: list[tuple[dict[str, Any], str, bool]]
    points: list[tuple[dict[str, Any], float, float, str]]
    badges: list[Badge]
    legend: list[tuple[dict[str, Any], str | None]]
    bar_px: float
    bar_ft: float
    north_deg: float
    width: int = WIDTH
    height: int = HEIGHT


def focus_of(review: Review) -> tuple[float, float, float, float] | None:
    """The bounds of the plan and its findings, in feet."""
    plan = [
        feature.geometry for feature in review.plan if feature.role not in (*CONSTRAINTS, "drainage_areas", "borings")
    ]
    shapes = geometries(plan + [finding.geometry for finding in review.findings] or [f.geometry for f in review.plan])
    return None if shapely.is_missing(shapes).all() else tuple(shapely.total_bounds(shapes).tolist())


def class_of(look: dict[str, Any], row: dict[str, Any]) -> dict[str, Any] | None:
    """The first class whose every condition the row meets, as QGIS's renderer would choose it."""
    for entry in look["classes"]:
        if all(row[name] in values for name, values in entry.get("when", {}).items()):
            low, high = entry.get("widths", (0, 0))
            if not high or low < row["protect_ft"] <= high:
                return dict(entry)
    return None


def map_of(review: Review) -> Map | None:
    focus = focus_of(review)
    if focus is None:
        return None
    west, south, east, north = focus
    scale = min(WIDTH / (east - west + 260), HEIGHT / (north - south + 260))
    middle, size = np.array([west + east, south + north]) / 2, np.array([WIDTH, HEIGHT])
    view = shapely.box(-20, -20, WIDTH + 20, HEIGHT + 20)

    def on_page(shapes: Any) -> Any:
        return shapely.transform(geometries(shapes), lambda xy: (xy - middle) * [scale, -scale] + size / 2)

    layers = map_layers(review)
    paths, points, legend, anchors = [], [], {}, []
    for table in reversed(schema.MAP_LAYERS):
        cells = layers[table].to_numpy(dtype=object)[:MOST_SHAPES]
        for values, shape in zip(cells[:, :-1], on_page(cells[:, -1]), strict=True):
            row = dict(zip(table.names, values, strict=True))
            look = class_of(looks()[table.name], row)
            if look is None or shape is None or not view.intersects(shape):
                continue
            legend[look["label"]] = (look, table.geometry)
            if table.geometry == schema.POINT:
                points += [
                    (look, round(x, 1), round(y, 1), row["name"]) for x, y in shapely.get_coordinates(shape).tolist()
                ]
                continue
            shape = shape if shape.length else shape.buffer(3)
            paths.append((look, _path(shape.simplify(0.15)), table.geometry == schema.AREA))
            if row.get("comment"):
                anchors.append((row["comment"], row["status"], shape.point_on_surface()))
    bar_ft = max(step * 10**power for power in range(7) for step in (1, 2, 5) if step * 10**power * scale <= WIDTH / 5)
    return Map(
        paths,
        points,
        _badges(anchors[::-1]),
        list(legend.values())[::-1],
        round(bar_ft * scale, 1),
        bar_ft,
        review.frame.north_deg,
    )


def _path(shape: Geometry) -> str:
    parts = shapely.get_parts(shapely.get_parts(shape))
    runs = shapely.get_rings(parts) if shape.area else parts
    return "".join(
        "M"
        + " ".join(f"{x:.1f},{y:.1f}" for x, y in shapely.get_coordinates(run).tolist())
        + ("Z" if shape.area else "")
        for run in runs
    )


def _badges(anchors: list[tuple[str, str, Point]]) -> list[Badge]:
    """Each number goes on the nearest free spot round its finding. On a crowded map a group shows its number once."""
    if len(anchors) > MOST_NUMBERS:
        anchors = [
            (number.partition(".")[0], status, point)
            for number, status, point in anchors
            if "." not in number or number.endswith(".1")
        ]
    turns = np.exp(1j * np.radians(np.arange(-45, 315, 45)))
    offsets = np.concatenate([turns * BADGE_PX * ring for ring in (1.2, 2.2, 3.2)])
    taken = [complex(point.x, point.y) for _, _, point in anchors]
    badges = []
    for (number, status, _), anchor in zip(anchors[:MOST_NUMBERS], taken[:], strict=False):
        spots = anchor + offsets
        room = abs(spots[:, None] - np.array(taken)).min(axis=1)
        spot = spots[np.minimum(room, BADGE_PX * 1.1).argmax()]
        taken.append(spot)
        badges.append((number, status, round(spot.real), round(spot.imag), round(anchor.real), round(anchor.imag)))
    return badges
