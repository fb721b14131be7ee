import pytest

from stormwater_siting.intake.readers import drivers, wkb


@pytest.fixture(params=["osgeo", "fiona"])
def driver(request, monkeypatch):
    """The parity suite: a test that uses this runs through each real driver."""
    if request.param == "fiona":
        for module in (drivers, wkb):
            monkeypatch.setattr(module, "has_gdal", lambda: False)
    return request.param
