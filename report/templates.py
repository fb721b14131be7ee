"""The Jinja templates in `resources`. All escape what they are given."""

from functools import cache
from pathlib import Path

import jinja2

RESOURCES = Path(__file__).parent.parent / "resources"


@cache
def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([RESOURCES / "templates", RESOURCES / "styles"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
