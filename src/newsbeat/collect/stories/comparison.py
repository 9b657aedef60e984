"""Judges a doubtful page by its site's other stories, and takes refusals back when such pages become the site's own.

Where every story has a date and metadata or a byline, a page in their design that has none is a standing page. But a
redesign may drop all three, and a site may have a second kind of story. Standing pages are found once, and stories
keep coming: that tells them apart. The same goes for a new template that marks every story as a standing page, a shop's
page or a listing.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import filterfalse, islice
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.retry import failed_links, revived
from newsbeat.discovery.link_addresses import address_of
from newsbeat.discovery.link_filter import LONG_SLUG
from newsbeat.errors import MarkupError
from newsbeat.records import Article, is_from_pdf
from newsbeat.store import LinkRecord, LinkState
from newsbeat.text.minhash import words_in
from newsbeat.urls.addresses import address_id, path_of
from newsbeat.urls.variants import story_number

UNLIKE = "unlike_stories"

_LATEST = 20  # stories that show what is usual
_ENOUGH = 3  # of them
_DESIGNS = 5  # stories whose pages are compared
_SAME_DESIGN = 0.5  # the share of a page's layout that the other has too
_MANY_PAGES, _MANY_ROUNDS = 5, 3
_MOST_TRIES = 3
_HEADLINE_WORDS = 5
_NUMBERED = 3  # words in a name such as "item-4711.html"
_SHORT_HEADLINE = 3  # words
_OWN_TEXT = 200  # characters
_OTHER_FOLDER = re.compile(
    r"/(?:shop|store|produ[ck]t(?:e|s|os?)?|produits?|prodott[oi]|tienda|boutique|[ck]atalog|collections?|"
    r"services?|leistungen|jobs?|careers|karriere|[ck]ategor\w+|topics?|tags?)/",
    re.I,
).search
# The reason to refuse a page with each doubt that may be due to its template.
_MARKS = {"no_post": "standing_page", "standing_page": "standing_page", "shop_page": "shop_page", "archive": "listing"}

Held = Sequence[tuple[LinkRecord, Fetched]]


@dataclass(frozen=True)
class _Look:
    doubt: "extraction.Doubt | None"
    html: bytes

    @cached_property
    def layout(self) -> set[int]:
        return extraction.layout_hashes(self.html)

    def shares_design_with(self, other: "_Look") -> bool:
        return len(self.layout & other.layout) >= _SAME_DESIGN * len(self.layout)


class Comparison:
    """With the stories that the site has when it is first asked, so a new one is made when more are stored."""

    def __init__(self, context: RoundContext, imported: "Mapping[str, extraction.Doubt | None] | None" = None) -> None:
        """An import compares with imported stories too, and gives the doubts about those that it has read, by id."""
        self._context, self._store = context, context.store
        self._with_imported, self._doubts = imported is not None, imported or {}

    @cached_property
    def _latest(self) -> list[Article]:
        stored = self._store.articles.latest(self._context.site.name, with_imported=self._with_imported)
        latest = islice(stored, 10 * _LATEST)
        return list(islice(filterfalse(is_from_pdf, latest), _LATEST))  # a PDF says nothing of the site's pages

    @cached_property
    def _looks(self) -> list[_Look]:
        looks = []
        for article in self._latest[:_DESIGNS]:
            if page := self._store.articles.page(key := article.id or "", article.revision):
                with suppress(MarkupError):
                    rules = self._context.site.rules
                    doubt = self._doubts[key] if key in self._doubts else extraction.read_page(page, rules).doubt
                    looks.append(_Look(doubt, page.html))
        return looks

    def must_wait(self, link: LinkRecord, fetched: Fetched) -> bool:
        """Whether a doubtful page is judged only when the round's other stories are stored."""
        return fetched.reading.doubt is not extraction.Doubt.BARE or link.reason == UNLIKE or _are_marked(self._latest)

    def recover(self, held: Held) -> bool:
        """Makes due the pages that were refused, if such pages have become usual. True if there were any."""
        refused, links = self._refused(held, UNLIKE), []
        if refused and is_usual_now(self._latest, self._found(held, refused)):
            links = [link for link in refused if self._belongs(link, held)]
        for reason in {_MARKS[page.reading.doubt] for _, page in held if page.reading.doubt in _MARKS}:
            marked = _marked_as(reason, held)
            if refused := self._refused(held, reason):
                found = self._in_their_place([link for link, _ in marked] + refused, reason)
                if any(self._is_in_their_template(page) for _, page in marked):
                    found += [link for link in refused if self._is_among_them(link)]
                links += [link for link in refused if link in found]
        wanted = [revived(link) for link in links if link.attempts <= _MOST_TRIES]
        self._store.links.update(wanted)
        return bool(wanted)

    def refusals(self, held: Held) -> dict[str, str]:
        """The reason for each of these pages that is not to be stored, by its link's id."""
        if not (held := [(link, page) for link, page in held if page.reading.doubt]):
            return {}
        looks = [_Look(page.reading.doubt, page.page.html) for _, page in held]
        usual = looks if is_usual_now(self._latest, self._found(held, self._refused(held, UNLIKE))) else []
        in_their_place = {
            link.id
            for reason in set(_MARKS.values())
            if (links := [link for link, page in _marked_as(reason, held) if link.id == address_id(page.page.url)])
            for link in self._in_their_place(links + self._refused(held, reason), reason)
        }
        refusals: dict[str, str] = {}
        for (link, page), look in zip(held, looks, strict=True):
            if may_open_a_redesign(link, page.reading, self._latest):
                continue
            if look.doubt in _MARKS:
                if not (link.id in in_their_place or self._needs_no_mark(page) or self._is_in_their_template(page)):
                    refusals[link.id] = _MARKS[look.doubt]
            elif (link.reason == UNLIKE and not self._belongs(link, held)) or self._is_unlike(page, look, usual):
                refusals[link.id] = UNLIKE
        return refusals

    def _needs_no_mark(self, page: Fetched) -> bool:
        """Where no story is marked as one, it is enough that a page reads as one."""
        doubt, title = page.reading.doubt, page.reading.article.title or ""
        has_headline = doubt is extraction.Doubt.ARCHIVE and len(words_in(title)) >= _HEADLINE_WORDS
        return (doubt is extraction.Doubt.NO_POST or has_headline) and not any(map(_is_marked, self._latest))

    def _is_in_their_template(self, page: Fetched) -> bool:
        """Whether the latest stories have such addresses, and some have its design and its doubt."""
        if not is_addressed_like(page.page.url, self._latest):
            return False
        look = _Look(page.reading.doubt, page.page.html)
        peers = (
            each for each in self._looks if each.doubt in _MARKS and _MARKS[each.doubt] == _MARKS[look.doubt or ""]
        )
        return sum(map(look.shares_design_with, peers)) >= _ENOUGH - 1

    def _in_their_place(self, links: list[LinkRecord], reason: str) -> list[LinkRecord]:
        """Those of these links that have come instead of stories, or keep coming among them as goods would not."""
        instead = [
            link for link in links if _is_newest(link.found, self._latest) and not _OTHER_FOLDER(path_of(link.url))
        ]
        among = [link for link in links if reason != extraction.Doubt.SHOP_PAGE and self._is_among_them(link)]
        have_come, keep_coming = (
            _are_many([each.found for each in instead]),
            _keep_coming([each.found for each in among]),
        )
        return (instead if have_come else []) + (among if keep_coming else [])

    def _is_among_them(self, link: LinkRecord) -> bool:
        """A first round finds all the standing pages."""
        is_later = any(each.first_seen and each.first_seen < link.found for each in self._latest)
        return is_later and is_addressed_like(link.url, self._latest)

    def _is_unlike(self, page: Fetched, look: _Look, usual: list[_Look]) -> bool:
        """`usual`: the pages that are judged with it, if such pages have become usual."""
        if look.doubt is extraction.Doubt.UNLIKE:
            peers = (each for each in [*self._looks, *usual] if each.doubt and each is not look)
            return sum(map(look.shares_design_with, peers)) < _ENOUGH - 1
        if usual or len(self._latest) < _ENOUGH or not _are_marked(self._latest):
            return False
        if stands_among_stories(page.reading.article, self._latest):
            return False
        return any(map(look.shares_design_with, self._looks))

    def _belongs(self, refused: LinkRecord, held: Held) -> bool:
        """Whether it came after the last dated story, or has an address like those of the undated ones."""
        dated = _first_sights(self._latest, bare=False)
        if not self._latest or (dated and refused.found > max(dated)):
            return True
        addresses = [link.url for link, _ in held if link.reason != UNLIKE]
        addresses += [each.url for each in self._latest if not each.published]
        return _shape_of(refused.url) in map(_shape_of, addresses)

    def _refused(self, held: Held, reason: str) -> list[LinkRecord]:
        """Within the time of the latest stories."""
        links, site, now = self._store.links, self._context.site.name, self._context.services.clock.now()
        if not any(reason in links.count(site, state) for state in (LinkState.WAITING, LinkState.DROPPED)):
            return []
        since, known = min(_first_sights(self._latest, bare=False), default=None), {link.id for link, _ in held}
        refused = (link for link in failed_links(links, site, now) if link.reason == reason and link.id not in known)
        return [link for link in refused if since is None or link.found >= since]

    @staticmethod
    def _found(held: Held, refused: list[LinkRecord]) -> list[datetime]:
        counted = (extraction.Doubt.BARE, extraction.Doubt.UNLIKE)
        return [link.found for link in refused] + [link.found for link, page in held if page.reading.doubt in counted]


