"""Every input parameter, defined once, with its help."""

from collections.abc import Callable
from functools import partial
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
)

from ..core.terms import Role
from ..qgis_io.settings import load_office
from ..report.schema import Table

Kind = Qgis.ProcessingSourceType
Maker = Callable[..., Any]

# The role of each layer parameter, and what it says of every feature in it.
LAYER_ROLES: dict[str, tuple[Role, dict[str, str]]] = {
    **{role.upper(): (role, {}) for role in Role},
    "WETLANDS": (Role.WATERS, {"type": "wetland"}),
    "ORW_ERW": (Role.WATERS, {"class": "orw"}),
}
WATER_LAYERS = ("WATERS", "WETLANDS", "ORW_ERW")
RULE_CHOICE = ("RULES", "RULES_FILE")
READING = ("MAPPING", "CRS")
LETTER = ("DECISIONS", "RECEIVED", "INFORMATION_ADDED", "OFFICE", "LOGO", "NO_REPORT")
SUBMITTAL_OPTIONS = (
    *RULE_CHOICE,
    "REFERENCE",
    "NONE_OF",
    "FLOW_AZIMUTH",
    "WATER_TABLE",
    "DEM",
    "Z_UNIT",
    *READING,
    *LETTER,
)
ADVANCED = ("RULES_FILE", "Z_UNIT", "TEMPLATE", *READING, *LETTER)

several = partial(QgsProcessingParameterMultipleLayers, layerType=Kind.VectorAnyGeometry)
one = partial(QgsProcessingParameterFeatureSource, types=[Kind.VectorAnyGeometry])
polygons = partial(QgsProcessingParameterFeatureSource, types=[Kind.VectorPolygon])
folder = partial(QgsProcessingParameterFile, behavior=Qgis.ProcessingFileParameterBehavior.Folder)
toml = partial(QgsProcessingParameterFile, fileFilter="TOML files (*.toml);;All files (*)")
review = partial(QgsProcessingParameterFile, fileFilter="Review files (*.gpkg);;All files (*)")
text, raster, file = QgsProcessingParameterString, QgsProcessingParameterRasterLayer, QgsProcessingParameterFile


def _rules(name: str, title: str, optional: bool) -> Any:
    office = load_office()
    return QgsProcessingParameterEnum(name, title, list(office.rule_sets), False, office.rules_name, False, True)


def _saved(maker: Maker, setting: str) -> Maker:
    def make(name: str, title: str, optional: bool) -> Any:
        value = getattr(load_office(), setting)
        return maker(
            name, title, defaultValue=(list(value) if isinstance(value, tuple) else value) or None, optional=optional
        )

    return make


