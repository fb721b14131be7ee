"""Which layer, field and value was taken as what, with a list beside each to correct it."""

import html
from collections.abc import Callable
from functools import partial
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ..core.terms import Role
from ..core.text import counted
from ..intake.schema.mapping import IGNORE, Mapping
from ..intake.schema.vocabulary import choices, field_names
from ..intake.site.inspection import Inspection, LayerReport
from .widgets import Choice, button, plain_label, row

MOST_VALUES = 30
# These give a role and a kind at once, for a layer with no field that says which.
KINDS = ("wetlands", "streams", "lakes", "buildings", "parking", "community wells", "private wells")
ROLES = {
    "": "(no role)",
    **{str(role): role.label for role in Role},
    **{kind: f"all {kind}" for kind in KINDS},
    IGNORE: "(ignore)",
}


class InputView(QWidget):
    corrected = pyqtSignal()

    def __init__(self, save: Callable[[], None], load: Callable[[], None]) -> None:
        super().__init__()
        self.mapping = Mapping()
        self.status = plain_label("Choose a submittal to see what is in it.")
        self.tree = QTreeWidget()
        self.tree.setHeaderLabels(["In the submittal", "Taken as"])
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.tree.setAccessibleName("Layers, fields and values")
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setTabChangesFocus(True)
        self.notes.hide()
        layout = QVBoxLayout(self)
        layout.addWidget(self.status)
        layout.addWidget(self.tree, 3)
        layout.addWidget(self.notes, 1)
        tip = "A mapping file keeps these corrections for the next submittal, and for the command line."
        layout.addLayout(row(button("Load Mapping…", load, tip), button("Save Mapping…", save, tip)))
        # Each list by what it is for: (layer,), (layer, field) or (layer, our field, word).
        self.lists: dict[tuple[str, ...], Choice] = {}

    def clear(self, status: str) -> None:
        self.lists = {}
        self.tree.clear()
        self.notes.hide()
        self.status.setText(status)

    def show_inspection(self, inspection: Inspection) -> None:
        focus = next((key for key, widget in self.lists.items() if widget.hasFocus()), None)
        tops = [self.tree.topLevelItem(at) for at in range(self.tree.topLevelItemCount())]
        opened, scroll = {top.text(0) for top in tops if top.isExpanded()}, self.tree.verticalScrollBar().value()
        state = (
            "Everything was understood."
            if inspection.understood
            else "Correct what is marked, or read the notes below."
        )
        self.clear(f"{counted(len(inspection.layers), 'layer')}. {state}")
        for layer in inspection.layers:
            top = self._add_layer(layer)
            top.setExpanded(top.text(0) in opened or any(None in seen.values() for seen in layer.values.values()))
        texts = list(dict.fromkeys(filter(None, [inspection.error, *inspection.problems, *inspection.notes])))
        self.notes.setPlainText("\n".join(texts))
        self.notes.setVisible(bool(texts))
        self.tree.verticalScrollBar().setValue(scroll)
        if focus in self.lists:
            self.lists[focus].setFocus()

    def _add(self, parent: Any, text: str, key: tuple[str, ...], choice: Choice, doubtful: bool) -> Any:
        item = QTreeWidgetItem(parent, [text])
        if doubtful:
            item.setIcon(0, QgsApplication.getThemeIcon("/mIconWarning.svg"))
        choice.setAccessibleName(f"{text} is taken as")
        choice.currentIndexChanged.connect(partial(self._correct, key, choice))
        self.tree.setItemWidget(item, 1, choice)
        self.lists[key] = choice
        return item

    def _add_layer(self, layer: LayerReport) -> Any:
        word = self.mapping.role_word(layer.name)
        top = self._add(
            self.tree,
            f"{layer.name} ({layer.count:,})",
            (layer.name,),
            Choice(
                ROLES | {own: f"{own.label} (the town's own)" for own in self.mapping.own_layers},
                word if word in KINDS else layer.role,
            ),
            not layer.role,
        )
        about = ". ".join(filter(None, (layer.origin, layer.crs or "No coordinate system", layer.remark)))
        top.setToolTip(0, f"<p>{html.escape(about)}</p>")
        if layer.role not in tuple(Role):
            return top
        role, shown = Role(layer.role), set()
        fields = {IGNORE: "(not used)", **{name: name for name in field_names(role)}}
        for name, ours in layer.fields.items():
            item = self._add(
                top, name, (layer.name, name), Choice(fields | ({ours: ours} if ours else {}), ours), False
            )
            seen = {} if ours in shown else layer.values.get(ours, {})
            shown.add(ours)
            for word in sorted(seen, key=lambda word: seen[word] is not None)[:MOST_VALUES]:
                meaning = seen[word] or ""
                values = {meaning: meaning or "(not understood)"} | {value: value for value in choices(role, ours)}
                self._add(item, f"“{word}”", (layer.name, ours, word), Choice(values, meaning), not meaning)
            item.setExpanded(None in seen.values())
        return top

    def _correct(self, key: tuple[str, ...], choice: Choice, _: int) -> None:
        layer, *rest = key
        if not rest:
            # What was said of its fields was said for its old role.
            self.mapping.fields.pop(layer, None)
            self.mapping.values.pop(layer, None)
            table = self.mapping.layers
        elif len(rest) == 1:
            table = self.mapping.fields.setdefault(layer, {})
        else:
            table = self.mapping.values.setdefault(layer, {}).setdefault(rest[0], {})
        table[key[-1]] = choice.currentData()
        self.corrected.emit()
