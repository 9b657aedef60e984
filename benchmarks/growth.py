"""Shows how CPU time and peak memory grow when a page, a listing, a feed or a sitemap is ten times its usual size.

python benchmarks/growth.py

It fails if either grows faster than the size, beyond an allowance for noise. It needs Linux, for the peak of memory.
"""

import ctypes
import gc
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from newsbeat import extraction
from newsbeat.collect.listings.request import discover
from newsbeat.crawl import Response
from newsbeat.discovery.date_window import window_of
from newsbeat.discovery.findings import Scope, Search
from newsbeat.sites import LinkRules
from newsbeat.store import ListingRef, Role

URL, NOW = "https://daily.example/", datetime(2026, 3, 5, tzinfo=UTC)
FACTOR = 10
ALLOWANCE = 1.5  # square growth would show as 10
SPARE_MEMORY = 1_000_000  # bytes that are added to each peak: allocators hold about this much, and hand it out unseen
REPEATS = 5

TEXT = "Ferry number # left the harbour early on Monday, and nobody on the quay could say why it did so."
HEAD = '<title>Ferry leaves early</title><meta name="author" content="Wren Quill"><h1>Ferry leaves early</h1>'
LINK, DAY = "https://daily.example/news/ferry-number-#-leaves-early", "2026-03-04T10:00:00Z"
TEASER = f'<div class="teaser"><h3><a href="{LINK}">Ferry number # leaves early</a></h3><p>{TEXT}</p></div>'


def each(pattern: str, count: int) -> str:
    return "".join(pattern.replace("#", str(number)) for number in range(count))


def read_story(data: bytes) -> None:
    rules = extraction.Rules()
    assert extraction.read_page(extraction.slim_page(data, URL, NOW, None, rules), rules).article.body


def read_listing(data: bytes) -> None:
    search = Search(ListingRef(URL, Role.START), LinkRules(), Scope([URL]), window_of(NOW, 7 * 86400, None))
    findings = discover(Response(200, {"Content-Type": "text/html"}, data, url=URL), search)
    assert findings and (findings.stories or findings.leads)


def in_script(count: int) -> str:
    paragraphs = [TEXT.replace("#", str(number)) * 2 for number in range(count)]
    return f"{HEAD}<script>{json.dumps({'body': paragraphs})}</script>"


def in_table(count: int) -> str:
    return f"{HEAD}<p>{TEXT}<table>{each(f'<tr><td>#</td><td>{TEXT}</td></tr>', count)}</table>"


RSS_ITEM = (
    f"<item><title>Ferry #</title><link>{LINK}</link><pubDate>{DAY}</pubDate><description>{TEXT}</description></item>"
)
ATOM_ENTRY = f'<entry><link href="{LINK}"/><updated>{DAY}</updated><content>{f"<p>{TEXT}</p>" * 20}</content></entry>'
JSON_ITEM = json.dumps({"url": LINK, "date_published": DAY, "content_text": TEXT * 20}) + ","
SITEMAP_URL = f"<url><loc>{LINK}</loc><lastmod>{DAY}</lastmod></url>"
INDEX_PART = f"<sitemap><loc>{URL}part-#.xml</loc><lastmod>{DAY}</lastmod></sitemap>"
# The reader, the usual count of what is repeated, and the document for a count.
SHAPES: dict[str, tuple[Callable[[bytes], None], int, Callable[[int], str]]] = {
    "page of prose": (read_story, 900, lambda n: HEAD + each(f'<p>{TEXT} <a href="{LINK}">More</a></p>', n)),
    "page of teasers": (read_story, 700, lambda n: HEAD + each(f"<p>{TEXT}</p>", 20) + each(TEASER, n)),
    "page with a table": (read_story, 1000, in_table),
    "page of unclosed tags": (read_story, 100, lambda n: HEAD + each(f"<div>{f'<p>{TEXT}' * 10}", n)),
    "page held in JSON": (read_story, 800, in_script),
    "listing": (read_listing, 500, lambda n: each(TEASER, n) + '<a rel="next" href="/page/2/">Older</a>'),
    "RSS": (read_listing, 200, lambda n: f"<rss><channel>{each(RSS_ITEM, n)}</channel></rss>"),
    "Atom with texts": (read_listing, 50, lambda n: f"<feed>{each(ATOM_ENTRY, n)}</feed>"),
    "JSON Feed": (read_listing, 50, lambda n: f'{{"items": [{each(JSON_ITEM, n)[:-1]}]}}'),
    "sitemap": (read_listing, 2000, lambda n: f"<urlset>{each(SITEMAP_URL, n)}</urlset>"),
    "sitemap index": (read_listing, 500, lambda n: f"<sitemapindex>{each(INDEX_PART, n)}</sitemapindex>"),
}


def memory(kind: str) -> int:
    found = re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) * 1024


def measure(shape: str) -> list[tuple[int, float, int]]:
    """The size, the CPU time and the peak of memory, at the usual size and at ten times that."""
    read, usual, document = SHAPES[shape]
    read(document(10).encode())  # imports and caches
    gc.freeze()  # as the commands do
    documents, peaks = [document(count).encode() for count in (usual, usual * FACTOR)], []
    ctypes.CDLL(None).malloc_trim(0)  # or the reader would take, unseen, what making the documents left free
    before = memory("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    for data in documents:
        read(data)
        peaks.append(memory("VmHWM") - before + SPARE_MEMORY)
    # In turn and for equally long, so that a busy machine slows both alike.
    rounds = [(seconds(read, documents[0], FACTOR), seconds(read, documents[1], 1)) for _ in range(REPEATS)]
    times = sorted(rounds, key=lambda pair: pair[1] / pair[0])[REPEATS // 2]
    return list(zip(map(len, documents), times, peaks, strict=True))


def seconds(read: Callable[[bytes], None], data: bytes, times: int) -> float:
    began = time.process_time()
    for _ in range(times):
        read(data)
    return (time.process_time() - began) / times


def main() -> int:
    print(f"{'':22}{'usual':>9}{'size':>8}{'time':>8}{'memory':>8}")
    too_fast = []
    for shape in SHAPES:
        small, large = json.loads(subprocess.check_output([sys.executable, __file__, shape]))
        size, cpu, peak = (after / before for before, after in zip(small, large, strict=True))
        print(f"{shape:22}{small[0] // 1000:>6} KB{size:>7.1f}x{cpu:>7.1f}x{peak:>7.1f}x", flush=True)
        if max(cpu, peak) > size * ALLOWANCE:
            too_fast.append(shape)
    if too_fast:
        print(f"More than {ALLOWANCE} times the growth in size: {', '.join(too_fast)}")
    return bool(too_fast)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure(sys.argv[1])))
    else:
        sys.exit(main())