INPUTS: dict[str, tuple[Maker, str, str]] = {
    "SITE": (
        polygons,
        "Site boundary",
        "The site. Fields: dev_type, land_use, post_2004, exemption, none_of, flow_az. Without it the chapter "
        "applies and no exemption is earned.",
    ),
    "DISTURBANCE": (
        polygons,
        "Limit of disturbance",
        "Ground that is disturbed. Without it the whole site is taken to be.",
    ),
    "IMPERVIOUS": (
        several,
        "Impervious surfaces",
        "Roofs, parking, roads and other polygons. Fields: surface, tier, drains_to, connected, existing, exemption.",
    ),
    "WATERS": (
        several,
        "Waters",
        "Streams, lakes, wetlands and channels, as polygons, lines or points. Fields: type, class, channel_ft, "
        "avg_wid_ft, drain_ac, enclosed, filled, surveyed; or the codes of NHD, 3DHP, NWI and Wisconsin DNR "
        "data. Give at least one layer of waters here or below.",
    ),
    "WETLANDS": (
        several,
        "Wetlands",
        "Delineated wetlands; they need no fields. Give an inventory as reference data instead, so that its "
        "edges are doubted.",
    ),
    "ORW_ERW": (
        several,
        "Outstanding and exceptional resource waters",
        "The state's ORW and ERW; they need no fields. A stream or lake that runs along one takes its class, "
        "and the others are then known to be ordinary.",
    ),
    "INFILTRATION": (
        one,
        "Infiltration practices",
        "Basins, trenches and the like. Fields: bottom_el, subsurface, regional, pretreated, engineered, "
        "land_use, and those of a boring.",
    ),
    "BORINGS": (
        one,
        "Soil borings",
        "Fields: gw_el, rock_el and end_el (elevations in feet, or NE), layer_ft, fines_pct, rate_inhr, texture.",
    ),
    "DRAINAGE_AREAS": (
        polygons,
        "Drainage areas",
        "Field drains_to names the practice that each area drains to, or none.",
    ),
    "WELLS": (several, "Wells", "Field type: community, noncommunity, private or monitoring."),
    "CONDUITS": (
        one,
        "Direct conduits to groundwater",
        "Sinkholes, swallets, quarries, mines, tile inlets and fractured bedrock at the surface.",
    ),
    "CONTAMINATION": (
        one,
        "Contaminated soil",
        "Polygons of contaminated soil, or points for cases whose extent is not mapped.",
    ),
    "SUBMITTAL": (
        file,
        "Submittal",
        "A zip, a GeoPackage, a drawing or another file. For a folder or a geodatabase, type or drop its path.",
    ),
    "FOLDER": (folder, "Folder of submittals", "Each file, zip or folder in it is one submittal."),
    "REVIEW": (review, "Review", "A review.gpkg. Type the path of a folder of reviews to get them all in one PDF."),
    "BEFORE": (review, "Earlier review", "The review.gpkg of the earlier submittal."),
    "AFTER": (review, "Later review", "The review.gpkg of the resubmittal."),
    "RULES": (
        _rules,
        "Rule set",
        "The ordinance to check against. It starts at the choice saved in Settings ▸ Options ▸ Stormwater Siting.",
    ),
    "RULES_FILE": (toml, "Rule-set file", "A TOML rule set, used in place of the one named."),
    "REFERENCE": (
        _saved(partial(QgsProcessingParameterMultipleLayers, layerType=Kind.File), "reference"),
        "Reference data",
        "Files or folders of the office's own waters, wells, conduits and contamination. Only what lies near "
        "the site is read.",
    ),
    "MAPPING": (
        _saved(toml, "mapping"),
        "Mapping file",
        "A TOML file that says what layers, fields and values mean, where that cannot be guessed.",
    ),
    "NONE_OF": (
        text,
        "There are none of these",
        "Roles, such as: wells, conduits, contamination. Their rules then pass; without this statement a rule "
        "with no layer is not checked.",
    ),
    "FLOW_AZIMUTH": (
        partial(
            QgsProcessingParameterNumber, type=Qgis.ProcessingNumberParameterType.Double, minValue=-360, maxValue=360
        ),
        "Groundwater flows towards (degrees)",
        "Clockwise from true north: 90 is east. Leave it unset if it is not known.",
    ),
    "WATER_TABLE": (
        raster,
        "Water table",
        "Groundwater elevations. They show what is upgradient of a conduit, and can raise a doubt on separation.",
    ),
    "DEM": (
        raster,
        "Ground elevations (DEM)",
        "Lidar with cells of 10 ft or finer. Protective areas then start at the top of the channel.",
    ),
    "Z_UNIT": (
        partial(QgsProcessingParameterEnum, options=["ft", "m"], usesStaticStrings=True),
        "Unit of raster heights",
        "For a raster that does not state whether its heights are feet or metres.",
    ),
    "CRS": (
        QgsProcessingParameterCrs,
        "CRS of layers that state none",
        "Used only for a layer, table, drawing or raster with no coordinate system.",
    ),
    "DECISIONS": (
        review,
        "Carry decisions from",
        "An earlier review.gpkg of yours. Each acceptance carries over unless its finding got worse.",
    ),
    "RECEIVED": (text, "Date received", "YYYY-MM-DD. The report then gives the date by which silence means approval."),
    "INFORMATION_ADDED": (text, "Date of added information", "YYYY-MM-DD. The deadline then runs from this date."),
    "OFFICE": (_saved(text, "name"), "Office name", "Printed at the head of the report."),
    "LOGO": (_saved(file, "logo"), "Office logo", "A PNG or JPEG image for the head of the report."),
    "NO_REPORT": (
        partial(QgsProcessingParameterBoolean, defaultValue=False),
        "Write no report",
        "Write only the review file.",
    ),
    "JOBS": (
        partial(QgsProcessingParameterNumber, defaultValue=1, minValue=1, maxValue=64),
        "Submittals at once",
        "Each takes a processor core.",
    ),
    "TEMPLATE": (
        _saved(partial(file, fileFilter="Layout templates (*.qpt)"), "layout"),
        "Map sheet layout",
        "A layout template in place of the built-in one. The Stormwater Siting menu saves one to start from.",
    ),
}


def parameter(name: str, optional: bool) -> Any:
    maker, title, help_text = INPUTS[name]
    made = helped(maker(name, title, optional=optional), help_text)
    if optional and name in ADVANCED:
        made.setFlags(made.flags() | Qgis.ProcessingParameterFlag.Advanced)
    return made


def helped(definition: Any, help_text: str) -> Any:
    definition.setHelp(help_text)
    return definition


def sink(name: str, table: Table, help_text: str, optional: bool = False) -> Any:
    kind = Kind.VectorPolygon if table.geometry else Kind.Vector
    return helped(
        QgsProcessingParameterFeatureSink(name, table.title, kind, optional=optional, createByDefault=True), help_text
    )
