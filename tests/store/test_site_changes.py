"""Which sites have changed, and the figures of a few of them."""

from contextlib import closing
from datetime import date

from newsbeat.store import SITES, Fingerprint, SiteRecord, open_store

from support.clock import START
from support.stored import PAGE, article


def add(store, key, site):
    store.articles.add(article(key, site=site), PAGE, Fingerprint(), [])


def test_each_kind_of_write_by_another_process_names_its_site_and_no_other(store, address):
    add(store, "a", "daily")
    store.sites.put(SiteRecord(name="weekly"))
    with closing(open_store(address)) as other:
        for write, named in [
            (lambda: None, set()),
            (lambda: other.sites.put(SiteRecord(name="weekly", link_rules="new")), {"weekly"}),
            (lambda: other.sites.put(SiteRecord(name="weekly")), {"weekly"}),
            (lambda: add(other, "b", "monthly"), {"monthly"}),
            (lambda: other.pruning.drop_articles(["a"]), {"daily"}),
            (lambda: other.records(SITES).forget(["weekly"]), {"weekly"}),
        ]:
            head = store.site_changes.head()
            write()
            assert store.site_changes.after(head) == named
            assert store.site_changes.head() >= head + bool(named) and store.site_changes.after(head) == named


def test_counts_and_figures_can_be_had_for_some_sites(store):
    for key, site in ("ax", "bx", "cy", "dz"):
        add(store, key, site)
    assert (store.articles.count(["x", "z", "none"]), store.articles.count([])) == ({"x": 2, "z": 1}, {})
    assert store.articles.total() == 4
    day = START.date().isoformat()
    assert sorted(store.figures.stories(date.min, "x", "y")) == [("x", day, 2), ("y", day, 1)]
    assert len(store.figures.stories(date.min)) == 3


def test_a_user_who_may_only_read_misses_no_change(users):
    with closing(open_store(users("writer", "news"))) as writer:
        add(writer, "a", "daily")
        writer.site_changes.head()
        with closing(open_store(users("reader", "news"), create=False)) as reader:
            head = reader.site_changes.head()
            assert reader.site_changes.after(head) == set()
            add(writer, "b", "weekly")
            writer.sites.put(SiteRecord(name="monthly"))
            assert reader.site_changes.after(head) == {"weekly", "monthly"}
            assert (reader.articles.total(), len(reader.figures.stories(date.min, "weekly"))) == (2, 1)
            writer.site_changes.head()  # which numbers them
            assert reader.site_changes.after(head) == {"weekly", "monthly"}
