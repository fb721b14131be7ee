"""What a review would make of some input, without running it."""

from pathlib import Path

import shapely

from ..core.errors import SitingError
from ..core.review import URGENT_TOPICS
from ..intake.crs import Projections
from ..intake.facts import Interpreter
from ..intake.files import Opened, open_path
from ..intake.inspection import Inspection, LayerReport
from ..intake.mapping import IGNORE, Mapping, mapped_axis
from ..intake.understanding import Layer, understand
from ..intake.wkb import decoded
from .loading import Desk
from .naming import submittal_name


def inspect_opened(desk: Desk, submittal: Opened, name: str) -> Inspection:
    mapping = desk.given.mapping
    layers = [_report(layer, mapping, desk.projections) for layer in understand(submittal.sources, mapping)]
    inspection = Inspection(name, layers, list(submittal.notes), list(submittal.gaps))
    try:
        with desk.load(submittal) as loaded:
            site = loaded.case.site
            inspection.notes += [
                note.text for note in loaded.notes if note.topic in (*URGENT_TOPICS, "Coordinate system")
            ]
            inspection.problems = list(site.gaps)
            for report, source in zip(layers, submittal.sources, strict=True):
                if source.pairs and any(gap.startswith(source.title) for gap in site.gaps):
                    report.role = ""  # so that a mapping written from this does not ignore it
            inspection.problems += [
                f"{label} has no usable geometry."
                for features in vars(site).values()
                for label in getattr(features, "unplaced", ())
            ]
    except SitingError as error:
        inspection.error = str(error)
    return inspection


def inspect_path(desk: Desk, path: Path) -> Inspection:
    with open_path(path, mapping=desk.given.mapping) as submittal:
        return inspect_opened(desk, submittal, submittal_name(path))


def _report(layer: Layer, mapping: Mapping, projections: Projections) -> LayerReport:
    source = layer.source
    crs = projections.system(source.crs)
    mapped = mapping.fields_of(source.name, layer.role)
    taken = {name: axis for name in source.fields if (axis := mapped_axis(mapped, name))}
    taken |= {name: ours for ours, names in layer.fields.items() for name in names}
    report = LayerReport(
        source.name,
        source.origin,
        source.count,
        layer.role or ("" if layer.gap else IGNORE),
        ", ".join(f"{name} {value}" for name, value in layer.implied.items()) or layer.doubt,
        crs.name if crs else "",
        {name: taken.get(name, "") for name in source.fields},
        problems=[layer.gap] if layer.gap else [],
    )
    # A statewide layer's words are not worth reading it whole for.
    if layer.role and not (source.windowed and source.count > 50_000):
        rows = decoded(source.read(layer.wanted, None), source.title)
        interpreter = Interpreter(layer, layer.role, mapping)
        interpreter.facts(rows, shapely.get_dimensions(rows.geometry).tolist())
        report.values = interpreter.seen
    return report
