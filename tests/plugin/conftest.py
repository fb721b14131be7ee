import gc

import pytest
from qgis.core import QgsProject, QgsSettings

from stormwater_siting import classFactory


@pytest.fixture(autouse=True)
def plugin(qgis_app, qgis_processing):
    QgsSettings().remove("stormwater_siting")
    made = classFactory(None)
    made.initProcessing()
    yield made
    QgsProject.instance().clear()
    made.unload()
    gc.collect()  # a layer that outlives QGIS crashes the exit
