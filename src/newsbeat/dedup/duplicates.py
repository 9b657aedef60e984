"""Finds the article that a page repeats: under another address of its site, or as agency copy on another site."""

from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from newsbeat import extraction
from newsbeat.records import Article, is_from_feed, is_from_pdf, without_an_update
from newsbeat.store import Articles, Fingerprint
from newsbeat.text.minhash import INDEXED, SOUGHT, containment, resemblance, runs_in, smallest, words_in
from newsbeat.urls.addresses import address_id, path_of, points_into_page
from newsbeat.urls.variants import full_size, is_a_part, names_a_story, share_a_slug, sole_difference, story_number

_MOST_COMPARED = 6  # on the article's own site, and as many elsewhere
_SUBSTANTIAL = 40  # runs of words; shorter texts, such as a paywall's notice, are shared by different stories
_TELLING = 15
_LONG = 90
_LONGEST_NOTICE = 1000  # characters
_NEARLY_THE_SAME = 0.8
_EDITED = 0.75  # of the shorter text, as are the next two
_RELATED = 0.5
_AGENCY_COPY = 0.45
_STILL_ITSELF = 0.3  # of a story's text, on the page that has come in its place
_FEED_DELAY = timedelta(hours=20)
_SAME_SUBJECT = 0.5  # of the shorter title's words


class ArticleFeatures:
    def __init__(self, article: Article, like: "ArticleFeatures | None" = None) -> None:
        """`like` saves the work if its text is the same, as that of agency copy often is."""
        self.article = article
        self._runs = like.runs if like and like.article.body == article.body else None
        self._packed_runs: array[int] | None = None
        self._smallest: list[int] | None = None
        self.number = story_number(article.url)

    def __getstate__(self) -> dict[str, object]:
        """Its runs are many, and needed only if it has a like. So they stay packed until then."""
        return vars(self) | {"_runs": None, "_packed_runs": array("I", self._runs) if self._runs else self._packed_runs}

    @property
    def runs(self) -> set[int]:
        if self._runs is None:
            self._runs = set(self._packed_runs) if self._packed_runs else runs_in(self.article.body or "")
        return self._runs

    def sought(self) -> list[int]:
        """The keys under which its likes would be."""
        return self._keys(SOUGHT) + self._title_keys(["feed", "page"] if is_from_feed(self.article) else ["feed"])

    def fingerprint(self, passages: bytes) -> Fingerprint:
        kind = "feed" if is_from_feed(self.article) else "page"
        return Fingerprint((*self._keys(INDEXED), *self._title_keys([kind])), passages)

    def _title_keys(self, kinds: list[str]) -> list[int]:
        """A feed's summary has too little of a story's text to be found by it."""
        title = b" ".join(words_in(self.article.title or ""))
        return [crc32(kind.encode() + title) for kind in kinds] if title else []

    def _keys(self, count: int) -> list[int]:
        numbered = [crc32(f"{self.article.site} {self.number}".encode())] if self.number else []
        self._smallest = self._smallest or smallest(self.runs, SOUGHT)
        return self._smallest[:count] + numbered


class Duplicate(NamedTuple):
    twin: Article | None = None  # the same article, under another address
    story: str | None = None  # of a near-duplicate on another site


def find_duplicate(new: ArticleFeatures, articles: Articles) -> Duplicate:
    alike = articles.alike(new.sought())
    own = (key for key, site in alike if site == new.article.site and key != new.article.id)
    neighbours = list(_profiles(own, new, articles))
    # A text that several of a site's articles have is a notice that was taken for their text.
    stock = sum(resemblance(new.runs, each.runs) >= _NEARLY_THE_SAME for each in neighbours) > 1
    if twin := next((each for each in neighbours if is_one_article(each, new, stock_text=stock)), None):
        return Duplicate(twin=twin.article)
    return Duplicate(story=None if stock else next(_stories_of_copies(new, alike, articles), None))


