"""Without a collector, so no address is asked for."""

import io
import re
import tomllib

import pytest
from openpyxl import Workbook
from selectolax.lexbor import LexborHTMLParser

from newsbeat.sites import Home
from newsbeat.store import Fingerprint

from support.stored import PAGE, article

KEY = "k7q2v9x4m1z8w5"
OPML = b'<opml><outline text="Coast"><outline text="The Post" xmlUrl="https://post.example/rss"/></outline></opml>'


def files(served):
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in (served.home / "sites").glob("*.toml")}


def words(answer):
    return " ".join(LexborHTMLParser(answer.text).css_first("main").text().split())


def press(served, review, changes=(), **button):
    """Sends the review's form as it stands, but for `changes`, in which None unticks."""
    form = LexborHTMLParser(review.text).css_first("main form")
    boxes = [each.attributes for each in form.css("input")]
    fields = {each["name"]: each.get("value") or "on" * ("checked" in each) for each in boxes}
    unticked = {each["name"]: None for each in boxes if each.get("type") == "checkbox" and "checked" not in each}
    fields = {name: value for name, value in (fields | unticked | dict(changes)).items() if value is not None}
    return served.submit(form.attributes["action"], **fields, **button)


def test_an_empty_home_opens_on_the_form_and_tells_a_reader_how_to_sign_in(served):
    assert 'name="addresses"' in served.get("/", served.key).text
    for path in ("/", "/add"):
        assert 'name="addresses"' not in served.get(path).text
        assert re.search(r"Sign in .*newsbeat.* open", words(served.get(path)))
    served.site("daily")
    assert 'href="/add"' in served.get("/", served.key).text and 'href="/add"' not in served.get("/").text


def test_each_line_is_accounted_for_and_nothing_is_written_until_the_owner_adds(served):
    served.site("daily", "https://daily.example/")
    pasted = "a.example, b.example\r\nno idea\r\nhttp://www.a.example/\r\ndaily.example\r\nc.example"
    review = served.submit("/add", addresses=pasted, tags="Coast")
    for told in (
        'Line 2: "no idea" is not a web address.',
        "Line 3: http://www.a.example/ is on line 1 already.",
        "Line 4: https://daily.example/ is there already. daily",
        "1 site that is there already will gain tags",
    ):
        assert told in words(review)
    assert files(served) == {"daily": {"start": ["https://daily.example/"]}}
    done = press(served, review, {"site-1": None, "name-2": "courier"}, add="now")
    assert "Added 2 sites" in words(done) and "no idea" in words(done)
    assert files(served) == {
        name: {"start": [f"https://{host}.example/"], "tags": ["coast"]}
        for name, host in {"daily": "daily", "a.example": "a", "courier": "c"}.items()
    }
    assert served.context.roster.names == ["a.example", "courier", "daily"]
    assert "Added 2 sites" in words(press(served, review, add="now")) and len(files(served)) == 3


def test_sites_that_are_there_gain_tags_unless_their_file_is_broken(served):
    served.site("daily", "https://daily.example/", "# ours")
    served.site("broken", "https://broken.example/", f'password = "{KEY}')
    done = press(served, served.submit("/add", addresses="daily.example broken.example"), {"tags": "coast"}, add="now")
    assert "1 site that was there already gained tags" in words(done) and "cannot be written: broken" in words(done)
    assert served.context.roster.tags_of("daily") == ("coast",) and KEY not in done.text
    assert "# ours" in (served.home / "sites" / "daily.toml").read_text()


def workbook():
    book, data = Workbook(), io.BytesIO()
    for row in (["Name", "Feed", "Group"], ["The Post", "https://post.example/rss", "Coast"]):
        book.active.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "data", [OPML, workbook(), "Name;URL;Tags\r\nThe Post;https://post.example/rss;coast".encode("utf-16")], ids=len
)
def test_a_list_gives_names_and_tags_and_its_own_name_is_not_used(served, upload, data):
    done = upload(served, "/add", data, "../sites/the-post.py", addresses="a.example", tags="new", add="now")
    assert "Added 2 sites" in words(done)
    assert files(served)["the-post"] == {"start": ["https://post.example/rss"], "tags": ["coast", "new"]}
    assert not list(served.home.parent.rglob("*.py"))


def test_a_file_that_is_no_list_costs_only_itself(served, upload):
    review = upload(served, "/add", b"%PDF-1.7", addresses="a.example")
    assert "The file: It was not read: it is a PDF" in words(review) and "1 new site" in words(review)
    assert "The file" not in words(upload(served, "/add", b"", "", addresses="a.example"))


def test_a_path_is_not_read_and_the_form_comes_back_as_it_was_typed(served, tmp_path):
    (listed := tmp_path / "sites.txt").write_text("a.example")
    pasted = f"\n{listed}\n{listed.as_uri()}\n</textarea><b>"
    refused = served.submit("/add", addresses=pasted, tags='"coast"', add="now")
    page = LexborHTMLParser(refused.text)
    assert (refused.status, files(served)) == (400, {}) and "Line 3: " in words(refused)
    assert page.css_first("textarea").text() == pasted
    assert page.css_first("[name=tags]").attributes["value"] == '"coast"'


