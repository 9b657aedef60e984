import math
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from newsbeat._clock import Clock
from newsbeat.importing.captures import Tally
from newsbeat.importing.job import Import
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.importing.spool import Spool
from newsbeat.importing.workers import Workers
from newsbeat.runtime import leases
from newsbeat.runtime.services import open_services
from newsbeat.sites import Home


class InThisProcess(Workers):
    """A child takes longer to start than most tests take."""

    async def _call(self, function, *arguments):
        return function(*arguments)


class Importer:
    def __init__(self, folder, store):
        self.folder, self.store, self.home, self.said, self._numbers = folder, store, folder / "home", [], count()
        (self.home / "sites").mkdir(parents=True)
        (self.home / "newsbeat.toml").write_text("[defaults]\ndelay = 0\n")

    def site(self, name, start, rules=""):
        (self.home / "sites" / f"{name}.toml").write_text(f'start = ["{start}"]\n{rules}')

    def file(self, data, name=None):
        path = self.folder / "given" / (name or f"{next(self._numbers)}.bin")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    async def __call__(self, *given, site=None, workers=None):
        """Of the contents of files, paths and addresses. Gives the outcomes."""
        paths = [
            self.file(each) if isinstance(each, bytes) else each for each in given if isinstance(each, bytes | Path)
        ]
        sites, self.tally = SiteChoice(Home(self.home), self.store, site), Tally()
        async with open_services(self.store, set(sites.roster.names), Clock()) as services:
            with closing(Spool()) as spool:
                job = Import(services, sites, workers or InThisProcess(1, 0, dict), spool, self.tally, self.said.append)
                await job.run(paths, [each for each in given if isinstance(each, str)])
        return dict(self.tally.outcomes)

    @property
    def articles(self):
        return list(self.store.articles.each())

    @property
    def texts(self):
        return [each.body.split("\n\n") for each in self.articles]

    def history(self):
        """The day and the text of each revision of the one article."""
        (last,) = self.articles
        revisions = [*self.store.articles.earlier(last.id), last]
        assert [each.revision for each in revisions] == list(range(1, len(revisions) + 1))
        for each in revisions:
            assert each.body.split("\n\n")[-1].encode() in self.store.articles.page(last.id, each.revision).html
        return [(each.fetched.day, each.body.split("\n\n")) for each in revisions]


@pytest.fixture
def importer(tmp_path, store, monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_EVERY", math.inf)
    return Importer(tmp_path, store)
