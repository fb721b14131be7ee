"""The site's areas, and the gaps and overlaps between its drainage areas."""

from collections.abc import Iterator

import numpy as np
import shapely

from ..geometry.adjacency import union_area_sqft
from ..geometry.arrays import Geometries
from ..site.model import Site
from ..text import acres, counted, listed, square_feet
from .model import UNKNOWN, Standard


def area_row(item: str, sqft: float | None, working: str) -> Standard:
    if sqft is None:
        return Standard(item, UNKNOWN, "The layer that it needs was not given.")
    return Standard(item, acres(sqft), f"{square_feet(sqft)}. {working}".strip(), amount=sqft, unit="sq ft")


def drainage_area_rows(site: Site, least_sqft: float) -> Iterator[Standard]:
    areas = site.drainage_areas
    if not len(areas):
        return
    one, other = shapely.STRtree(areas.geometry).query(areas.geometry, "intersects")
    one, other = one[one < other], other[one < other]
    shared = shapely.area(shapely.intersection(areas.geometry[one], areas.geometry[other]))
    overlaps = sorted(
        f"{' and '.join(sorted((areas.names[a], areas.names[b])))} ({square_feet(sqft)})"
        for a, b, sqft in zip(one, other, shared, strict=True)
        if sqft > least_sqft
    )
    total = round(float(shared[shared > least_sqft].sum()))
    yield Standard(
        "Overlaps between drainage areas", square_feet(total) if total else "None", listed(overlaps), "", total, "sq ft"
    )
    covered = shapely.union_all(areas.geometry)
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(covered))))
    ground = shapely.union_all([filled, *(site.disturbance if len(site.disturbance) else site.site).geometry])
    sizes = shapely.area(shapely.get_parts(ground.difference(covered)))
    gaps = sizes[sizes > least_sqft]
    total = round(float(gaps.sum()))
    working = f"Disturbed or enclosed ground in no drainage area: {counted(len(gaps), 'piece')}." if total else ""
    yield Standard("Gaps between drainage areas", square_feet(total) if total else "None", working, "", total, "sq ft")


def disturbed_ground(site: Site) -> Geometries:
    """The disturbance, or failing that the whole site, with the new surfaces and the practices."""
    return site.works if len(site.disturbance) else np.concatenate([site.site.geometry, site.works])


def connected_sqft(site: Site, disturbed_only: bool = False) -> float:
    surfaces = site.impervious
    shapes = surfaces.geometry.copy()
    if disturbed_only and len(site.disturbance):
        old = np.array([bool(surface.existing) for surface in surfaces.facts], bool)
        shapes[old] = shapely.intersection(shapes[old], shapely.union_all(site.disturbance.geometry))
    return union_area_sqft(shapes[np.array([surface.connected is not False for surface in surfaces.facts], bool)])