def test_wrong_tags_lose_no_list(served, upload):
    refused = upload(served, "/add", OPML, tags="https://a.example/", add="now")
    assert (refused.status, files(served)) == (400, {}) and "an address cannot be a tag" in words(refused)
    press(served, refused, {"tags": "daily"}, add="now")
    assert files(served)["the-post"]["tags"] == ["coast", "daily"]


def test_a_long_list_keeps_its_ticks_and_names_from_page_to_page(served):
    pasted = "\n".join(f"https://site{n}.example/?section={'news+' * 80}" for n in range(3000))
    first = served.submit("/add", addresses=pasted)
    second = press(served, first, {"site-0": None, "name-1": "one"}, page=2)
    assert len(pasted) > 1 << 20 and "Page 2 of 60. Ticked on all pages: 2,999" in words(second)
    assert "Added 2,998 sites" in words(press(served, second, {"site-50": None}, add="now"))
    hosts = {site.start[0].split("/")[2]: name for name, site in served.context.roster.sites.items()}
    assert hosts["site1.example"] == "one" and not {"site0.example", "site50.example"} & hosts.keys()


def test_an_address_can_be_corrected_without_starting_again(served):
    review = served.submit("/add", addresses="a.example/feed b.examplee")
    review = press(served, review, {"more": "b.example a.example/rss\na.example/feed"})
    assert "3 new sites" in words(review) and "https://a.example/feed is on the list already" in words(review)
    press(served, review, {"more": "c.example"}, add="now")
    assert sorted(files(served)) == ["a.example", "a.example-2", "b.example", "c.example"]


def test_all_can_be_unticked_at_once(served):
    review = press(served, served.submit("/add", addresses="a.example b.example"), tick="none")
    refused = press(served, review, add="now")
    assert "Tick at least one site" in words(refused)
    press(served, refused, {"site-1": "on"}, add="now")
    assert list(files(served)) == ["b.example"]


@pytest.mark.parametrize(
    ("pasted", "data", "cause"),
    [("a.example\n" * 10_001, b"", "up to 10,000"), ("", b"a" * 10_000_001, "over 10 MB"), (" ", b"", "at least one")],
    ids=["sites", "bytes", "nothing"],
)
def test_too_much_or_nothing_is_refused(served, upload, pasted, data, cause):
    refused = upload(served, "/add", data, "", addresses=pasted)
    assert refused.status == 400 and cause in words(refused)


@pytest.mark.parametrize(
    ("name", "status"),
    [
        *((each, 400) for each in ("../out", "a/b", "stray.toml", "x.py", "nul", ".hidden", "ü" * 200)),
        *((each, 409) for each in ("stray", "STRAY", "Daily", "a.example", "gone", "archived")),
    ],
)
def test_a_name_is_no_path_and_takes_over_nothing(served, name, status):
    served.site("daily")
    served.store.articles.add(article("one", site="archived"), PAGE, Fingerprint(), [])
    (served.home / "sites" / "stray.py").write_text("")
    (served.home / "removed").mkdir()
    (served.home / "removed" / "gone.toml").write_text('start = "https://gone.example/"')
    refused = press(served, served.submit("/add", addresses="a.example b.example"), {"name-1": name}, add="now")
    assert (refused.status, list(files(served))) == (status, ["daily"])
    assert LexborHTMLParser(refused.text).css_first("[aria-invalid]").attributes["value"] == name


def test_a_name_that_is_offered_meets_no_script(served, upload):
    for script in ("A.example.py", "stray.py", "the-post.py"):
        (served.home / "sites" / script).write_text("def should_visit(link): return False")
    upload(served, "/add", OPML, addresses="a.example http://stray.toml/ http://a.sync-conflict-b/", add="now")
    sites = Home(served.home).load_sites().sites
    assert len(sites) == 4 and not any(each.script for each in sites.values())


def test_what_happened_meanwhile_is_not_overwritten(served):
    review = served.submit("/add", addresses="a.example b.example")
    served.site("first", "https://a.example/")
    served.site("b.example", "https://other.example/")
    refused = press(served, review, add="now")
    assert refused.status == 409
    assert "https://a.example/ was added meanwhile" in words(press(served, refused, {"name-1": "b"}, add="now"))
    assert files(served)["b.example"]["start"] == ["https://other.example/"] and len(files(served)) == 3


def test_no_page_shows_a_password_or_a_key_again(served):
    wrong = f"htps://desk:{KEY}@c.example/\nc.examplee/rss?token={KEY}\ndesk:{KEY}@c.examplee"
    pasted = f"https://desk:{KEY}@a.example/\nb.example/rss?token={KEY}\nb.example/rss?token={KEY}\n{wrong}"
    pages = [review := served.submit("/add", addresses=pasted), press(served, review, add="now")]
    pages += [served.submit("/add", addresses=pasted), refused := served.submit("/add", addresses=wrong)]
    assert not any(KEY in each.text for each in pages) and "in place of REDACTED" in words(refused)
    assert [KEY in each["start"][0] for each in files(served).values()] == [True, True]
    assert "lacks its key" in words(served.submit("/add", addresses="d.example/rss?token=REDACTED"))


def test_a_list_is_the_owner_s_alone_and_is_forgotten_in_time(served):
    path = (
        LexborHTMLParser(served.submit("/add", addresses="a.example").text).css_first("main form").attributes["action"]
    )
    assert served.get(path).status == served.get(f"{path}/round").status == 403
    assert "no longer kept" in words(served.get("/add/0123", served.key))
