"""What a layer's name says that it holds."""

from dataclasses import dataclass, field
from functools import cache

from ..core.terms import Role
from ..core.text import listed
from .vocabulary import VALUE_LISTS, Words, data, found_in, phrases, value_phrases, words

OTHER = "other"


@dataclass(frozen=True)
class Naming:
    role: Role | None = None
    # Facts that the name gives every feature: `wetlands` are of type wetland.
    implied: dict[str, str] = field(default_factory=dict)
    # Why there is no role.
    doubt: str = ""
    ignored: bool = False


@cache
def _strong() -> dict[Words, str]:
    return phrases(data()["layers"] | {OTHER: data()["names"]["other"]})


@cache
def _listed(name: str) -> dict[Words, str]:
    return phrases({name: data()["names"][name]})


def role_of(name: str, drawing: bool = False) -> Naming:
    text = words(name)
    if found_in(text, _listed("ignored") | (_listed("cad_ignored") if drawing else {}))[0]:
        return Naming(ignored=True)
    found = set(found_in(text, _strong())[0])
    # The National CAD Standard ends a layer's name with its status: E existing, D to be demolished.
    status = text[-1] if drawing and len(text) > 2 else ""
    if OTHER in found or status == "d":
        return Naming(doubt="its name says that it is something else")
    if not found:
        weak, left = found_in(text, phrases(data()["names"]["weak"]))
        if all(word.isdigit() or (word,) in _listed("filler") for word in left):
            found = set(weak)
    if len(found) != 1:
        either = listed(sorted(Role(role).label for role in found), joint="or")
        return Naming(doubt=f"its name could mean {either}" if found else "its name is not one that we know")
    role = Role(found.pop())
    return Naming(role, implied_by(text, role, existing=status == "e"))


def implied_by(text: Words, role: Role, existing: bool = False) -> dict[str, str]:
    implied = {}
    for name in ("type", "surface"):
        if (role, name) in VALUE_LISTS:
            known = {
                phrase: value
                for phrase, value in value_phrases(VALUE_LISTS[role, name]).items()
                if len("".join(phrase)) > 2
            }
            values = set(found_in(text, known)[0])
            # County_Village_Wells says whose list it is, and only these words say what the wells are.
            if len(values) == 1 and not (role is Role.WELLS and {"city", "village", "farm"} & set(text)):
                implied[name] = values.pop()
    if (
        role is Role.WATERS
        and (classes := {"orw", "erw", "outstanding", "exceptional"} & set(text))
        and "non" not in text
    ):
        implied["class"] = ";".join(sorted(classes))
    proposed = {"proposed", "prop", "new", "pr"} & set(text)
    if role is Role.IMPERVIOUS and not proposed and (existing or found_in(text, _listed("existing"))[0]):
        implied["existing"] = "yes"
    return implied
