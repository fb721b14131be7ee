import gc

import pytest
from qgis.core import QgsProject, QgsSettings
from reviewer import Reviewer

from stormwater_siting import classFactory
from stormwater_siting.qgis_io.settings import Office, save_office
from stormwater_siting.ui.panel import Panel


@pytest.fixture(autouse=True)
def plugin(qgis_app, qgis_processing):
    QgsSettings().remove("stormwater_siting")
    made = classFactory(None)
    made.initProcessing()
    yield made
    QgsProject.instance().clear()
    made.unload()
    gc.collect()  # a layer that outlives QGIS crashes the exit


@pytest.fixture
def start_panel(qtbot, qgis_iface, tmp_path):
    """Each call gives a reviewer at a new panel, as after a restart."""
    save_office(Office(results=str(tmp_path / "out"), name="Public Works", scope="siting"))
    panels = []

    def start():
        panels.append(panel := Panel(qgis_iface))
        qtbot.addWidget(panel)
        panel.resize(420, 800)
        panel.show()
        return Reviewer(qtbot, panel)

    yield start
    for panel in panels:
        panel.stop()


@pytest.fixture
def reviewer(start_panel):
    return start_panel()
