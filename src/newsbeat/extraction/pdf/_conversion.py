"""From a PDF's bytes to its slim page. This runs in the child process."""

import ctypes
import re
from collections import Counter
from contextlib import closing
from html import escape
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from newsbeat.extraction.language._choice import is_a_language
from newsbeat.extraction.page._text import size_of, word_count
from newsbeat.extraction.pdf._columns import lines_of
from newsbeat.extraction.pdf._format import PAGE_START, PDF_SIGNATURE, PdfError, PdfProblem
from newsbeat.extraction.pdf._lines import is_read_from_the_right, rows_of
from newsbeat.extraction.pdf._margins import without_margins
from newsbeat.extraction.pdf._paragraphs import LARGER, Passage, passages_in
from newsbeat.extraction.pdf._phrases import is_label, names_an_institution
from newsbeat.extraction.pdf._words import Sheet, is_covered, read_sheet

MOST_PAGES = 2000  # a longer file is no story
PAGES_READ, CHARACTERS_READ = 200, 500_000
_MOST_WORDS = 200_000  # with single letters, where each is placed by itself
_STAMP = 150  # characters that a scanner or a registry adds to a page
_OPENING = 40  # passages, among which the title is looked for
_LONGEST_HEADING = 200
_LONGEST_METADATA = 500
_UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff]")
_NO_CHARACTER = re.compile("[\x00-\x08\x0b-\x1a\x7f-\x9f\ue000-\uf8ff\ufffd]")
_TEXTS = {
    PdfProblem.SCANNED: "the PDF has pictures and no text, as a scan does",
    PdfProblem.GARBLED: "the PDF's fonts do not say which letters they draw",
    PdfProblem.DAMAGED: "the PDF is damaged, or its pages are blank",
}


def as_html(data: bytes) -> bytes:
    """Raises PdfError."""
    with closing(_opened(data)) as document:
        sheets, is_partial = _read_pages(document)
        metadata = _metadata(document)
    producer = metadata.pop("producer", "")
    words = [word for sheet in sheets for word in sheet.words]
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    size, from_the_right = max(sizes, key=sizes.__getitem__), is_read_from_the_right(words)
    rows = [(rows_of(sheet.words, from_the_right=from_the_right), sheet.height) for sheet in sheets]
    pages, running = without_margins(rows, size)
    passages = passages_in(
        [line for number, page in enumerate(pages) for line in lines_of(page, number)], size, producer
    )
    if is_partial or data.rfind(b"%%EOF") < data.rfind(b"endobj"):
        metadata["partial"] = "true"
    head = "".join(
        f'<meta name="pdf:{name}" content="{_escaped(text, quote=True)}">\n' for name, text in metadata.items()
    )
    head += "".join(f'<meta name="pdf:running" content="{_escaped(text, quote=True)}">\n' for text in running[:12])
    start = PAGE_START + ' dir="rtl"' * from_the_right
    body = _body(passages, size)
    return (
        f'{start}><head><meta charset="utf-8">\n{head}</head><body><article>\n{body}</article></body></html>'.encode()
    )


def _opened(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data[max(data.find(PDF_SIGNATURE), 0) :])
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise PdfError(PdfProblem.LOCKED, "the PDF is locked with a password") from None
        raise PdfError(PdfProblem.DAMAGED, "the PDF is damaged or cut short") from None


def _read_pages(document: Any) -> tuple[list[Sheet], bool]:
    """Those with text, and whether some text is missing."""
    if (count := len(document)) > MOST_PAGES:
        raise PdfError(PdfProblem.TOO_LARGE, f"the PDF has {count:,} pages, and the limit is {MOST_PAGES:,}")
    sheets, problems, characters, words = list[Sheet](), Counter[PdfProblem](), 0, 0
    is_cut = count > PAGES_READ
    for number in range(min(count, PAGES_READ)):
        if characters > CHARACTERS_READ or words > _MOST_WORDS:
            is_cut = True
            break
        if isinstance(sheet := _read_page(document, number), PdfProblem):
            problems[sheet] += 1
        elif sheet.words:
            sheets.append(sheet)
            characters, words = characters + sum(len(word.text) for word in sheet.words), words + len(sheet.words)
    if not sheets or (problems and characters < _STAMP):
        problem = max(problems, key=problems.__getitem__, default=None) or _why_blank(document)
        raise PdfError(problem, _TEXTS[problem])
    return sheets, is_cut or bool(problems) or any(sheet.is_cut for sheet in sheets)


