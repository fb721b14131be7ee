"""Put each layer on the earth: adopt a missing CRS only where that lands it on the site."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyproj
import shapely

from ...core.errors import SitingError
from ...core.geometry.arrays import Floats
from ...core.terms import CONSTRAINTS, Role
from ...core.text import listed
from ..raw_layer import Box, Rows, box_around
from ..schema.layers import Layer
from .crs import FT_PER_DEGREE, Projections

MILE_FT = 5280.0
NEAR_FT = 10 * MILE_FT
WISCONSIN = (-93.0, 42.4, -86.2, 47.4)
USUAL_SYSTEMS = (
    *(
        "EPSG:7614",
        "EPSG:8158",
        "EPSG:7555",
        "EPSG:8157",
        "EPSG:3071",
        "EPSG:3070",
        "EPSG:2289",
        "EPSG:2288",
        "EPSG:2287",
    ),
    *("EPSG:32154", "EPSG:32153", "EPSG:32152", "EPSG:26916", "EPSG:26915", "EPSG:4326", "EPSG:3857"),
)


@dataclass
class ReadLayer:
    """A layer that has been read whole, in its own coordinates."""

    layer: Layer
    rows: Rows
    crs: str | None

    @property
    def drawn(self) -> bool:
        return bool(len(self.corners))

    @cached_property
    def corners(self) -> Floats:
        """The south-west and north-east corners of every feature, in pairs."""
        bounds = shapely.bounds(self.rows.geometry)
        return np.asarray(bounds[~np.isnan(bounds[:, 0])].reshape(-1, 2))


def apart_ft(boxes: Floats, extent: Box) -> Floats:
    """From each box to the extent, all in degrees."""
    low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
    gap = np.maximum(np.maximum(low - extent[2:], extent[:2] - high), 0)
    return np.asarray(np.hypot(gap[:, 0] * math.cos(math.radians(extent[1])), gap[:, 1]) * FT_PER_DEGREE)


def extent_of(read: ReadLayer, projections: Projections) -> Box:
    """In degrees."""
    (west, south, east, north), crs = box_around(read.corners.reshape(-1, 4)), read.crs or ""
    lonlat = projections.degrees(crs, np.array([(west, south), (west, north), (east, south), (east, north)]))
    if not np.isfinite(lonlat).all():
        raise misplaced(read.layer, projections.name(crs))
    return (*lonlat.min(axis=0).tolist(), *lonlat.max(axis=0).tolist())


def misplaced(layer: Layer, crs_name: str) -> SitingError:
    return SitingError(
        f"{layer.source.title} has coordinates that cannot be in {crs_name}, the system that it states. "
        "Set its true coordinate system and save it again."
    )


def anchor_of(reads: list[ReadLayer]) -> ReadLayer | None:
    """The layer that says where the site is: the first in the order of the roles."""
    placed = [read for read in reads if read.crs and read.drawn]
    return min(
        placed,
        key=lambda read: (read.layer.source.reference, list(Role).index(read.layer.role or Role.SITE)),
        default=None,
    )


def settle_systems(reads: list[ReadLayer], given_crs: str | None, projections: Projections) -> list[str]:
    """Give every layer with features a CRS, or raise. Returns what was assumed."""
    notes = []
    for read in reads:
        if projections.system(read.crs) is None:
            read.crs = given_crs
            if given_crs and read.drawn:
                notes.append(
                    f"{read.layer.source.title} states no coordinate system; {projections.name(given_crs)} was given."
                )
    own = [read for read in reads if not read.layer.source.reference]
    anchor = anchor_of(own)
    site = extent_of(anchor, projections) if anchor else None
    siblings = list(dict.fromkeys(read.crs for read in sorted(own, key=lambda read: read is not anchor) if read.crs))
    for read in reads:
        if read.crs is None and read.drawn:
            read.crs = _adopted(read, siblings, site, projections)
            notes.append(
                f"{read.layer.source.title} states no coordinate system. It lies on the site in "
                f"{projections.name(read.crs)}, which its sibling layers use, so that was adopted."
            )
        if site and read.crs and read.layer.source.form == "table" and not read.layer.source.reference:
            notes += _unswapped(read, read.crs, site, projections)
    return notes


def _distance_ft(read: ReadLayer, crs: str, site: Box, projections: Projections) -> float:
    corners = read.corners
    ways = (corners, corners[:, ::-1]) if read.layer.source.form == "table" else (corners,)
    with np.errstate(invalid="ignore"):
        distances = np.concatenate([apart_ft(projections.degrees(crs, xy).reshape(-1, 4), site) for xy in ways])
    return float(np.nan_to_num(distances, nan=math.inf).min())


def _adopted(read: ReadLayer, siblings: list[str], site: Box | None, projections: Projections) -> str:
    # Wells and waters lie round a site, and the plan's own layers on it.
    reach = MILE_FT if read.layer.role in CONSTRAINTS else MILE_FT / 4
    fits = [crs for crs in siblings if site and _distance_ft(read, crs, site, projections) <= reach]
    places = [projections.degrees(crs, read.corners[:1]) for crs in fits]
    if fits and all(abs(place - places[0]).max() * FT_PER_DEGREE < 10 for place in places):
        return fits[0]
    systems = _fitting(read, site, projections)
    hint = f"It would fit {listed(systems, 12, 'or')}." if systems else "No usual Wisconsin system fits it."
    raise SitingError(
        f"{read.layer.source.title} has no usable coordinate system. {hint} Find out which it is, and give it "
        "with --crs (the CRS parameter in QGIS) or save it with the layer."
    )


def _fitting(read: ReadLayer, site: Box | None, projections: Projections) -> list[str]:
    """The Wisconsin systems that would put the layer at the site or, with no site, in their own area."""
    codes = list(USUAL_SYSTEMS)
    if site:
        area = pyproj.aoi.AreaOfInterest(*site)
        found = pyproj.database.query_crs_info("EPSG", pyproj.enums.PJType.PROJECTED_CRS, area)
        codes += [f"EPSG:{info.code}" for info in found if "WISCRS" in info.name and f"EPSG:{info.code}" not in codes]
    sample = ReadLayer(
        read.layer, read.rows.take(range(0, len(read.rows.numbers), 1 + len(read.rows.numbers) // 2000)), None
    )
    fitting = []
    for code in codes:
        if crs := projections.system(code):
            use = crs.area_of_use.bounds
            home = (*np.maximum(use[:2], WISCONSIN[:2]).tolist(), *np.minimum(use[2:], WISCONSIN[2:]).tolist())
            if _distance_ft(sample if sample.drawn else read, code, site or home, projections) <= (
                2 * MILE_FT if site else 0
            ):
                fitting.append(f"{code} ({crs.name})")
    return fitting


def _unswapped(read: ReadLayer, crs: str, site: Box, projections: Projections) -> list[str]:
    """Surveyors list northing first. A row that is far off, but at the site with its figures swapped, is swapped."""
    shapes, notes = read.rows.geometry, []
    points = np.flatnonzero(shapely.get_type_id(shapes) == 0)
    xy = shapely.get_coordinates(shapes[points])
    with np.errstate(invalid="ignore"):
        given, swapped = (apart_ft(np.tile(projections.degrees(crs, own), 2), site) for own in (xy, xy[:, ::-1]))
    for at in np.flatnonzero(~(given <= MILE_FT) & (swapped <= MILE_FT)):
        shapes[points[at]] = shapely.Point(xy[at, ::-1])
        notes.append(
            f"{read.layer.source.title}, row {read.rows.numbers[points[at]]}: its easting and northing were swapped."
        )
    # In a table typed for this site, a row in another county is a slip of the finger.
    if (np.fmin(given, swapped) <= NEAR_FT).any() and len(points) <= 200:
        shapes[points[~(np.fmin(given, swapped) <= NEAR_FT)]] = None
    del read.corners
    return notes


def unread_points(layers: list[Layer], reads: list[ReadLayer], plan: ReadLayer, projections: Projections) -> list[str]:
    """A table that was not used, yet whose figures lie at the site if they are coordinates, may hold a well.

    It is not read by guess: surveyors list northing first or easting first, and both ways can land near the site.
    """
    systems = list(dict.fromkeys([*(read.crs for read in reads if read.crs), *USUAL_SYSTEMS]))

    def at_the_site(pairs: Floats) -> bool:
        site = extent_of(plan, projections)
        with np.errstate(invalid="ignore"):
            return any(
                (apart_ft(np.tile(projections.degrees(crs, xy), 2), site) <= MILE_FT).any()
                for crs in filter(projections.system, systems)
                for xy in (pairs, pairs[:, ::-1])
            )

    return [
        f"{layer.source.title} was not used, but it seems to list points at the site. Send it as a CSV file with the "
        "headings northing and easting, or map its columns or ignore it in a mapping file."
        for layer in layers
        if layer.source.pairs and not (layer.role or layer.ignored) and at_the_site(np.array(layer.source.pairs))
    ]
