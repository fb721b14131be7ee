"""With this folder on its path, Python lacks what QGIS's Windows installer lacks, unless the plugin brings it."""

import sys
from importlib.machinery import PathFinder


class OnlyBundled:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name not in ("docx", "reportlab", "ezdxf"):
            return None
        if spec := PathFinder.find_spec(name, [folder for folder in sys.path if folder.endswith("bundled")]):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


sys.meta_path.insert(0, OnlyBundled)
