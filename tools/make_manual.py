"""Write the manual as web pages, which any user can open: python tools/make_manual.py FOLDER"""

import html
import re
import shutil
import sys
from pathlib import Path

import markdown

ROOT = Path(__file__).resolve().parent.parent
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 54em; margin: 2em auto; padding: 0 1em; color: #222 }}
table {{ border-collapse: collapse }}
th, td {{ border: 1px solid #ccc; padding: .3em .6em; text-align: left; vertical-align: top }}
pre {{ background: #f4f4f4; padding: .8em; overflow-x: auto }}
blockquote {{ border-left: 3px solid #ccc; margin-left: 0; padding-left: 1em }}
img {{ max-width: 100% }}
</style>
<nav><a href="index.html">Stormwater Siting manual</a></nav>
{body}
</html>
"""


def algorithm_pages(text: str) -> dict[str, str]:
    """A page for each, since Windows drops the part of a file's address that names a heading."""
    sections, _, inputs = text.partition("\n## Inputs\n")
    rows = dict(zip(re.findall(r"^\| `(\w+)`", inputs, re.M), re.findall(r"^\| `.*", inputs, re.M), strict=True))
    pages = {}
    for name, section in re.findall(r"^## `stormwater:(\w+)`(.*?)(?=^## |\Z)", sections, re.M | re.S):
        own = [rows[word] for word in dict.fromkeys(re.findall(r"`(\w+)`", section)) if word in rows]
        table = "\n".join(["| Parameter | Meaning |", "|---|---|", *own]) if own else ""
        pages[name] = f"# `stormwater:{name}`\n{section}\n{table}\n\nSee also [all the algorithms](algorithms.md)."
    return pages


def make_manual(folder: Path) -> None:
    pages = {path.stem: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}
    pages |= {"index": (ROOT / "README.md").read_text("utf-8"), "CHANGELOG": (ROOT / "CHANGELOG.md").read_text("utf-8")}
    pages |= algorithm_pages(pages["algorithms"])
    shutil.copytree(ROOT / "docs" / "images", folder / "images", dirs_exist_ok=True)
    for name, text in pages.items():
        body = markdown.markdown(text, extensions=["tables", "fenced_code", "toc"])
        # The pages lie together, in a folder beside `resources`.
        body = re.sub(r'="(docs/|\.\./(?=\w+\.md))', '="', body).replace('href="README.md', 'href="index.md')
        body = re.sub(r'(href="[\w-]+)\.md\b', r"\1.html", body)
        title = html.escape(text.partition("\n")[0].strip("# `"))
        (folder / f"{name}.html").write_text(PAGE.format(title=title, body=body), encoding="utf-8")


if __name__ == "__main__":
    make_manual(Path(sys.argv[1]))
