"""A site is renamed on each kind of store: whole, by hand before, after a kill, and beside a collector."""

import asyncio
import os
from contextlib import closing
from datetime import date
from itertools import count

import pytest

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.errors import SettingsError, UsageError
from newsbeat.records import Article
from newsbeat.runtime.leases import Leaseholder
from newsbeat.runtime.progress import Progress
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.service import renaming
from newsbeat.service.collect_once import collect
from newsbeat.service.renaming import audit_renames, rename_site
from newsbeat.sites import Home, remove_site
from newsbeat.store import (
    Fingerprint,
    IndexOptions,
    LinkState,
    Message,
    MessageKind,
    audit_store,
    copy_store,
    open_inspector,
    open_store,
)
from newsbeat.store._json_records import KINDS

from support.clock import START
from support.web import Answer

RULES, SCRIPT = (
    '# The harbour desk\nstart = ["{}"]\ndelay = 0\n',
    "# Takes all\ndef should_visit(link):\n    return True\n",
)


class Archive:
    def __init__(self, path, address, store, paper):
        self.home, self.address, self.store, self.paper, self.folder = Home(path), address, store, paper, path / "sites"
        self.folder.mkdir(parents=True)

    def add(self, name, paper):
        (self.folder / f"{name}.toml").write_text(RULES.format(paper.url))

    async def collect(self, name, site=None):
        site, progress = site or replace(self.home.load_sites().sites[name], script=None), Progress(name)
        await collect([(site, progress)], self.store, self.home.site_files(), home=self.home.path)
        return progress

    async def rename(self, old="daily", new="courier", **options):
        return await rename_site(self.home, self.store, old, new, Clock(), **options)

    @property
    def files(self):
        return {each.name: each.read_text() for each in self.folder.iterdir()}

    def held(self, name, store=None):
        """All that the store has of a site, less its name."""
        store = store or self.store
        articles = list(store.articles.each(name))
        revisions = [each for article in articles for each in (*store.articles.earlier(article.id), article)]
        assert {each.site for each in revisions} <= {name}
        records = (each for kind in KINDS for each in store.records(kind).get(kind.keys_of_site(name)).values())
        return {
            "revisions": [replace(each, site=None) for each in revisions],
            "count": store.articles.count().get(name, 0),
            "links": {state: found for state in LinkState if (found := store.links.count(name, state))},
            "records": sorted(repr(each).replace(repr(name), "") for each in records),
            "messages": [each.id for each in store.messages.recent(name, 9)],
            "figures": [replace(each, site="") for each in store.figures.days(date(2000, 1, 1), name)],
            "found": sorted(each.id for each in Searcher(store).find("report", Filters(sites=(name,))).articles),
        }


@pytest.fixture
async def archive(tmp_path, address, new_paper):
    with closing(open_store(address)) as store:
        archive = Archive(tmp_path / "home", address, store, paper := new_paper(5))
        paper.host.pages[paper.reports[0].path] = Answer(status=404)
        archive.add("daily", paper)
        (archive.folder / "daily.py").write_text(SCRIPT)
        await archive.collect("daily")
        store.articles.revise(replace(next(store.articles.each()), revision=2), None, Fingerprint())
        text = "daily: its daily list is down. Look into sites/daily.toml, then run: newsbeat collect daily"
        store.messages.add(
            Message(id="m", site="daily", at=START, kind=MessageKind.ALERT, title="daily: down", text=text)
        )
        yield archive


async def test_all_that_a_site_has_goes_to_its_new_name(archive):
    before, files, store = archive.held("daily"), archive.files, archive.store
    cursor = Searcher(store).changes(None).cursor
    assert all(before.values()) and (await archive.rename()).articles == 4
    assert archive.held("courier") == before and not any(archive.held("daily").values())
    assert archive.files == {"courier.toml": files["daily.toml"], "courier.py": SCRIPT}
    assert [each.site for each in Searcher(store).changes(cursor).articles] == ["courier"] * 4
    (message,) = store.messages.waiting()
    assert (
        message.text
        == "courier: its daily list is down. Look into sites/courier.toml, then run: newsbeat collect courier"
    )
    one = next(store.articles.each())
    assert store.articles.alike(ArticleFeatures(Article(url=one.url, site="courier")).sought()) == [(one.id, "courier")]
    archive.paper.host.asked.clear()
    assert not (await archive.collect("courier")).headlines and archive.paper.reports_asked == []
    assert (await archive.rename()).was_done
    inspector = open_inspector(archive.address)
    with closing(inspector.store):
        assert [each for each in audit_store(inspector, ["courier"], full=True) if not each.mild] == []


async def test_an_index_that_is_behind_a_rename_stays_right(archive, tmp_path):
    archive.store.index = IndexOptions(tmp_path / "index")
    store, searcher = archive.store, Searcher(archive.store)
    searcher.catch_up()
    first, *_, last = store.articles.each()
    store.articles.revise(replace(first, title="Walrus seen"), None, Fingerprint())
    await archive.rename()
    store.articles.revise(replace(store.articles.get(last.id), title="Narwhal seen"), None, Fingerprint())
    counts = [searcher.count(query, Filters(sites=("courier",))) for query in ("walrus", "narwhal", "report", "")]
    assert counts == [1, 1, 2, 4] and searcher.behind() == 0


class KilledError(BaseException):
    pass


