"""How a PDF and its slim page are recognised, and why a PDF may give no text."""

from enum import StrEnum

from newsbeat.errors import MarkupError

PDF_SIGNATURE = b"%PDF-"
# No web page is stored with this beginning, since the slimmer writes no line break after the doctype.
PAGE_START = '<!DOCTYPE html>\n<html data-source="pdf"'

_PAGE_START = PAGE_START.encode()
_LEEWAY = 1024  # bytes that readers allow before the signature


class PdfProblem(StrEnum):
    SCANNED = "pdf_scanned"
    LOCKED = "pdf_locked"
    DAMAGED = "pdf_damaged"
    GARBLED = "pdf_garbled"
    TOO_LARGE = "pdf_too_large"


class PdfError(MarkupError):
    def __init__(self, reason: PdfProblem, text: str) -> None:
        super().__init__(text)
        self.reason = reason

    def __reduce__(self) -> tuple[type["PdfError"], tuple[PdfProblem, str]]:
        return PdfError, (self.reason, str(self))


def is_pdf(data: bytes) -> bool:
    """By content, whatever type it was served as. A script's warning may precede it, and a web page may quote it."""
    at = data.find(PDF_SIGNATURE, 0, _LEEWAY)
    if at < 0 or not data[:at].strip(b"\xef\xbb\xbf\0 \t\r\n"):
        return at >= 0
    return b"startxref" in data[-_LEEWAY:] and b"</" not in data[data.rfind(b"startxref") :]


def is_pdf_page(html: bytes) -> bool:
    return html.startswith(_PAGE_START)
