"""Shows what each page of the dashboard costs with 3,000 sites and 200,000 articles, and with a tenth of them.

Each home has a `newsbeat serve` of its own, and the two are asked in turns. A page is timed when it is visited again,
and on its first visit after 20 rounds and an edit of a site's file.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from invented_archive import RARE_WORD, vocabulary
from invented_home import DEGRADED, LOSING, add_story, after_round, make_home, name_of
from serving import cpu

from newsbeat.sites import Home
from newsbeat.store import Store, open_store
from newsbeat.urls.addresses import address_id
from newsbeat.web import Owner

MOST = 2.0
_ROUNDS = 20
_AWAY = 15  # seconds between a round of every site and the next visit

_ILL, _EDITED, _WORD = name_of(DEGRADED), name_of(10), vocabulary()[500]
_STORY = f"https://{_ILL}/news/{DEGRADED}"
_ARTICLE = f"/articles/{address_id(_STORY)}"
PAGES = {
    "overview": "/",
    "overview, page 5": "/?page=5",
    "overview, filtered": "/?name=region3",
    "site": f"/sites/{_ILL}",
    "completeness": f"/sites/{name_of(LOSING)}/completeness",
    "alerts": "/alerts",
    "why, stored": f"/why?url={quote(_STORY)}",
    "why, unseen": f"/why?url={quote(_STORY)}0x",
    "why, no site": "/why?url=https://elsewhere.example/news/1",
    "articles": "/articles",
    "articles of a site": f"/articles?site={_ILL}",
    "articles of a tag": "/articles?tag=region1",
    "search, rare word": f"/articles?q={RARE_WORD}",
    "search, usual word": f"/articles?q={_WORD}",
    "article": _ARTICLE,
    "stored page": f"{_ARTICLE}/page",
    "coverage": f"/coverage?q={_WORD}",
    "coverage by site": f"/coverage?q={_WORD}&by=site",
    "coverage of a site": f"/coverage?q={_WORD}&site={_ILL}",
    "coverage by site, commonest word": f"/coverage?q={vocabulary()[0]}&by=site&since=30d",
    "add": "/add",
    "settings": f"/sites/{_ILL}/settings",
    "remove": f"/sites/{_ILL}/remove",
    "removed sites": "/removed-sites",
    "re-extract": f"/sites/{_ILL}/reextract",
    "bench": "/bench",
    "bench, a rule": f"/bench?site={_ILL}&field=authors&css=.by",
    "picker": f"/bench/pick?site={_ILL}&field=authors",
    "alert channels": "/alerts/channels",
    "watches": "/watches",
    "watch": "/watches/usual",
    "new watch": f"/new-watch?q={_WORD}",
}


class Served:
    def __init__(self, home: Path, url: str, store: Store, sites: int, timer: Callable[[], float]) -> None:
        self._url, self._store, self._sites, self._key = url, store, sites, Owner(home).key()
        self._chance, self._edits, self._timer = random.Random(), 0, timer

    def milliseconds(self, path: str) -> float:
        began = self._timer()
        self._ask("GET", path)
        return 1000 * (self._timer() - began)

    def change(self) -> None:
        """Rounds that each store a story, and an edit, which is in force when the API has answered."""
        self.rounds(self._chance.sample(range(self._sites), _ROUNDS), stored=1)
        self._edits += 1
        self._ask("POST", f"/api/sites/{_EDITED}/{('resume', 'pause')[self._edits % 2]}")

    def rounds(self, sites: list[int] | None = None, stored: int = 0) -> None:
        now, store = datetime.now(UTC), self._store
        with store.together():
            for site in sites or range(self._sites):
                for _ in range(stored):
                    add_story(store, self._chance.randrange(10**7, 10**9), site, now)
                record = store.sites.get(name_of(site))
                store.sites.put(after_round(record, now, stored, record.last_round.error))

    def _ask(self, method: str, path: str) -> None:
        request = Request(self._url + path, headers={"Authorization": f"Bearer {self._key}"}, method=method)
        with build_opener(ProxyHandler({})).open(request) as answer:
            answer.read()


@contextmanager
def served(home: Path, sites: int, *, by_cpu: bool) -> Iterator[Served]:
    command = [sys.executable, "-m", "newsbeat", "--home", home, "serve", "--listen", "0"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process,
        closing(open_store(Home(home).store_address)) as store,
    ):
        try:
            url = next(found[1] for line in process.stderr if (found := re.search(r"is at (\S+)/", line)))
            next(line for line in process.stderr if "Showing" in line)
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield Served(home, url, store, sites, partial(cpu, process) if by_cpu else time.perf_counter)
        finally:
            process.terminate()


def in_turns(homes: list[Served], path: str, repeats: int, before: Callable[[Served], object]) -> list[float]:
    """So that a busy moment falls on both."""
    times = [[(before(home), home.milliseconds(path))[1] for home in homes] for _ in range(repeats)]
    return [median(column) for column in zip(*times, strict=True)]


def shown(small: float, large: float) -> str:
    return f"{small:8.1f}{large:8.1f}{large / small:7.2f}{'!' if large > MOST * small else ' '}"


def compare(homes: list[Served], pages: dict[str, str], repeats: int) -> bool:
    rows = [f"{'the first request':<24}" + shown(*(home.milliseconds("/") for home in homes))]
    print(f"{'ms':<24}{'again':>8}{'':16}{'changed':>8}\n{'':24}" + f"{'small':>8}{'large':>8}{'ratio':>7} " * 2)
    print(rows[-1])
    for name, path in pages.items():
        in_turns(homes, path, 1, id)
        again, changed = in_turns(homes, path, 2 * repeats + 1, id), in_turns(homes, path, repeats, Served.change)
        rows.append(f"{name:<24}{shown(*again)}{shown(*changed)}")
        print(rows[-1], flush=True)
    if "overview" in pages:
        times = in_turns(homes, "/", 3, lambda home: (home.rounds(), time.sleep(_AWAY)))
        rows.append(f"{f'overview, {_AWAY} s after a round of every site':<48}{shown(*times)}")
        print(rows[-1])
    return not any("!" in row for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where the two homes are kept for the next run")
    parser.add_argument("--mongodb", metavar="SERVER", help="such as mongodb://127.0.0.1:27017; it gets two databases")
    parser.add_argument("--sites", type=int, default=3000)
    parser.add_argument("--articles", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="the server's CPU time, for a busy machine (Linux only)")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the pages whose names match")
    given = parser.parse_args()
    with ExitStack() as stack:
        folder, homes = given.folder or Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        for name, part in (("small", 10), ("large", 1)):
            address = given.mongodb and f"{given.mongodb.rstrip('/')}/dashboard_{name}"
            home = folder / (f"{name}-mongodb" if address else name)
            make_home(home, given.sites // part, given.articles // part, address)
            homes.append(stack.enter_context(served(home, given.sites // part, by_cpu=given.cpu)))
        pages = {name: path for name, path in PAGES.items() if re.search(given.only, name)}
        if not compare(homes, pages, given.repeats):
            sys.exit(f"The pages with ! cost over {MOST:g} times as much in the larger home.")


if __name__ == "__main__":
    main()
