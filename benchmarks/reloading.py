"""Shows what it costs to look for changed site files, against loading them all, and what a script's call costs.

python benchmarks/reloading.py [SITES]
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from newsbeat.records import Article, Page
from newsbeat.sites import Home, LiveHome, Script, ScriptRunner

SITE = "start = ['https://site{}.example/']\ndelay = {}\n[fields]\nauthors = ['.byline .name']\n"
CALLS = 500


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return 1000 * (time.process_time() - began)

    return statistics.median(once() for _ in range(repeats))


def reloading(home: Home, sites: int) -> None:
    home.sites_folder.mkdir()
    for number in range(sites):
        (home.sites_folder / f"site{number}.toml").write_text(SITE.format(number, 1))
    live, delays = LiveHome(home, {}), iter(range(2, 99))
    time.sleep(2)  # until the files count as settled
    live.refresh()

    def edit() -> None:
        (home.sites_folder / "site0.toml").write_text(SITE.format(0, next(delays)))
        assert live.refresh() == ["site0: reloaded."]

    loading = milliseconds(lambda: home.load_sites({}), 3)
    print(f"loading {sites} sites: {loading:.0f} ms of CPU")
    for name, work in (("no change", live.refresh), ("one edit", edit)):
        cost = milliseconds(work, 21)
        print(f"a look with {name}: {cost:.1f} ms of CPU, {cost / loading:.3f} of loading")


async def calling() -> None:
    runner, script = ScriptRunner(), Script(Path("a.py"), "def extract(page, article): article.title = 'a'")
    page = Page("https://site.example/1", b"<p>The ferry returns.</p>" * 2000, datetime.now(UTC), 1)
    times = []
    for _ in range(CALLS):
        began = time.perf_counter()
        await runner.extract(script, page, Article(url=page.url), 10)
        times.append(1000 * (time.perf_counter() - began))
    await runner.close()
    print(f"extract() on 50 KB: {times[0]:.0f} ms for the first call, then {statistics.median(times):.2f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        reloading(Home(Path(folder)), int(sys.argv[1]) if sys.argv[1:] else 5000)
    asyncio.run(calling())
