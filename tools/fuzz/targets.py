"""What must hold for each reader, whatever it is given. Any error but the reader's own is a finding."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import samples

from newsbeat._structs import replace
from newsbeat.collect.listings.request import discover
from newsbeat.crawl import Response
from newsbeat.discovery.date_window import window_of
from newsbeat.discovery.findings import Scope, Search
from newsbeat.errors import MarkupError
from newsbeat.extraction._edits import is_edit
from newsbeat.extraction._reading import extract, read_page, slim_page
from newsbeat.extraction._rules import Rules, layout_hashes
from newsbeat.extraction.dates._moment import Conventions
from newsbeat.extraction.dates._parsing import find_dates, parse_date
from newsbeat.extraction.pdf._conversion import as_html
from newsbeat.extraction.pdf._format import PdfError, is_pdf
from newsbeat.markup._limits import check_limits
from newsbeat.markup._precheck import passes_precheck
from newsbeat.records import Entry, Page
from newsbeat.sites import LinkRules
from newsbeat.sites.lists import read_list
from newsbeat.store import ListingRef, Role

Target = Callable[[bytes], None]

URL, NOW, ZONE = "https://daily.example/", datetime(2026, 3, 5, tzinfo=UTC), ZoneInfo("Pacific/Auckland")
RULED = Rules({"authors": (".byline",), "published": ("time",), "topics": ("li",), "body": ("p",)}, ZONE, "DMY")
MOST_SECONDS = 5  # of CPU, slowed as it is by the fuzzer's probes
REPEATS = (500, 4000)
LEEWAY = 4  # times the limits, for what the precheck clears


def timed(target: Target) -> Target:
    def run(data: bytes) -> None:
        began = time.process_time()
        target(data)
        assert time.process_time() - began < MOST_SECONDS, "too slow"

    return run


def check_storable(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    text.encode()  # fails for half a character
    assert "\\u0000" not in text.replace("\\\\", ""), "a NUL"


def markup(data: bytes) -> None:
    """A piece is repeated. If the precheck clears the result, it must not cost the parser much time or memory."""
    opening, _, piece = data[:150].rpartition(b"\n")
    for repeats in REPEATS:
        html = opening + b"".join(piece.replace(b"#", b"%d" % number) for number in range(repeats))
        if passes_precheck(html):
            try:
                check_limits(html, LEEWAY)
            except MarkupError as error:
                assert "elements" in str(error), error  # the precheck bounds their memory, not their number


def page(data: bytes) -> None:
    rules = RULED if len(data) % 3 == 0 else Rules()
    try:
        check_storable(extract(data, URL, rules=rules, fetched=NOW, markdown=True).to_dict())
    except MarkupError:
        return
    slim = slim_page(Response(body=data, url=URL).utf8, URL, NOW, None, rules)  # from here on, not even our own errors
    slim.html.decode()
    article = read_page(slim, rules).article
    check_storable(article.to_dict())
    for moment in filter(None, (article.published, article.modified)):
        datetime.fromisoformat(moment).astimezone(UTC)
    assert layout_hashes(slim.html)
    is_edit(slim, article, slim, replace(article, body="Another text."))
    is_edit(None, replace(article, title="Another title"), slim, article)


def pdf(data: bytes) -> None:
    """The input is a page's content, or a whole file. It is read here, since the child would hide a fault of ours."""
    try:
        html = as_html(data if is_pdf(data) else samples.PDF.encode().replace(b"CONTENT", data))
    except PdfError:
        return
    stored = Page(URL, html, NOW, 1, Entry(URL, "Ferry leaves early (PDF)", of_link=True))
    for markdown in (False, True):
        check_storable((article := read_page(stored, RULED, markdown=markdown).article).to_dict())
    if article.published:
        datetime.fromisoformat(article.published).astimezone(UTC)
    assert not is_edit(stored, article, stored, replace(article))


def listing(data: bytes) -> None:
    response = Response(200, {"Content-Type": "text/html"}, data, url=URL)
    check_storable([response.title, [(link.url, link.text) for link in response.links]])
    window = window_of(NOW, 7 * 86400, NOW if len(data) % 2 else None)
    with suppress(MarkupError):
        findings = discover(response, Search(ListingRef(URL, Role.START), LinkRules(), Scope([URL]), window))
        for found in findings.stories.values() if findings else ():
            check_storable([found.url, found.text, found.entry and found.entry.to_dict()])
            assert found.entry is None or Entry.from_dict(found.entry.to_dict()) == found.entry
        check_storable([(lead.url, lead.stamp) for lead in (findings.leads if findings else ())])


def list_of_sites(data: bytes) -> None:
    try:
        check_storable(list(map(repr, read_list(data))))
    except ValueError as error:
        assert type(error) is ValueError and str(error).startswith("it "), repr(error)


def date(data: bytes) -> None:
    text = data.decode(errors="replace")
    for conventions in (Conventions(), Conventions("en", "MDY", ZONE, NOW), Conventions("de", "DMY", None, NOW)):
        moments = [parse_date(text, conventions), *(moment for moment, _ in find_dates(text, conventions))]
        for moment in filter(None, moments):
            datetime.fromisoformat(moment.iso).astimezone(UTC)


TARGETS = {
    "markup": markup, "page": page, "listing": listing, "feed": listing, "sitemap": listing, "list": list_of_sites,
    "date": date, "pdf": pdf,
}  # fmt: skip
