"""Which role each layer has, and which of its fields are ours."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..core.terms import CONSTRAINTS, Role
from . import agency
from .mapping import IGNORE, Mapping, lookup
from .roles import Naming, implied_by, role_of
from .source import Source
from .vocabulary import field_names, squeezed, words

# A header may carry its unit, if it is ours: "SHGW (ft)".
OUR_UNIT = re.compile(
    r"\s*[(\[](ft|feet|ft\.|us ?ft|%|pct|in/hr?|ac|acres|deg|dd|sq ?ft|navd ?88|y/n)[)\]]$", re.IGNORECASE
)


@dataclass
class Layer:
    """A source, and what we take it to be."""

    source: Source
    role: Role | None = None
    implied: dict[str, str] = field(default_factory=dict)
    # For each of our fields, the source's fields that may hold it, best first.
    fields: dict[str, list[str]] = field(default_factory=dict)
    doubt: str = ""
    ignored: bool = False

    @property
    def wanted(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.fields.values() for name in names))

    @property
    def gap(self) -> str:
        """What keeps the verdict from `pass`, if this layer does."""
        if self.role or self.ignored or not self.source.count or self.source.form == "text":
            return ""
        return f"{self.source.title} was not used: {self.doubt}. Give it a role, or ignore it, in a mapping file."


def header_key(name: str) -> str:
    return squeezed(OUR_UNIT.sub("", name))


def understand(sources: list[Source], mapping: Mapping) -> list[Layer]:
    namings = [_naming(source, mapping) for source in sources]
    layers = []
    for source, naming in zip(sources, namings, strict=True):
        if not naming.role and not naming.ignored and source.form != "drawing" and not source.name.startswith("*"):
            naming = (
                _by_file(source, [n for s, n in zip(sources, namings, strict=True) if s.origin == source.origin])
                or naming
            )
        if source.reference and naming.role not in (None, *CONSTRAINTS):
            naming = Naming(doubt="reference data holds only waters, wells, conduits and contamination", ignored=True)
        layer = Layer(source, naming.role, naming.implied | source.implied, {}, naming.doubt, naming.ignored)
        if layer.role:
            layer.fields = _fields(source, layer.role, mapping.fields_of(source.name, layer.role))
        # A table with no coordinates and none of our fields is a model's output that happens to be so named.
        if (
            source.form == "text"
            and not layer.fields.keys() - {"name", "id"}
            and layer.role not in (Role.WELLS, Role.BORINGS)
        ):
            layer = Layer(source, doubt="it has no coordinates")
        layers.append(layer)
    return layers


def _naming(source: Source, mapping: Mapping) -> Naming:
    word = mapping.role_word(source.name)
    if word == IGNORE and source.role is None:
        return Naming(doubt="the mapping file says to ignore it", ignored=True)
    if source.role:
        # The caller gave the role. The name may still say which kind, but it cannot earn an exemption.
        implied = (
            implied_by(words(word or source.name), source.role)
            if role_of(word or source.name).role is source.role
            else {}
        )
        return Naming(source.role, {key: value for key, value in implied.items() if key != "existing"})
    naming = role_of(source.name, source.form == "drawing")
    if word:
        mapped = role_of(word)
        return Naming(mapped.role, (naming.implied if naming.role is mapped.role else {}) | mapped.implied)
    telltales = {squeezed(cut) for name in agency.TELLTALES for cut in (name, name[:10])} - {"featuretyp"}
    if (
        not naming.role
        and not naming.ignored
        and source.form == "layer"
        and telltales & set(map(squeezed, source.fields))
    ):
        return Naming(Role.WATERS)
    return naming


def _by_file(source: Source, siblings: list[Naming]) -> Naming | None:
    """`Sheet1` of `wells.xlsx` holds wells. An unknown layer of `site.gpkg` is not the site."""
    naming = role_of(PurePosixPath(source.origin.replace("\\", "/")).stem)
    fits = naming.role and not any(other.role for other in siblings)
    unknown = role_of(source.name).doubt.endswith("we know")
    return naming if fits and unknown and (len(siblings) == 1 or naming.role in (*CONSTRAINTS, Role.BORINGS)) else None


def _fields(source: Source, role: Role, mapped: dict[str, str]) -> dict[str, list[str]]:
    ranked: dict[str, list[tuple[int, str]]] = {}
    ours = field_names(role)
    for name, alias in source.fields.items():
        target = lookup(mapped, name)
        match = (-1, target) if target else _match(name, ours) or _match(alias, ours)
        if match and match[1] in ours:
            ranked.setdefault(match[1], []).append((match[0], name))
    fields = {}
    for target, names in ranked.items():
        # A field that is mapped, or has our own name, is meant: look-alikes are then not read.
        best = min(names)[0]
        fields[target] = [name for rank, name in sorted(names) if rank == best or best > 0 or target == "name"]
    return fields


def _match(name: str, ours: dict[str, list[str]]) -> tuple[int, str] | None:
    key = header_key(name)
    whole = [
        (rank, target) for target, names in ours.items() for rank, known in enumerate(names) if squeezed(known) == key
    ]
    if whole or len(name) != 10:
        return min(whole, default=None)
    cut = {
        target: rank
        for target, names in ours.items()
        for rank, known in enumerate(names)
        if squeezed(known).startswith(key)
    }
    # Of featuretype and featuretypelabel, a shapefile gives the first the bare ten letters.
    target = next(iter(cut)) if len(cut) == 1 else "featuretype" if key == "featuretyp" and "featuretype" in cut else ""
    return (cut[target] + 1, target) if target else None
