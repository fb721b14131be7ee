"""Sources and options to a case that the checks can run on."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ..core.case import Case
from ..core.review import Frame, InputFile, Note
from ..core.rules import RuleSet
from ..core.text import figure, listed
from ..core.top_of_channel import LONGEST_BANK_FT
from ..intake.assemble import Given, assemble
from ..intake.crs import Projections, offline
from ..intake.files import Opened, open_path
from ..intake.mapping import load_mapping
from ..intake.rule_files import load_rules
from .options import Options, as_path, check_options


@dataclass(frozen=True)
class Loaded:
    case: Case
    frame: Frame
    notes: list[Note]
    inputs: list[InputFile]


@dataclass(frozen=True)
class Desk:
    """What stays the same from one submittal to the next. It must be used on the thread that made it."""

    options: Options
    rules: RuleSet
    given: Given
    reference: list[Opened]
    projections: Projections

    @contextmanager
    def load(self, submittal: Opened) -> Iterator[Loaded]:
        """The case can be checked until the block ends, when its rasters close."""
        everything = [submittal, *self.reference]
        sources = [source for opened in everything for source in opened.sources]
        gaps = [gap for opened in everything for gap in opened.gaps]
        with ExitStack() as stack:
            made = assemble(sources, gaps, self.given, self.projections, stack)
            notes = [Note("Warning", text) for text in submittal.warnings] + made.notes
            notes += [Note("File", text) for text in submittal.notes] + _statements(self.options)
            yield Loaded(
                Case(made.site, self.rules),
                made.frame,
                notes,
                [file for opened in everything for file in opened.inputs],
            )


@contextmanager
def open_desk(options: Options) -> Iterator[Desk]:
    check_options(options)
    rules = load_rules(options.rules)
    given = Given(
        load_mapping(as_path(options.mapping)),
        options.crs,
        tuple(options.none_of),
        options.flow_azimuth,
        as_path(options.water_table),
        as_path(options.dem),
        options.z_unit,
        _reach_ft(rules, bool(options.dem)),
    )
    with offline(), ExitStack() as stack:
        reference = [
            stack.enter_context(open_path(path, True, given.mapping))
            for path in map(as_path, options.reference)
            if path
        ]
        yield Desk(options, rules, given, reference, Projections())


def _reach_ft(rules: RuleSet, has_dem: bool) -> float:
    """How far from the plan a feature can matter; a bank from a DEM adds to a width."""
    widths = [
        getattr(width, "ft", 0) + LONGEST_BANK_FT * has_dem + 100
        for width in vars(rules.protective_area.widths).values()
    ]
    wells = [
        distance for rule in (rules.community_well, rules.private_well) for distance in (rule.ft, rule.other_runoff.ft)
    ]
    conduit = rules.conduit
    own = max(1000, *widths, *wells, conduit.upgradient_ft, conduit.downgradient_ft, rules.contamination.point_case_ft)
    return float(max(own, _reach_ft(rules.floor, has_dem) if rules.floor else 0))


def _statements(options: Options) -> list[Note]:
    texts = [f"There are no {listed(options.none_of, 12, 'or')}."] if options.none_of else []
    if options.flow_azimuth is not None:
        texts.append(f"Groundwater flows towards {figure(options.flow_azimuth % 360)}°, clockwise from true north.")
    return [Note("Statement", text) for text in texts]
