"""The overview keeps what it has read, and must show all that has changed since."""

import random
from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.store import SITES, Fingerprint, RoundSummary, SiteRecord
from newsbeat.web import Context, Server
from newsbeat.web.pages.sites import _statuses

from support.clock import START
from support.pages import said, texts, tree
from support.served import ask, ill_site
from support.stored import PAGE, article


@pytest.fixture
def served(serve, address):
    return serve(f'store = "{address}"' if isinstance(address, str) else "")


def change_something(served, chance, step):
    name, store = chance.choice("abcd"), served.store
    file, last = served.home / "sites" / f"{name}.toml", RoundSummary(started=START, ended=served.clock.now())
    match chance.randrange(11):
        case 0:
            served.site(name, rules=chance.choice(["", "paused = true", "dealy = 1", 'tags = ["coast"]']))
        case 1:
            file.unlink(missing_ok=True)
            served.context.reload(gone=[name])
        case 2:
            ill_site(served, name)
        case 3:
            store.sites.put(SiteRecord(name=name, last_round=replace(last, error=chance.choice([None, "down"]))))
        case 4:
            store.records(SITES).forget([name])
        case 5:
            store.pruning.drop_articles([each.id for each in store.articles.each(name)][:1])
        case 6:
            while store.renaming.articles(name, "e", lambda url: ()):
                pass
            store.renaming.recount(name)
        case 7:
            served.clock.seconds += chance.choice([60, 86400])
        case _:
            seen, imported = served.clock.now() - timedelta(days=chance.randrange(3)), chance.choice([None, "story"])
            story = article(f"s{step}", site=name, first_seen=seen, imported=imported)
            store.articles.add(story, PAGE, Fingerprint(), [])


def test_after_any_changes_it_is_what_a_new_server_shows(served):
    chance = random.Random(4)
    for step in range(120):
        change_something(served, chance, step)
        kept = served.get("/").text if chance.random() < 0.6 else None
        if kept and step % 5 == 0:
            context = Context(served.live, served.clock, served.context.listening)
            with Server(context) as fresh:
                assert kept == ask(fresh.url, "/").text, step


def test_a_visit_reads_only_the_sites_that_have_changed(served, monkeypatch):
    for name in "abc":
        ill_site(served, name)
    tree(served, "/")
    read, status = [], _statuses.site_status
    monkeypatch.setattr(
        _statuses,
        "site_status",
        lambda record, *more, **named: read.append(record.name) or status(record, *more, **named),
    )
    tree(served, "/")
    served.store.sites.put(SiteRecord(name="b"))
    served.site("c", rules="paused = true")
    assert texts(tree(served, "/"), "tbody .badge") == ["Degraded", "New", "Paused"]
    assert sorted(read) == ["b", "c"]


def test_a_store_that_is_made_or_replaced_meanwhile_is_read_anew(serve):
    served = serve()
    served.site("daily")
    assert texts(tree(served, "/"), "tbody .badge") == ["New"]
    ill_site(served, "daily")
    assert "needs attention" in said(tree(served, "/"), "main header")
    served.store.close()
    served.live.home.store_address.unlink()
    assert texts(tree(served, "/"), "tbody .badge") == ["New"]
