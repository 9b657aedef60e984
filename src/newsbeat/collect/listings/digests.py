"""Spares a round the reading of a listing whose links are as they were, although its server gave no 304.

A listing gets a digest only if reading it again would do nothing but count its links. That is judged when the round
ends, since it depends on what has become of them.
"""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import cached_property
from hashlib import sha256

from isal import isal_zlib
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
from newsbeat.discovery.listing_state import UNREAD
from newsbeat.discovery.stable_markup import links_in_place, without_build_date, without_code, without_unread_attributes
from newsbeat.store import Digest, Listing, ListingRef, Role

_TRUSTED = timedelta(days=1)
_LARGEST = 3_000_000  # bytes; a larger one is read in a thread, and must not hold up the loop here
_HASH_SIZE, _ID_SIZE = 12, 8  # bytes


def stories_in(digest: Digest) -> list[str]:
    """Their ids."""
    return digest.stories.hex(" ", _ID_SIZE).split()


class _Reading(Struct, frozen=True):
    digest: Digest
    findings: Findings


class _Hashes:
    """Of one answer, under the terms of its reading."""

    def __init__(self, response: Response, terms: str, *, is_page: bool) -> None:
        self.response, self.terms, self.is_page = response, terms, is_page
        self.markup = self._hash(without_code(response.markup) if is_page else without_build_date(response.body))

    @cached_property
    def _in_place(self) -> bytes:
        return links_in_place(self.response.markup)

    @cached_property
    def links(self) -> bytes:
        """Two hashes: of its links as they are written, and less their unread attributes, which takes as long again."""
        return self._hash(self._in_place) + self._hash(without_unread_attributes(self._in_place))

    def has_links(self, links: bytes) -> bool:
        return links.startswith(self._hash(self._in_place)) or links.endswith(self.links[_HASH_SIZE:])

    def _hash(self, markup: bytes) -> bytes:
        """A CRC is ten times as fast as SHA-256. It misses one in 2**32 of the changes that keep the length."""
        return sha256(f"{self.terms} {len(markup)} {isal_zlib.crc32(markup)}".encode()).digest()[:_HASH_SIZE]


class Digests:
    def __init__(self, context: RoundContext, known: Mapping[str, Listing], intake: LinkIntake, prober: Prober) -> None:
        """`known`: the site's listings before this round."""
        self._context, self._known, self._intake, self._prober = context, known, intake, prober
        self._readings: dict[str, _Reading] = {}
        self._last: _Hashes | None = None  # of a listing that has changed

    def matching(self, response: Response, ref: ListingRef, known: Listing, public: bool) -> Digest | None:
        """The listing's digest, if it holds for this answer too."""
        digest, window = known.digest, self._context.window
        if digest is None or not self._suits(response) or not timedelta(0) < digest.until - window.now <= _TRUSTED:
            return None
        is_page = not (known.is_feed or known.is_news)
        if not is_page and (window.oldest < digest.oldest or (digest.earliest and window.excludes(digest.earliest))):
            return None
        hashes = _Hashes(response, self._terms(response, ref, public), is_page=is_page)
        if hashes.markup == digest.markup:
            return replace(digest, links=b"") if digest.links and not digest.is_volatile else digest
        if digest.links and hashes.has_links(digest.links):
            return replace(digest, markup=hashes.markup, is_volatile=True)
        self._last = hashes
        return None

    def note(self, response: Response, ref: ListingRef, findings: Findings, public: bool) -> None:
        """After a complete reading."""
        window, known = self._context.window, self._known.get(ref.url, UNREAD)
        last, self._last = self._last, None
        if window.archive or findings.is_bare or not self._suits(response):
            return
        if not (findings.is_feed or findings.by_markup_alone or _is_plain_news_sitemap(ref, findings)):
            return
        terms, old = self._terms(response, ref, public), known.digest
        is_hashed = last and last.response is response and (last.terms, last.is_page) == (terms, findings.is_page)
        hashes = last if last and is_hashed else _Hashes(response, terms, is_page=findings.is_page)
        # The hash of its links costs half of a reading, so a page gets one only if it may well be spared readings.
        if old is None:
            is_volatile, wants_links = False, ref.role is not Role.SECTION and "ETag" not in response.headers
        else:
            is_volatile = old.is_volatile or (findings.links_hash == known.links_hash and hashes.markup != old.markup)
            wants_links = is_volatile or bool(old.links)
        dates = [date_of(story.entry) for story in findings.stories.values() if story.entry]
        dates += [dated for _, reason, dated in findings.skips if reason != Skip.TOO_OLD]
        digest = Digest(
            markup=hashes.markup,
            links=hashes.links if wants_links and findings.by_links_alone else b"",
            is_volatile=is_volatile,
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

    def _terms(self, response: Response, ref: ListingRef, public: bool) -> str:
        """All else that its reading depends on. New rules for links take the digest away."""
        context, kind = self._context, response.headers.get("Content-Type")
        settings = (context.scope.hosts, context.ignored_parameters, context.budget.limit, context.options.max_size)
        return ascii((__version__, response.url, kind, str(ref.role), ref.stamp, public, settings))


def _is_plain_news_sitemap(ref: ListingRef, findings: Findings) -> bool:
    """What comes of any other depends on the day, on its index and on the site's other sitemaps."""
    if not findings.is_news or findings.is_index or ref.stamp:
        return False
    is_dated = all(story.entry and date_of(story.entry) for story in findings.stories.values())
    return is_dated and all(dated for _, _, dated in findings.skips)
