"""Draw the example: Fox Hollow Market, an invented 12-acre shopping site in Sheboygan County.

python -P tools/make_example.py examples
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from osgeo import gdal, ogr, osr
from shapely import LineString, Point, Polygon, box

ORIGIN, EPSG = np.array([201_000, 169_000]), 7614


def smooth(points: list[tuple[float, float]], closed: bool = False) -> Any:
    """Corners cut twice, as a surveyor's flags would run."""
    xy = np.array(points, float)
    for _ in range(2):
        start, end = (xy, np.roll(xy, -1, axis=0)) if closed else (xy[:-1], xy[1:])
        cut = np.stack([0.75 * start + 0.25 * end, 0.25 * start + 0.75 * end], axis=1).reshape(-1, 2)
        xy = cut if closed else np.concatenate([xy[:1], cut, xy[-1:]])
    return Polygon(xy.round(2)) if closed else LineString(xy.round(2))


CREEK = smooth([(800, 900), (750, 720), (765, 560), (725, 430), (740, 300), (735, 160), (715, 60), (715, -5)])
DOWNSTREAM = smooth([(715, -75), (715, -130), (750, -220), (730, -340)])
MEADOW = smooth([(560, 640), (590, 540), (660, 500), (770, 490), (790, 600), (760, 700), (620, 715)], closed=True)
CANARY = Polygon([(15, 30), (150, 30), (185, 60), (185, 130), (150, 165), (60, 175), (15, 140)])
GRADED = Polygon([(215, 0), (640, 0), (690, 150), (690, 400), (545, 470), (530, 620), (30, 620), (30, 215), (215, 215)])
NORTH_WEST, SOUTH = box(30, 215, 500, 620), box(215, 0, 362, 215)
SOUTH_EAST = Polygon([(362, 0), (640, 0), (690, 150), (690, 355), (500, 355), (500, 215), (362, 215)])
POST = {"phase": "post", "tc_min": 10.0}
SOIL = {"rock_el": "NE", "end_el": 646.0, "layer_ft": 5.0, "fines_pct": 22.0, "texture": "sandy loam"}

LAYERS: dict[str, list[tuple[Any, dict[str, Any]]]] = {
    "site": [
        (
            box(0, 0, 792, 660),
            {"name": "Fox Hollow Market", "dev_type": "new", "land_use": "commercial", "cn_perv": 61.0}
            | {"tss_pct": 76.5, "tp_pct": 48.0, "infil_pct": 91.0, "storm_type": "MSE4", "model": "WinSLAMM"},
        ),
    ],
    "disturbance": [(GRADED, {"name": "Grading limit"})],
    "impervious": [
        (box(215, 440, 400, 580), {"name": "Grocery", "surface": "roof", "drains_to": "UG-3"}),
        (box(435, 470, 520, 560), {"name": "Shops", "surface": "roof", "drains_to": "UG-3"}),
        (box(160, 520, 215, 580), {"name": "Dock", "surface": "loading", "drains_to": "IB-1"}),
        (box(215, 425, 400, 440), {"name": "Front walk", "surface": "sidewalk", "drains_to": "IB-1"}),
        (box(215, 235, 500, 425), {"name": "Main lot", "surface": "parking"}),
        (box(500, 235, 667.5, 345), {"name": "East lot", "surface": "parking"}),
        (box(330, 0, 362, 235), {"name": "Entrance", "surface": "driveway", "drains_to": "none"}),
        (
            box(362, 70, 480, 170) - box(390, 100, 455, 140),
            {"name": "Pumps", "surface": "fueling", "drains_to": "BR-2"},
        ),
        (box(390, 100, 455, 140), {"name": "Pump canopy", "surface": "fueling_roof", "drains_to": "BR-2"}),
        (
            box(197.6, 0, 203.6, 235),
            {"name": "West walk", "surface": "sidewalk", "drains_to": "none", "connected": "no"},
        ),
        (
            box(690, 196, 780, 204),
            {"name": "Footbridge", "surface": "sidewalk", "drains_to": "none", "exemption": "crossing"},
        ),
    ],
    "infiltration": [
        (
            box(75, 325, 135, 455).buffer(20, quad_segs=4),
            {
                "name": "IB-1",
                "type": "basin",
                "bottom_el": 668.0,
                "subsurface": "no",
                "regional": "no",
                "pretreated": "yes",
                "drains_to": "South Pond",
            },
        ),
        (
            box(525, 90, 595, 160).buffer(12, quad_segs=4),
            {"name": "BR-2", "type": "bioretention", "bottom_el": 662.0, "subsurface": "no", "regional": "no"}
            | {"drains_to": "South Pond"},
        ),
        (
            box(525, 365, 600, 405),
            {"name": "UG-3", "type": "chamber", "bottom_el": 663.0, "subsurface": "yes", "regional": "no"}
            | {"drains_to": "South Pond"},
        ),
    ],
    "borings": [
        (Point(105, 350), SOIL | {"name": "B-1", "gw_el": 661.2, "rate_inhr": 1.6}),
        (Point(575, 105), SOIL | {"name": "B-2", "gw_el": 658.0, "rate_inhr": 1.6}),
        (Point(612, 385), SOIL | {"name": "B-3", "gw_el": 657.4, "rate_inhr": 0.5}),
    ],
    "drainage_areas": [
        (NORTH_WEST, POST | {"name": "DA-1", "drains_to": "IB-1", "cn": 80.0, "tc_min": 12.0}),
        (SOUTH_EAST, POST | {"name": "DA-2", "drains_to": "BR-2", "cn": 72.0}),
        (SOUTH, POST | {"name": "DA-3", "drains_to": "South Pond"}),
        (GRADED - NORTH_WEST - SOUTH_EAST - SOUTH, POST | {"name": "DA-4", "drains_to": "UG-3"}),
        (GRADED, {"name": "Field", "phase": "pre", "cover": "cropland", "tc_min": 25.0}),
    ],
    "ponds": [(box(243, 40, 303, 190).buffer(15, quad_segs=4), {"name": "South Pond", "outfall": "Road ditch"})],
    "stages": [
        (None, {"pond": "South Pond", "elev": elevation, "area_sqft": sqft})
        for elevation, sqft in ((661.0, 7600.0), (663.0, 10_800.0), (666.0, 16_000.0))
    ],
    "outlets": [
        (None, {"pond": "South Pond", "type": "orifice", "elev": 661.0, "diam_in": 6.0}),
        (None, {"pond": "South Pond", "type": "weir", "elev": 663.0, "length_ft": 1.5}),
    ],
    "soils": [
        (box(-100, -100, 560, 760), {"name": "Sandy loam", "hsg": "B"}),
        (box(560, -100, 900, 760), {"name": "Silt loam", "hsg": "C"}),
    ],
    "wetlands": [
        (MEADOW, {"name": "W-1", "class": "sedge meadow"}),
        (CANARY, {"name": "W-2", "class": "reed canary grass"}),
    ],
    "streams": [
        (CREEK, {"name": "Alder Creek", "class": "ordinary", "channel_ft": 8.0}),
        (LineString([(715, -5), (715, -75)]), {"name": "Road culvert", "enclosed": "yes"}),
        (DOWNSTREAM, {"name": "Lower Alder Creek", "class": "ordinary", "channel_ft": 8.0}),
    ],
    "wells": [
        (Point(-343.5, 400), {"name": "Muni 3", "type": "community"}),
        (Point(115, 715), {"name": "Farmhouse", "type": "private"}),
    ],
    "conduits": [(Point(900, -790), {"name": "S-1", "type": "sinkhole"})],
    "contamination": [(Point(100, 235), {"name": "Old farm tank"})],
}


