"""The command line. Exit status: 2 an error, 1 a fail, 3 a review, else 0."""

import argparse
import io
import re
import shutil
import sys
import textwrap
import traceback
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .core.errors import SitingError
from .core.terms import Verdict
from .core.text import counted
from .intake.site.inspection import as_mapping_file, as_text
from .report.atomic import replacing
from .report.stamp import REPORT_FILE, REVIEW_FILE
from .report.summary import Outcome, write_summary
from .version import VERSION
from .workflow.batch import inspect_apart, review_all
from .workflow.naming import submittals_in
from .workflow.options import Options, split_roles

EXIT_STATUS = {Verdict.ERROR: 2, Verdict.FAIL: 1, Verdict.REVIEW: 3}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="stormwater-siting",
        description="Check site plans against a Wisconsin stormwater ordinance.",
        epilog="Exit status, the first that fits: 2 an error, 1 a fail, 3 a review, else 0.",
    )
    top.add_argument("--version", action="version", version=f"Stormwater Siting {VERSION}")
    commands = top.add_subparsers(dest="command", required=True)
    review = commands.add_parser("review", help="review one or more submittals")
    review.add_argument("submittals", nargs="+", type=Path, metavar="SUBMITTAL", help="a file, a zip or a folder")
    batch = commands.add_parser("batch", help="review each child of a folder, skipping what has not changed")
    batch.add_argument("folder", type=Path, metavar="FOLDER")
    batch.add_argument("--jobs", type=_at_least_one, default=1, metavar="N", help="submittals to review at once")
    inspect = commands.add_parser("inspect", help="show what was understood of a submittal, and what not")
    inspect.add_argument("submittal", type=Path, metavar="SUBMITTAL")
    inspect.add_argument("--write-mapping", type=Path, metavar="FILE", help="write a mapping file to edit")
    for command in (review, batch):
        add = command.add_argument
        add("--rules", required=True, metavar="NAME|FILE", help="kohler, wilson, nr151, or a rule-set file")
        add("--out", required=True, type=Path, metavar="DIR", help="where the results go")
        add(
            "--reference",
            action="append",
            default=[],
            metavar="PATH",
            help="the office's waters, wells and so on; repeatable",
        )
        add("--none-of", action="append", default=[], metavar="ROLE,...", help="state that there are none of these")
        add("--flow-azimuth", type=float, metavar="DEG", help="where groundwater goes, clockwise from true north")
        add("--water-table", metavar="RASTER", help="groundwater elevations")
        add("--dem", metavar="RASTER", help="ground elevations, to find the top of the channel")
        add("--z-unit", choices=("ft", "m"), help="the unit of heights, for a raster that does not state one")
        add("--decisions", metavar="REVIEW.gpkg", help="carry the acceptances of an earlier review")
        add("--received", metavar="YYYY-MM-DD", help="when the application came, for the decision deadline")
        add("--information-added", metavar="YYYY-MM-DD", help="when added information came")
        add("--office", default="", metavar="NAME", help="the office's name, for the report")
        add("--logo", metavar="IMAGE", help="the office's logo, PNG or JPEG")
        add("--no-report", action="store_true", help="write only the review file")
    for command in (review, batch, inspect):
        command.add_argument("--mapping", metavar="FILE", help="what layers, fields and values mean")
        command.add_argument("--crs", help="the coordinate system of layers that state none, such as EPSG:7614")
    return top


def _at_least_one(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    given = parser().parse_args(arguments)
    try:
        return _inspect(given) if given.command == "inspect" else _review(given)
    except SitingError as error:
        _say(f"Error: {error}", to_stderr=True)
    except OSError as error:
        _say(f"Error: {error}. Check the path and your permissions.", to_stderr=True)
    except KeyboardInterrupt:
        _say("Stopped. The results that were finished are whole.", to_stderr=True)
    except Exception:  # left to Python, a crash would exit with 1, which means a fail
        traceback.print_exc()
    return EXIT_STATUS[Verdict.ERROR]


def _say(text: str, indent: int = 0, to_stderr: bool = False) -> None:
    # A name from a submittal must not be able to send the terminal a command.
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    stream = sys.stderr if to_stderr else sys.stdout
    if indent and stream.isatty():
        width = min(shutil.get_terminal_size().columns, 110) - indent
        text = textwrap.fill(
            text, max(width, 40), subsequent_indent="   ", break_long_words=False, break_on_hyphens=False
        )
    print(textwrap.indent(text, " " * indent), file=stream, flush=True)


def _review(given: argparse.Namespace) -> int:
    named = {name: value for name, value in vars(given).items() if name in Options.__dataclass_fields__}
    named |= {"reference": tuple(given.reference), "none_of": split_roles(",".join(given.none_of))}
    options = Options(**named, report=not given.no_report)
    inbox = given.command == "batch"
    paths = submittals_in(given.folder, given.out) if inbox else given.submittals

    def show(outcome: Outcome) -> None:
        _say(outcome.line, to_stderr=outcome.verdict is Verdict.ERROR)
        for line in outcome.lines if len(paths) == 1 else ():
            _say(line, indent=2)

    outcomes = review_all(paths, given.out, options, jobs=given.jobs if inbox else 1, inbox=inbox, finished=show)
    summary = write_summary(given.out, outcomes)
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    if inbox:
        from .workflow.results import write_overview

        write_overview(given.out, outcomes)
    if len(paths) > 1:
        counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
        _say(f"{counted(len(paths), 'submittal')}: {counts}. See {summary}")
    elif not verdicts[Verdict.ERROR]:
        _say(f"See {given.out / outcomes[0].submittal / (REPORT_FILE if options.report else REVIEW_FILE)}")
    return next((status for verdict, status in EXIT_STATUS.items() if verdicts[verdict]), 0)


def _inspect(given: argparse.Namespace) -> int:
    # What is understood does not depend on the rule set.
    inspection = inspect_apart(given.submittal, Options(rules="nr151", mapping=given.mapping, crs=given.crs))
    _say(as_text(inspection))
    if target := given.write_mapping:
        if target.exists():
            raise SitingError(f"{target} exists, and may hold your edits. Give another name.")
        with replacing(target.parent) as draft:
            draft(target.name).write_text(as_mapping_file(inspection), encoding="utf-8", errors="replace")
        _say(f"\nWrote {target}. Edit it, and give it with --mapping.")
    return EXIT_STATUS[Verdict.ERROR] if inspection.error else 0
