"""Print docs/algorithms.md from the algorithms' own help."""

from stormwater_siting.processing.parameters import INPUTS
from stormwater_siting.processing.provider import ALGORITHMS


def page() -> str:
    lines = [
        "# Toolbox algorithms",
        "",
        "Each works in the toolbox, the modeller, the batch dialog and `qgis_process`:",
        "",
        "```",
        'qgis_process run stormwater:reviewsubmittal --SUBMITTAL="Plan.zip" --RULES=kohler --OUTPUT_FOLDER=reviews',
        "```",
        "",
        "A bare path to a GeoPackage of several layers gives those whose names have the parameter's role.",
        "`make reference` writes this page from the code.",
    ]
    for kind in ALGORITHMS:
        algorithm = kind()
        algorithm.initAlgorithm()
        own = [p for p in algorithm.parameterDefinitions() if p.name() not in (*kind.REQUIRED, *kind.OPTIONAL)]
        returned = [o.name() for o in algorithm.outputDefinitions() if not algorithm.parameterDefinition(o.name())]
        lines += ["", f"## `stormwater:{kind.ID}`", "", kind.HELP, ""]
        for title, names in (("Needs", kind.REQUIRED), ("Takes", kind.OPTIONAL)):
            lines += [f"- {title} {', '.join(f'`{name}`' for name in names)}."] if names else []
        lines += [f"- `{parameter.name()}`: {parameter.help()}" for parameter in own]
        lines += [f"- Returns {', '.join(f'`{name}`' for name in returned)}."] if returned else []
    lines += ["", "## Inputs", "", "| Parameter | Meaning |", "|---|---|"]
    lines += [f"| `{name}` | {title}. {help_text} |" for name, (_, title, help_text) in INPUTS.items()]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())
