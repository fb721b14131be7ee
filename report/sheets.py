"""Which map sheets a review needs, and at what scale."""

import math
from dataclasses import dataclass

import shapely

from ..core.model import geometries
from ..core.review import Review
from .html_map import focus_of

# Feet to the inch. Kohler asks for site maps at no less than 1 inch = 100 ft (§ 20.45.090(A)(3)(a)).
SHEET_SCALES = (10, 20, 30, 40, 50, 60, 100)
OVERVIEW_SCALES = tuple(step * 10**power for power in range(1, 7) for step in (1, 2, 3, 4, 5, 6))
# A site that needs no more sheets than this is shown whole; a larger one only where it has findings.
WHOLE_SITE_SHEETS = 4
MOST_SHEETS = 100
OVERLAP = 0.06


@dataclass(frozen=True)
class Sheet:
    title: str
    ft_per_inch: float
    # West, south, east and north, in feet.
    bounds: tuple[float, float, float, float]


def sheets_of(review: Review, width_in: float, height_in: float) -> list[Sheet]:
    """The overview, then the sheets from the top left."""
    focus = focus_of(review)
    if focus is None:
        return []
    west, south, east, north = focus
    x, y = (west + east) / 2, (south + north) / 2
    needed = max((east - west) / width_in, (north - south) / height_in)

    def sheet(title: str, scale: float, x: float, y: float) -> Sheet:
        across, up = width_in * scale / 2, height_in * scale / 2
        return Sheet(title, scale, (x - across, y - up, x + across, y + up))

    scale = next((scale for scale in SHEET_SCALES if scale >= needed * 1.1), SHEET_SCALES[-1])
    step_x, step_y = width_in * scale * (1 - OVERLAP), height_in * scale * (1 - OVERLAP)
    columns = max(math.ceil((east - west - width_in * scale * OVERLAP) / step_x), 1)
    rows = max(math.ceil((north - south - height_in * scale * OVERLAP) / step_y), 1)
    centres = [
        (x + (column - (columns - 1) / 2) * step_x, y - (row - (rows - 1) / 2) * step_y)
        for row in range(rows)
        for column in range(columns)
    ]
    if len(centres) > WHOLE_SITE_SHEETS:
        # A condition can cover the whole site, so each finding earns only the sheet that holds its number.
        spots = shapely.STRtree(shapely.point_on_surface(geometries(finding.geometry for finding in review.findings)))
        cells = [shapely.box(cx - step_x / 2, cy - step_y / 2, cx + step_x / 2, cy + step_y / 2) for cx, cy in centres]
        centres = [centres[at] for at in sorted(set(spots.query(cells)[0].tolist()))] or [(x, y)]
    shown = centres[:MOST_SHEETS]
    cut = f" (the first {MOST_SHEETS} of {len(centres):,} sheets follow)" if len(centres) > MOST_SHEETS else ""
    # The overview takes in what the site was held against, such as a well 400 ft off.
    ends = [finding.dimension for finding in review.findings if finding.dimension is not None]
    west, south, east, north = shapely.total_bounds([shapely.box(*focus), *ends]).tolist()
    wide = max((east - west) / width_in, (north - south) / height_in, scale * 1.4) * 1.1
    overview = sheet(
        f"Overview{cut}", next(s for s in OVERVIEW_SCALES if s >= wide), (west + east) / 2, (south + north) / 2
    )
    return [overview, *(sheet(f"Sheet {at} of {len(shown)}", scale, *centre) for at, centre in enumerate(shown, 1))]
