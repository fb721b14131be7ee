"""An empty GeoPackage for an applicant to draw in, with our layers, fields and value lists."""

from pathlib import Path

from ..core.errors import SitingError
from ..core.site.frame import Frame
from ..core.terms import Role
from ..intake.schema.vocabulary import choices
from ..report.atomic import replacing
from ..report.geopackage import write_geopackage
from ..report.schema import AREA, LINE, POINT, REAL, TEXT, Column, Table
from ..report.styles import form_style
from ..report.tables import rows_of

SOIL = {
    "gw_el": "Seasonal high groundwater elevation (ft), or NE",
    "rock_el": "Bedrock elevation (ft), or NE",
    "end_el": "Elevation where the boring ends (ft)",
    "layer_ft": "Filtering layer thickness (ft)",
    "fines_pct": "Fines in that layer (%)",
    "rate_inhr": "Infiltration rate (in/h)",
    "texture": "Least permeable soil texture",
}
FIELDS: dict[Role, dict[str, str]] = {
    Role.SITE: {
        "dev_type": "Kind of development",
        "land_use": "Land use",
        "post_2004": "Replaces development built under NR 151",
        "exemption": "Exemption claimed",
        "none_of": "There are none of these (wells; conduits; ...)",
        "flow_az": "Groundwater flows towards (degrees from true north)",
        "cn_perv": "Curve number of pervious ground",
    },
    Role.DISTURBANCE: {},
    Role.IMPERVIOUS: {
        "surface": "Kind of surface",
        "tier": "Industrial tier",
        "drains_to": "Drains to (a practice's name, or none)",
        "connected": "Connected",
        "existing": "Existing, and left as it is",
        "exemption": "Exemption claimed",
    },
    Role.WATERS: {
        "type": "Kind of water",
        "class": "Class or plant community",
        "channel_ft": "Channel width, for a centre line (ft)",
        "avg_wid_ft": "Average wetland width (ft)",
        "drain_ac": "Drainage area of a channel (acres)",
        "enclosed": "In a pipe or culvert",
        "filled": "Lawfully filled",
        "surveyed": "Edge is the surveyed top of channel or boundary",
    },
    Role.INFILTRATION: {
        "type": "Kind of practice",
        "bottom_el": "Bottom elevation (ft)",
        "subsurface": "Subsurface",
        "regional": "Regional device",
        "pretreated": "Runoff is pretreated",
        "engineered": "Engineered soil",
        "land_use": "Land use, if not the site's",
        "eff_sqft": "Effective infiltration area (sq ft)",
        **SOIL,
    },
    Role.BORINGS: SOIL,
    Role.DRAINAGE_AREAS: {
        "drains_to": "Drains to (a practice's name, or none)",
        "cn_perv": "Curve number of pervious ground",
    },
    Role.WELLS: {"type": "Kind of well"},
    Role.CONDUITS: {"type": "Kind of conduit"},
    Role.CONTAMINATION: {},
}
LAYERS = (
    *((role, "", POINT if role in (Role.BORINGS, Role.WELLS, Role.CONDUITS) else AREA) for role in Role),
    (Role.WATERS, "_lines", LINE),
    (Role.CONDUITS, "_areas", AREA),
    (Role.CONTAMINATION, "_points", POINT),
)
WORDS = ("gw_el", "rock_el", "drains_to", "none_of")


def write_template(path: Path, frame: Frame) -> list[Table]:
    if path.exists() and path.stat().st_size:
        raise SitingError(f"{path} exists, and may hold someone's drawing. Give another name.")
    styles = {}
    for role, suffix, geometry in LAYERS:
        own = {name: choices(role, name) for name in FIELDS[role]}
        columns = [
            Column(name, alias, TEXT if own[name] or name in WORDS else REAL, choices=tuple(own[name]))
            for name, alias in FIELDS[role].items()
        ]
        table = Table(
            role + suffix, (role + suffix).replace("_", " ").capitalize(), geometry, (Column("name", "Name"), *columns)
        )
        styles[table] = form_style(table, role, own | {"name": []})
    with replacing(path.parent) as draft:
        write_geopackage(draft(path.name), frame, {table: rows_of(table, []) for table in styles}, styles)
    return list(styles)
