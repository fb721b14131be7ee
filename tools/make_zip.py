"""Write the plugin's ZIP into a folder (dist by default). Needs only the standard library."""

import configparser
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("core", "intake", "report", "workflow", "qgis_io", "processing", "ui", "resources", "examples")
FILES = ("metadata.txt", "LICENSE", "README.md", "requirements.txt")


def make_zip(folder: Path) -> Path:
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "metadata.txt", encoding="utf-8")
    target = folder / f"stormwater_siting-{metadata['general']['version']}.zip"
    paths = [*ROOT.glob("*.py"), *(ROOT / name for name in FILES)]
    paths += [path for name in FOLDERS for path in (ROOT / name).rglob("*")]
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(paths):
            inside = path.relative_to(ROOT)
            litter = any(part.startswith((".", "__pycache__")) for part in inside.parts)
            if path.is_file() and not litter and not path.name.endswith(("-wal", "-shm", ".aux.xml")):
                archive.write(path, Path("stormwater_siting", inside))
    return target


if __name__ == "__main__":
    print(make_zip(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
