"""Stormwater Siting. QGIS imports this at start-up, so it imports nothing heavy."""

# Under conda's Python, SQLite fails to load once a wheel of NumPy has brought in the system's older C++ library.
import sqlite3  # noqa: F401
from typing import Any


def classFactory(iface: Any) -> Any:
    from .plugin import StormwaterSitingPlugin

    return StormwaterSitingPlugin(iface)
