"""The letter as a PDF. It needs neither Word nor QGIS."""

import io
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape  # nosec B406: it only writes

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from ..fonts import font_file
from ..logo import as_logo
from .blocks import ACCENT, MARGIN, PAGE, RULE, SHADE, Block, Format, Grid, Letter, Picture, Style, Text, typeset
from .letterhead import opened_letterhead, paragraphs_in

REGULAR, BOLD = "StormwaterSiting", "StormwaterSiting-Bold"
WIDTH = PAGE[0] - 2 * MARGIN
# The letterhead starts this far above the other pages' text, as a Word header does.
HEAD_ROOM = 36
# From Word's names to ReportLab's numbers. All else is set left.
ALIGNMENTS = {"center": 1, "right": 2, "end": 2}
EMU_PER_POINT = 12700


def write_pdf(letter: Letter, path: Path) -> None:
    _register_fonts()
    head, foot = _offices_own(letter.letterhead) if letter.letterhead else (_letterhead(letter), [])
    foot_height = sum(part.wrap(WIDTH, PAGE[1])[1] for part in foot)

    def add_footer(canvas: Any, document: Any) -> None:
        number = _paragraph(Text(Style.NOTE, f"{letter.title}, page {document.page}"), alignment=2)
        y = HEAD_ROOM
        for part in reversed(foot if document.page == 1 else [number]):
            height = part.wrap(WIDTH, PAGE[1])[1]
            part.drawOn(canvas, MARGIN, y)
            y += height

    def page(name: str, top: float, bottom: float) -> Any:
        frame = platypus.Frame(MARGIN, bottom, WIDTH, PAGE[1] - top - bottom, 0, 0, 0, 0)
        return platypus.PageTemplate(name, [frame], add_footer, autoNextPageTemplate="later")

    first = page("first", HEAD_ROOM, min(max(MARGIN, HEAD_ROOM + foot_height + 8), PAGE[1] / 3))
    document = platypus.BaseDocTemplate(
        str(path),
        pagesize=PAGE,
        pageTemplates=[first, page("later", MARGIN, MARGIN)],
        title=typeset(letter.title),
        author=typeset(letter.office[0]),
        creator="Stormwater Siting",
        initialFontName=REGULAR,
    )
    document.build([*head, platypus.Spacer(0, 14), *(part for block in letter.blocks for part in _flowables(block))])


@cache
def _register_fonts() -> None:
    for name in (REGULAR, BOLD):
        pdfmetrics.registerFont(TTFont(name, font_file(name == BOLD)))
    pdfmetrics.registerFontFamily(REGULAR, REGULAR, BOLD)


def _markup(text: str) -> str:
    return escape(typeset(text)).replace("\n", "<br/>")


def _style(own: Format, **changes: Any) -> Any:
    settings = {
        "fontName": BOLD if own.bold else REGULAR,
        "fontSize": own.size,
        "leading": own.size * 1.21,
        "textColor": HexColor(f"#{own.colour}"),
        "spaceBefore": own.before,
        "spaceAfter": own.after,
        "leftIndent": own.indent,
        "keepWithNext": own.keep_with_next,
        "allowWidows": 0,
        "bulletFontName": BOLD,
        "bulletFontSize": own.size,
    }
    return ParagraphStyle(own.name, **settings | changes)


def _paragraph(block: Text, **changes: Any) -> Any:
    lead = f"<b>{_markup(block.lead)}</b> " if block.lead else ""
    style = _style(block.style.value, **changes, **{"keepWithNext": True} if block.keep_with_next else {})
    return platypus.Paragraph(lead + _markup(block.text), style, block.number or None)


def _image(picture: Picture, alignment: str = "LEFT") -> Any:
    size = picture.within(WIDTH, PAGE[1] - 3 * MARGIN)
    return platypus.Image(io.BytesIO(picture.data), *size, hAlign=alignment)


def _flowables(block: Block) -> list[Any]:
    if isinstance(block, Picture):
        return [_image(block)]
    if isinstance(block, Grid):
        return [platypus.Indenter(block.indent), _table(block), platypus.Indenter(-block.indent)]
    return [platypus.PageBreak(), _paragraph(block)] if block.style.value.new_page else [_paragraph(block)]


def _table(grid: Grid) -> Any:
    cells = [[_paragraph(Text(Style.CELL, "", text)) for text in grid.heading]]
    cells += [[_paragraph(Text(Style.CELL, text)) for text in row] for row in grid.rows]
    style = [
        ("BACKGROUND", (0, 0), (-1, 0), HexColor(f"#{SHADE}")),
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, HexColor(f"#{RULE}")),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ]
    # A row is split only if it is taller than a page.
    return platypus.Table(cells, grid.widths(WIDTH), style=style, repeatRows=1, splitInRow=1, spaceAfter=8)


def _letterhead(letter: Letter) -> list[Any]:
    name, *lines = letter.office
    names = [_paragraph(Text(Style.OFFICE, name)), _paragraph(Text(Style.NOTE, "\n".join(lines)))]
    logo_width = letter.logo.width + 12 if letter.logo else 12
    style = [
        ("LINEBELOW", (0, 0), (-1, 0), 1.5, HexColor(f"#{ACCENT}")),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LEFTPADDING", (0, 0), (0, 0), 0),
        ("BOTTOMPADDING", (0, 0), (-1, 0), 6),
    ]
    cells = [[names, _image(letter.logo) if letter.logo else ""]]
    return [platypus.Table(cells, [WIDTH - logo_width, logo_width], style=style)]


def _offices_own(letterhead: bytes) -> tuple[list[Any], list[Any]]:
    """What stands above the letter on its first page, and what below: each paragraph and picture, in order."""
    document, place = opened_letterhead(letterhead)
    section = document.sections[0]
    first = section.different_first_page_header_footer
    header, footer = (
        (section.first_page_header, section.first_page_footer) if first else (section.header, section.footer)
    )
    above = paragraphs_in([header._element], header)
    above += paragraphs_in(place._p.xpath("preceding-sibling::*"), document)
    below = paragraphs_in(place._p.xpath("following-sibling::*"), document) + paragraphs_in([footer._element], footer)
    return list(_redrawn(above)), list(_redrawn(below))


def _redrawn(paragraphs: list[Any]) -> Iterator[Any]:
    for paragraph in paragraphs:
        alignment = ALIGNMENTS.get("".join(paragraph._p.xpath("w:pPr/w:jc/@w:val")), 0)
        for drawing in paragraph._p.xpath("w:r/w:drawing/*[wp:extent][.//a:blip/@r:embed]"):
            (extent,), (blip, *_) = drawing.findall("{*}extent"), drawing.iter("{*}blip")
            data = paragraph.part.related_parts[blip.embed].blob
            if as_logo(data):
                width, height = (max(int(extent.get(side)) / EMU_PER_POINT, 1) for side in ("cx", "cy"))
                yield _image(Picture(data, width, height), ("LEFT", "CENTER", "RIGHT")[alignment])
        if runs := [run for run in paragraph.runs if run.text.strip()]:
            fonts = (runs[0].font, paragraph.style.font)
            size = next((font.size.pt for font in fonts if font.size), 10)
            colour = next((str(font.color.rgb) for font in fonts if font.color.rgb), "000000")
            own = Format("Letterhead", size, after=2, bold=any(font.bold for font in fonts), colour=colour)
            yield platypus.Paragraph(_markup(paragraph.text), _style(own, alignment=alignment))
