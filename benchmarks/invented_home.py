"""An invented home, as after two months of collecting: site files, articles, rounds, troubles, alerts and watches.

python benchmarks/invented_home.py FOLDER SITES ARTICLES [MONGODB]

Its hosts do not exist, so it is for `serve`, and not for `run`.
"""

import json
import random
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from invented_archive import RARE_WORD, invented_article, vocabulary

from newsbeat._structs import replace
from newsbeat.health import Reading, queue_alerts
from newsbeat.records import Page
from newsbeat.sites import Home, Site
from newsbeat.store import (
    Cause,
    Completeness,
    Fingerprint,
    Health,
    Hosts,
    Incident,
    Interruption,
    LinkRecord,
    LinkState,
    Listing,
    PublishRate,
    RoundSummary,
    Schedule,
    SiteRecord,
    Store,
    Symptom,
    interruption_log,
    open_store,
    with_round,
)
from newsbeat.urls.addresses import address_id

DAYS = 60
DEGRADED, FAILING, LOSING, PAUSED = 1, 2, 3, 4  # places in each fifty sites
_AT_ONCE = 1000


def name_of(number: int) -> str:
    return f"paper{number:04}.example"


def site_file(number: int) -> str:
    tags = f'tags = ["region{number // 30}", "{("daily", "weekly")[number % 2]}"]'
    paused = "paused = true\n" * (number % 50 == PAUSED)
    return f'start = ["https://{name_of(number)}/"]\n{tags}\n{paused}[fields]\ntitle = ["h1"]\n'


def make_home(folder: Path, sites: int, articles: int, mongodb: str | None = None) -> None:
    """Unless it is there."""
    if (ready := folder / "ready").exists():
        return
    for part in ("sites", "watches"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "newsbeat.toml").write_text(f"store = {json.dumps(mongodb)}\n" if mongodb else "")
    for number in range(sites):
        (folder / "sites" / f"{name_of(number)}.toml").write_text(site_file(number))
    (folder / "sites" / "mistyped.toml").write_text('strat = ["https://mistyped.example/"]\n')
    for name, query in (("rare", RARE_WORD), ("usual", vocabulary()[500])):
        (folder / "watches" / f"{name}.toml").write_text(f'query = "{query}"\n')
    now = datetime.now(UTC)
    with closing(open_store(Home(folder).store_address)) as store:
        for first in range(0, articles, _AT_ONCE):
            with store.together():
                for number in range(first, min(first + _AT_ONCE, articles)):
                    add_story(store, number, number % sites, now - timedelta(days=DAYS * (1 - number / articles)))
        for number in range(sites):
            with store.together():
                _add_site(store, number, now)
    search = [sys.executable, "-m", "newsbeat", "--home", folder, "search", RARE_WORD]
    subprocess.run(search, check=True, capture_output=True)  # builds the index
    ready.touch()


def add_story(store: Store, number: int, site: int, seen: datetime) -> None:
    name = name_of(site)
    key = address_id(url := f"https://{name}/news/{number}")
    article = replace(
        invented_article(number, paragraphs=2), id=key, story=key, site=name, url=url, first_seen=seen, fetched=seen,
        published=seen.isoformat(timespec="seconds"),
    )  # fmt: skip
    html = f'<article><h1>{article.title}</h1><p class="by">{", ".join(article.authors)}</p><p>{article.body}</p>'
    link = LinkRecord(id=key, site=name, url=url, found=seen, state=LinkState.STORED, article=key)
    store.articles.add(article, Page(url, html.encode(), seen, 1), Fingerprint(), [link])


def after_round(record: SiteRecord, ended: datetime, stored: int, error: str | None = None) -> SiteRecord:
    counts = {"too_old": 12, "other_site": 31, "listing_link": 40}
    summary = RoundSummary(started=ended - timedelta(seconds=4), ended=ended, stored=stored, counts=counts, error=error)
    schedule = replace(record.schedule, next_round=ended + timedelta(minutes=30))
    return replace(record, last_round=summary, rounds=with_round(record.rounds, summary), schedule=schedule)


def interruptions_of(number: int, now: datetime) -> str:
    """The time before its first round, and for some a day of failure."""
    first, failed = (now - timedelta(days=DAYS + 1)).date(), (now - timedelta(days=number % DAYS)).date()
    failures = [Interruption(failed, failed, Cause.FAILING)] * (number % 7 == 0)
    return interruption_log([Interruption(date.min, first, Cause.NO_ROUND), *failures])


def add_passed_outage(store: Store, name: str, began: datetime) -> None:
    down = Health(troubles=(Incident(symptom=Symptom.DOWN, since=began, text="it is down. 3 rounds in a row failed."),))
    down, alerts = queue_alerts(name, Health(), down, store.messages, began)
    _, all_clears = queue_alerts(name, down, Health(), store.messages, began + timedelta(hours=2))
    store.messages.update([replace(each, waiting=False) for each in alerts + all_clears])


def _add_site(store: Store, number: int, now: datetime) -> None:
    name, kind, chance = name_of(number), number % 50, random.Random(number)
    front, lost = f"https://{name}/", 70 * (kind == LOSING)
    listings = {front + path: Listing(read=now, checked=now, stories=30, links_hash=1) for path in ("", "news", "arts")}
    record = SiteRecord(
        name=name,
        listings=listings | {f"{front}feed": Listing(read=now, stories=20, links_hash=1, is_feed=True)},
        schedule=Schedule(rhythm=PublishRate(until=now, stories=(0.123,) * 24, hours=(6.789,) * 24)),
        hosts=Hosts(starts=(name,), stories=name),
        furniture=frozenset(chance.getrandbits(60) for _ in range(40)),
        last_success=now,
        interruptions=interruptions_of(number, now),
    )
    for back in reversed(range(12)):
        error = f"{front}: the server answered 503" if kind == FAILING and back < 3 else None
        record = after_round(record, now - timedelta(minutes=30 * back), 0 if error else 1 + back % 3, error)
    latest = [each for each, _ in zip(store.articles.latest(name), range(8), strict=False)]
    health = Health(completeness=Completeness(counted=now, whole=len(latest), lost=lost))
    if kind == DEGRADED:
        samples, text = (
            tuple((each.id, each.url) for each in latest[:3]),
            '"authors" was missing from 5 stories in a row.',
        )
        trouble = Incident(symptom=Symptom.MISSING, field="authors", since=now, text=text, samples=samples)
        health, _ = queue_alerts(name, health, replace(health, troubles=(trouble,)), store.messages, now)
    elif number % 10 == 0:
        add_passed_outage(store, name, now - timedelta(hours=chance.randrange(3, 24 * DAYS)))
    store.sites.put(replace(record, health=health))
    reading = Reading(Site(name=name, start=(front,)), f"{front}feed", now)
    for each in latest:
        reading.add_story(each.id, each.first_seen, vouched=True, state="whole")
    for url in (f"{front}news/lost-{each}" for each in range(lost)):
        store.links.add(
            [LinkRecord(id=address_id(url), site=name, url=url, found=now, state=LinkState.DROPPED, reason="http_404")]
        )
        reading.add_story(address_id(url), now, vouched=True, state="lost")
    elsewhere = [(f"https://shop.example/{number}/{each}", "other_site", None) for each in range(30)]
    reading.add_skipped(elsewhere, (), in_sitemap=False)
    reading.save(store)


if __name__ == "__main__":
    make_home(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:])
