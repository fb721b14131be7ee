"""The plans in tests/cases, saved in each format and reviewed."""

import pytest
from cases import Way, cases_in, faults, reviewed

WAYS = [Way(), Way(".zip", "EPSG:4326"), Way(".gdb", "EPSG:3857", 37)]


@pytest.mark.parametrize("way", WAYS, ids=lambda way: way.suffix[1:])
@pytest.mark.parametrize("case", cases_in("*.toml", "facts/plans.toml"))
def test_a_plan_gets_its_findings(tmp_path, case, way):
    assert faults(case, reviewed(case, tmp_path, way)) == []


@pytest.mark.parametrize("way", [WAYS[0], WAYS[2]], ids=["gpkg", "gdb"])
@pytest.mark.parametrize("case", cases_in("chapter/*.toml"))
def test_a_plan_gets_its_peaks(tmp_path, case, way):
    """A shapefile cannot hold a table."""
    assert faults(case, reviewed(case, tmp_path, way)) == []


@pytest.mark.parametrize("case", cases_in("facts/wording.toml"))
def test_wording_is_read_as_it_was_meant(tmp_path, case):
    """As shapefiles, which cut the names of fields short."""
    assert faults(case, reviewed(case, tmp_path, Way(".zip"))) == []
