"""Moves that need the operator: a file under a new name, a rule that names the old host, a page that only says so."""

import re
import socket
import tomllib
from contextlib import closing
from itertools import count

import pytest

from newsbeat._clock import Clock
from newsbeat.collect.moves.joining import tell_of_earlier_name
from newsbeat.errors import UsageError
from newsbeat.health import patterns_after, state_of
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.service.renaming import audit_renames, rename_site
from newsbeat.sites import Home, remove_site
from newsbeat.store import Move, audit_store, copy_store, open_inspector, open_store

from support.clock import START
from support.moving import MISSING, Desk, Edition, at, title_of
from support.paper import as_html, paragraphs, story
from support.web import moved


@pytest.fixture
def store(address):
    with closing(open_store(address)) as opened:
        yield opened


@pytest.fixture
def desk(new_host, one_round, store, clock):
    return Desk(new_host, one_round, store, clock)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home/sites").mkdir(parents=True)
    return Home(tmp_path / "home")


async def replace_file(desk, home, new):
    """The old host is gone, and the new one is collected as "courier"."""
    desk.old.host.stop()
    (home.sites_folder / "courier.toml").write_text(f'start = ["{new.url}/"]')
    desk.clock.seconds += 600
    return await desk.one_round(new.url + "/", "courier", **desk.settings)


@pytest.mark.parametrize("others", [0, 2000], ids=["few sites", "many sites"])
async def test_stories_that_a_site_without_a_file_has_too_are_told_of(desk, home, others):
    await desk.begin()
    await replace_file(desk, home, desk.new())
    store, names = desk.store, {"courier", *map(str, range(others))}
    assert store.articles.sites() == {"daily", "courier"}
    assert tell_of_earlier_name(store, "courier", names | {"daily"}, START) == []
    (message,) = tell_of_earlier_name(store, "courier", names, START)
    assert message.text.endswith("newsbeat rename daily courier")


@pytest.mark.parametrize("path", ["/story/{}", "/a/{}7/report"])
@pytest.mark.parametrize("short", [False, True], ids=["long", "removed and short"])
async def test_a_site_under_a_new_name_is_joined_with_no_story_lost_or_doubled(desk, home, address, path, short):
    old, store = await desk.begin(short=short), desk.store
    if short:
        (file := home.sites_folder / "daily.toml").write_text(f'start = ["{old.url}/"]')
        remove_site(home, file)
    await replace_file(desk, home, new := desk.new(path=path))
    assert store.articles.count() == {"daily": 9, "courier": 6}
    assert [each.fix.rpartition(": ")[2] for each in audit_renames(home, store)] == ["newsbeat rename daily courier"]
    with closing(open_store(home.path / "copy.db")) as copy:
        list(copy_store(store, copy))
        assert (await rename_site(home, store, "daily", "courier", Clock())).merged == 5
        list(copy_store(store, copy))
        assert copy.articles.count() == store.articles.count() == {"courier": 10}
    assert desk.urls == at(old, range(4)) | at(new, range(4, 10)) | {"count": 10}
    assert all(desk.finds(each.address(n)) == title_of(n) for each in (old, new) for n in range(4, 9))
    assert Searcher(store).count("report", Filters()) == 10 and not list(audit_renames(home, store))
    for _ in range(3):
        desk.clock.seconds += 4000
        await desk.one_round(new.url + "/", "courier", **desk.settings)
    assert desk.urls["count"] == 10 and not desk.marked
    assert (desk.urls == at(new)) is (path == old.path)
    inspector = open_inspector(address)
    with closing(inspector.store):
        assert not list(audit_store(inspector, ["courier"], full=True))


class KilledError(BaseException):
    pass


async def test_a_join_keeps_an_edit_and_is_finished_after_a_kill_at_any_step(desk, home, monkeypatch):
    await desk.begin()
    new, store, steps = desk.new(), desk.store, [0]
    text = [*paragraphs(7, 4), "The board has since said that the crossing will cost fourteen pounds from May."]
    new.host.pages["/story/40007"] = story(title=title_of(7), body=as_html(text))
    await replace_file(desk, home, new)

    def mortal(real):
        def call(*arguments):
            steps[0] -= 1
            if steps[0] == 0:
                raise KilledError
            return real(*arguments)

        return call

    for owner, method in (
        ("articles", "revise"),
        ("articles", "set_url"),
        ("links", "put"),
        ("pruning", "drop_articles"),
        ("renaming", "articles"),
    ):
        kind = type(getattr(store, owner))
        monkeypatch.setattr(kind, method, mortal(getattr(kind, method)))
    for kills in count(1):
        steps[0] = kills
        try:
            await rename_site(home, store, "daily", "courier", Clock())
        except KilledError:
            continue
        break
    assert kills > 10 and store.articles.count() == {"courier": 10}
    (edited,) = (each for each in store.articles.each() if each.revision > 1)
    assert (edited.revision, edited.id in desk.ids, "fourteen" in edited.body) == (2, True, True)
    assert all(desk.finds(new.address(n)) == title_of(n) for n in range(4, 10))