def find_story(stored: ArticleFeatures, articles: Articles) -> str | None:
    """For an article whose text was extracted anew. One that shares its story already keeps it."""
    own = stored.article.story
    if own != stored.article.id:
        return own
    stories = list(_stories_of_copies(stored, articles.alike(stored.sought()), articles))
    return own if own in stories or not stories else stories[0]


def _stories_of_copies(
    features: ArticleFeatures, alike: list[tuple[str, str]], articles: Articles
) -> Iterator[str | None]:
    others = _profiles((key for key, site in alike if site != features.article.site), features, articles)
    return (each.article.story for each in others if is_one_story(each, features))


def _profiles(ids: Iterable[str], like: ArticleFeatures, articles: Articles) -> Iterator[ArticleFeatures]:
    return (ArticleFeatures(each, like) for key in islice(ids, _MOST_COMPARED) if (each := articles.get(key)))


def is_one_article(old: ArticleFeatures, new: ArticleFeatures, *, stock_text: bool = False) -> bool:
    """Whether two addresses of a site hold one story."""
    a, b = old.article, new.article
    if is_from_feed(a) or is_from_feed(b) or _either_shares_a_page(a, b):
        return _is_one_entry(old, new)
    # An update's date moves on with each edit. It tells apart only those at unrelated addresses, as daily reports are.
    undated = [without_an_update(each) for each in (a, b)]
    if (undated[0] is not a or undated[1] is not b) and (_is_one_time(a, b) or are_spelt_alike(a, b)):
        a, b = undated
    titled_alike = containment(set(words_in(a.title or "")), set(words_in(b.title or ""))) >= _SAME_SUBJECT
    same_title = a.title is not None and a.title == b.title
    dated_apart = bool(a.published and b.published) and not _is_one_time(a, b)
    same_minute = _is_one_time(a, b) and "T" in min(a.published or "", b.published or "", key=len)
    same_number = bool(new.number) and old.number == new.number  # which may also be a section's
    tied = same_number or is_a_copy(a, b) or is_a_copy(b, a)
    if tied and titled_alike and (same_minute or (same_title and not dated_apart)) and not _are_unrelated(old, new):
        return True
    identical = same_title and a.body == b.body and not (dated_apart or stock_text)
    if identical and (sole_difference(a.url, b.url) or share_a_slug(a.url, b.url)):
        return True
    if min(len(old.runs), len(new.runs)) < _SUBSTANTIAL:
        return False
    if stock_text or a.paywalled or b.paywalled:
        return same_title and not dated_apart and resemblance(old.runs, new.runs) >= _NEARLY_THE_SAME
    shared = containment(old.runs, new.runs)
    if tied and shared >= _RELATED and (titled_alike or same_minute) and (same_number or not dated_apart):
        return True
    if dated_apart:  # a daily report may differ from yesterday's in a few figures
        return same_title and old.runs == new.runs
    if titled_alike:
        return resemblance(old.runs, new.runs) >= _NEARLY_THE_SAME or (same_minute and shared >= _EDITED)
    opens_alike = (a.body or "")[:80] == (b.body or "")[:80]
    return (
        a.revision == 1
        and opens_alike
        and len(new.runs) >= _LONG
        and resemblance(old.runs, new.runs) >= _NEARLY_THE_SAME
    )


def _is_one_entry(old: ArticleFeatures, new: ArticleFeatures) -> bool:
    """Where one of them may be no more than a summary. Notices of one kind may share their title and much else."""
    a, b = (without_an_update(each.article) for each in (old, new))
    dated, least = bool(a.published and b.published), min(len(old.runs), len(new.runs))
    titles, shared = [words_in(each.title or "") for each in (a, b)], _either_shares_a_page(a, b)
    if a.body == b.body and not shared and are_spelt_alike(a, b):  # a feed may change its date, slug or parameters
        is_numbered = bool(new.number) and old.number == new.number and path_of(a.url) != path_of(b.url)
        if titles[0] == titles[1] or is_numbered:
            return True
    if dated and not _is_one_moment(a, b):
        return False
    if titles[0] != titles[1] or not a.title:
        is_alike = a.body == b.body if shared else resemblance(old.runs, new.runs) >= _NEARLY_THE_SAME
        return least >= _LONG and is_alike
    if is_from_feed(a) == is_from_feed(b) and a.partial == b.partial:
        return a.body == b.body and (dated or least >= _SUBSTANTIAL or are_spelt_alike(a, b))
    summed_up = a.body == b.summary or b.body == a.summary or containment(old.runs, new.runs) >= _EDITED
    return summed_up or (dated and are_spelt_alike(a, b) and not shared)


