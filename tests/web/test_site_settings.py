"""A site's settings, through the API and through the form."""

import tomllib
from html import unescape
from html.parser import HTMLParser

import pytest

from newsbeat.sites import Home
from newsbeat.web.api._sites import SiteSettings
from newsbeat.web.pages.sites._settings_form import USUAL

from support.served import as_described

START = 'start = ["https://example.org/"]\n'
KEY = "k7q2v9x4m1z8w5"
PRIVATE = f'start = [\n  "https://a.example/feed?token={KEY}",  # paid\n  "https://me:hunter2@b.example/",\n]\n'
DEFAULTS = '[defaults]\nevery = "2h"\ndelay = 3\ntags = ["all"]\nbrowser = "Never"\nlinks.ignore = ["/ad/"]\n'


class Form(HTMLParser):
    """What a browser would send of the first form that saves settings."""

    def __init__(self, html):
        super().__init__()
        self.fields, self._open = {}, None
        self.feed(html.partition('<form class="settings"')[2].partition(">")[2].partition("</form>")[0])

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if "name" in given:
            self.fields[given["name"]], self._open = given.get("value", ""), (tag, given["name"])
        elif tag == "option" and "selected" in given:
            self.fields[self._open[1]] = given["value"]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] += data.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self._open = None if tag == "textarea" else self._open


def write(served, text, name="daily"):
    (file := served.home / "sites" / f"{name}.toml").write_text(text)
    served.context.reload()
    return file


def form_of(served):
    return Form(served.get("/sites/daily/settings", served.key).text).fields


def save(served, form, edits=()):
    return served.submit("/sites/daily/settings", **form | dict(edits))


def patch(served, **changes):
    return served.call("PATCH", "/api/sites/daily", changes)


def test_only_the_given_keys_change_and_they_are_in_force_at_once(served):
    file = write(served, f"# Ours\n{START}Delay = 2  # they asked\ntimeout = 9\n\n[fields]\ntitle = 'h1'\n")
    version = as_described(served.call("GET", "/api/sites/daily/settings"), SiteSettings)["version"]
    changes = {"delay": 0.5, "timeout": None, "tags": ["Coast, Local"], "links": {"articles": [r"/\d{4,99999}"]}}
    answer = as_described(patch(served, version=version, **changes), SiteSettings)
    assert file.read_text() == (
        f'# Ours\n{START}Delay = 0.5  # they asked\ntags = ["coast", "local"]\n\n'
        "[fields]\ntitle = 'h1'\n\n[links]\narticles = ['/\\d{4,99999}']\n"
    )
    assert answer["own"]["links"] == {"articles": [r"/\d{4,99999}"]} and answer["version"] != version
    assert served.get("/api/sites/daily").json()["tags"] == ["coast", "local"]
    assert patch(served, version=version, delay=7).status == 409 and "0.5" in file.read_text()


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"every": "often"}, "not a duration"),
        ({"every": "61 * * * *"}, "never fires"),
        ({"delay": -1}, "not a duration"),
        ({"delay": True}, "delay"),
        ({"browser": "yes"}, "not one of"),
        ({"timezone": "/etc/passwd"}, "not a time zone"),
        ({"timezone": "../../etc/localtime"}, "not a time zone"),
        ({"tags": ["a\0b"]}, "control character"),
        ({"tags": ["a"] * 501}, "up to 500"),
        ({"links": {"ignore": ["("]}}, "not a regular expression"),
        ({"links": {"ignore": ["(" * 999]}}, "nested too deeply"),
        ({"links": {"ignore": [r"/\d{20260101}"]}}, "20,000 repeats"),
        ({"links": {"ignore": [r"(([)]{99,}){99}){99}"]}}, "20,000 repeats"),
        ({"links": {"ignore": ["\udc80"]}}, "ignore"),
        ({"start": []}, "needs an address"),
        ({"start": None}, "needs an address"),
        ({"start": ["file:///etc/passwd"]}, "not a web address"),
        ({"start": ["https://other.example/"]}, "other starts at one of these"),
        *(({key: "x"}, key) for key in ("ca_file", "proxy", "headers", "credentials_for", "login", "script")),
    ],
)
def test_a_wrong_value_is_named_and_nothing_is_written(served, changes, told):
    served.site("other", "https://other.example/")
    file = write(served, START)
    answer = patch(served, max_age="2d", **changes)
    assert (answer.status, file.read_text()) == (400, START) and told in answer.json()["error"]


