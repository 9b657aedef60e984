"""Whether a story is behind a paywall, and whether its page is known to show only some of its text."""

import re

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._text import is_unspaced, size_of
from newsbeat.records import Article

_WALL_WORDS = re.compile(
    r"subscribe (?:now )?to (?:read|continue|unlock|keep)|(?:log|sign) in to (?:read|continue)|subscribers only|"
    r"(?:only|exclusively) (?:available )?(?:for|to) (?:paid |paying )?(?:subscribers|members)|already a subscriber|"
    r"nur für abonnenten|weiterlesen mit|réservée? aux abonnés|exclusivo para (?:suscriptores|assinantes)|"
    r"riservato agli abbonati|только (?:для )?подписчик",
).search
_CUT_SHORT = 1500  # letters; a longer text beside an offer to subscribe is probably whole
_TEASER = 700  # letters; no story that is paid for is so short
_STATED_WORDS = 1.6  # times those that are shown; the stated count may take in captions
_MEDIA = "video,audio,figure,picture,main img,article img,main iframe,article iframe"

breaks_off = re.compile(r"(?:\.\.\.|…)[\])]?$").search


def paywalled(document: Document) -> Found[bool] | None:
    free = document.data.values("isAccessibleForFree", pages=True)
    stated = free[0].get("@id") if free and isinstance(free[0], dict) else free[:1] and free[0]  # schema.org/False
    if str(stated).lower().endswith("false"):
        return Found(True, "json-ld")
    if document.meta.get("article:content_tier").lower() == "locked":
        return Found(True, "meta:article:content_tier")
    return Found(True, "page") if document.text.is_scrambled or (not free and _ends_at_a_paywall(document)) else None


def is_partial(document: Document, article: Article) -> bool:
    """Many paywalls hide nothing but by a script, so the mark of one is not enough."""
    if not article.body:
        return article.paywalled or document.tree.css_first(_MEDIA) is None
    if not article.paywalled:
        return False
    size = size_of(article.body)
    if document.text.is_scrambled and article.sources["body"] == "page":
        return True
    if size < _TEASER or breaks_off(article.body[-4:]) or (size <= _CUT_SHORT and _ends_at_a_paywall(document)):
        return True
    counts = [int(each[:9]) for each in map(str, document.data.values("wordCount")) if each.isdecimal()]
    return bool(counts) and not is_unspaced(article.body) and counts[0] > _STATED_WORDS * len(article.body.split())


def _ends_at_a_paywall(document: Document) -> bool:
    blocks = document.text.blocks
    if sum(block.size for block in blocks) > _CUT_SHORT:
        return False
    first = document.headline.block or next(iter(blocks), None)
    start = first.index if first else 0
    around = document.text.survey.around
    for block in document.outline.blocks[start : (blocks[-1].index if blocks else start) + 8]:
        hints = around[block.box]
        # The story's own sentences may be about subscriptions.
        said = (
            block.size < 300
            and (block not in blocks or (block is blocks[-1] and block.size < 120))
            and _WALL_WORDS(block.text.lower())
        )
        if not hints & hint.HIDDEN and (said or (hints & hint.PAYWALL and block not in blocks)):
            return True
    return False