def is_usual_now(latest: Sequence[Article], doubtful: Sequence[datetime]) -> bool:
    """Whether doubtful pages, found at these times, have taken the stories' place or keep coming beside them."""
    found, marked = [*doubtful, *_first_sights(latest, bare=True)], _first_sights(latest, bare=False)
    instead = [time for time in found if not marked or time > max(marked)]
    beside = [time for time in found if marked and time > min(marked)]  # a first round finds all the standing pages
    return _are_many(instead) or _keep_coming(beside)


def _are_many(found: Sequence[datetime]) -> bool:
    return len(found) >= _MANY_PAGES or len(set(found)) >= _MANY_ROUNDS


def _keep_coming(found: Sequence[datetime]) -> bool:
    return len(found) >= _MANY_PAGES and len(set(found)) >= _MANY_ROUNDS


def may_be_overruled(reading: "extraction.Reading") -> bool:
    """Whether a page has a title and a text of its own, so that what speaks against it may be only its template."""
    return reading.doubt in _MARKS and bool(reading.article.title) and len(reading.article.body or "") >= _OWN_TEXT


def _marked_as(reason: str, held: Held) -> Held:
    return [(link, page) for link, page in held if _MARKS.get(page.reading.doubt or "") == reason]


def may_open_a_redesign(link: LinkRecord, reading: "extraction.Reading", latest: Sequence[Article]) -> bool:
    """Whether it has an address like the stories', and none has come with it or since.

    A page that is marked as something else must have a headline, and not stand in for the story that its link names.
    """
    if reading.doubt in _MARKS:
        title, name = words_in(reading.article.title or ""), _name_in(link.url)
        if len(title) < _SHORT_HEADLINE or (len(name) > _NUMBERED and name.isdisjoint(title)):
            return False
    return _is_newest(link.found, latest) and is_addressed_like(reading.article.url, latest)


