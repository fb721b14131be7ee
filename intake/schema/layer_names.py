"""What a layer's name says that it holds."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ...core.site.roles import ROLES, fields_of
from ...core.terms import OwnLayer, Role
from ...core.text import listed
from ..text_files import RESOURCES
from .vocabulary import Words, found_in, phrases, value_phrases, words

OTHER = "other"
UNKNOWN_NAME = "its name is not one that we know"


@dataclass(frozen=True)
class Naming:
    role: Role | None = None
    # Facts that the name gives every feature: `wetlands` are of type wetland.
    implied: dict[str, str] = field(default_factory=dict)
    # Why there is no role.
    doubt: str = ""
    ignored: bool = False
    # The name only suggests the role, so the layer's findings are at most `review` until someone confirms it.
    role_is_guess: bool = False
    # Facts that the name only suggests, as `V-` suggests that a surface is existing.
    guesses: dict[str, str] = field(default_factory=dict)


@cache
def data() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "layer_names.toml").read_text("utf-8"))


@cache
def _strong() -> dict[Words, str]:
    return phrases(data()["layers"] | {OTHER: data()["names"]["other"]})


@cache
def _listed(name: str) -> dict[Words, str]:
    return phrases({name: data()["names"][name]})


def role_of(name: str, drawing: bool = False) -> Naming:
    text = words(name)
    found = set(found_in(text, _strong())[0])
    annotation = _listed("cad_annotation")
    on_sheet = not found - {OTHER} and found_in(text, annotation | _listed("cad_sheet"))[0]
    if found_in(text, _listed("ignored"))[0] or (
        drawing and (on_sheet or (text[-1:] in annotation and "and" not in text))
    ):
        return Naming(ignored=True)
    # The National CAD Standard ends a layer's name with its status: E existing, D to be demolished.
    standard = re.fullmatch(r"[A-Z]{1,2}(-[A-Z0-9~]{4})+-([A-Z])", name.upper()) if drawing else None
    status = standard[2] if standard else ""
    if OTHER in found or status == "D":
        return Naming(doubt="its name says that it is something else")
    if not found:
        weak, left = found_in(text, phrases(data()["names"]["weak"]))
        if all(word.isdigit() or (word,) in _listed("filler") for word in left):
            found = set(weak)
    if len(found) != 1:
        either = listed(sorted(Role(role).label for role in found), joint="or")
        return Naming(doubt=f"its name could mean {either}" if found else UNKNOWN_NAME)
    role = Role(found.pop())
    return Naming(role, implied_by(text, role, existing=status == "E"))


def implied_by(text: Words, role: Role, existing: bool = False) -> dict[str, str]:
    """A fact that lifts a rule comes only from a name that says nothing else, unlike Existing_Building_Addition."""
    implied = {}
    name = ROLES[role].kind_field
    kinds = value_phrases(fields_of(role)[name]) if name else {}
    kinds = {phrase: value for phrase, value in kinds.items() if len("".join(phrase)) > 2}
    others = found_in(text, kinds | _strong() | _listed("existing") | _listed("filler"))[1]
    plain = all(word.isdigit() for word in others)
    values = set(found_in(text, kinds)[0])
    if len(values) == 1 and (role is not Role.WELLS or _says_the_kind_of_well(text, plain)):
        implied[name] = values.pop()
    if (
        role is Role.WATERS
        and (classes := {"orw", "erw", "outstanding", "exceptional"} & set(text))
        and "non" not in text
    ):
        implied["class"] = ";".join(sorted(classes))
    said_existing = plain and found_in(text, _listed("existing"))[0] and not {"proposed", "new"} & set(text)
    if role is Role.IMPERVIOUS and (existing or said_existing):
        implied["existing"] = "yes"
    return implied


def _says_the_kind_of_well(text: Words, plain: bool) -> bool:
    """Village_Wells says whose list it is, and Well_House what stands there."""
    return not {"city", "village", "farm", "house"} & set(text) and (plain or bool({"municipal", "muni"} & set(text)))


def own_layer_of(name: str, own_layers: Iterable[OwnLayer]) -> OwnLayer | None:
    """Which of the town's own layers this is: `Existing_Drain_Fields` are its `drainfields`."""
    text = words(name)
    plain = [word for word in text if not word.isdigit() and (word,) not in _listed("filler") | _listed("existing")]
    return next((own for own in own_layers if "".join(words(own)) in ("".join(text), "".join(plain))), None)
