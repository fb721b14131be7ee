"""Ask why a finding is accepted, and by whom."""

from typing import Any

from qgis.PyQt.QtWidgets import QLineEdit, QPlainTextEdit

from ...core.checks.findings import Finding
from ..widgets import FormDialog, plain_label


class AcceptDialog(FormDialog):
    def __init__(self, parent: Any, findings: list[Finding], reviewer: str) -> None:
        title = "Accept a finding" if len(findings) == 1 else f"Accept {len(findings)} findings"
        super().__init__(parent, title, "&Accept")
        self.reason, self.reviewer = QPlainTextEdit(tabChangesFocus=True), QLineEdit(reviewer)
        self.reason.setPlaceholderText("It is printed in the report, with your name and today's date.")
        more = f"\n\nAnd {len(findings) - 1} more." if findings[1:] else ""
        self.add_row("", plain_label(findings[0].message + more))
        self.add_row("&Reason", self.reason)
        self.add_row("Decided &by", self.reviewer)
        self.require(self.reason, self.reviewer)
