"""Stormwater Siting. QGIS imports this at start-up, so it imports nothing heavy."""

# Under conda's Python, SQLite fails to load once a wheel of NumPy has brought in the system's older C++ library.
import sqlite3  # noqa: F401
import sys
from pathlib import Path
from typing import Any

# The plugin's ZIP brings the libraries that QGIS may lack. They go last, so that they hide nothing that it has.
_BUNDLED = Path(__file__).parent / "bundled"
if _BUNDLED.is_dir() and str(_BUNDLED) not in sys.path:
    sys.path.append(str(_BUNDLED))


def classFactory(iface: Any) -> Any:
    from .plugin import StormwaterSitingPlugin

    return StormwaterSitingPlugin(iface)
