import pytest
from plans import basin, check, pad


@pytest.mark.parametrize(
    ("water_el", "surface", "drains_to", "said"),
    [
        (651, "parking", None, ["violation P - 5 -1"]),
        (651, "sidewalk", None, ["violation P - 3 -1"]),
        (651, "parking", "none", ["review P - 5 -1"]),
        (651, None, None, ["review P - 5 -1"]),
        (649, "parking", None, ["review P - 5 1"]),
    ],
)
def test_a_bottom_in_groundwater_fails_if_paving_may_drain_to_it(water_el, surface, drains_to, said):
    practice = basin(bottom_el=650, gw_el=water_el, rock_el=600)
    result = check(infiltration=[practice], impervious=[pad(100, surface=surface, drains_to=drains_to)])
    assert result.said("separation") == said