def _is_newest(found: datetime, latest: Sequence[Article]) -> bool:
    return bool(latest) and all(each.first_seen and each.first_seen < found for each in latest)


def is_addressed_like(url: str, latest: Sequence[Article]) -> bool:
    """With no folder and no number to go by, a short name is like only another short one."""
    shape = _shape_of(url)
    alike = [each.url for each in latest if _shape_of(each.url) == shape]
    if shape != ("", False) or address_of(url).words >= LONG_SLUG:
        return bool(alike)
    return any(address_of(each).words < LONG_SLUG for each in alike)


def stands_among_stories(article: Article, latest: Sequence[Article]) -> bool:
    """Whether a page with a headline has an address like the stories', which is plainly its own."""
    title, shape = set(words_in(article.title or "")), _shape_of(article.url)
    if len(title) < _HEADLINE_WORDS or shape == ("", False) or all(_shape_of(each.url) != shape for each in latest):
        return False
    name = _name_in(article.url)
    is_only_a_number = shape[1] and len(name) <= _NUMBERED
    return is_only_a_number or 2 * len(title & name) > len(title)


def _are_marked(latest: Sequence[Article]) -> bool:
    """True also of none, since a first round may yet bring some."""
    return all(map(extraction.dates_itself, latest)) and 2 * sum(map(_is_marked, latest)) >= len(latest)


def _is_marked(article: Article) -> bool:
    """Whether its page dates it, and has metadata or a byline."""
    return extraction.dates_itself(article) and (bool(article.authors) or article.sources["published"] != "page")


def _first_sights(latest: Sequence[Article], *, bare: bool) -> list[datetime]:
    return [each.first_seen for each in latest if each.first_seen and bare != bool(each.published)]


def _name_in(url: str) -> set[bytes]:
    return set(words_in(unquote(path_of(url)).rstrip("/").rpartition("/")[2].replace("_", " ")))


def _shape_of(url: str) -> tuple[str, bool]:
    """Its folder, whatever the numbers in it, and whether it has a story's number."""
    return re.sub(r"\d+", "0", path_of(url).rstrip("/").rpartition("/")[0]), bool(story_number(url))
