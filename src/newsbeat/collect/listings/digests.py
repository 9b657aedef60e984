"""Spares a round the reading of a listing whose links are as they were, although its server gave no 304.

A listing gets a digest only if reading it again would do nothing but count its links. That is judged when the round
ends, since it depends on what has become of them.
"""

from collections.abc import Iterable
from datetime import timedelta
from hashlib import sha256

from msgspec import Struct

from newsbeat._structs import replace
from newsbeat._version import __version__
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.intake import LinkIntake
from newsbeat.collect.listings.probes import Prober
from newsbeat.crawl import Response
from newsbeat.discovery.date_window import date_of
from newsbeat.discovery.findings import Findings
from newsbeat.discovery.link_filter import Skip
from newsbeat.discovery.stable_markup import links_in_place, without_build_date, without_code
from newsbeat.store import Digest, Listing, ListingRef

_TRUSTED = timedelta(days=1)
_LARGEST = 3_000_000  # bytes; a larger one is read in a thread, and must not hold up the loop here
_HASH_SIZE, _ID_SIZE = 12, 8  # bytes


def stories_in(digest: Digest) -> list[str]:
    """Their ids."""
    return digest.stories.hex(" ", _ID_SIZE).split()


class _Reading(Struct, frozen=True):
    digest: Digest
    findings: Findings


class Digests:
    def __init__(self, context: RoundContext, intake: LinkIntake, prober: Prober) -> None:
        self._context, self._intake, self._prober = context, intake, prober
        self._readings: dict[str, _Reading] = {}
        self._last: tuple[Response, bytes] | None = None  # a page that has changed, and the hash of its links

    def matching(self, response: Response, ref: ListingRef, known: Listing, public: bool) -> Digest | None:
        """The listing's digest, if it holds for this answer too."""
        digest, window = known.digest, self._context.window
        if digest is None or not self._suits(response) or not timedelta(0) < digest.until - window.now <= _TRUSTED:
            return None
        is_page = not (known.is_feed or known.is_news)
        if not is_page and (window.oldest < digest.oldest or (digest.earliest and window.excludes(digest.earliest))):
            return None
        markup = self._hash(response, ref, public, _markup_of(response, is_page=is_page))
        if markup == digest.markup:
            return digest
        if not digest.links:
            return None
        links = self._hash(response, ref, public, links_in_place(response.utf8))
        self._last = None if links == digest.links else (response, links)
        return replace(digest, markup=markup) if links == digest.links else None

    def note(self, response: Response, ref: ListingRef, findings: Findings, public: bool) -> None:
        """After a complete reading."""
        last, self._last, window = self._last, None, self._context.window
        if window.archive or findings.is_bare or not self._suits(response):
            return
        if findings.by_links_alone:
            is_hashed = last is not None and last[0] is response
            links = last[1] if last and is_hashed else self._hash(response, ref, public, links_in_place(response.utf8))
        elif findings.is_feed or findings.by_markup_alone or _is_plain_news_sitemap(ref, findings):
            links = b""
        else:
            return
        dates = [date_of(story.entry) for story in findings.stories.values() if story.entry]
        dates += [dated for _, reason, dated in findings.skips if reason != Skip.TOO_OLD]
        digest = Digest(
            markup=self._hash(response, ref, public, _markup_of(response, is_page=findings.is_page)),
            links=links,
            until=window.now + _TRUSTED,
            oldest=window.oldest,
            earliest=min(filter(None, dates), default=None),
            stories=bytes.fromhex("".join(findings.stories)),
            skipped=dict(findings.skipped),
        )
        self._readings[ref.url] = _Reading(digest, replace(findings, skips=[], runs=[], others=[]))

    def finish(self, listings: dict[str, Listing], strays: Iterable[str]) -> None:
        """Links that stray from the site's rule are judged anew in each round, against all its other links."""
        if any(strays) or self._context.progress.taken_down:
            listings.update({url: replace(each, digest=None) for url, each in listings.items() if each.digest})
            return
        for url, reading in self._readings.items():
            digest, findings = reading.digest, reading.findings
            if url in listings and self._prober.is_settled(findings, listings[url]):
                if until := self._intake.settled_until(findings.stories, digest.until):
                    listings[url] = replace(listings[url], digest=replace(digest, until=until))

    def _suits(self, response: Response) -> bool:
        return not (response.rendered or self._context.browser.is_always_used) and len(response.body) <= _LARGEST

    def _hash(self, response: Response, ref: ListingRef, public: bool, markup: bytes) -> bytes:
        """With all else that its reading depends on. New rules for links take the digest away."""
        context, kind = self._context, response.headers.get("Content-Type")
        settings = (context.scope.hosts, context.ignored_parameters, context.budget.limit, context.options.max_size)
        hashed = sha256(ascii((__version__, response.url, kind, str(ref.role), ref.stamp, public, settings)).encode())
        hashed.update(markup)
        return hashed.digest()[:_HASH_SIZE]


def _is_plain_news_sitemap(ref: ListingRef, findings: Findings) -> bool:
    """What comes of any other depends on the day, on its index and on the site's other sitemaps."""
    if not findings.is_news or findings.is_index or ref.stamp:
        return False
    is_dated = all(story.entry and date_of(story.entry) for story in findings.stories.values())
    return is_dated and all(dated for _, _, dated in findings.skips)


def _markup_of(response: Response, *, is_page: bool) -> bytes:
    return without_code(response.utf8) if is_page else without_build_date(response.body)