def test_a_form_that_is_saved_untouched_writes_nothing_and_copies_no_default(serve):
    served = serve(DEFAULTS)
    file = write(served, text := PRIVATE + 'Repair = " OFF"\nmax_age = 600\nlinks.follow = " /a/"\n')
    page = served.get("/sites/daily/settings", served.key).text
    assert "2h (set for all sites)" in page and "Never (set for all sites)" in page
    assert "Nothing was changed" in save(served, form_of(served)).text and file.read_text() == text
    assert "Saved." in save(served, form_of(served), {"delay": " 2.5 "}).text
    assert file.read_text() == f"{text}delay = 2.5\n"


def test_a_site_can_depart_from_each_default_and_return_to_it(serve):
    served = serve(DEFAULTS)
    file = write(served, START)
    save(served, form_of(served), {"every": "adaptive", "tags": "all, coast", "links.ignore": "", "browser": "auto"})
    site = served.context.roster.sites["daily"]
    assert (site.every, site.tags, site.links.ignore, site.browser) == (None, ("all", "coast"), (), "auto")
    save(served, form_of(served), {"every": "", "tags": "all", "links.ignore": "/ad/", "browser": ""})
    assert file.read_text() == START


@pytest.mark.parametrize(("every", "told"), [("10", "10m for minutes"), ('"><b>', "not a duration")])
def test_a_refused_form_comes_back_as_it_was_typed(served, every, told):
    file, typed = write(served, START), {"every": every, "tags": "a, b", "browser": "never"}
    answer = save(served, form_of(served), typed)
    assert (answer.status, file.read_text()) == (400, START) and told in answer.text and "<b>" not in answer.text
    assert Form(answer.text).fields.items() >= typed.items()


@pytest.mark.parametrize(
    "text", [r"articles = ['/old/', '/n/\d+']", "/old/\r\narticles=['/old/','/n/\\d+']", "\"/old/\",\n '/n/\\d+'"]
)
def test_a_rule_may_be_pasted_as_the_advice_writes_it(served, text):
    file = write(served, START)
    save(served, form_of(served), {"links.articles": text})
    assert tomllib.loads(file.read_text())["links"] == {"articles": ["/old/", r"/n/\d+"]}


def test_a_change_made_meanwhile_survives_the_second_try_too(served):
    file = write(served, f"{START}delay = 2\n")
    form = form_of(served)
    file.write_text(theirs := f"{START}delay = 5  # asked for\n")
    answer = save(served, form, {"tags": "coast"})
    assert (answer.status, file.read_text()) == (409, theirs) and "changed meanwhile" in answer.text
    assert save(served, Form(answer.text).fields).status == 200
    assert file.read_text() == f'{theirs}tags = ["coast"]\n'


@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_text("start: x")])
def test_what_was_typed_is_shown_if_the_file_is_gone_or_no_longer_toml(served, spoil):
    file = write(served, START)
    form = form_of(served)
    spoil(file)
    answer = save(served, form, {"tags": "harbour"})
    assert answer.status == 409 and "harbour" in answer.text


def test_a_wrong_value_in_the_file_is_mended_in_the_form(served):
    write(served, f'{START}delay = "slow"\nbrowser = "yes"\n')
    assert "not a duration" in served.get("/sites/daily/settings", served.key).text
    assert save(served, form_of(served), {"delay": "2"}).status == 409
    save(served, form_of(served), {"delay": "2", "browser": "always"})
    assert served.context.roster.sites["daily"].browser == "always"


