"""MongoDB gets no transactions, so each write of each operation is failed in turn, before it lands and after."""

import math
from contextlib import closing, suppress
from itertools import count

import pytest

from newsbeat._structs import replace
from newsbeat.errors import StoreError
from newsbeat.runtime import leases
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Site
from newsbeat.store import Fingerprint, LinkState, copy_store, open_store

from support.relay import Relay
from support.servers import driver
from support.stored import PAGE, article, contents, fill, link, message


@pytest.fixture
def store(mongodb):
    with closing(open_store(mongodb)) as opened:
        yield opened


@pytest.fixture
def kills(mongodb):
    """Gives a name and a store for each case, until an operation gets through uncut."""

    def cases():
        for after, lands in ((after, lands) for after in count() for lands in (False, True)):
            relay.cut(None)
            with closing(open_store(relay.address)) as doomed:
                relay.cut(after, lands=lands)
                yield f"case{after}{lands:d}", doomed
            if not relay.was_cut:
                assert after > 1
                return

    with Relay(mongodb) as relay:
        yield cases()


def test_a_link_is_never_done_without_its_article_nor_an_article_without_its_page(store, kills):
    for name, doomed in kills:
        done, again = link(name, state=LinkState.STORED, article=name), replace(PAGE, html=b"fetched again")
        with suppress(StoreError):
            doomed.articles.add(article(name), PAGE, Fingerprint(), [done])
        arrived = store.articles.get(name) is not None
        assert arrived or not store.links.get([name])
        assert store.articles.add(article(name), again, Fingerprint(), [done]) != arrived
        assert (store.articles.page(name, 1), store.links.get([name])) == (PAGE if arrived else again, {name: done})


def test_a_revision_is_there_whole_or_not_at_all(store, kills):
    for name, doomed in kills:
        first, second, page = article(name), article(name, title="New", revision=2), replace(PAGE, html=b"2")
        store.articles.add(first, PAGE, Fingerprint(), [])
        with suppress(StoreError):
            doomed.articles.revise(second, page, Fingerprint())
        assert [*store.articles.earlier(name), store.articles.get(name)] in ([first], [first, second])
        store.articles.revise(second, page, Fingerprint())
        assert [*store.articles.earlier(name), store.articles.get(name)] == [first, second]
        assert [store.articles.page(name, revision) for revision in (1, 2)] == [PAGE, page]


def test_a_record_in_parts_is_the_old_one_or_the_new_one(store, kills, mongodb, monkeypatch):
    for limit, size in {"_MOST_FOR_A_DOCUMENT": 1200, "_MOST_FOR_A_FIELD": 100, "_PIECE": 700}.items():
        monkeypatch.setattr(f"newsbeat.store.mongo._documents.{limit}", size)
    texts = [" ".join(str(number**power) for number in range(300)) for power in (2, 3)]
    for name, doomed in kills:
        old, new = (replace(store.sites.get(name), link_rules=text) for text in texts)
        store.sites.put(old)
        with suppress(StoreError):
            doomed.sites.put(new)
        assert store.sites.get(name) in (old, new)
    store.sites.put(replace(store.sites.get(name), link_rules=""))
    with driver(mongodb) as client:
        assert not client.get_database().parts.count_documents({"_id": {"$regex": name}})


def test_a_message_is_added_once(store, kills):
    for name, doomed in kills:
        with suppress(StoreError):
            doomed.messages.add(message(name, site=name))
        store.messages.add(message(name, site=name))
        assert store.messages.recent(name, 9) == [message(name, site=name)]


@pytest.mark.parametrize("after", [0, 1, 3])
def test_a_store_that_was_half_made_is_finished_by_the_next_to_open_it(mongodb, after):
    with Relay(mongodb) as relay:
        relay.cut(after, lands=True)
        with pytest.raises(StoreError):
            open_store(relay.address)
    with closing(open_store(mongodb, create=False)) as store:
        fill(store)
        assert len(contents(store)["articles"]) == 3


async def test_the_round_after_a_kill_loses_and_doubles_nothing(store, kills, new_paper, clock, monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_EVERY", math.inf)
    for name, doomed in kills:
        paper = new_paper(2)
        site = Site(name=name, start=(paper.url,), delay=0)
        with suppress(StoreError):
            await collect([(site, Progress(name))], doomed, {name}, clock)
        await clock.sleep(20)
        await collect([(site, Progress(name))], store, {name}, clock)
        articles = list(store.articles.each(name))
        assert sorted(each.title for each in articles) == [each.title for each in paper.reports]
        assert all(store.articles.page(each.id, 1) for each in articles)
        assert store.links.count(name, LinkState.STORED) == {None: 2} and len(paper.reports_asked) <= 3


def test_a_copy_goes_on_after_a_kill(store, kills, mongodb, tmp_path):
    with closing(open_store(tmp_path / "source.db")) as source, driver(mongodb) as client:
        fill(source)
        database = client.get_database()
        for _, doomed in kills:
            for name in set(database.list_collection_names()) - {"schema"}:
                database[name].delete_many({})
            with suppress(StoreError):
                list(copy_store(source, doomed))
            assert not any(tally.wrong or tally.kept for tally in list(copy_store(source, store)))
            assert contents(store) == contents(source)


async def test_a_round_makes_few_round_trips(mongodb, new_paper, clock, monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_EVERY", math.inf)
    paper, trips = new_paper(2), []
    site = Site(name="daily", start=(paper.url,), delay=0)
    with Relay(mongodb) as relay, closing(open_store(relay.address)) as store:
        for fresh in (0, 0, 10, 20):
            paper.publish(fresh)
            relay.commands.clear()
            await collect([(site, Progress("daily"))], store, {"daily"}, clock)
            trips.append(list(relay.commands))
    writes = [len(each) - each.count("find") for each in trips]
    assert len(trips[1]) <= 12 and writes[3] - writes[2] <= 4 * 10
