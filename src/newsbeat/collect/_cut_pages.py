"""Tells that a page ends early where HTTP cannot: when no length was given, or one too small."""

import re
from enum import Enum

from newsbeat.crawl import Response

CUT_SHORT = "cut_short"

_END = re.compile(rb"</(?:body|html)", re.I).search
_BEGINNING = re.compile(rb"<(?:html|body)[\s>]", re.I).search
_NEEDS_AN_END = re.compile(rb"<(/?)(?:div|article|main|section|script)[\s>]", re.I)
_FRAMING = ("Content-Length", "Transfer-Encoding", "Content-Encoding")
_TAIL = 2000


class Ending(Enum):
    WHOLE = "whole"
    DOUBTFUL = "doubtful"  # some servers end every page so
    CUT = "cut"


def ending_of(response: Response) -> Ending:
    html = response.utf8
    if _END(html, max(0, len(html) - _TAIL)) or _END(html) or not _BEGINNING(html):
        return Ending.WHOLE
    marks = _NEEDS_AN_END.findall(html)
    if unclosed := marks.count(b"") > marks.count(b"/"):
        if not html.rstrip().endswith(b">"):
            return Ending.CUT
    return Ending.DOUBTFUL if unclosed or not any(name in response.headers for name in _FRAMING) else Ending.WHOLE
