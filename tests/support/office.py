"""Helpers for tests that also run on Windows' Python, which has neither QGIS nor GDAL's bindings."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from stormwater_siting import api

EXAMPLE = Path(__file__).parents[2] / "examples" / "Fox Hollow.gpkg"
KOHLER = api.Options(rules="kohler")
COMMAND = (sys.executable, "-P", "-m", "stormwater_siting")
WINDOWS = sys.platform == "win32"


def run(*words, **popen):
    env = os.environ | {"PYTHONIOENCODING": "utf-8"} | popen.pop("env", {})
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", env=env, **popen)


def batch(inbox, out):
    return run("batch", inbox, "--rules", "kohler", "--out", out)


def inbox_with(folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copyfile(EXAMPLE, folder / f"{name}.gpkg")
    return folder


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def script(text, *arguments, **popen):
    """Another program, which has printed its first line. It is killed when the block ends."""
    command = [sys.executable, "-P", "-c", text, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            process.said = process.stdout.readline().strip()
            assert process.said
            yield process
        finally:
            process.kill()


@contextmanager
def open_in_excel(path):
    """On Windows, really held open. Elsewhere nothing can hold a file, so a folder stands in its place."""
    if WINDOWS:
        with path.open("rb"):
            yield
        return
    aside = path.rename(path.with_name(".aside"))
    path.mkdir()
    try:
        yield
    finally:
        path.rmdir()
        aside.rename(path)
