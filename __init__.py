"""Stormwater Siting. QGIS imports this at start-up, so it imports nothing itself."""

from typing import Any


def classFactory(iface: Any) -> Any:
    from .plugin import StormwaterSitingPlugin

    return StormwaterSitingPlugin(iface)