async def test_a_kill_at_any_step_is_finished_by_a_repeat(archive, monkeypatch):
    before, files, names, steps = archive.held("daily"), sorted(archive.files.values()), ["daily", "courier"], [0]

    def mortal(real):
        def call(*arguments, **options):
            steps[0] -= 1
            if steps[0] == 0:
                raise KilledError
            return real(*arguments, **options)

        return call

    store = archive.store
    for owner, methods in (
        (os, ("rename", "replace")),
        (type(store.records(KINDS[0])), ("put", "forget")),
        (type(store.renaming), ("articles", "links", "recount")),
        (type(store.messages), ("update",)),
    ):
        for method in methods:
            monkeypatch.setattr(owner, method, mortal(getattr(owner, method)))
    monkeypatch.setattr(renaming, "_PAUSE", 0)
    for steps[0] in count(1):
        try:
            await archive.rename(*names)
        except KilledError:
            (site,) = archive.home.load_sites().sites.values()
            assert site.script is not None
        else:
            break
        await archive.rename(*names)
        assert archive.held(names[1]) == before and not any(archive.held(names[0]).values())
        assert sorted(archive.files.values()) == files and not list(audit_renames(archive.home, store))
        names.reverse()
    assert steps[0] > 0


@pytest.mark.parametrize("collected", [False, True])
async def test_a_file_that_was_renamed_by_hand_gets_its_articles_and_its_script(archive, collected):
    record = replace(archive.store.sites.get("daily"), noise=("from",))
    archive.store.sites.put(record)
    (archive.folder / "daily.toml").rename(archive.folder / "courier.toml")
    if collected:
        archive.paper.publish(2)
        await archive.collect("courier")
    await archive.rename()
    assert archive.store.articles.count() == {"courier": 4 + 2 * collected}
    assert set(archive.files) == {"courier.toml", "courier.py"} and archive.store.sites.get("courier").noise == (
        "from",
    )


async def test_a_removed_site_is_renamed_and_stays_removed(archive):
    remove_site(archive.home, archive.folder / "daily.toml")
    assert (await archive.rename()).file is None and archive.store.articles.count() == {"courier": 4}
    assert sorted(each.name for each in (archive.home.path / "removed").iterdir()) == ["courier.py", "courier.toml"]


async def test_a_name_may_change_in_letter_case_alone(archive):
    await archive.rename(new="Daily")
    assert set(archive.files) == {"Daily.toml", "Daily.py"} and archive.store.articles.count() == {"Daily": 4}


async def test_a_wrong_name_is_refused_and_changes_nothing(archive, new_paper):
    for name in ("other", "gone", "lost"):
        archive.add(name, new_paper(1))
        await archive.collect(name)
    remove_site(archive.home, archive.folder / "gone.toml")
    (archive.folder / "lost.toml").unlink()
    (archive.folder / "stray.py").write_text("")
    before = archive.held("daily"), archive.files, archive.store.articles.count()
    unsafe = ("", "../x", "a/b", ".x", "a b", "CON", "x.toml", "x.py", "a\n", "\udc80", "x" * 101, "語" * 99)
    for old, new, words in (
        ("dailly", "x", 'Did you mean "daily"'),
        ("daily", "daily", "has that name"),
        ("daily", "other", 'There is a site "other"'),
        ("daily", "Other", "letter case"),
        ("daily", "gone", "removed site"),
        ("daily", "lost", "removed site"),
        ("gone", "other", "another address"),
        ("lost", "other", "another address"),
        ("daily", "stray", "stray.py is in the way"),
        *(("daily", name, "cannot name a site") for name in unsafe),
    ):
        with pytest.raises(UsageError, match=words):
            await archive.rename(old, new)
    assert (archive.held("daily"), archive.files, archive.store.articles.count()) == before


async def test_a_read_only_folder_changes_nothing(archive, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    with pytest.raises(SettingsError, match="read-only"):
        await archive.rename()
    assert archive.store.articles.count() == {"daily": 4} and "daily.toml" in archive.files


async def test_it_waits_for_a_round_and_a_collector_with_the_old_name_stores_nothing(archive):
    stale, leases, waits = archive.home.load_sites().sites["daily"], Leaseholder(archive.store.leases, Clock()), []
    await leases.hold_site("daily")
    await archive.rename(on_wait=lambda: (waits.append("daily.toml" in archive.files), leases.release_all()))
    archive.paper.publish(1)
    assert waits == [True] and "collect courier" in (await archive.collect("daily", stale)).notes[0]
    assert not any(archive.held("daily").values())


async def test_two_sites_may_swap_their_names_and_an_old_name_may_be_used_again(archive, new_paper):
    archive.add("other", new_paper(1))
    await archive.collect("other")
    for old, new in (("daily", "spare"), ("other", "daily"), ("spare", "other")):
        await archive.rename(old, new)
    archive.add("spare", new_paper(2))
    await asyncio.gather(*map(archive.collect, ("daily", "other", "spare")))
    assert archive.store.articles.count() == {"other": 4, "daily": 1, "spare": 2}


@pytest.mark.parametrize("reused", [False, True], ids=["", "the old name is used again"])
@pytest.mark.parametrize("kind", ["sqlite", "mongodb"])
async def test_a_later_copy_follows_the_rename(archive, tmp_path, request, new_paper, kind, reused):
    address = request.getfixturevalue("new_mongodb")() if kind == "mongodb" else tmp_path / "copy.db"
    with closing(open_store(address)) as target:
        list(copy_store(archive.store, target))
        assert archive.held("daily", target) == archive.held("daily")
        await archive.rename()
        if reused:
            archive.add("daily", new_paper(1))
            await archive.collect("daily")
        assert not any(each.wrong or each.kept for each in copy_store(archive.store, target))
        for name in ("daily", "courier"):
            assert archive.held(name, target) == archive.held(name)