def _read_page(document: Any, number: int) -> Sheet | PdfProblem:
    try:
        with closing(document[number]) as page:
            sheet = read_sheet(page)
            text = " ".join(word.text for word in sheet.words)
            if _is_garbled(text, sheet.unmapped):
                return PdfProblem.GARBLED
            is_a_cover = number == 0 and len(document) > 1 and any(word.size > 15 for word in sheet.words)
            return PdfProblem.SCANNED if size_of(text) < _STAMP and not is_a_cover and is_covered(page) else sheet
    except pypdfium2.PdfiumError:
        return PdfProblem.DAMAGED


def _why_blank(document: Any) -> PdfProblem:
    has_objects = len(document) and pdfium.FPDFPage_CountObjects(document[0])
    return PdfProblem.SCANNED if has_objects else PdfProblem.DAMAGED


def _is_garbled(text: str, unmapped: float) -> bool:
    """A font that names no characters may still use the usual codes. Then its text reads as a language."""
    if len(_NO_CHARACTER.findall(text)) > len(text.replace(" ", "")) / 4:
        return True
    if unmapped < 0.5:
        return False
    words = text.split()
    plain = sum(word.strip(".,:;()").isalpha() and word[1:].islower() for word in words)
    return plain < len(words) / 3 and not is_a_language(text)


def _metadata(document: Any) -> dict[str, str]:
    """Its author is left out: that is whoever typed it, or made the template."""
    found = {}
    for name, key in (("title", b"Title"), ("created", b"CreationDate"), ("producer", b"Producer"), ("language", None)):
        buffer = ctypes.create_string_buffer(2 * _LONGEST_METADATA)
        if key:
            pdfium.FPDF_GetMetaText(document, key, buffer, len(buffer))
        elif hasattr(pdfium, "FPDFCatalog_GetLanguage"):
            pdfium.FPDFCatalog_GetLanguage(
                document, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer)
            )
        found[name] = buffer.raw.decode("utf-16-le", "replace").partition("\0")[0].strip()
    return {name: text for name, text in found.items() if text}


def _escaped(text: str, *, quote: bool = False) -> str:
    return escape(" ".join(_UNREADABLE.sub("", text).split()), quote)


def _body(passages: list[Passage], size: float) -> str:
    """The opening passages keep the size of their type, by which the title is told."""
    parts, opening = [], set(map(id, _opening(passages, size)))
    for holder, run in groupby(passages, lambda each: "table" if len(each.cells) > 1 else "ul" * each.is_item):
        group = list(run)
        is_a_table = holder == "table" and (len(group) > 1 or len(group[0].cells) > 2)
        lines = []
        for passage in group:
            cells = list(map(_escaped, passage.cells))
            pieces = passage.lines[0].cells
            looks = [
                f' data-size="{each.size / size:.2f}"' + " data-bold" * each.bold if id(passage) in opening else ""
                for each in pieces
            ]
            if is_a_table:
                lines.append(
                    "<tr>"
                    + "".join(f"<td{look}>{text}</td>" for text, look in zip(cells, looks, strict=True))
                    + "</tr>"
                )
            else:
                tag = _tag_of(passage, size)
                lines += [f"<{tag}{look}>{text}</{tag}>" for text, look in zip(cells, looks, strict=False) if text]
        parts += [f"<{holder}>", *lines, f"</{holder}>"] if is_a_table or holder == "ul" else lines
    return "".join(part + "\n" for part in parts)


def _opening(passages: list[Passage], size: float) -> list[Passage]:
    """Those of the first page, and the top of the second if the first is a cover that says only "Press kit"."""
    first = [each for each in passages[:_OPENING] if each.lines[0].page == 0 and not each.is_note]
    large = [each.cells[0] for each in first if each.first.size > LARGER * size]
    has_a_title = any(word_count(text) > 2 and not (is_label(text) or names_an_institution(text)) for text in large)
    has_text = any(size_of(each.cells[0]) > _LONGEST_HEADING / 2 for each in first)
    return passages[: len(first) + 3] if any(map(is_label, large)) and not (has_a_title or has_text) else first


def _tag_of(passage: Passage, size: float) -> str:
    if passage.is_item:
        return "li"
    text, first = passage.cells[0], passage.first
    stands_out = first.size > LARGER * size or (first.bold and all(line.cells[0].bold for line in passage.lines))
    return "h2" if stands_out and size_of(text) < _LONGEST_HEADING and not text.endswith((".", "。")) else "p"
