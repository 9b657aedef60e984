"""Builds a home folder from invented sites, and may take the README's picture of it.

python tools/demo_home.py FOLDER [--screenshot FILE]

The sites are served on loopback, and the real collector follows them through a month on a clock that is set by hand.
"""

import argparse
import asyncio
import shutil
import socket
import sys
from contextlib import AsyncExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from aiohttp import web

from newsbeat._structs import replace
from newsbeat.search.engine import Searcher

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))

from invented_sites import layouts
from invented_sites.pages import StoryPage, front_page
from invented_sites.running import SetClock
from invented_sites.stories import Block, Newsroom

from newsbeat._clock import Clock
from newsbeat.runtime.home_index import index_of
from newsbeat.runtime.progress import Progress
from newsbeat.schedule.heartbeat import Heartbeat
from newsbeat.service.collect_once import collect
from newsbeat.sites import Home, Listening, LiveHome, set_paused
from newsbeat.store import open_store
from newsbeat.web import Context, Server

# A name, a language, the most stories in a round, and what befalls the site in its last days.
PAPERS = (
    ("ashwick-courier", "en", 5, "loses its bylines"),
    ("belmar-herald", "en", 7, "is redesigned"),
    ("corton-wire", "en", 6, None),
    ("dunby-post", "en", 3, "reprints the wire"),
    ("talberger-bote", "de", 4, None),
    ("vestnik", "ru", 4, None),
    ("diario-del-puerto", "es", 2, "is paused"),
)
HOURS_AGO = (*range(30 * 24, 12, -12), 12, 9, 6, 4, 2, 1, 0.05)
LAST_DAYS = 4 * 24  # hours


class Paper:
    def __init__(self, name: str, language: str, most: int, fate: str | None) -> None:
        self.name, self.most, self.fate, self.chance = name, most, fate, Random(name)
        rooms = (Newsroom(Random(f"{name} {number}"), odd_pages=True) for number in range(100))
        self.room = next(room for room in rooms if room.language.locale.startswith(language))
        self.layout, self.now = layouts.conventional(self.chance), datetime.now(UTC)
        self.layout.choices["metadata"] = "meta" if fate == "loses its bylines" else "json-ld meta"

    def publish(self, now: datetime, hours_ago: float, wire: "Paper") -> None:
        self.now, stories = now, self.room.stories
        if stories and stories[-1].kind == "report" and self.chance.random() < 0.4:
            blocks = (Block("p", (stories[-1].blocks[0].texts[0].replace("e ", "e new ", 1),)), *stories[-1].blocks[1:])
            stories[-1] = replace(stories[-1], blocks=(*blocks, Block("p", stories[-1].captions[:1])))
        busy = hours_ago > 1 and (hours_ago >= 12 or self.chance.random() < 0.5)
        most = self.most if now.weekday() < 5 and hours_ago >= 12 else self.most // 2
        self.room.publish(self.chance.randint(1, most) * busy if stories else 6, now)
        if hours_ago == LAST_DAYS and self.fate == "loses its bylines":
            self.layout = replace(self.layout, removed="authors")
        elif hours_ago == LAST_DAYS and self.fate == "is redesigned":
            self.layout = layouts.redesigned(self.layout, self.chance)
            self.layout.choices.update({"metadata": "", "labels": "none", "facts place": "end"})
        elif busy and self.fate == "reprints the wire":
            stories[-1] = replace(wire.room.stories[-1], number=stories[-1].number)

    async def answer(self, request: web.BaseRequest) -> web.Response:
        if request.path == "/":
            menu = "".join(f'<a href="{path}">More</a>' for path in ("/about", "/tag/sport/", "/tag/arts/", "/map.pdf"))
            return web.Response(text=front_page(self.room) + menu, content_type="text/html")
        if story := next((each for each in self.room.stories if each.path == request.path), None):
            return web.Response(
                text=StoryPage(story, self.layout, self.room, self.now).html(), content_type="text/html"
            )
        return web.Response(status=404)


async def build(home: Home) -> None:
    papers, end = [Paper(*each) for each in PAPERS], datetime.now(UTC)
    home.sites_folder.mkdir(parents=True)
    async with AsyncExitStack() as stack:
        for paper in papers:
            listener, server = socket.create_server(("127.0.0.1", 0)), web.Server(paper.answer)
            await stack.enter_async_context(await asyncio.get_running_loop().create_server(server, sock=listener))
            stack.push_async_callback(server.shutdown)
            (home.sites_folder / f"{paper.name}.toml").write_text(
                f'start = ["http://127.0.0.1:{listener.getsockname()[1]}/"]\n'
                f'delay = 0\nproxy = ""\nrecheck = ["1h"]\ntimezone = "{paper.room.zone}"\n'
            )
        sites = home.load_sites({}).sites
        store = stack.enter_context(closing(open_store(home.store_address, index=index_of(home))))
        for hours in HOURS_AGO:
            active = [each for each in papers if each.fate != "is paused" or hours > LAST_DAYS]
            for paper in active:
                paper.publish(end - timedelta(hours=hours), hours, wire=papers[2])
            rounds = [(sites[each.name], Progress(each.name)) for each in active]
            await collect(rounds, store, list(sites), SetClock(end - timedelta(hours=hours)))
        Searcher(store).catch_up()
    set_paused(home.site_files()[next(each.name for each in papers if each.fate == "is paused")], True)


def photograph(home: Home, file: Path) -> None:
    from playwright.sync_api import sync_playwright

    clock = Clock()
    context = Context(LiveHome(home, None), clock, Listening(port=0), Heartbeat(clock.monotonic()))
    with Server(context) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1160, "height": 900}, device_scale_factor=1.5)
        page.goto(f"{server.url}sign-in/{context.owner.new_link_code(clock.now())}")
        # The hint that nothing is collected, and the footer, name the folder in which the picture is made.
        page.locator("footer, main header p:has(code)").evaluate_all("all => all.forEach((each) => each.remove())")
        page.screenshot(path=file, full_page=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where the home folder is made; it must not exist")
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="a PNG of the overview; needs chromium")
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists. Name a new folder.")
    asyncio.run(build(made := Home(arguments.folder.absolute())))
    if arguments.screenshot:
        photograph(made, arguments.screenshot)
    print(f"To look at it: newsbeat serve --home {arguments.folder}")
