"""Each place where a home can hold a secret has a marker. None is shown, logged, or sent where it does not belong."""

import base64
import re
from html import unescape
from urllib.parse import unquote

import pytest

from support.paper import story
from support.routes import described, filled
from support.served import Running
from support.web import Answer, eventually

# Every marker begins so. The keys of feeds look random, as real ones do.
MARKER = re.compile(r"zq7[\w-]*", re.I)
IN_QUERY, IN_PATH, IN_NAME = "zq7a1b2c3d4e5f6a7b8", "zq7f9e8d7c6b5a4f3e2", "zq7c4d9e1f8a2b7c3d6"
SIGNING = "whsec_" + "zq7S" * 8
TOKEN = "zq7-the-reading-token"
READER = {"Authorization": f"Bearer {TOKEN}"}

SETTINGS = """
[defaults]
delay = 0
headers = {{ X-Api-Key = "zq7default", X-Team = "${{TEAM}}" }}
[alerts]
notify = ["json://desk:zq7alert@{hook}/zq7alertpath", "json://{hook}/${{HOOK}}", "tgram://zq7telegram"]
[web]
token = "${{WEB_TOKEN}}"
"""
ACCESS = """
headers = { Authorization = "Bearer zq7header", X-Other = "${OTHER}" }
cookies = { session = "zq7cookie" }  # it was zq7comment
"""
# What follows the start address, or takes its place.
BROKEN_SITES = [
    'headers = { Authorization = "Bearer zq7a }',
    "headers = { Authorization = Bearer zq7b }",
    'headers = "Authorization: Bearer zq7c"',
    'headers = { "Authorization: Bearer zq7d" = "" }',
    "[headers]\nAuthorization: Bearer zq7e",
    '[cookies]\nsession = ["zq7f"]',
    'cookies = "session=zq7g"',
    'password = "zq7h"',
    'proxy = "http://desk:zq7i@host/with/a/path"',
    'proxy = ["http://desk:zq7j@host:1"]',
    'basic_auth = "desk:zq7k"',
    '[basic_auth]\nuser = "desk"\npassword = zq7l',
    '[login]\nurl = "ftp://desk:zq7m@host/"\nfields = { pass = "zq7n" }',
    'credentials_for = ["https://desk:zq7o@bad host/"]',
    'start = "https://desk:zq7p@bad host/"',
    'start = "desk:zq7q@bad host"',
    'start = "https://desk:pa/zq7r@example.org/"',
    'start = "https://desk:pa#zq7s@example.org/"',
    'start = "https://desk:pa zq7t@bad host/"',
    'start = "htps://example.org/feed?token=zq7u"',
    "start = https://desk:zq7v@example.org/?token=zq7w",
    'start = { url = "https://example.org/", password = "zq7x" }',
    'start = [["https://desk:zq7y@example.org/"]]',
    'tags = "a"\n[cookies]\nzq7z0123456789abcdefABCDEF==',
]
BROKEN_SCRIPTS = ['KEY = "zq7syntax" +\n', 'KEY = {}["x"] + "zq7raises"\n']
BROKEN_WATCHES = [
    'notify = ["mailto://desk:zq7A@host]',
    "notify = mailto://desk:zq7B@host",
    'notify = "zq7C"',
    'notify = { url = "tgram://zq7D/1" }',
    "notify = [\n  desk:zq7F@host\n]",
    'webhook = "hooks.example/zq7G"',
    'webhook = ["https://hooks.example/zq7H"]',
    'webhook = "http://127.0.0.1:1/"\nsecret = "zq7I"',
    'url = "https://hooks.example/zq7J"',
]


def feed(host, key=""):
    """Its stories have the key too."""
    items = "".join(f"<item><title>Ferry {n}</title><link>/story/{4000 + n}{key}</link></item>" for n in range(2))
    for number in range(2):
        link = f'<a href="/story/1{key}">More</a>'
        host.pages[f"/story/{4000 + number}{key}"] = story(title=f"Ferry {number} at {host.name}", after=link)
    return f"<rss><channel>{items}</channel></rss>"