def _is_one_moment(a: Article, b: Article) -> bool:
    """A feed and a page may give it in different zones, and a feed may list a story hours after it was written."""
    one, other = (datetime.fromisoformat(each.published or "").replace(tzinfo=None) for each in (a, b))
    return _is_one_time(a, b) or (is_from_feed(a) != is_from_feed(b) and abs(one - other) < _FEED_DELAY)


def _are_unrelated(old: ArticleFeatures, new: ArticleFeatures) -> bool:
    """Stories may share a section's number, and its name for a title, until the site shows that it is none."""
    a, b = old.article.url, new.article.url
    if min(len(old.runs), len(new.runs)) < _TELLING or containment(old.runs, new.runs) >= _STILL_ITSELF:
        return False
    return not (full_size(a) == full_size(b) or share_a_slug(a, b) or is_a_part(a, b) or is_a_part(b, a))


def is_one_story(one: ArticleFeatures, other: ArticleFeatures) -> bool:
    """Whether two sites carry one text, cut or added to."""
    least = _LONG if one.article.paywalled or other.article.paywalled else _SUBSTANTIAL
    shared = len(one.runs if one.runs is other.runs else one.runs & other.runs)
    return shared >= max(least, _AGENCY_COPY * min(len(one.runs), len(other.runs)))


def may_be_a_notice(twin: Article, new: Article) -> bool:
    """Whether a short page with no date came for two addresses that have nothing else in common."""
    if extraction.dates_itself(new) or len(new.body or "") > _LONGEST_NOTICE or twin.title != new.title:
        return False
    return not are_spelt_alike(twin, new)


def are_spelt_alike(a: Article, b: Article) -> bool:
    """Whether their addresses alone suggest that they are one story."""
    same_number = story_number(b.url) and story_number(b.url) == story_number(a.url)
    parameter = sole_difference(a.url, b.url)
    idle = parameter and (parameter == "sid" or not names_a_story(parameter))
    copied = is_a_copy(a, b) or is_a_copy(b, a)
    return bool(a.url == b.url or same_number or idle or copied or share_a_slug(a.url, b.url))


def is_a_copy(copy: Article, original: Article) -> bool:
    """Whether `copy` gives way to `original`, by its spelling or by its canonical link."""
    named = {address_id(url) for url in (full_size(copy.url), copy.canonical_url) if url}
    return address_id(original.url) in named - {address_id(copy.url)}


def _is_one_time(a: Article, b: Article) -> bool:
    """As far as both are known."""
    known = min(len(a.published or ""), len(b.published or ""), len("2000-01-01T00:00"))
    return known > 0 and (a.published or "")[:known] == (b.published or "")[:known]


def stands_in(old: Article, new: Article) -> bool:
    """Whether `new` is a notice in words that we do not know: it has nothing of the story, not even its date."""
    if is_from_pdf(new):
        return False
    if extraction.dates_itself(new) or (new.title == old.title and new.sources.get("title") != "feed"):
        return False
    poorer = extraction.dates_itself(old) or len(new.body or "") * 2 < len(old.body or "")
    return poorer and containment(ArticleFeatures(old).runs, ArticleFeatures(new).runs) < _STILL_ITSELF


def is_still(old: Article, new: Article) -> bool:
    """Whether the page that a story's address now redirects to is that story."""
    before, after = ArticleFeatures(old), ArticleFeatures(new)
    same_name = old.title == after.article.title or (before.number and before.number == after.number)
    return bool(same_name) or containment(before.runs, after.runs) >= _STILL_ITSELF


def _either_shares_a_page(a: Article, b: Article) -> bool:
    return points_into_page(a.url) or points_into_page(b.url)
