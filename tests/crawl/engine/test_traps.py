import secrets
from itertools import count

import pytest

from support.web import linking

numbers = count(2000)
TRAPS = {
    "a calendar": lambda path: [f"/archive?year={next(numbers)}" for _ in range(3)],
    "a calendar in the path": lambda path: [f"/events/{next(numbers)}/01/"],
    "session ids": lambda path: [f"/shop?id=5&visit={secrets.token_hex(12)}"],
    "facets": lambda path: [f"/list?colour={next(numbers)}&size={size}" for size in "sml"],
    "a repeating path": lambda path: ["news/local/", "news/sport/"],
}


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_ends_by_itself_and_the_rest_is_crawled(host, new_crawler, name):
    host.pages |= {"/robots.txt": "", "/": linking("/trap/", "/about"), "/about": "About"}
    host.otherwise = lambda asked: linking(*TRAPS[name](asked.path))
    report = new_crawler().run(host.url)
    assert report.reason == "done" and report.counts["trap"] and "/about" in host.paths and len(host.asked) < 70


def test_a_calendar_that_leads_to_pages_is_read_to_its_end(host, new_crawler):
    for year in range(1900, 2000):
        host.pages[f"/archive?year={year}"] = linking(f"/archive?year={year + 1}", f"/story-{year}")
    new_crawler().run(host.url + "/archive?year=1900")
    assert "/story-1999" in host.paths


def test_numbered_pages_are_no_trap(host, new_crawler):
    host.pages |= {f"/read?board=2&no={n}": linking(f"/read?board=2&no={n + 1}") for n in range(80)}
    assert new_crawler().run(host.url + "/read?board=2&no=0").counts["visited"] == 80
