"""Ask why a finding is accepted, and by whom."""

from typing import Any

from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit

from ...core.checks.findings import Finding
from ..widgets import plain_label


class AcceptDialog(QDialog):
    def __init__(self, parent: Any, findings: list[Finding], reviewer: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Accept a finding" if len(findings) == 1 else f"Accept {len(findings)} findings")
        self.setMinimumWidth(460)
        self.reason, self.reviewer = QPlainTextEdit(), QLineEdit(reviewer)
        self.reason.setPlaceholderText("It is printed in the report, with your name and today's date.")
        self.reason.setTabChangesFocus(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("&Accept", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(plain_label(findings[0].message + (f"\n\nAnd {len(findings) - 1} more." if findings[1:] else "")))
        form.addRow("&Reason", self.reason)
        form.addRow("Decided &by", self.reviewer)
        form.addRow(buttons)
        self.reason.textChanged.connect(self._update)
        self.reviewer.textChanged.connect(self._update)
        self._update()

    def _update(self, _: Any = None) -> None:
        self.ok.setEnabled(bool(self.reason.toPlainText().strip() and self.reviewer.text().strip()))
