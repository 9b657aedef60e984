"""A site moves to a new host in each of the usual ways, or only seems to."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.collect.moves.evidence import displacement, host_key, same_path_at, suspected
from newsbeat.health import state_of
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Home
from newsbeat.sites.config._credentials import Access
from newsbeat.store import Hosts, LinkState

from support.clock import START
from support.moving import MISSING, Desk, Edition, at, title_of
from support.paper import as_html, page, paragraphs, story
from support.web import Answer, moved

PARKED = page("<h1>This domain is for sale</h1><p>Make an offer today.</p>", title="This domain is for sale")


@pytest.fixture
def desk(new_host, one_round, store, clock):
    return Desk(new_host, one_round, store, clock)


def refresh(url):
    return page("", head=f'<meta http-equiv="refresh" content="0; url={url}">', title="Moved")


WAYS = {"301": lambda url: moved(url, 301), "302": moved, "308": lambda url: moved(url, 308), "refresh": refresh}


@pytest.mark.parametrize("start", ["/", "/feed", "/harbour/"])
@pytest.mark.parametrize("whereto", ["path for path", "front page"])
@pytest.mark.parametrize("way", WAYS)
async def test_all_stories_follow_and_the_site_outlives_its_old_host(desk, way, whereto, start):
    old, new = await desk.begin(start), desk.new()
    old.answer_all(lambda path: WAYS[way](new.url + (path if whereto == "path for path" else "/")))
    progress = await desk.round()
    assert [title for _, title in progress.headlines] == [title_of(9)]
    assert desk.urls == at(new) and not (desk.marked or progress.revised)
    assert all(desk.finds(each.address(n)) == title_of(n) for each in (old, new) for n in old.numbers)
    old.host.stop()
    new.numbers.append(10)
    new.numbers.remove(1)
    for _ in range(3):
        assert not (await desk.round()).errors
    assert desk.urls == at(new, range(11)) and desk.marked == [1]
    (told,) = desk.told
    assert f'start = ["{new.url}{start}"]' in told and state_of(desk.store.sites.get("daily").health.troubles) == "ok"


@pytest.mark.parametrize("short", [False, True], ids=["long", "short"])
async def test_stories_at_other_paths_follow_as_they_are_listed_and_the_rest_is_not_marked(desk, short):
    old, new = await desk.begin(short=short), desk.new(path="/a/{}7/report")
    old.answer_all(lambda path: moved(new.url + "/", 301))
    for _ in range(3):
        await desk.round()
    assert desk.urls == at(old, range(4)) | at(new, range(4, 10)) | {"count": 10}
    assert desk.marked == [] and len(desk.told) == 1
    new.numbers.remove(5)
    await desk.round()
    assert desk.marked == [5]


async def test_redirects_to_other_paths_are_followed_story_by_story(desk):
    old, new = await desk.begin(recheck=()), desk.new(path="/a/{}/report")
    old.answer_all(lambda path: moved(f"{new.url}/a/{path[7:]}/report" if path[7:] else new.url + "/"))
    await desk.round()
    assert desk.urls == at(new)


@pytest.mark.parametrize("fate", ["dead", "parked", "404", "alive"])
async def test_the_operator_may_name_the_new_host(desk, fate):
    old, new = await desk.begin(), desk.new()
    if fate == "dead":
        old.host.stop()
    elif fate != "alive":
        old.answer_all(lambda path: PARKED if fate == "parked" else MISSING)
    desk.start = new.url + "/"
    assert len((await desk.round()).headlines) == 1
    await desk.round()
    assert desk.urls == at(new) and desk.marked == []
    assert ["can stay as it is" in text for text in desk.told] == [True]


@pytest.mark.parametrize("first", ["round", "rechecks"])
@pytest.mark.parametrize("fate", ["404", "front page"])
async def test_a_feed_may_stay_while_its_entries_move(desk, new_host, fate, first):
    feeds = new_host()
    old = await desk.begin(lambda edition: feeds.pages.update({"/f": edition.feed}) or feeds.url + "/f")
    feeds.pages["/f"] = (new := desk.new()).feed
    old.answer_all(lambda path: MISSING if fate == "404" else moved(new.url + "/"))
    assert not (await getattr(desk, first)()).taken_down
    await desk.round()
    assert desk.urls == at(new) and desk.marked == [] and len(desk.told) == 1


async def test_a_feed_that_still_has_the_old_addresses_changes_nothing(desk, new_host):
    feeds = new_host()
    old = await desk.begin(lambda edition: feeds.pages.update({"/f": edition.feed}) or feeds.url + "/f")
    new = desk.new()
    old.answer_all(lambda path: moved(new.url + "/"))
    await desk.round()
    old.numbers.append(9)
    await desk.round()
    assert desk.urls == at(new) and desk.marked == [] and len(desk.told) == 1


async def test_a_second_move_and_a_move_back_are_followed(desk):
    old, new, third = await desk.begin(), desk.new(), desk.new()
    old.answer_all(lambda path: moved(new.url + path))
    await desk.round()
    new.answer_all(lambda path: moved(third.url + "/"))
    await desk.round()
    assert desk.urls == at(third) and f'start = ["{third.url}/"]' in desk.told[0]
    old.numbers += [9, 10]
    old.serve()
    third.host.stop()
    await desk.round()
    assert desk.urls == at(old) and desk.marked == [] and len(desk.told) == 3


async def test_a_large_archive_follows_over_several_rounds_and_a_lost_story_keeps_its_address(desk):
    old, new = await desk.begin(recheck=()), desk.new()
    new.numbers.remove(2)
    old.answer_all(lambda path: moved(new.url + "/"))
    desk.settings["max_requests"] = 4
    for _ in range(12):
        await desk.round(0.01)
    assert desk.urls == at(new) | {2: old.address(2), "count": 10}
    new.host.asked.clear()
    await desk.round(0.01)
    assert set(new.host.paths) <= {"/", "/robots.txt"}


async def test_a_link_that_waited_on_the_old_host_is_fetched_from_the_new_one(desk):
    old = await desk.begin()
    old.numbers.append(9)
    old.host.pages["/story/40009"] = Answer(status=503)
    await desk.round(0.1)
    new = desk.new()
    new.numbers.insert(0, new.numbers.pop())
    old.host.stop()
    desk.start = new.url + "/"
    await desk.round()
    assert desk.urls == at(new) and desk.finds(old.address(9)) == title_of(9)
    assert not desk.store.links.count("daily", LinkState.WAITING)


@pytest.mark.parametrize("closed", ["old", "new", "both"])
async def test_stories_that_come_from_feed_entries_follow_too(desk, monkeypatch, closed):
    monkeypatch.setattr(Edition, "summary", "In brief: the {} is to go ahead.")
    monkeypatch.setattr(Edition, "closed", closed != "new")
    old, new = await desk.begin("/feed"), desk.new()
    new.closed = closed != "old"
    old.answer_all(lambda path: moved(new.url + path))
    assert len((await desk.round()).headlines) == 1
    assert desk.urls.items() >= (at(new, range(4, 10)) | {"count": 10}).items() and desk.marked == []
    new.closed = False
    for _ in range(3):
        await desk.round(25)
    assert desk.urls == at(new) and not any(each.partial for each in desk.store.articles.each())
    assert not desk.store.links.count("daily", LinkState.WAITING)


async def test_entries_that_point_into_one_page_follow_their_feed(desk, new_host, one_round, store):
    old, new = new_host(), new_host()
    item = "<item><title>{}</title><link>/news#r{}</link><description>{}</description></item>".format
    items = "".join(item(title_of(n), n, " ".join(paragraphs(n))) for n in range(4))
    old.pages["/feed"] = new.pages["/feed"] = f"<rss><channel>{items}</channel></rss>"
    await one_round(old.url + "/feed")
    old.pages["/feed"], desk.clock.seconds = moved(new.url + "/feed"), 4000
    assert not (await one_round(old.url + "/feed")).headlines
    assert [(each.url, each.revision) for each in store.articles.each()] == [
        (f"{new.url}/news#r{n}", 1) for n in range(4)
    ]


async def test_a_story_that_was_edited_in_the_move_gets_a_revision(desk):
    old, new = await desk.begin(), desk.new()
    new.host.pages["/story/40001"] = story(
        title=title_of(1), body=as_html([*paragraphs(1), "That figure was wrong, it said."])
    )
    old.answer_all(lambda path: moved(new.url + path))
    await desk.round()
    assert [(each.url, each.revision) for each in desk.store.articles.each() if each.revision > 1] == [
        (new.address(1), 2)
    ]


@pytest.mark.parametrize("noted", [True, False], ids=["hosts noted", "by an earlier release"])
async def test_marks_that_were_made_in_the_move_are_lifted(desk, noted):
    old = await desk.begin()
    old.host.pages = {f"/story/{40000 + number}": MISSING for number in old.numbers}
    await desk.round()
    assert len(desk.marked) == 9
    if not noted:
        desk.store.sites.put(replace(desk.store.sites.get("daily"), hosts=None))
    new, old.host.pages = desk.new(), {}
    old.answer_all(lambda path: moved(new.url + "/"))
    await desk.round(0.1)
    assert desk.urls == at(new) and desk.marked == []


def another_outlet(host):
    """It has other stories at the same paths, and one that the site had too."""
    links = "".join(f'<h2><a href="/story/{40000 + n}">{title_of(50 + n)}</a></h2>' for n in range(6))
    host.pages = {f"/story/{40000 + n}": story(title=title_of(50 + n)) for n in range(9)}
    host.pages["/wire/77001"] = story(title=title_of(8), body=as_html(paragraphs(8)))
    host.pages["/"] = page(f'{links}<h2><a href="/wire/77001">{title_of(8)}</a></h2>')


@pytest.mark.parametrize("first", ["round", "rechecks"])
@pytest.mark.parametrize("kind", ["consent", "login", "status", "parked", "sold", "sold, path for path"])
async def test_what_is_no_move_changes_no_address(desk, new_host, kind, first):
    old, other = await desk.begin(), new_host()
    other.otherwise = {
        "consent": page("<h1>Before you continue</h1><p>We use cookies.</p>", title="Before you continue"),
        "login": lambda asked: story(title=title_of(int(asked.path[-1]) if asked.path[-1].isdigit() else 0), body=""),
        "status": page('<h1>Status</h1><a href="/incidents/55501">We are looking into an outage today</a>'),
    }.get(kind, PARKED)
    if kind.startswith("sold"):
        another_outlet(other)
    target = {"consent": "/?continue={}", "login": "/login?next={}", "sold, path for path": "{}"}.get(kind, "/")
    old.answer_all(lambda path: moved(other.url + target.format(path)))
    await getattr(desk, first)()
    await desk.round()
    assert {n: desk.urls[n] for n in old.numbers} | {"count": 9} == at(old) and desk.marked == []
    assert not any("has moved" in text for text in desk.told)
    old.numbers.remove(3)
    old.serve()
    await desk.round(6)
    assert desk.marked == [3]


async def test_a_story_that_is_sent_to_another_host_s_front_page_alone_is_marked(desk, new_host):
    old, other = await desk.begin(), new_host()
    other.pages["/"] = PARKED
    old.host.pages["/story/40002"] = moved(other.url + "/")
    await desk.round()
    assert desk.marked == [2] and desk.told == []


async def test_a_redirect_to_another_of_the_operator_s_sites_takes_none_of_its_stories(desk, store, clock, tmp_path):
    old, sister = await desk.begin(), desk.new()
    (tmp_path / "sites").mkdir()
    for name, edition in {"daily": old, "sister": sister}.items():
        (tmp_path / "sites" / f"{name}.toml").write_text(f'start = ["{edition.url}/"]\ndelay = 0\n')
    old.answer_all(lambda path: moved(sister.url + path))
    clock.seconds += 7200
    for site in Home(tmp_path).load_sites().sites.values():
        await collect([(site, Progress(site.name))], store, {"daily", "sister"}, clock, home=tmp_path)
    assert [each.url for each in store.articles.each("daily")] == [old.address(n) for n in (5, 4, 3, 2, 1, 0, 8, 7, 6)]
    assert store.articles.count() == {"daily": 9, "sister": 6} and desk.marked == []
    assert not any("has moved" in text for text in desk.told)


async def test_no_secret_of_the_old_host_goes_to_the_new_one(desk):
    old = await desk.begin("/feed?token=s3cr3tXq9fLw2Zp7")
    desk.settings["access"] = Access(hosts=(desk.start,), headers={"X-Key": "s3cr3t"}, cookies={"id": "s3cr3t"})
    new = desk.new()
    old.answer_all(lambda path: moved(new.url + path.partition("?")[0]))
    await desk.round()
    await desk.round()
    assert desk.urls == at(new) and "s3cr3t" in str(old.host.asked)
    assert "s3cr3t" not in str(new.host.asked) + str(desk.told) and "with its key" in desk.told[0]


async def test_a_host_that_a_public_page_led_to_must_stay_public(desk):
    old, new = await desk.begin(), desk.new()
    old.answer_all(lambda path: moved(new.url + "/"))
    await desk.round()
    record = desk.store.sites.get("daily")
    move = replace(record.hosts.move, public_only=True, next_sweep=START)
    desk.store.sites.put(replace(record, hosts=replace(record.hosts, move=move)))
    desk.store.articles.set_url(desk.ids[0], old.address(5))
    desk.settings["recheck"] = ()
    old.host.stop()
    new.host.asked.clear()
    assert (await desk.round()).counts["listing_private_address"] and new.host.asked == []


@pytest.mark.parametrize(
    ("old", "new", "is_a_move"),
    [
        ("https://example.org", "https://news.example.org", True),
        ("https://news.example.org", "https://www.example.org", True),
        ("http://example.org", "https://www.example.org", False),
        ("https://www.example.org", "https://m.example.org", False),
    ],
)
def test_a_subdomain_is_another_host_and_a_spelling_is_not(old, new, is_a_move):
    before = Hosts(starts=(host_key(old + "/"),), stories=host_key(old + "/"))
    assert displacement(before, [new + "/"], [new + "/a/55501"], complete=True) == (new if is_a_move else None)


def test_a_guess_carries_no_key():
    url = "https://old.example/a/55501?token=Xq9fLw2Zp7Xq9f&page=2"
    assert same_path_at("https://new.example", url, ()) == "https://new.example/a/55501?page=2"
    assert same_path_at("https://new.example", "https://old.example/Xq9fLw2Zp7/a/55501", {"Xq9fLw2Zp7"}) is None


@given(st.lists(st.sampled_from("abcdefghijkl"), min_size=2, max_size=30))
def test_after_any_moves_a_site_has_left_its_last_host_and_not_its_present_one(hosts):
    move = None
    for left, host in pairwise(hosts):
        move = suspected(move, f"{left}.example", f"https://{host}.example", START, public_only=True)
        assert f"{host}.example" not in move.former and len(move.former) <= 8
        assert left == host or move.former[0] == f"{left}.example"


async def test_a_new_host_that_is_down_is_left_alone_until_the_next_round(desk):
    old, new = await desk.begin(), desk.new()
    old.answer_all(lambda path: moved(new.url + "/"))
    new.answer_all(lambda path: Answer(status=500))
    await desk.round()
    assert len({path for path in new.host.paths if path.startswith("/story/")}) <= 3 and desk.marked == []
    new.serve()
    for _ in range(3):
        await desk.round()
    assert desk.urls == at(new) and desk.marked == []
