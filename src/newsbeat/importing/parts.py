"""Joins the pages of a story from their captures."""

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.page_fetch import CUT_SHORT, NoPage
from newsbeat.collect.page_reading import Fetched, read_slimmed
from newsbeat.collect.stories.parts import PartJoiner
from newsbeat.importing.captures import Capture, Item, Outcome
from newsbeat.importing.gates import first_page_of
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.importing.spool import Spool
from newsbeat.importing.workers import Task, Workers
from newsbeat.records import Article, Part
from newsbeat.store import CAPTURES, Store
from newsbeat.text.minhash import containment, runs_in
from newsbeat.urls.addresses import address_id

_MISSING = "missing"
_HTML = (("content-type", "text/html; charset=utf-8"),)
_WITHIN = 0.7  # of a later page's text


class CapturedParts:
    """The source of one capture's other pages: the input, and else what earlier imports stored."""

    def __init__(self, item: Item, spool: Spool, workers: Workers, sites: SiteChoice, store: Store) -> None:
        self._item, self._spool, self._workers, self._sites, self._store = item, spool, workers, sites, store

    async def join(self) -> None:
        """Gives the item its whole story, or the reason that it is a part of one that is stored."""
        item, site = self._item, self._sites.site(self._item.site)
        known = self._store.records(CAPTURES).get([item.capture.id]).get(item.capture.id)
        if known and known.is_part and (whole := self._store.articles.get(known.article or "")):
            return self._is_part_of(whole)
        if (own := item.fetched) is None:
            return None
        if own.links.first or own.links.are_several:
            item.fetched = await PartJoiner(self, site.links).from_start(own)
            if item.fetched is not own:
                item.features = None
            if own.page.lacks_part and item.fetched.page.url == own.page.url:  # it is cut itself
                item.fetched, item.features = own, None
        first = own.links.first or first_page_of(own.page.url)
        if first and item.fetched and item.fetched.page.url == own.page.url:
            if (whole := self._article_at(first)) and _is_within(own.reading.article, whole):
                return self._is_part_of(whole)
            if item.fetched.missing and item.fetched.missing.url == own.links.first:
                item.story_id = address_id(first)  # so that its first page completes it, whenever that comes
        return None

    async def fetch(self, url: str, first: Fetched, place: tuple[str, int] | None) -> Fetched | NoPage:
        spooled = self._spool.page(address_id(url), self._item.capture.time)
        if (capture := spooled.capture if spooled else self._stored(url)) is None:
            return NoPage(url, _MISSING, "it was not captured", transient=True)
        (result,) = await self._workers.read([Task(capture, self._item.site, place)], self._sites.site)
        if result.fetched is None or result.fetched.page.lacks_part:
            return NoPage(url, result.refusal or CUT_SHORT, "its capture cannot be read", transient=True)
        return result.fetched

    async def read_again(self, fetched: Fetched) -> Fetched:
        return read_slimmed(fetched, self._sites.site(self._item.site))

    def _is_part_of(self, whole: Article) -> None:
        self._item.refused(Outcome.PART, is_final=not whole.partial).article = whole.id

    def _article_at(self, url: str) -> Article | None:
        known = self._store.records(CAPTURES).get([key := address_id(url)]).get(key)
        return self._store.articles.get((known and known.article) or key)

    def _stored(self, url: str) -> Capture | None:
        first = self._item.fetched.page.url if self._item.fetched else url
        article = self._article_at(url) or self._article_at(first)
        page = self._store.articles.page(article.id or "", article.revision) if article and article.imported else None
        pages = {address_id(each.url): each.html for each in (Part(page.url, page.html), *page.parts)} if page else {}
        if page is None or (html := pages.get(address_id(url))) is None:
            return None
        return replace(self._item.capture, url=url, time=page.fetched, headers=_HTML, body=html, is_cut=False)


def _is_within(later: Article, whole: Article) -> bool:
    if address_id(later.url) == address_id(whole.url):
        return False
    if whole.partial and not whole.paywalled and extraction.are_titled_alike(whole, later):
        return True
    is_shorter = len(later.body or "") < len(whole.body or "")
    return is_shorter and containment(runs_in(later.body or ""), runs_in(whole.body or "")) >= _WITHIN