async def test_sites_that_share_too_little_are_joined_only_on_demand(desk, home):
    await desk.begin()
    await replace_file(desk, home, Edition(desk.new_host(), range(8, 14)))
    assert not list(audit_renames(home, desk.store)) and not desk.store.messages.recent("courier", 9)
    with pytest.raises(UsageError, match="rename daily courier --join"):
        await rename_site(home, desk.store, "daily", "courier", Clock())
    assert (await rename_site(home, desk.store, "daily", "courier", Clock(), join=True)).articles == 14


@pytest.mark.parametrize("start", ["/", "/feed"])
@pytest.mark.parametrize("recheck", [(), (3600, 7200, 10800)], ids=["no rechecks", "rechecks"])
async def test_a_move_under_a_rule_that_names_the_old_host_is_one_alert_whose_line_mends_it(desk, start, recheck):
    old, new = await desk.begin(start, recheck=recheck), desk.new()
    desk.settings["links"] = {"articles": "^" + re.escape(old.url) + r"/story/\d+"}
    await desk.round()
    old.answer_all(lambda path: moved(new.url + path, 301))
    for _ in range(4):
        await desk.round()
    (told,) = desk.told
    assert f'start = ["{new.url}{start}"]' in told and "names the old host" in told
    assert state_of(desk.store.sites.get("daily").health.troubles) == "degraded"
    desk.settings["links"] = {"articles": "|".join(tomllib.loads(told.splitlines()[-1])["articles"])}
    await desk.round()
    assert desk.urls == at(new) and not desk.store.sites.get("daily").health.troubles


@pytest.mark.parametrize(
    ("pattern", "origin", "added"),
    [
        (r"^https://www\.old-times\.org/\d+", "https://new.org", [r"^https://new\.org/\d+"]),
        (r"//(www\.)?old\-times[.]org/a", "https://www.new.org", [r"//www\.new\.org/a"]),
        (r"//old-times.org/a", "https://news.old-times.org", [r"//news\.old-times\.org/a"]),
        (r"old-times\.org/a", "https://news.old-times.org", []),
        (r"bold-times\.org/a", "https://new.org", []),
        (r"/news/\d+", "https://new.org", []),
    ],
)
def test_only_a_pattern_that_the_move_breaks_is_rewritten(pattern, origin, added):
    move = Move(origin=origin, former=("old-times.org",), since=START)
    assert patterns_after(move, [re.compile(pattern)]) == added
    assert patterns_after(move, map(re.compile, [pattern, *added])) == []


@pytest.mark.parametrize(
    "names",
    [
        ("daily.org", "courier.org"),
        ("daily.org", "news.daily.org"),
        ("news.daily.org", "daily.org"),
        ("www.daily.org", "news.daily.org"),
    ],
)
@pytest.mark.parametrize("way", ["path for path", "front page", "links alone"])
async def test_stories_follow_to_a_subdomain_or_a_domain_on_each_store(desk, monkeypatch, new_host, names, way):
    known, real, left = {}, socket.getaddrinfo, iter(names)

    def resolve(name, *arguments, **options):
        if not (name := known.get(name, name)).startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(name, *arguments, **options)

    def named_host():
        host, name = new_host(), next(left)
        known[name], host.url = host.name, f"http://{name}:{host.port}"
        return host

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    desk.new_host = named_host
    old, new = await desk.begin(), desk.new()
    old.answer_all(lambda path: moved(new.url + (path if way == "path for path" else "/"), 301))
    if way == "links alone":
        if "courier" in new.url:
            old.answer_all(lambda path: moved(new.url + path, 301))
        else:
            old.host.pages["/"], old.host.otherwise = new.host.otherwise, MISSING
    for _ in range(3):
        assert not (await desk.round()).errors
    assert desk.urls == at(new) and not desk.marked and len(desk.told) == 1
    assert not desk.store.sites.get("daily").health.troubles
