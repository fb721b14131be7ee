"""Files that hold more than we read keep the verdict from `pass`; those that only look so do not."""

import json

import pytest
from plans import ORIGIN, basin, check, checked, f, lake, pad, placed, site, write
from shapely import Point, Polygon, box

from stormwater_siting.core.errors import SitingError

X, Y = ORIGIN


@pytest.fixture
def plan(tmp_path):
    write(tmp_path / "plan.gpkg", {"site": site(), "infiltration": [basin()], "lakes": [lake()], "roofs": [pad(900)]})
    return tmp_path


def gap(plan, **options):
    row = checked(plan, **options).checks.get("input")
    return row.reason if row else ""


def landxml(body):
    return (
        f'<?xml version="1.0"?>\n<LandXML xmlns="http://www.landxml.org/schema/LandXML-1.2" xsi:a="b">{body}</LandXML>'
    )


POINT = f'<CgPoints><CgPoint name="101" desc="Müller">{Y + 30} {X + 70} 655</CgPoint></CgPoints>'
IN_WTM = "{1:.3f} {0:.3f}".format(*placed(Point(70, 30), "EPSG:3071").coords[0])


@pytest.mark.parametrize(
    "body",
    [
        POINT,
        f"<Parcels><Parcel><CoordGeom><Line><Start>\n {Y} {X}\n</Start></Line></CoordGeom></Parcel></Parcels>",
        f"<PlanFeatures><IrregularLine><PntList2D>{Y} {X} {Y + 9} {X}</PntList2D></IrregularLine></PlanFeatures>",
        f"<CgPoints><CgPoint>{IN_WTM}</CgPoint></CgPoints>",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_landxml_with_points_at_the_site(plan, body, encoding):
    (plan / "Survey.xml").write_text(landxml(body), encoding)
    assert "Survey.xml was not used, but it seems to list points at the site" in gap(plan)


def test_landxml_that_is_cut_short_or_ignored(plan, tmp_path_factory):
    (plan / "Survey.xml").write_text(landxml(POINT)[:-60], "utf-8")
    assert "Survey.xml was not used: it is LandXML that is damaged or cut short" in gap(plan)
    mapping = tmp_path_factory.mktemp("office") / "mapping.toml"
    mapping.write_text('[layers]\nSurvey = "ignore"')
    assert gap(plan, mapping=mapping) == ""


def test_xml_that_holds_no_part_of_the_plan(plan):
    terrain = f'<Surfaces><Surface><Definition><Pnts><P id="1">{Y} {X} 650</P></Pnts></Definition></Surface></Surfaces>'
    (plan / "EG.xml").write_text(landxml(terrain))
    (plan / "Other job.xml").write_text(landxml("<CgPoints><CgPoint>9100000 9200000</CgPoint></CgPoints>"))
    (plan / "model.xml").write_text("<model><stage>650.5 12000</stage> & so on")
    assert gap(plan) == ""


def kml(plan, folder, geometry, attribute=""):
    text = f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document {attribute}><Folder><name>{folder}</name>'
    (plan / "map.kml").write_text(f"{text}<Placemark><name>K</name>{geometry}</Placemark></Folder></Document></kml>")


def in_kml(shape):
    shape = placed(shape, "EPSG:4326")
    points = " ".join(f"{x},{y},0" for x, y in getattr(shape, "exterior", shape).coords)
    if isinstance(shape, Point):
        return f"<Point><coordinates>{points}</coordinates></Point>"
    ring = f"<LinearRing><coordinates>{points}</coordinates></LinearRing>"
    return f"<Polygon><outerBoundaryIs>{ring}</outerBoundaryIs></Polygon>"


def test_kml_with_prefixes_that_it_never_declares(plan):
    kml(plan, "Buildings", "<gx:drawOrder>1</gx:drawOrder>" + in_kml(box(30, 0, 50, 20)), 'xsi:schemaLocation="a b"')
    assert checked(plan).said("protective_area") == ["violation K W 50 30"]


def test_a_label_point_is_no_part_of_its_polygon(plan):
    """The middle of this bent building lies outside it."""
    bent = Polygon([(60, 0), (200, 0), (200, 140), (190, 140), (190, 10), (60, 10)])
    kml(plan, "Buildings", f"<MultiGeometry>{in_kml(Point(160, 40))}{in_kml(bent)}</MultiGeometry>")
    result = checked(plan)
    assert (result.said("protective_area"), "input" in result.checks) == ([], False)


def test_a_label_that_is_a_placemark_of_its_own(plan):
    label = f"</Placemark><Placemark><name>K</name>{in_kml(Point(40, 10))}"
    kml(plan, "Buildings", in_kml(box(30, 0, 50, 20)) + label)
    assert checked(plan).said("protective_area") == ["violation K W 50 30"]


@pytest.mark.parametrize(
    ("feature", "statuses"),
    [
        (f(box(-100, -100, 0, 100), "X", type="Study area"), []),
        (f(box(-100, -100, 0, 100), "Study Area"), ["review"]),
        (f(Point(0, 0), "SP-1"), ["review"]),
        (f(Point(0, 0), "W-1"), ["violation"]),
    ],
)
def test_a_delineations_study_area_and_sample_points_are_no_wetlands(feature, statuses):
    assert check(wetlands=[feature], impervious=[pad(5)]).statuses("protective_area") == statuses


@pytest.mark.parametrize(
    ("code", "statuses"),
    [*((code, []) for code in (43603, 43608, 43610, 43611, 43612, 43624)), (43609, ["review"]), (43615, ["violation"])],
)
def test_nhds_pools_and_treatment_ponds_are_no_lakes(code, statuses):
    waters = [f(box(-100, -100, 0, 100), "R", FType=436, FCode=code)]
    assert check(reference={"NHDWaterbody": waters}, impervious=[pad(5)]).statuses("protective_area") == statuses


@pytest.mark.parametrize(
    ("said", "cut_short"),
    [
        ({"exceededTransferLimit": True}, True),
        ({"properties": {"exceededTransferLimit": True}}, True),
        ({"numberMatched": 900, "numberReturned": 1}, True),
        ({"links": [{"rel": "next", "href": "?offset=1"}]}, True),
        ({"properties": {"exceededTransferLimit": False}, "totalFeatures": 1, "links": [{"rel": "self"}]}, False),
    ],
)
def test_a_download_that_was_cut_short(plan, said, cut_short):
    well = {"geometry": placed(Point(1500, 0), "EPSG:4326").__geo_interface__, "properties": {"type": "private"}}
    (plan / "wells.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [well]} | said))
    assert ("wells.geojson says that it is only part of a download" in gap(plan)) == cut_short


@pytest.mark.parametrize("cut_short", [True, False])
def test_a_services_own_json_saved_as_a_file(plan, cut_short):
    kinds = {"name": "WELL_USE", "domain": {"codedValues": [{"code": 1, "name": "Private"}]}}
    well = {"attributes": {"NAME": "W-1", "WELL_USE": 1}, "geometry": {"x": int(X) + 70, "y": int(Y)}}
    reply = {"geometryType": "esriGeometryPoint", "spatialReference": {"wkid": 7614}, "fields": [kinds]}
    (plan / "wells.json").write_text(json.dumps(reply | {"features": [well], "exceededTransferLimit": cut_short}))
    assert checked(plan).said("private_well") == ["violation P W-1 100 70"]
    assert ("wells.json says that it is only part of a download" in gap(plan)) == cut_short
    (plan / "wells.json").write_text(json.dumps(reply | {"features": ["W-1"]}))
    with pytest.raises(SitingError, match=r"wells\.json is Esri JSON that cannot be read"):
        checked(plan)
