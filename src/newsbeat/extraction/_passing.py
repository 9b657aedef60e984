"""What an extracted text may hold that changes by itself: counters, ages, quoted prices and rotating appeals."""

import re
from collections.abc import Set
from datetime import UTC, datetime

from newsbeat.extraction._text import SENTENCE_ENDS, size_of
from newsbeat.extraction.dates import Conventions, find_relative

LABEL = 60  # letters; a shorter line with a number and no full stop is a counter or a time
_COUNTER, _APPEAL = 80, 250  # letters, at most
_EDGE = 2  # lines at each end of the text
_ANY_TIME = Conventions(now=datetime(2000, 1, 1, tzinfo=UTC))
_COUNTS = re.compile(
    r"\d[km]?\s?(?:views?|reads|comments?|shares|likes|aufrufe|kommentare?|vues|commentaires?|visitas|comentarios?|"
    r"visualizzazioni|commenti|просмотр|комментари|次阅读|次浏览|条评论)|"
    r"\b(?:read|viewed|shared|liked) \d[\d,. ]*k? times|\d[ -]?mal (?:gelesen|aufgerufen|geteilt)|"
    r"\b(?:lu|vu) \d[\d,. ]* fois|(?:leído|visto) \d[\d,. ]* veces|(?:просмотр|прочитано)\w*:? \d|"
    r"(?:阅读|浏览)\w?[:：]",
    re.I,
).search
_APPEALS = re.compile(
    r"(?:^|[.!?:] )(?:please )?(?:(?:download|get|try|install|listen to|join|support|follow) (?:our|us)|subscribe|"
    r"sign up|donate|become a (?:member|subscriber|supporter))\b|\bour (?:\w+ )?(?:app|podcast|newsletter)\b|"
    r"\bunsere[nmr]? (?:app|podcast|newsletter)|\bnotre (?:appli|podcast|newsletter)|"
    r"\bnuestr[ao] (?:app|aplicación|podcast|boletín|canal)|\bнаш\w* (?:приложени|подкаст|канал|телеграм)",
    re.I,
).search
_QUOTATION = re.compile('["“”„«»]')
QUOTED_PRICE = re.compile(r"[^%]{0,30}[-+−▲▼↑↓] ?\d+[.,]\d+ ?%\)?").fullmatch  # "ACME +1.25%", as a link


def lasting(lines: list[str], listed: Set[str]) -> list[str]:
    """The lines that only an editor changes. `listed` are those that are subheadings or items of a list."""
    return [
        line
        for at, line in enumerate(lines)
        if not (_is_a_label(line) and (line not in listed or _is_a_count(line)))
        and not (not _EDGE <= at < len(lines) - _EDGE and _is_a_count(line))
        and not (at >= max(1, len(lines) - _EDGE) and _is_an_appeal(line))
    ]


def _is_a_label(line: str) -> bool:
    return size_of(line) < LABEL and line[-1] not in SENTENCE_ENDS and " | " not in line and any(map(str.isdigit, line))


def _is_a_count(line: str) -> bool:
    """Of readers, or of the minutes or hours since the story appeared."""
    if size_of(line) >= _COUNTER:
        return False
    return bool(_COUNTS(line)) or (size_of(line) < LABEL and _is_an_age(line))


def _is_an_age(line: str) -> bool:
    moment = find_relative(line, _ANY_TIME)
    return moment is not None and moment.has_time


def _is_an_appeal(line: str) -> bool:
    return size_of(line) < _APPEAL and bool(_APPEALS(line)) and not _QUOTATION.search(line)
