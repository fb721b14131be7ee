"""The ordinance's kinds of things. Light enough for QGIS to import at start-up."""

from enum import StrEnum


class Role(StrEnum):
    SITE = "site"
    DISTURBANCE = "disturbance"
    IMPERVIOUS = "impervious"
    INFILTRATION = "infiltration"
    BORINGS = "borings"
    DRAINAGE_AREAS = "drainage_areas"
    WATERS = "waters"
    WELLS = "wells"
    CONDUITS = "conduits"
    CONTAMINATION = "contamination"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


# What a plan is held against, and so what an office keeps as reference data.
CONSTRAINTS = (Role.WATERS, Role.WELLS, Role.CONDUITS, Role.CONTAMINATION)
# What the applicant proposes.
PLAN_ROLES = (Role.SITE, Role.DISTURBANCE, Role.IMPERVIOUS, Role.INFILTRATION)


class Status(StrEnum):
    """Of a finding or of a rule, worst first."""

    VIOLATION = "violation"
    REVIEW = "review"
    NOT_CHECKED = "not_checked"
    CONDITION = "condition"
    ACCEPTED = "accepted"
    EXEMPT = "exempt"
    PASS = "pass"  # nosec B105
    NOT_APPLICABLE = "not_applicable"


RANK = {status: place for place, status in enumerate(Status)}
OPEN = (Status.VIOLATION, Status.REVIEW)


class Verdict(StrEnum):
    ERROR = "error"
    FAIL = "fail"
    REVIEW = "review"
    PASS = "pass"  # nosec B105
    EXEMPT = "exempt"


RULE_TITLES = {
    "applicability": "Whether the chapter applies",
    "protective_area": "Protective area",
    "vegetative_cover": "Vegetative cover",
    "conduit": "Direct conduit to groundwater",
    "well_as_conduit": "Well as a direct conduit",
    "community_well": "Community well",
    "private_well": "Private or non-community well",
    "contamination": "Contaminated soil",
    "source_area": "Barred source area",
    "separation": "Separation from groundwater and bedrock",
    "filtering_layer": "Filtering layer",
    "pretreatment": "Pretreatment",
    "low_permeability": "Low permeability",
    "input": "Input that was not understood",
}
PROTECTIVE_RULES = ("protective_area", "vegetative_cover")
LOCATION_BANS = ("conduit", "well_as_conduit", "community_well", "private_well", "contamination")
INFILTRATION_RULES = (
    *LOCATION_BANS,
    "source_area",
    "separation",
    "filtering_layer",
    "pretreatment",
    "low_permeability",
)
ALL_RULES = PROTECTIVE_RULES + INFILTRATION_RULES

SQFT_PER_ACRE = 43_560
