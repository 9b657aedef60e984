"""Serves a site on loopback, and has the real collector follow it into a real store."""

import asyncio
import socket
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web

from invented_sites.pages import front_page
from invented_sites.sites import InventedSite, Round
from newsbeat import Article
from newsbeat._clock import Clock
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Home, Site
from newsbeat.store import SiteRecord, Store, open_store

NAME = "paper"


class SetClock(Clock):
    """Moves a little whenever it is read, so that no two events share a moment."""

    def __init__(self, moment: datetime) -> None:
        self.moment = moment

    def now(self) -> datetime:
        self.moment += timedelta(milliseconds=5)
        return self.moment

    async def sleep(self, seconds: float) -> None:
        began = time.monotonic()
        await asyncio.sleep(seconds)
        self.moment += timedelta(seconds=time.monotonic() - began)


@dataclass
class Run:
    """Articles and pages are by their story's path."""

    site_file: str = ""
    settings: Site | None = None
    before: dict[str, Article] = field(default_factory=dict)
    after: dict[str, Article] = field(default_factory=dict)
    served: dict[str, tuple[Round, str]] = field(default_factory=dict)  # as it was first fetched
    records: list[SiteRecord] = field(default_factory=list)  # after each round
    extra_requests: list[int] = field(default_factory=list)  # in each round, for stories that were fetched before
    errors: list[str] = field(default_factory=list)


class Visit:
    def __init__(self, site: InventedSite) -> None:
        self.site, self.round, self.run = site, site.rounds[0], Run()

    async def follow(self) -> Run:
        listener, server = socket.create_server(("127.0.0.1", 0)), web.Server(self._answer)
        async with await asyncio.get_running_loop().create_server(server, sock=listener):
            with tempfile.TemporaryDirectory() as folder:
                home = Home(Path(folder))
                with closing(open_store(home.store_address)) as store:
                    await self._rounds(home, store, "http://{}:{}/".format(*listener.getsockname()))
            await server.shutdown()
        return self.run

    async def _rounds(self, home: Home, store: Store, url: str) -> None:
        run = self.run
        for during in self.site.rounds:
            self.round = during
            self.site.room.publish(during.stories, during.at)
            run.settings = run.settings or self._add_site(home, url)
            run.extra_requests.append(0)
            await collect([(run.settings, progress := Progress(NAME))], store, [NAME], SetClock(during.at))
            run.errors += progress.errors
            run.records.append(store.sites.get(NAME))
            if not during.late:
                run.before = _archive(store)
        run.after = _archive(store)

    def _add_site(self, home: Home, url: str) -> Site:
        self.run.site_file = self.site.site_file(url)
        (folder := home.path / "sites").mkdir(exist_ok=True)
        (folder / f"{NAME}.toml").write_text(self.run.site_file, encoding="utf-8")
        return home.load_sites({}).sites[NAME]

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        if request.path == "/":
            return web.Response(text=front_page(self.site.room), content_type="text/html")
        story = next((each for each in self.site.room.stories if each.path == request.path), None)
        if story is None:
            return web.Response(status=404)
        html = self.site.page(story, self.round)
        self.run.extra_requests[-1] += story.path in self.run.served
        self.run.served.setdefault(story.path, (self.round, html))
        return web.Response(text=html, content_type="text/html")


def _archive(store: Store) -> dict[str, Article]:
    return {urlsplit(each.url).path: each for each in store.articles.each(NAME)}
