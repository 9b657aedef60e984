import math
import os
import re
import shutil
import uuid
from contextlib import closing

import pytest
from hypothesis import settings

from newsbeat.runtime import leases
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import LinkRules, Site
from newsbeat.store import open_store

from support.clock import FakeClock
from support.command import Command
from support.paper import Paper
from support.servers import Mongod, driver
from support.web import Host

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def no_default_port(monkeypatch):
    monkeypatch.setenv("NEWSBEAT_LISTEN", "off")
    monkeypatch.delenv("NEWSBEAT_TOKEN", raising=False)


@pytest.fixture
def new_host():
    hosts = []
    yield lambda **options: hosts.append(Host(**options)) or hosts[-1]
    for host in hosts:
        host.stop()


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def host(new_host):
    return new_host()


@pytest.fixture
def new_paper(new_host):
    return lambda reports: Paper(new_host(), reports)


@pytest.fixture(scope="session")
def mongod(tmp_path_factory):
    server = Mongod(tmp_path_factory.mktemp("mongod"))
    yield server
    server.kill()
    shutil.rmtree(server.folder)


@pytest.fixture
def new_mongodb(mongod):
    names = []
    yield lambda: names.append(f"test_{uuid.uuid4().hex}") or mongod.address(names[-1])
    with driver(mongod.address()) as client:
        for name in names:
            client.drop_database(name)


@pytest.fixture
def mongodb(new_mongodb):
    """The address of an empty database."""
    return new_mongodb()


@pytest.fixture(params=["sqlite", "mongodb"])
def address(request, tmp_path):
    """Of an empty store of each kind."""
    return request.getfixturevalue("mongodb") if request.param == "mongodb" else tmp_path / "store.db"


@pytest.fixture
def store(tmp_path):
    with closing(open_store(tmp_path / "store.db")) as opened:
        yield opened


@pytest.fixture
def newsbeat(tmp_path):
    command = Command(tmp_path / "home")
    yield command
    command.stop()


@pytest.fixture
def one_round(store, clock, monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_EVERY", math.inf)  # or its sleeps would race the fake clock ahead

    async def run(start, name="daily", links=None, since=None, **settings):
        rules = LinkRules(**{kind: (re.compile(pattern),) for kind, pattern in (links or {}).items()})
        site, progress = Site(name=name, start=(start,), delay=0, links=rules, **settings), Progress(name)
        await collect([(site, progress)], store, {name}, clock, since=since)
        return progress

    return run


@pytest.fixture
def stored(store):
    """The paths of the stored articles."""
    return lambda: sorted("/" + article.url.split("/", 3)[3] for article in store.articles.each())


@pytest.fixture(scope="module")
def users(tmp_path_factory):
    """The address of a database, for a user with some role."""
    server = Mongod(tmp_path_factory.mktemp("mongod"), "--auth")

    def address(user, database):
        return server.address(f"{database}?authSource=admin").replace("//", f"//{user}:secret@")

    try:
        with driver(server.address()) as client:
            client.admin.command("createUser", "writer", pwd="secret", roles=["root"])
        with driver(address("writer", "admin")) as client:
            client.admin.command("createUser", "reader", pwd="secret", roles=["readAnyDatabase"])
        yield address
    finally:
        server.kill()
