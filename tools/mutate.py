"""Change each comparison in the rules' code, and each figure in the rule sets, and list what no test notices.

python tools/mutate.py [PART_OF_A_PATH...]     works on a copy; the checkout is not touched
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SWAPS = {ast.Lt: ("<", "<="), ast.LtE: ("<=", "<"), ast.Gt: (">", ">="), ast.GtE: (">=", ">")}
# The tests most likely to notice a change come first, since a run stops at its first failure.
TESTS = {
    "toml": "figures",
    "standards": "cure_and_standards",
    "applicability": "applicability",
    "protective|widths|strips|complexes|culverts|exemptions|resource|cover|rules": "protective_area",
    "": "infiltration",
    "strips": "top_of_channel",
}
DECIDING = (
    "rules",
    "widths",
    "strips",
    "complexes",
    "culverts",
    "resource_waters",
    "drainage",
    "soils",
    "gradient",
    "standards",
)
# A file, a line number, and that line changed.
Mutant = tuple[Path, int, str]


def mutants() -> Iterator[Mutant]:
    for path in (*(ROOT / "core" / f"{name}.py" for name in DECIDING), *sorted(ROOT.glob("core/checks/*.py"))):
        lines = path.read_text("utf-8").splitlines()
        for node in ast.walk(ast.parse("\n".join(lines))):
            if isinstance(node, ast.Compare) and node.lineno == node.end_lineno:
                for left, operator in zip((node.left, *node.comparators), node.ops, strict=False):
                    if swap := SWAPS.get(type(operator)):
                        raw, cut = lines[node.lineno - 1].encode(), left.end_col_offset
                        yield path, node.lineno, raw[:cut].decode() + raw[cut:].decode().replace(*swap, 1)
    for path in sorted(ROOT.glob("resources/rules/*.toml")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            for figure in () if line.startswith(("version", "#")) else re.finditer(r"(?<== )\d[\d.]*", line):
                changed = int(figure[0]) + 1 if figure[0].isdigit() else float(figure[0]) + 0.05
                if figure[0] != "0":
                    yield path, number, f"{line[: figure.start()]}{changed}{line[figure.end() :]}"


def tests_pass(mutant: Mutant) -> bool:
    path, number, line = mutant
    likely = [name for pattern, name in TESTS.items() if re.search(pattern, path.name)]
    with tempfile.TemporaryDirectory() as folder:
        skipped = shutil.ignore_patterns(".*", "build", "dist", "docs", "*.egg-info")
        copy = shutil.copytree(ROOT, Path(folder, "stormwater_siting"), ignore=skipped)
        lines = path.read_text("utf-8").splitlines()
        lines[number - 1] = line
        (copy / path.relative_to(ROOT)).write_text("\n".join(lines), "utf-8")
        files = [f"tests/rules/test_{name}.py" for name in dict.fromkeys([*likely, *TESTS.values()])]
        command = [sys.executable, "-m", "pytest", "-x", "-q", "-p", "pytest_timeout", *files]
        environment = os.environ | {"PYTHONPATH": folder, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(f"The tests could not be run:\n{done.stdout}{done.stderr}")
    return done.returncode == 0


if __name__ == "__main__":
    if not tests_pass((ROOT / "core" / "__init__.py", 1, "")):
        raise SystemExit("The tests fail with nothing changed.")
    chosen = [mutant for mutant in mutants() if any(part in str(mutant[0]) for part in sys.argv[1:] or [""])]
    survivors = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (file, at, text), survived in zip(chosen, pool.map(tests_pass, chosen), strict=True):
            if survived:
                survivors += 1
                print(f"{file.relative_to(ROOT)}:{at}: {text.strip()}", flush=True)
    print(f"{survivors} of {len(chosen)} survived")
