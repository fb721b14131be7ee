"""Run by `qgis --code`. Writes what it saw to the file that REPORT names."""

import json
import os
import sys
import tempfile
import traceback
from pathlib import Path

from qgis import utils
from qgis.core import QgsApplication, QgsProcessingAlgRunnerTask, QgsProcessingContext, QgsProcessingFeedback
from qgis.PyQt.QtCore import QCoreApplication, QEvent, QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QAction, QDockWidget

NAME = "stormwater-siting"


def wait(done):
    loop = QEventLoop()
    while not done():
        QTimer.singleShot(20, loop.quit)
        loop.exec()


def gdal_settings():
    from osgeo import gdal, ogr

    return gdal.GetUseExceptions(), ogr.GetUseExceptions(), gdal.GetConfigOption("OGR_ARC_STEPSIZE")


def background_run(example, folder):
    """pyproj's fault shows only on Qt's own threads, and only from the second run on."""
    parameters = {"WATERS": [str(example)], "IMPERVIOUS": [str(example)], "OUTPUT_FOLDER": folder}
    algorithm = QgsApplication.processingRegistry().algorithmById("stormwater:reviewsite")
    context, feedback, results = QgsProcessingContext(), QgsProcessingFeedback(), []
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
    task.executed.connect(lambda _, found: results.append(found.get("VERDICT") or feedback.textLog()))
    QgsApplication.taskManager().addTask(task)
    wait(lambda: results)
    return results[0]


def steps(seen):
    window = utils.iface.mainWindow()
    # QGIS's own plugins may import NumPy.
    seen["heavy imports at start-up"] = [name for name in ("pandas", "shapely", "pyproj") if name in sys.modules]
    before, menu = gdal_settings(), utils.plugins[NAME].menu
    next(action for action in window.findChildren(QAction) if action.text() == "Open the &Example Site").trigger()
    wait(lambda: not menu.panel.jobs.busy)
    seen["example"] = menu.panel.findings.verdict.text()
    with tempfile.TemporaryDirectory() as folder:
        seen["background runs"] = [background_run(menu.panel.form.submittal, folder) for _ in range(20)]

    from osgeo import ogr

    seen["curves"] = bool(ogr.GetNonLinearGeometriesEnabledFlag())
    seen["GDAL's settings kept"] = gdal_settings() == before
    utils.unloadPlugin(NAME)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    seen["left behind"] = [
        *(action.text() for action in utils.iface.pluginMenu().actions() if "Stormwater" in action.text()),
        *(action.text() for action in utils.iface.pluginToolBar().actions() if "Review" in action.text()),
        *(dock.windowTitle() for dock in window.findChildren(QDockWidget, "StormwaterSitingPanel")),
        *(p.id() for p in QgsApplication.processingRegistry().providers() if p.id() == "stormwater"),
    ]


def main():
    seen = {}
    try:
        steps(seen)
    except Exception:
        seen["error"] = traceback.format_exc()
    Path(os.environ["REPORT"]).write_text(json.dumps(seen))
    os._exit(0)


QTimer.singleShot(0, main)
