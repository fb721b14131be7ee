import http.server
import os
import threading

import pyproj
import pytest
from plans import basin, check, checked, cli, f, lake, notes, pad, point, review, rows, site, write
from shapely import Point, box

from stormwater_siting.core.errors import SitingError

pytestmark = pytest.mark.usefixtures("driver")
PLAN = {"infiltration": [basin(land_use="commercial")], "wells": [point(60, "W", type="private")]}
FOUND = ["violation P W 100 60"]


def distance(path, well, corner, crs):
    layers = {"wells": [f(Point(well))], "infiltration": [f(box(*corner, *(value + 1e-4 for value in corner)))]}
    return checked(write(path, layers, crs, move=False)).of("private_well")[0].measured


def test_degrees_and_web_mercator(tmp_path):
    assert distance(tmp_path / "a.gpkg", (-89.4, 43.07), (-89.4, 43.0702), "EPSG:4326") == pytest.approx(72.9, abs=0.05)
    assert distance(
        tmp_path / "b.gpkg", (-9952000, 5322632), (-9952000 + 22.86, 5322632), "EPSG:3857"
    ) == pytest.approx(54.9, abs=0.05)


@pytest.mark.parametrize("crs", ["EPSG:3071", "EPSG:2289", "EPSG:7555", "ESRI:103458", "EPSG:26916", "EPSG:8158+6360"])
def test_any_system_gives_the_same_findings(tmp_path, crs):
    assert checked(write(tmp_path / "plan", PLAN, crs)).said("private_well") == FOUND


def test_layers_in_different_systems(tmp_path):
    write(tmp_path / "plan.gpkg", {"infiltration": PLAN["infiltration"]})
    result = review(write(tmp_path / "plan.gpkg", {"wells": PLAN["wells"]}, "EPSG:4326"))
    assert result.findings[0].measured == 60
    assert "WGS 84" in notes(result, "Transformation")
    assert "good to" in notes(result, "Transformation")


@pytest.mark.parametrize(
    "prj",
    [None, "", 'LOCAL_CS["Site grid",UNIT["Foot_US",0.3048006096012192]]', "not WKT",
     'PROJCS["Unknown",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],PROJECTION["Unknown"],UNIT["Meter",1]]'],
)  # fmt: skip
def test_a_missing_system_is_adopted_from_siblings_or_refused(tmp_path, prj):
    def lose(name):
        (folder / f"{name}.prj").unlink()
        if prj is not None:
            (folder / f"{name}.prj").write_text(prj)

    folder = write(tmp_path / "plan", PLAN)
    lose("wells")
    assert checked(folder).said("private_well") == FOUND
    assert "adopted" in notes(review(folder), "Warning")
    lose("infiltration")
    with pytest.raises(SitingError, match=r"infiltration.*EPSG:7614.*--crs"):
        review(folder)
    assert checked(folder, crs="EPSG:7614").said("private_well") == FOUND


def test_a_system_that_misses_the_site_is_not_adopted(tmp_path):
    folder = write(tmp_path / "plan", {"infiltration": PLAN["infiltration"]})
    write(folder, {"wells": PLAN["wells"]}, "EPSG:3071")
    (folder / "wells.prj").unlink()
    with pytest.raises(SitingError, match=r"wells.*EPSG:3071.*--crs"):
        review(folder)


def test_a_system_that_cannot_be_right(tmp_path):
    write(tmp_path / "plan.gpkg", {"infiltration": PLAN["infiltration"]})
    with pytest.raises(SitingError, match=r"wells.*cannot be in WGS 84"):
        review(write(tmp_path / "plan.gpkg", {"wells": [f(Point(201_000, 169_000))]}, "EPSG:4326", move=False))
    with pytest.raises(SitingError, match="EPSG:99999"):
        review(tmp_path / "plan.gpkg", crs="EPSG:99999")


def test_distances_stay_true_across_the_state(tmp_path):
    geod, layers = pyproj.Geod(ellps="WGS84"), {"impervious": [], "lakes": []}
    for lon, lat in ((-87.2, 42.6), (-89.8, 44.5), (-92.5, 46.5)):
        west = geod.fwd(lon, lat, 90, 70 * 0.3048)[0]
        layers["lakes"].append(f(Point(lon, lat), class_="orw"))
        layers["impervious"].append(f(box(west, lat - 1e-4, west + 1e-4, lat + 1e-4)))
    found = checked(write(tmp_path / "a.gpkg", layers, "EPSG:4326", move=False)).of("protective_area")
    assert [x.measured for x in found] == pytest.approx([70] * 3, abs=0.05)
    layers["impervious"].append(f(box(-77, 39, -76.999, 39.001)))
    with pytest.raises(SitingError, match="stray feature"):
        review(write(tmp_path / "b.gpkg", layers, "EPSG:4326", move=False))


def test_a_site_whose_surfaces_lie_elsewhere_does_not_pass():
    result = check(site=site(box(0, 0, 900, 900)), waters=[lake()], impervious=[pad(90_000)])
    assert result.status("protective_area") == "not_checked"


def test_projs_network_is_never_used(tmp_path):
    asked = []

    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    write(tmp_path / "plan.gpkg", {"infiltration": PLAN["infiltration"]}, "EPSG:3071")
    write(tmp_path / "plan.gpkg", {"wells": PLAN["wells"]}, "EPSG:4269")
    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        network = {"PROJ_NETWORK": "ON", "PROJ_NETWORK_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        done = cli(
            "review", tmp_path / "plan.gpkg", "--rules", "kohler", "--out", tmp_path / "out", env=os.environ | network
        )
        server.shutdown()
    assert (done.returncode, asked) == (1, [])
    assert rows(tmp_path / "out/plan/review.gpkg", "select measured from violations")[0][0] == pytest.approx(60, abs=3)


@pytest.mark.parametrize(("x", "verdict"), [(590, "exempt"), (610, "review")])
def test_a_plan_that_lies_beside_its_site_earns_nothing(x, verdict):
    result = review({"site": site(box(0, 0, 100, 100)), "impervious": [pad(x)]})
    assert result.verdict == verdict
    assert ("within 500 ft of the site" in result.checks[-1].reason) == (verdict == "review")


def test_one_layer_on_the_wrong_datum():
    """NAD27's State Plane figures under NAD83's name are six miles out."""
    plan = {"site": site(none_of="infiltration"), "lakes": [lake()], "parking": [pad(900)]}
    assert review(plan).verdict == "pass"
    assert "“buildings” in plan has nothing within" in review(plan | {"buildings": [pad(31_500)]}).checks[-1].reason
    moved = review(plan | {"wetlands": [pad(31_500, "W-1")]})
    assert "“wetlands” in plan has nothing within a mile" in notes(moved, "Caveat")
    for near in ({"roads": [pad(3000)]}, {"basins": [pad(9000, regional="yes")]}):
        assert "input" not in [row.rule for row in review(plan | near).checks]
