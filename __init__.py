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
    # This file and the one that it falls back on must load under any Python 3.
    if sys.version_info < (3, 11):  # noqa: UP036
        from .qgis_io.old_python import OldPythonNotice

        return OldPythonNotice(iface)
    from .plugin import StormwaterSitingPlugin

    return StormwaterSitingPlugin(iface)