def test_no_secret_is_shown_and_each_survives_an_edit(served):
    file = write(served, PRIVATE + '[login]\nurl = "https://a.example/in"\nfields.password = "s3same"\n')
    form = form_of(served)
    shown = [served.get(path, served.key).text for path in ("/sites/daily/settings", "/api/sites/daily/settings")]
    shown.append(save(served, form, {"start": form["start"] + "\r\nc.example"}).text)
    assert not [each for each in (KEY, "hunter2", "s3same") if each in unescape("".join(shown))]
    assert file.read_text().startswith(PRIVATE.removesuffix("]\n") + '  "https://c.example/",\n]\n')


@pytest.mark.parametrize(
    ("start", "told"),
    [
        (["https://evil.example/feed?token=REDACTED"], "type all of it"),
        (["https://a.example/feed?token=REDACTED", "https://REDACTED@evil.example/"], "type all of it"),
        (["https://a.example/"], "holds a key"),
        (["https://a.example/feed?token=REDACTED", "https://REDACTED@b.example/", "https://x:y@b.example/a"], "two"),
    ],
)
def test_a_hidden_key_is_neither_moved_nor_uncovered(served, start, told):
    file = write(served, PRIVATE)
    answer = patch(served, start=start)
    assert (answer.status, file.read_text()) == (400, PRIVATE) and told in answer.text and KEY not in answer.text


@pytest.mark.parametrize("start", [["https://new.example/"], ["https://new.example/", "https://example.org/"]])
@pytest.mark.parametrize(
    ("defaults", "own"),
    [
        ('[defaults.headers]\nX-Key = "${SECRET}"', ""),
        ("", 'headers.Referer = "${SECRET}"'),
        ("", 'cookies.a = "b"'),
        ("", 'basic_auth = { user = "me", password = "${SECRET}" }'),
        ("", 'login = { url = "https://example.org/in", fields = { password = "${SECRET}" } }'),
    ],
)
def test_secrets_do_not_follow_the_start_to_another_host(serve, defaults, own, start):
    served = serve(defaults)
    write(served, START + own)
    assert "stay with https://example.org" in patch(served, start=start).json()["notes"][0]
    assert patch(served, start=["https://third.example/"]).status == 200
    assert Home(served.home).load_sites({"SECRET": "s"}).sites["daily"].access.hosts == ("https://example.org/",)


def test_a_site_without_secrets_simply_moves(served):
    file = write(served, f'{START}headers.Accept-Language = "de"\n')
    assert patch(served, start=["new.example"]).json()["notes"] == []
    assert tomllib.loads(file.read_text()).keys() == {"start", "headers"}


@pytest.mark.parametrize("password", ["${SECRET}", "%24%7BSECRET%7D", "$%7BSECRET}"])
def test_a_typed_password_reads_no_variable(served, password):
    write(served, START)
    assert patch(served, start=[f"https://me:{password}@new.example/"]).status == 200
    accounts = Home(served.home).load_sites({"SECRET": "s"}).sites["daily"].access.accounts
    assert accounts == {"https://new.example": ("me", "${SECRET}")}


def test_a_reader_sees_no_settings(served):
    write(served, START)
    paths = ("/sites/daily/settings", "/api/sites/daily/settings", "/sites/daily/remove", "/removed-sites")
    assert {served.get(path).status for path in paths} == {403}
    assert 'method="post"' not in served.get("/sites/daily").text


def test_the_defaults_that_the_form_names_are_the_true_ones(served):
    write(served, START)
    before = served.context.roster.sites["daily"]
    assert patch(served, **{name: text for name, text in USUAL.items() if text}).status == 200
    assert served.context.roster.sites["daily"] == before
