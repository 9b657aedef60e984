"""Tells a publisher's edit from other changes to a story's page.

Two extractions may differ only because the markup does. So a line counts as changed only if its words are on one page
and nowhere on the other. Volatile text, which changes by itself, never counts: counters, ages, prices and appeals.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Set
from datetime import UTC, datetime
from itertools import islice

from newsbeat.extraction.dates._moment import Conventions
from newsbeat.extraction.dates._parsing import find_relative
from newsbeat.extraction.page._outline import HEADINGS, Outline
from newsbeat.extraction.page._text import SENTENCE_ENDS, printable, size_of
from newsbeat.extraction.page.assembly._mark import Assembly, assembled_since
from newsbeat.markup import Node, Tree, buried_links, parse_again, unescape
from newsbeat.records import Article, Page, is_from_pdf
from newsbeat.text.minhash import resemblance, words_in

_TYPOGRAPHY = str.maketrans(dict.fromkeys("\"'“”„‘’‚«»‹›|") | dict.fromkeys("‐‑–—−", "-"))
_IN_LAYOUT = re.compile(r"[\s|]+|(?<=[^\W\d])[-‐]")
_CLASS = re.compile(rb'<(\w++)(?:[^<>]*? class="([^" ]*))?')
_SAME_LAYOUT = 0.75  # the share of their kinds of element that two pages of one layout have in common
_REWORDED = 0.5
_MOST_SEARCHED = 2_000_000_000  # letters; beyond it a line is looked for among the lines alone
_MOST_LINKS = 1000
_MOST_PRICES = 50
_MOST_LINES, _MOST_STARTS = 50, 2000
_LONGEST_LINE, _MOST_LEFT_OUT = 300, 30  # words
_TEASER = 0.6  # the share of a line that is in one link

_LONGEST_LABEL = 60  # letters; a shorter line with a number and no full stop is a counter or a time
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
_QUOTED_PRICE = re.compile(r"[^%]{0,30}[-+−▲▼↑↓] ?\d+[.,]\d+ ?%\)?").fullmatch  # "ACME +1.25%", as a link


class _Version:
    def __init__(self, page: Page, article: Article) -> None:
        tree = parse_again(page.html)
        tree.strip_tags(["script", "head"])
        self.title, self._title_words = _key(article.title or ""), words_in(article.title or "")
        self.layout = set(_CLASS.findall(page.html))
        text, shown, links = article.body or "", tree.text(), [_words(link) for link in _links(tree)]
        for price in list(filter(_QUOTED_PRICE, links))[:_MOST_PRICES]:
            text = text.replace(price, "")
        self.tree, self.shown = tree, _key(shown) + _key(text)
        teasers = sorted({key for link in links if len(key := _key(link)) > 15}, key=len)
        lines = _without_volatile([line for line in text.split("\n") if line.strip()], _listed(tree))
        self.lines = {key: line for line in lines if (key := _key(line)) and not _is_a_teaser(key, teasers)}

    def lacks(self, other: "_Version") -> list[str]:
        """The other's lines that are nowhere on this page."""
        changed = [key for key in other.lines if key not in self.lines]
        affordable = len(changed) * len(self.shown) <= _MOST_SEARCHED
        return [key for key in changed if key not in self.shown] if affordable else changed

    def forget_abridged_lines(self, other: "_Version") -> None:
        """Those, and a title, that the other has with a few more words among them, which extractors may leave out."""
        if _stands_among(self._title_words, other._title_words):
            self.title = other.title
        words = words_in(other.tree.text(separator=" "))
        for key in other.lacks(self)[:_MOST_LINES]:
            if _stands_among(words_in(self.lines[key]), words):
                del self.lines[key]


def is_edit(old_page: Page | None, old: Article, new_page: Page, new: Article) -> bool:
    """Whether the title or the text was changed. Both articles must have been read under the same rules.

    With `old_page`, they must be the same extractor's too.
    """
    if (old.title, old.body) == (new.title, new.body):
        return False
    if is_from_pdf(old) and is_from_pdf(new):
        return _is_another_file(old, new)
    if is_from_pdf(old) and len(new.body or "") < _APPEAL:
        return False  # it is the page that the PDF was attached to, and the file could not be had
    if old_page is None:
        before, after = _Version(new_page, old), _Version(new_page, new)
        if old.extractor != new.extractor:
            before.forget_abridged_lines(after)
        return not new.paywalled and _has_lost_words(before, after, new_page)
    before, after = _Version(old_page, old), _Version(new_page, new)
    if assembly := assembled_since(old_page, new_page):
        has_gained = assembly is Assembly.MOVED and bool(before.lacks(after))
        return not (new.paywalled and not old.paywalled) and (has_gained or _has_lost_words(before, after, new_page))
    redesigned = bool(old_page.html) and resemblance(before.layout, after.layout) < _SAME_LAYOUT
    if _is_retitled(before, after, redesigned or old.sources.get("title") != new.sources.get("title")):
        return True
    gone, added = after.lacks(before), before.lacks(after)
    if not after.lines or (new.paywalled and not old.paywalled):
        return False  # the text is withheld, not changed
    if not redesigned:
        return bool(gone or added) or _shared(before, after) != _shared(after, before)
    # A new layout brings notices of its own, above and below the text.
    return (
        _is_inside(gone, before, after) or _is_inside(added, after, before) or _is_reworded(gone, added, before, after)
    )