def write_layers(path: Path, system: Any) -> None:
    dataset = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    for name, features in LAYERS.items():
        first = features[0][0]
        kind = ogr.CreateGeometryFromWkb(first.wkb).GetGeometryType() if first else ogr.wkbNone
        layer = dataset.CreateLayer(name, first and system, kind, ["SPATIAL_INDEX=NO"])
        for field, value in {field: value for _, values in features for field, value in values.items()}.items():
            layer.CreateField(ogr.FieldDefn(field, ogr.OFTReal if isinstance(value, float) else ogr.OFTString))
        for shape, values in features:
            feature = ogr.Feature(layer.GetLayerDefn())
            if shape:
                feature.SetGeometry(ogr.CreateGeometryFromWkb(shapely.transform(shape, lambda xy: xy + ORIGIN).wkb))
            for field, value in values.items():
                feature[field] = value
            layer.CreateFeature(feature)
    dataset.Close()


def write_raster(path: Path, system: Any, bounds: tuple[int, int, int, int], cell: int, height: Any) -> None:
    west, south, east, north = bounds
    x, y = np.meshgrid(np.arange(west, east, cell) + cell / 2, np.arange(north, south, -cell) - cell / 2)
    options = ["COMPRESS=DEFLATE", "PREDICTOR=3"]
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), x.shape[1], x.shape[0], 1, gdal.GDT_Float32, options)
    dataset.SetGeoTransform((ORIGIN[0] + west, cell, 0, ORIGIN[1] + north, 0, -cell))
    dataset.SetSpatialRef(system)
    dataset.GetRasterBand(1).SetUnitType("ft")
    dataset.GetRasterBand(1).WriteArray(np.round(height(x, y) * 128) / 128)
    dataset.Close()


def ground(x: Any, y: Any) -> Any:
    """A plain that falls gently east, cut by a ravine that is deepest beside the east lot."""
    from_creek = shapely.distance(shapely.points(x, y), LineString([*CREEK.coords, *DOWNSTREAM.coords]))
    bank_ft = 8 + 20 * np.exp(-(((y - 280) / 130) ** 2))
    return 672 - 0.008 * x + 0.002 * y - 0.3 * np.clip(bank_ft + 4 - np.maximum(from_creek, 4), 0, None)


def main(folder: Path) -> None:
    gdal.UseExceptions()
    system = osr.SpatialReference()
    system.ImportFromEPSG(EPSG)
    (folder / "Fox Hollow.gpkg").unlink(missing_ok=True)
    write_layers(folder / "Fox Hollow.gpkg", system)
    write_raster(folder / "dem.tif", system, (450, -450, 1050, 1020), 3, ground)
    write_raster(folder / "water_table.tif", system, (-1500, -2000, 2100, 1700), 50, lambda x, y: 662 - 0.0075 * x)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
