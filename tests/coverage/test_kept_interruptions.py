"""What a server keeps of the sites' interruptions is what a fresh reading gives."""

import random
from datetime import timedelta

import pytest

from newsbeat.coverage.counting import count_coverage
from newsbeat.coverage.interruptions import KeptInterruptions
from newsbeat.search.filters import Filters
from newsbeat.sites import Roster, Site

from support.archive import add, story
from support.clock import START
from support.coverage import after

NAMES = ["daily", "herald", "post", "times"]


@pytest.mark.parametrize("seed", range(4))
def test_they_follow_rounds_files_articles_and_the_time(store, seed):
    chance, kept, roster, hours = random.Random(seed), KeptInterruptions(), Roster({}, {}), 0
    for turn in range(80):
        name, hours = chance.choice(NAMES), hours + chance.choice([0, 1, 3, 7])
        match chance.randrange(6):
            case 0:
                names = roster.sites.keys() ^ {name}
                sites = {it: roster.sites.get(it) or Site(name=it, start=("https://example.org/",)) for it in names}
                roster = Roster(sites, {})
            case 1 if name != "times":
                add(store, story(f"s{turn}", "Ferry", site=name, minute=60 * hours))
            case 2 | 3:
                store.sites.put(after(store.sites.get(name), hours, chance.choice([None, "down"])))
        filters = chance.choice([Filters(), Filters(sites=("daily", "times"))])
        asked = ([], chance.choice(["day", "site"]), filters, store, roster, START + timedelta(hours=hours))
        assert count_coverage(*asked, kept=kept) == count_coverage(*asked)


@pytest.mark.parametrize("filters", [Filters(), Filters(since=START.date())])
def test_the_top_keys_are_the_first_of_all(store, filters):
    chance = random.Random(1)
    sites = [f"{chance.choice('aB')}{chance.randrange(9)}" for _ in range(60)]
    add(store, *(story(str(n), chance.choice(["Ferry", "Tram", "Bus"]), site=site) for n, site in enumerate(sites)))
    asked = (["ferry", "tram"], "site", filters, store, Roster({}, {}), START)
    whole = count_coverage(*asked)
    for most in range(1, 20):
        top = count_coverage(*asked, most=most)
        assert (top.rows, top.keys, top.total) == (whole.rows[: 2 * most], len(set(sites)), 60)