def _is_another_file(old: Article, new: Article) -> bool:
    """A PDF that is saved again has other metadata, and its lines may break elsewhere."""
    before, after = (_IN_LAYOUT.sub("", each.body or "") for each in (old, new))
    titles = [_IN_LAYOUT.sub("", each.title or "") if each.sources.get("title") == "pdf" else "" for each in (old, new)]
    return titles[0] + before != titles[1] + after


def _has_lost_words(before: _Version, after: _Version, page: Page) -> bool:
    """Without all of the old page, a new line may have been there all along. Only what is gone is sure."""
    if (
        before.title
        and after.title
        and before.title not in _key(unescape(page.html.decode())) + after.shown + after.title
    ):
        return True
    gone = after.lacks(before)
    added = [key for key in after.lines if key not in before.lines]
    return _is_inside(gone, before, after) or _is_reworded(gone, added, before, after)


def _stands_among(wanted: list[bytes], words: list[bytes]) -> bool:
    """In their order, and close together."""
    wanted = wanted[:_LONGEST_LINE]
    starts = (at for at, word in enumerate(words) if [word] == wanted[:1])
    stretches = (iter(words[at : at + len(wanted) + _MOST_LEFT_OUT]) for at in islice(starts, _MOST_STARTS))
    return any(all(word in stretch for word in wanted) for stretch in stretches)


def _links(tree: Tree) -> list[Node]:
    buried = buried_links(tree)
    return [link for link in tree.css("a[href]")[:_MOST_LINKS] if link.mem_id not in buried]


def _listed(tree: Tree) -> set[str]:
    """The subheadings and the items of lists."""
    blocks = Outline(tree.body).blocks if tree.body else []
    return {block.text for block in blocks if block.box.tag == "li" or block.box.tag in HEADINGS}


def _words(node: Node) -> str:
    return " ".join(node.text().split())


def _key(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", printable(text)).translate(_TYPOGRAPHY).split()).casefold()


def _is_a_teaser(key: str, links: list[str]) -> bool:
    """`links` are in order of length."""
    fitting = links[bisect_left(links, _TEASER * len(key), key=len) : bisect_right(links, len(key), key=len)]
    return any(map(key.__contains__, fitting))


def _is_retitled(before: _Version, after: _Version, read_otherwise: bool) -> bool:
    if not before.title or not after.title or before.title == after.title:
        return False
    return not read_otherwise or (before.title not in after.shown and after.title not in before.shown)


def _shared(version: _Version, other: _Version) -> list[str]:
    return [key for key in version.lines if key in other.lines]


def _is_inside(changed: list[str], version: _Version, other: _Version) -> bool:
    """Whether a changed sentence stands between lines that both versions have."""
    keys = list(version.lines)
    kept = [at for at, key in enumerate(keys) if key in other.lines]
    inner = set(keys[kept[0] : kept[-1]]) if kept else set()
    return any(key in inner and size_of(version.lines[key]) > _LONGEST_LABEL for key in changed)


def _is_reworded(gone: list[str], added: list[str], before: _Version, after: _Version) -> bool:
    from difflib import SequenceMatcher

    old, new = (
        [words_in(version.lines[key]) for key in keys[:20]] for version, keys in ((before, gone), (after, added))
    )
    return any(SequenceMatcher(None, one[:300], other[:300]).ratio() > _REWORDED for one in old for other in new)


def _without_volatile(lines: list[str], listed: Set[str]) -> list[str]:
    """The lines that only an editor changes. `listed` are those that are subheadings or items of a list."""
    return [
        line
        for at, line in enumerate(lines)
        if not (_is_a_label(line) and (line not in listed or _is_a_count(line)))
        and not (not _EDGE <= at < len(lines) - _EDGE and _is_a_count(line))
        and not (at >= max(1, len(lines) - _EDGE) and _is_an_appeal(line))
    ]


def _is_a_label(line: str) -> bool:
    return (
        size_of(line) < _LONGEST_LABEL
        and line[-1] not in SENTENCE_ENDS
        and " | " not in line
        and any(map(str.isdigit, line))
    )


def _is_a_count(line: str) -> bool:
    """Of readers, or of the minutes or hours since the story appeared."""
    if size_of(line) >= _COUNTER:
        return False
    return bool(_COUNTS(line)) or (size_of(line) < _LONGEST_LABEL and _is_an_age(line))


def _is_an_age(line: str) -> bool:
    moment = find_relative(line, _ANY_TIME)
    return moment is not None and moment.has_time


def _is_an_appeal(line: str) -> bool:
    return size_of(line) < _APPEAL and bool(_APPEALS(line)) and not _QUOTATION.search(line)