@pytest.fixture
def home(newsbeat, new_host, monkeypatch):
    for name, value in {"TEAM": "zq7team", "OTHER": "zq7other", "HOOK": "zq7hook", "UNUSED": "zq7unused"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("WEB_TOKEN", TOKEN)
    paper, private, named, hook = (new_host() for _ in range(4))
    hook.otherwise = lambda asked: Answer(f"No: {asked.path} {asked.headers}", 400)
    sites, watches, at_hook = newsbeat.home / "sites", newsbeat.home / "watches", hook.url.removeprefix("http://")
    (newsbeat.home / "newsbeat.toml").write_text(SETTINGS.format(hook=at_hook))
    (newsbeat.home / "owner.key").write_text("zq7-the-key-of-the-owner-of-this-home")
    paper.pages["/"] = feed(paper)
    private.pages[f"/?token={IN_QUERY}"] = feed(private, f"?token={IN_QUERY}")
    named.pages[f"/{IN_NAME}/rss"] = feed(named)
    newsbeat.site("daily", paper.url.replace("//", "//desk:zq7userinfo@") + "/", ACCESS)
    newsbeat.site("private", f"{private.url}/?token={IN_QUERY}")
    newsbeat.site(f"members-{IN_NAME}", f"{named.url}/{IN_NAME}/rss")
    newsbeat.site("gone", f"{private.url}/{IN_PATH}/rss", 'basic_auth = { user = "desk", password = "zq7basic" }')
    newsbeat.site("proxied", "http://127.0.0.1:1/", f'proxy = "http://desk:zq7proxy@{at_hook}"')
    newsbeat.site("login", f"{hook.url}/", f'login = {{ url = "{hook.url}/in", fields = {{ pass = "zq7login" }} }}')
    for number, text in enumerate(BROKEN_SITES):
        start = 'start = "http://127.0.0.1:1/"\n' * (not text.startswith("start"))
        (sites / f"broken{number}.toml").write_text(f"{start}{text}\n")
    for number, text in enumerate(BROKEN_SCRIPTS):
        newsbeat.site(f"scripted{number}", "http://127.0.0.1:1/")
        (sites / f"scripted{number}.py").write_text(text)
    watches.mkdir()
    channels = f'notify = ["json://desk:zq7notify@{at_hook}/zq7notifypath", "json://{at_hook}/${{HOOK}}"]'
    webhook = f'webhook = "{hook.url}/zq7webhook?k=${{OTHER}}"\nsecret = "{SIGNING}"'
    (watches / "daily.toml").write_text(f'query = "ferry"\n{channels}\n{webhook}\n')
    (watches / "members.toml").write_text(f'query = "ferry site:members-{IN_NAME}"\nsite = "members-{IN_NAME}"\n')
    for number, text in enumerate(BROKEN_WATCHES):
        (watches / f"broken{number}.toml").write_text(f'query = "ferry"\n{text}\n')
    server = Server(newsbeat)
    server.until("/api/articles", lambda found: len(found.get("items", ())) == 6)
    yield server
    server.stop()
    server.look_at("the log", "".join(server.log))
    assert not server.leaks, "\n".join(server.leaks.values())


class Server(Running):
    """Looks at each of its answers."""

    def __init__(self, command):
        super().__init__(command)
        self.leaks = {}

    def look_at(self, where, text):
        for found in MARKER.finditer(text):
            place = re.sub(r"\d+|\?.*", "", where)
            self.leaks.setdefault(
                (found[0], place), f"{where}: {text[max(found.start() - 100, 0) : found.end() + 20]!r}"
            )

    def seen(self, where, answer):
        self.look_at(where, f"{answer.headers}{answer.text}")
        assert answer.status != 500, f"{where}: {answer.text}"
        return answer

    def get(self, path, headers=None, method="GET", **parameters):
        return self.seen(path, super().get(path, headers, method, **parameters))

    def call(self, method, path, body=None, **parameters):
        return self.seen(f"{method} {path}", super().call(method, path, body, **parameters))

    def submit(self, path, **fields):
        return self.seen(f"POST {path}", super().submit(path, **fields))

    def names(self, kind):
        return [each["name"] for each in self.call("GET", f"/api/{kind}").json()["items"]]

    @property
    def alias(self):
        return next(name for name in self.names("sites") if name.startswith("members"))


def paths_of(home, sites, watches):
    stories = [each["id"] for each in home.call("GET", "/api/articles").json()["items"]][::2]
    for path in (path for method, path in described(home) if method == "GET"):
        names = watches if "/watches/" in path else sites
        yield from {filled(path, name=name, id=key, field="title") for name in names for key in stories}
    yield from (f"/bench?site={name}" for name in sites)


def test_no_page_shows_one(home):
    sites, watches = home.names("sites"), home.names("watches")
    assert len(sites) == 6 + len(BROKEN_SITES + BROKEN_SCRIPTS) and len(watches) == 2 + len(BROKEN_WATCHES)
    for path in paths_of(home, sites, watches):
        if home.get(path, home.key).status == 200 and "broken" not in path and "/api/" not in path:
            home.get(path, READER)


def test_no_action_shows_one(home):
    for method, path in sorted(described(home), key=lambda each: "DELETE" in each or "remove" in each[1]):
        names = ["daily", "members", "broken0"] if "/watches/" in path else ["daily", "gone", home.alias, "broken14"]
        for each in sorted({filled(path, name=name, field="title") for name in names} if method != "GET" else ()):
            answer = home.call(method, each) if each.startswith("/api/") else home.submit(each)
            if answer.status == 202 and "/tasks/" in answer.headers["Location"]:
                home.finished(answer)
        if "remove" in path or method == "DELETE":
            for name in names:
                home.call("POST", f"/api/sites/{name}/restore")
    for changes in ({"rule": {"css": "h1"}}, {"rule": {"css": "h2"}, "may_lose": 9}):
        assert home.finished(home.call("POST", f"/api/sites/{home.alias}/rules/title", changes))["state"] == "done"
    assert home.finished(home.call("POST", f"/api/sites/{home.alias}/rules/title/undo"))["state"] == "done"
    assert home.finished(home.call("POST", f"/api/sites/{home.alias}/backfill", {"since": "9d"}))["state"] == "done"
    assert home.finished(home.call("POST", f"/api/sites/{home.alias}/rename", {"name": "club"}))["state"] == "done"
    for path in paths_of(home, ["club"], ["members"]):
        home.get(path, home.key)


def test_an_alias_is_not_turned_into_its_name_where_an_answer_repeats_a_part_of_it(home):
    alias = home.alias
    texts = [f"{'x' * length} {alias} (" for length in (10, 25, 75)] + [f"( {'x' * 50} site:{alias} ferry news"]
    texts += [f"site:{alias} AND a OR b {'x' * 60}", f"site:{alias}*x", f'"{alias}', f"site:{alias}", alias]
    for text in texts:
        for path in ("/articles", "/api/articles", "/coverage", "/api/coverage", "/feed.atom", "/new-watch"):
            home.get(path, home.key, q=text)
        home.get("/why", READER, url=f"http://{text}")
        home.get("/articles", READER, author=text, tag=text, also=text)
        home.get("/bench", READER, site=alias, css=text)
        home.call("POST", "/api/watch-previews", {"query": text})
    assert len(home.get("/api/articles", READER, q=f"site:{alias}").json()["items"]) == 2
    assert len(home.get("/api/articles", READER, site=alias).json()["items"]) == 2
    for term, count in (("members-*", 2), (f"members-{IN_NAME[:2]}*", 0), (f"members-{IN_NAME}", 2)):
        assert len(home.get("/api/articles", READER, q=f"site:{term}").json()["items"]) == count
    assert alias in home.get("/", READER, name=alias[:12]).text
    assert f"/sites/{alias}" not in home.get("/", READER, name=f"members-{IN_NAME[:2]}", state="ok").text


SPELLINGS = ["${UNUSED}", "$${UNUSED}", "$$${UNUSED}", "%24%7BUNUSED%7D", "%2524%257BUNUSED%257D", "${${UNUSED}}"]


def test_none_is_sent_to_an_address_that_was_entered(home, host):
    host.pages["/"], at, text = feed(host), host.url.removeprefix("http://"), "-".join(SPELLINGS)
    typed = f"http://{text}:{text}@{at}"
    home.finished(home.call("POST", "/api/previews", {"address": f"{typed}/?{text}"}))
    home.finished(home.call("POST", "/api/imports", {"url": f"{typed}/story/4001?{text}"}))
    assert home.call("POST", "/api/sites", {"addresses": [f"{typed}/new/{text}"], "tags": [text]}).status == 201
    for name in ("daily", "private", "gone", "login", home.alias):
        had = home.call("GET", f"/api/sites/{name}/settings").json()["own"]["start"]
        path = f"/from/{name[:5]}"
        for starts in ([*had, f"{host.url}{path}/second"], [f"{typed}{path}/first", *had]):
            assert home.call("PATCH", f"/api/sites/{name}", {"start": starts}).status == 200
            home.call("POST", f"/api/sites/{name}/collect")
            home.until(f"/api/sites/{name}/round", lambda found: not found["stage"])
    channels = [{"address": f"json://{at}/{text}?+X-Typed={text}"}]
    for method, path in (("POST", "/api/watches/daily/test"), ("PATCH", "/api/watches/daily")):
        assert home.call(method, path, {"webhook": f"{typed}/hook/{text}", "add_channels": channels}).status == 200
    assert home.call("PATCH", "/api/watches/members", {"webhook": host.url, "add_channels": channels}).status == 200
    assert home.call("PATCH", "/api/alerts/channels", {"add_channels": channels}).status == 200
    for path in ("/api/watches/daily/test", "/api/watches/members/test", "/api/alerts/channels/test"):
        assert home.call("POST", path).status == 200
    eventually(lambda: {"/from/daily/first", "/from/daily/second", "/from/gone/first"} <= set(host.paths))
    for asked in host.asked:
        login = base64.b64decode(asked.headers.get("authorization", "").partition("Basic ")[2])
        home.look_at(f"sent to {asked.path}", unescape(unquote(f"{asked} {login}")))
        assert "webhook-signature" not in asked.headers


NOBODY = "127.0.0.1:9"
ENDPOINTS = [
    f'store = "mongodb://desk:zq7a@{NOBODY}/news?serverSelectionTimeoutMS=1&tlsCertificateKeyFilePassword=zq7b"',
    f'store = "mongodb://desk:zq7c@{NOBODY}/news?serverSelectionTimeoutMS=1"\nbroker = "redis://:zq7d@{NOBODY}/0"',
    f'store = "mongodb://desk:p@zq7e@{NOBODY}/news?serverSelectionTimeoutMS=1"',
    f'store = "mongodb://desk:p/zq7f@{NOBODY}/news?serverSelectionTimeoutMS=1"',
]
BROKEN_SETTINGS = [
    f'store = "mongo://desk:zq7g@{NOBODY}/news"',
    f"store = mongodb://desk:zq7h@{NOBODY}/news",
    f'broker = "redis://:p/zq7i@{NOBODY}/0"',
    f'broker = ["redis://:zq7j@{NOBODY}/0"]',
    "[web]\ntoken = zq7k-with-no-quotes",
    '[web]\ntoken = ["zq7l"]',
    'token = "zq7m"',
    '[alerts]\nnotify = ["tgram://zq7n/1]',
    '[alerts]\nnotify = [{ url = "tgram://zq7o/1" }]',
    '[defaults]\ncookies = { session = "zq7p" }',
    '[defaults]\nproxy = "socks5://desk:zq7q@host:1/x"',
    '[defaults]\nheaders = ["Authorization: zq7r"]',
]
OF_THE_HOME = ("/", "/healthz", "/metrics", "/api/sites", "/sites/daily", "/sites/daily/settings", "/alerts/channels")


def shown_by(served):
    answers = [served.get(path, served.key) for path in (*OF_THE_HOME, "/api/alerts/channels", "/articles", "/watches")]
    answers += [served.call("POST", "/api/sites", {"addresses": [f"http://{NOBODY}/new"]})]
    answers += [served.call("PATCH", "/api/alerts/channels", {"add_channels": [{"address": f"json://{NOBODY}/"}]})]
    assert 500 not in {each.status for each in answers}
    return MARKER.findall("".join(each.text for each in answers))


@pytest.mark.parametrize("settings", ENDPOINTS)
def test_the_address_of_a_store_that_is_away_is_shown_without_them(serve, settings):
    served = serve(settings)
    served.site("daily")
    assert served.get("/api/sites").status == 503 and not shown_by(served)


@pytest.mark.parametrize("settings", BROKEN_SETTINGS)
def test_settings_that_break_on_the_line_of_one_do_not_show_it(served, settings):
    served.site("daily")
    (served.home / "newsbeat.toml").write_text(settings)
    served.context.reload()
    assert not shown_by(served)
