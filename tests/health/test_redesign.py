from newsbeat._structs import replace
from newsbeat.health._redesign import check_layout
from newsbeat.store import Fingerprint, Repairs

from support.archive import PAGE, story
from support.paper import page


def add(store, numbers, design):
    html = page("".join(f'<div class="{design}-{part}"><p>Text</p></div>' for part in "abcdefgh")).encode()
    for number in numbers:
        store.articles.add(story(f"n{number}", minute=number), replace(PAGE, html=html), Fingerprint(), [])


def test_pruned_pages_are_no_redesign_and_hide_none(store):
    add(store, range(30), "old")
    store.pruning.drop_pages([f"n{number}" for number in range(22)])
    assert check_layout("daily", Repairs(), store.articles, 1).change is None
    add(store, range(30, 36), "new")
    assert check_layout("daily", Repairs(), store.articles, 1).change == story("n", minute=30).fetched
