"""The office's own Word letterhead. Like the logo, it goes into the review, so that later letters have it."""

import base64
import io
import zipfile
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from ...core.errors import SitingError

MOST_LETTERHEAD_BYTES, MOST_UNPACKED_BYTES = 5 << 20, 50 << 20
# A paragraph of the letterhead that holds only this gives way to the letter.
PLACE = "{{letter}}"
CONTENT = ".//w:t[normalize-space()] | .//w:drawing | .//w:pict | .//w:sectPr"


def stored_letterhead(path: Path) -> str:
    """A Word document or template, as text for the review file."""
    try:
        if path.stat().st_size > MOST_LETTERHEAD_BYTES:
            raise ValueError("it is too large")
        data = _as_document(path.read_bytes())
        _ = docx.Document(io.BytesIO(data)).sections[0]
    except (OSError, ValueError, LookupError, SyntaxError, RuntimeError, zipfile.BadZipFile):
        raise SitingError(
            f"{path} cannot be the letterhead. Save it from Word as a .docx or .dotx file of under 5 MB."
        ) from None
    return base64.b64encode(data).decode()


def _as_document(data: bytes) -> bytes:
    """A template differs from a document only in its stated type, which python-docx refuses."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(entry.file_size for entry in source.infolist()) > MOST_UNPACKED_BYTES:
            raise ValueError("it is too large")
        for entry in source.infolist():
            part = source.read(entry)
            if entry.filename == "[Content_Types].xml":
                part = part.replace(b"wordprocessingml.template.main", b"wordprocessingml.document.main")
            target.writestr(entry, part)
    return copy.getvalue()


def opened_letterhead(data: bytes) -> tuple[Any, Any]:
    """The document, and the empty paragraph whose place the letter takes."""
    document: Any = docx.Document(io.BytesIO(data))
    for paragraph in document.paragraphs:
        if paragraph.text.replace(" ", "").lower() == PLACE:
            return document, paragraph.clear()
    # The empty lines that a letterhead ends with are where one would start to type.
    for element in reversed(document.element.body.xpath("w:p | w:tbl")):
        if element.tag != qn("w:p") or element.xpath(CONTENT):
            break
        element.getparent().remove(element)
    return document, document.add_paragraph()


def paragraphs_in(elements: list[Any], owner: Any) -> list[Paragraph]:
    """Also those in tables and text boxes. Word stores a second copy of a text box for older programs."""
    return [
        Paragraph(found, owner)
        for element in elements
        for found in element.iter(qn("w:p"))
        if not found.xpath("ancestor::*[local-name() = 'Fallback']")
    ]
