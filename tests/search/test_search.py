"""What searching must do on any back end."""

import random
from contextlib import closing, contextmanager

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.search.engine import Searcher
from newsbeat.search.excerpts import Excerpts
from newsbeat.search.filters import Filters
from newsbeat.store import Fingerprint, open_store

from support.archive import PAGE, add, found, ids, story
from support.indexed import index_some


@contextmanager
def unwritable(store):
    """As if another program held the lock."""

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("newsbeat.search.index.live.SearchIndex.catch_up", lambda *_: False)
        yield


def paged(store, *arguments, **options):
    page = Searcher(store).find(*arguments, **options)
    hits = ids(page.articles)
    while page.next:
        page = Searcher(store).find(*arguments, **options, after=page.next)
        hits += ids(page.articles)
    return hits


def test_the_released_syntax_finds_what_it_found(fill):
    searcher = fill(story("a", None, "Owners contest fees"), story("b", None, "Owners contest fees"))
    finding = ['"contest fees"', "«contest fees»", "„contest fees“", "‘contest fees’", '"contest fees', "tram OR fees"]
    finding += ["owners AND fees", "-tram", "fees NOT tram", '-"fees contest"']
    missing = ['"fees contest"', '"fee"', "fees -owner", '-"contest fees"', "fees tram OR bus", "%%%", "OR", "-cont*"]
    assert [*map(searcher.count, finding + missing)] == [2] * len(finding) + [0] * len(missing)


def test_the_title_and_rare_words_weigh_most(store):
    add(store, *(story(f"filler{n}", "Other", "The harbour") for n in range(9)))
    add(
        store,
        story("title", "Ferry", "Text", minute=1),
        story("often", "Other", "Text\n\nferry, ferry and ferry", minute=2),
        story("author", "Other", "Text", authors=["Bryan Ferry"], minute=3),
        story("once", "Other", "Text\n\nA ferry", minute=4),
        story("common", "Other", "Text\n\nA harbour", minute=5),
    )
    assert [key for key in found(store, "ferry") if key != "author"] == ["title", "often", "once"]
    assert found(store, "ferry", newest=True) == ["once", "author", "often", "title"]
    assert [key for key in found(store, "harbour OR ferry") if key in ("once", "common")] == ["once", "common"]


def test_the_index_follows_revisions_and_reextraction(store):
    add(store, first := story("a", "Ferry \udcff", "Sails", topics=["Ports"]))
    assert found(store, "ferry") == ["a"]
    store.articles.revise(second := replace(first, title="Tram", revision=2), PAGE, Fingerprint())
    with unwritable(store):
        assert (found(store, "ferry"), found(store, "tram"), Searcher(store).count("sails")) == ([], ["a"], 1)
    assert (found(store, "ferry"), found(store, "tram")) == ([], ["a"])
    store.articles.update([(replace(second, body="Rolls", topics=[]), Fingerprint())])
    assert (found(store, "sails"), found(store, "rolls"), found(store, "", Filters(topics=("Ports",)))) == (
        [],
        ["a"],
        [],
    )


def test_catching_up_may_be_done_in_parts(store):
    add(store, *(story(str(n), "Ferry") for n in range(130)))
    index_some(store, 30)
    assert Searcher(store).behind() == 100
    assert (Searcher(store).catch_up(), Searcher(store).behind(), Searcher(store).count("ferry", most=120)) == (
        True,
        0,
        120,
    )


WORDS = ["ox", "oxen", "elk", "yak", "emu", "北", "京"]


def random_archive(store):
    """Two thirds of it are indexed at first."""
    chance = random.Random(1)

    def text(most):
        return "-".join(chance.choices(WORDS, k=chance.randrange(most))).replace("北-", "北").replace("京-", "京")

    articles = [story(f"{n:02}", text(3), f"{text(4)}\n\n{text(9)}", minute=n % 7) for n in range(45)]
    add(store, *articles[:30])
    Searcher(store).catch_up()
    add(store, *articles[30:])


def test_whatever_is_typed_gets_the_same_answer_from_the_index_as_without_it(store, tmp_path):
    """The articles alone are judged by the same code on every back end, so all back ends order alike."""
    random_archive(store)
    Searcher(store).catch_up()
    pieces = st.sampled_from([*WORDS, "elks", "OR", "NOT", "NEAR(", *"    -\"'*«:^$\\_{\x00\udcff，"]) | st.text(
        max_size=2
    )
    with closing(open_store(tmp_path / "reference.db")) as reference, unwritable(reference):
        random_archive(reference)

        @given(st.lists(pieces, max_size=8).map("".join))
        @example(" OR ".join(f"станция{letter}{other}" for letter in "бвгджзклмн" for other in "бвгджзклмн"))
        @example("ox " * 3000 + "北" * 90 + " " + "x" * 30_000)
        @example("ox* OR 北京 OR yak elk")
        def check(query):
            hits = Searcher(reference).find(query, limit=50).articles
            assert paged(store, query, limit=20) == ids(hits)
            for marked in (Excerpts(article, query).snippet(20) for article in hits[:2]):
                assert all(0 <= start < end <= len(marked.text) for start, end in marked.marks)

        check()


def test_every_term_of_a_long_query_counts(store):
    add(store, story("last", "w199"), story("first", "w0"), story("other", "Ferry"))
    words = [f"w{n}" for n in range(200)]
    assert sorted(paged(store, " OR ".join(words), limit=1)) == ["first", "last"]
    assert paged(store, " ".join(f"-{word}" for word in words), limit=5) == ["other"]
    assert paged(store, " ".join(words), limit=5) == []


def test_the_end_of_a_very_long_body_is_found(store):
    add(store, story("a", "Live", "The count goes on.\n" * 50_000 + "A zeppelin lands."))
    assert found(store, "zeppelin") == ["a"]


def test_a_body_of_very_many_different_words_is_searched_whole(store):
    add(store, story("a", "Live", " ".join(f"{number:060}" for number in range(100_000)) + " Zeppelin"))
    assert found(store, "zeppelin") == ["a"]
