"""Layer styles. `resources/styles/styles.toml` says how each looks, for QGIS and for the report's map."""

import tomllib
from functools import cache
from typing import Any

from .schema import AREA, LINE, Table
from .templates import RESOURCES, template

PLAIN = {"fill": "", "hatch": (), "dash": "solid", "casing": False, "ticks": False, "marker": ""}


@cache
def looks() -> dict[str, Any]:
    styles = tomllib.loads((RESOURCES / "styles" / "styles.toml").read_text("utf-8"))
    for style in styles.values():
        if "classes" in style:
            style["classes"] = [PLAIN | entry for entry in style["classes"]]
    return {name: styles[style["like"]] if "like" in style else style for name, style in styles.items()}


def rgba(colour: str) -> str:
    """`#d55e0080` as QGIS writes it."""
    return ",".join(str(int((colour + "ff")[at : at + 2], 16)) for at in (1, 3, 5, 7))


def escaped_in_tip(field: str) -> str:
    """A map tip is HTML, and a name from a submittal must stay text in it."""
    return f"[% replace(coalesce(to_string(\"{field}\"), ''), array('&', '<', '>'), array('&amp;', '&lt;', '&gt;')) %]"


@cache
def style_of(table: Table) -> str:
    look = looks().get(table.name, {})
    first, *others = [escaped_in_tip(field) for field in look.get("tip", ())] or [""]
    tip = first and f'<div style="max-width:26em"><b>{first}</b><br>{"<br>".join(others)}</div>'
    return template("layer.qml").render(table=table, look=look, tip=tip, rgba=rgba)


def form_style(table: Table, role: str, value_lists: dict[str, list[str]]) -> str:
    """For a layer that is to be drawn in: the look of its role on our maps, and a list for each field of words."""
    plan = looks()[{AREA: "plan_areas", LINE: "plan_lines"}.get(table.geometry or "", "plan_points")]
    fits = [entry for entry in plan["classes"] if role in entry.get("when", {}).get("role", ())]
    entry = {key: value for key, value in (fits or looks()["plan_lines"]["classes"])[-1].items() if key != "when"}
    look = {"classes": [entry | {"label": table.title}], "display": "name"}
    return template("layer.qml").render(table=table, look=look, tip="", rgba=rgba, forms=value_lists)
