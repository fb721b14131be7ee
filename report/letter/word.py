"""The letter as a Word document."""

import io
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from .blocks import ACCENT, FONT, MARGIN, PAGE, RULE, SHADE, Grid, Letter, Picture, Style, Text, typeset
from .letterhead import opened_letterhead

# Word sets a table this far left of its indent, so that the text lines up.
CELL_MARGIN = 5.4


def write_word(letter: Letter, path: Path) -> None:
    document, place = opened_letterhead(letter.letterhead) if letter.letterhead else _blank()
    writer = _Writer(document)
    if not letter.letterhead:
        writer.add_letterhead(letter)
    for block in letter.blocks:
        if isinstance(block, Grid):
            place._p.addprevious(writer.table(block)._tbl)
            gap = place.insert_paragraph_before().paragraph_format
            gap.space_after, gap.line_spacing = Pt(0), Pt(8)
        else:
            writer.fill(place.insert_paragraph_before(), block)
    place._p.getparent().remove(place._p)
    about = document.core_properties
    about.title, about.comments = typeset(letter.title)[:255], ""
    about.author = about.last_modified_by = typeset(letter.office[0])[:255]
    about.created = about.modified = datetime.now(UTC)
    document.save(str(path))


def _element(tag: str, *children: Any, **attributes: Any) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def _blank() -> tuple[Any, Any]:
    document = docx.Document()
    section = document.sections[0]
    section.page_width, section.page_height = map(Pt, PAGE)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(MARGIN)
    document.styles["Normal"].font.name = FONT
    document.styles["Normal"].paragraph_format.line_spacing = 1.05
    return document, document.add_paragraph()


class _Writer:
    """Sets blocks in a document. The text takes the document's own typeface."""

    def __init__(self, document: Any) -> None:
        self.document, self.section = document, document.sections[-1]
        # Read here, as python-docx refuses the fractions that some programs write.
        page, left, right = (
            float(next(iter(self.section._sectPr.xpath(path)), 20 * default)) / 20
            for path, default in (("w:pgSz/@w:w", PAGE[0]), ("w:pgMar/@w:left", MARGIN), ("w:pgMar/@w:right", MARGIN))
        )
        self.width = page - left - right
        defined = {style.name: style for style in document.styles}
        self.style_ids = {style: (defined.get(style.value.name) or self._define(style)).style_id for style in Style}

    def _define(self, style: Style) -> Any:
        own = style.value
        added = self.document.styles.add_style(own.name, WD_STYLE_TYPE.PARAGRAPH)
        added.base_style = self.document.styles.default(WD_STYLE_TYPE.PARAGRAPH)
        added.font.size, added.font.bold = Pt(own.size), own.bold
        added.font.color.rgb = RGBColor.from_string(own.colour)
        shape = added.paragraph_format
        shape.space_before, shape.space_after, shape.left_indent = Pt(own.before), Pt(own.after), Pt(own.indent)
        shape.first_line_indent = Pt(-own.indent if own.numbered else 0)
        shape.keep_with_next, shape.page_break_before, shape.widow_control = own.keep_with_next, own.new_page, True
        shape.keep_together = own.keep_together
        return added

    def fill(self, paragraph: Any, block: Text | Picture) -> None:
        # By its id, as python-docx searches all the styles each time that it is given a name.
        paragraph._p.style = self.style_ids[block.style if isinstance(block, Text) else Style.CELL]
        if isinstance(block, Picture):
            size = block.within(self.width, PAGE[1] - 3 * MARGIN)
            picture = paragraph.add_run().add_picture(io.BytesIO(block.data), *map(Pt, size))
            picture._inline.docPr.set("descr", block.description)
            picture._inline.attrib.update({"distL": "0", "distR": "0"})  # LibreOffice would indent it
            return
        if lead := (f"{block.number}\t" if block.number else "") + typeset(block.lead):
            paragraph.add_run(lead + (" " if block.lead and block.text[:1].strip() else "")).bold = True
        paragraph.add_run(typeset(block.text))
        if block.keep_with_next:
            paragraph.paragraph_format.keep_with_next = True

    def table(self, grid: Grid) -> Any:
        table = self.document._body.add_table(0, len(grid.heading), Pt(self.width))
        lines = [_element(side, val="single", sz=4, color=RULE) for side in ("bottom", "insideH")]
        _lay_out(table, grid.widths(self.width), grid.indent + CELL_MARGIN, lines)
        for texts in (grid.heading, *grid.rows):
            row, is_heading = table.add_row(), texts is grid.heading
            row._tr.get_or_add_trPr().extend(map(_element, ("cantSplit", "tblHeader")[: 1 + is_heading]))
            for cell, text in zip(row.cells, texts, strict=True):
                block = Text(Style.CELL, "", text, keep_with_next=True) if is_heading else Text(Style.CELL, text)
                self.fill(cell.paragraphs[0], block)
                if is_heading:
                    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=SHADE))
        return table

    def add_letterhead(self, letter: Letter) -> None:
        """The office and its logo head the first page. Later pages get the title and their number."""
        self.section.different_first_page_header_footer = True
        header = self.section.first_page_header
        table = header.add_table(1, 2, Pt(self.width))
        logo_width = letter.logo.width + 12 if letter.logo else 12
        _lay_out(
            table,
            [self.width - logo_width, logo_width],
            0,
            [_element("bottom", val="single", sz=12, color=ACCENT)],
        )
        flush = [_element(side, w=0, type="dxa") for side in ("left", "right")]
        table._tbl.tblPr.find(qn("w:tblLayout")).addnext(_element("tblCellMar", *flush))
        names, logo = table.rows[0].cells
        names.vertical_alignment = logo.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
        self.fill(names.paragraphs[0], Text(Style.OFFICE, letter.office[0]))
        self.fill(names.add_paragraph(), Text(Style.NOTE, "\n".join(letter.office[1:])))
        if letter.logo:
            self.fill(logo.paragraphs[0], letter.logo)
            logo.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
        table._tbl.addnext(header.paragraphs[0]._p)
        footer = self.section.footer.paragraphs[0]
        self.fill(footer, Text(Style.NOTE, f"{letter.title}, page "))
        footer._p.append(_element("fldSimple", _element("r", _element("t")), instr="PAGE"))
        footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT


def _lay_out(table: Any, widths: list[float], indent: float, borders: list[Any]) -> None:
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
        for cell in column.cells:
            cell.width = Pt(width)
    # Word requires a table's properties in the order of its schema.
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(_element("tblInd", w=round(20 * indent), type="dxa"))
    layout.addprevious(_element("tblBorders", *borders))
