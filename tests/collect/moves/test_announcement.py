"""The operator is told of a move that newsbeat cannot follow by itself."""

import pytest

from support.moving import MISSING, Desk, Edition, at
from support.paper import page


@pytest.fixture
def desk(new_host, one_round, store, clock):
    return Desk(new_host, one_round, store, clock)


@pytest.mark.parametrize(
    ("text", "has_moved"),
    [
        ('<h1>We have moved</h1><p>Visit <a href="{}/?from=old">our new site</a>.</p>', True),
        ('<h1>Wir sind umgezogen</h1><a href="{}/">Weiter</a> <a href="https://facebook.com/daily">Facebook</a>', True),
        ('<h1>We have moved</h1><p>After twenty years on this address, all of our reporting and the whole archive '
         'have gone to <a href="{}">the Harbour Courier, our new home on the web</a>. Thank you.</p>', True),
        ('<h1>This domain is for sale</h1><a href="{}/">Make an offer</a>', False),
    ],
    ids=range(4),
)  # fmt: skip
async def test_a_page_that_says_where_the_site_went_is_quoted_in_the_advice(desk, text, has_moved):
    old, new = await desk.begin(), desk.new()
    old.answer_all(lambda path: page(text.format(new.url)) if path == "/" else MISSING)
    for _ in range(3):
        await desk.round()
    (told,) = desk.told
    assert (f"has moved to {new.url}/" in told, "feed" in told) == (has_moved, not has_moved)
    assert not desk.marked and not new.host.asked
    desk.start = new.url + "/"
    await desk.round()
    assert desk.urls == at(new)


def test_a_site_that_comes_back_under_a_new_name_is_told_how_to_join_the_old_one(newsbeat, new_host):
    old, new = Edition(new_host(), range(5)), Edition(new_host(), range(7))
    newsbeat.site("daily", old.url)
    newsbeat("collect")
    (newsbeat.home / "sites/daily.toml").unlink()
    newsbeat.site("courier", new.url)
    assert "newsbeat rename daily courier" in newsbeat("collect").stderr
    assert "Merged 4 articles" in newsbeat("rename", "daily", "courier", "--join").stderr
    newsbeat("collect")
    assert sorted(each["url"] for each in newsbeat.export()) == [new.address(n) for n in range(7)]
