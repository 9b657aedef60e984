"""No text in any field gives a fault, writes anything but a sound file in its own folder, or names a variable."""

import csv
import json
import re
import tomllib
from urllib.parse import urlencode

import pytest

from newsbeat.sites import Home
from newsbeat.watches.files import load_watches

from support.routes import described, filled
from support.ruled import OLD, OLD_RULE, stock
from support.served import ask

TEXTS = [
    "",
    "${UNSET} $${UNSET} %24%7BUNSET%7D \uff04{UNSET}",
    "a\"'''\"\"\"\\\n[login]\nca_file = 'x' # \u2028\x85",
    "../../outside.py",
    "NUL.toml",
    "a\0\x1b\x7f\ufeff\u202e",
    "a\ud83d",
    "\u00b2\u0663\u0130",
    "9" * 5000,
    "((((" * 400,
    "\u754c" * 100,
]
OF_OTHER_TYPES = [None, True, -1, 10**30, float("nan"), [], [[]], {}, {"\ud83d": 1}]
NOWHERE = "127.0.0.1:9"
FILTERS = {name: [] for name in ("site", "tag", "since", "until", "author", "topic", "language", "story", "missing")}
MAIL = {"server": "127.0.0.1", "port": 9, "to": "a@example.org", "user": "a", "password": "b", "sender": ""}
CHANNELS = [{"address": f"json://{NOWHERE}/"}, {"email": MAIL}]
WATCH = {"query": "ferry", "filters": FILTERS, "when": "daily", "timezone": "UTC", "webhook": f"http://{NOWHERE}/"}
RULE = dict.fromkeys(("without", "attribute", "match", "format"), "") | {"css": "h1"}
SETTINGS = {"every": "1h", "delay": "1", "timeout": "9", "max_age": "9d", "max_size": "9MB", "timezone": "UTC"}
SETTINGS |= {"browser": "never", "date_order": "DMY", "repair": "off"}
TYPED_CHANNELS = {f"mail_{key}": value for key, value in MAIL.items()} | {"chat": "", "apprise": "", "remove": ""}
TYPED_WATCH = {"q": "ferry", "when": "weekly", "time": "07:00", "day": "mon", "timezone": "UTC", "secret": ""}

# A sound request to each route that takes a body, with every field. Those that try a channel have no host to spoil.
BODIES = {
    "POST /api/sites": {"addresses": [f"http://{NOWHERE}/"], "name": "new", "tags": ["a"]},
    "PATCH /api/sites/{name}": SETTINGS | {"start": [f"http://{NOWHERE}/"], "tags": ["a"], "links": {"ignore": ["a"]}},
    "POST /api/sites/{name}/rename": {"name": "other", "join": False},
    "POST /api/sites/{name}/accept": {"field": "title"},
    "POST /api/sites/{name}/backfill": {"since": "9d"},
    "POST /api/sites/{name}/comment-out": {"version": None},
    "POST /api/previews": {"address": f"http://{NOWHERE}/"},
    "POST /api/imports": {"url": f"http://{NOWHERE}/"},
    "POST /api/sites/{name}/rules/{field}": {"rule": RULE, "drop": [], "version": "old", "may_lose": 0},
    "POST /api/sites/{name}/rules/{field}/undo": {"applied": None},
    "POST /api/sites/{name}/rules/{field}/undo-learnt": {"since": None},
    "POST /api/sites/{name}/reextract": {"may_lose": 0},
    "POST /api/watches": WATCH | {"name": "new", "channels": CHANNELS, "secret": "whsec_AAAA"},
    "PATCH /api/watches/{name}": WATCH | {"version": None, "remove_channels": []},
    "POST /api/watch-previews": {"query": "ferry", "filters": FILTERS},
    "POST /api/watch-tests": {"name": "new", "query": "ferry", "when": "daily"},
    "POST /api/watches/{name}/test": {"query": "ferry", "version": None},
    "PATCH /api/alerts/channels": {"add_channels": CHANNELS[:1], "version": None},
    "POST /api/alerts/channels/test": {"version": None, "remove_channels": []},
    "POST /add": {"addresses": f"http://{NOWHERE}/", "tags": "a", "add": "1", "file": ""},
    "POST /sites/{name}/settings": SETTINGS | {"start": f"http://{NOWHERE}/", "tags": "a", "links.ignore": "a"},
    "POST /sites/{name}/rename": {"name": "other", "join": ""},
    "POST /sites/{name}/backfill": {"since": "9d"},
    "POST /sites/{name}/accept": {"field": "title"},
    "POST /sites/{name}/rules/{field}": {"css": "", "drop": "9", "version": "old", "may_lose": "0"},
    "POST /sites/{name}/rules/{field}/undo": {"applied": ""},
    "POST /sites/{name}/reextract/stop": {"task": "x"},
    "POST /new-watch": TYPED_WATCH | TYPED_CHANNELS | {"name": "new", "webhook": "", "author": "", "since": ""},
    "POST /watches/{name}/edit": {"q": "tram", "when": "cron", "cron": "0 7 * * *", "site": "", "version": ""},
    "POST /alerts/channels": {"apprise": "", "version": "none", "held_chat": ""},
}


@pytest.fixture
def home(served):
    served.site("daily", f"http://{NOWHERE}/daily", OLD_RULE)
    stock(served, [OLD])
    (served.home / "sites" / "NUL.py").write_text("# It belongs to no site.\n")
    (served.home / "watches").mkdir()
    (served.home / "watches" / "daily.toml").write_text('query = "ferry"\n')
    return served


def spoilt(value, values):
    """With each of the values in each place, one at a time. An address also gets it as its password and its path."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: each} for each in spoilt(inner, values))
    elif isinstance(value, list):
        yield from ([each] for inner in value or [""] for each in spoilt(inner, values))
    else:
        yield from values
        if NOWHERE in str(value):
            texts = (each for each in values if isinstance(each, str))
            yield from (value.replace("//", f"//a:{each}@") + each for each in texts)


def files_of(home):
    files = (each for each in home.home.parent.rglob("*") if each.is_file())
    return {each: each.read_bytes() for each in files if not re.search(r"newsbeat\.(db|index)|\.watching", str(each))}


def faults_in_files(home, before):
    """Puts the files back as they were."""
    after, faults = files_of(home), []
    if after == before:
        return faults
    found, folders = Home(home.home), (home.home, home.home / "sites", home.home / "watches")
    written = [file for file, content in after.items() if content != before.get(file)]
    faults += [str(file) for file in written if file.suffix != ".toml" or file.parent not in folders]
    faults += [str(file) for file in written if tomllib.loads(file.read_text("utf-8")).keys() & {"login", "ca_file"}]
    roster, watches = found.load_sites({}), load_watches(found, {})
    faults += [*roster.broken.values(), *watches.broken.values(), found.settings_problem]
    faults += [name for name, site in roster.sites.items() if site.script]
    faults += [each.problem for watch in watches.watches.values() for each in (*watch.channels, watch.webhook) if each]
    for name in roster.names:
        if (answer := home.get(filled("/sites/{name}", name=name), home.key)).status != 200:
            faults.append(f"Its page answers {answer.status}.")
    for name in watches.names:
        if (answer := home.get(filled("/watches/{name}", name=name), home.key)).status != 200:
            faults.append(f"Its page answers {answer.status}.")
    for file in after.keys() - before.keys():
        file.unlink()
    for file in (file for file, content in before.items() if after.get(file) != content):
        file.write_bytes(before[file])
    home.context.reload(roster.sites.keys() - {"daily"})
    return list(filter(None, faults))


def send(home, method, path, body):
    if path.startswith("/api/"):
        answer = home.call(method, path, body)
    else:
        headers = home.key | {"Content-Type": "application/x-www-form-urlencoded"}
        answer = ask(home.url, path, headers, method, urlencode(body, errors="surrogatepass"))
    if answer.status == 202:
        assert "fault in newsbeat" not in str(home.finished(answer)), body
    return answer


def test_every_route_that_takes_json_is_tried(home):
    paths = home.get("/openapi.json").json()["paths"]
    described_bodies = {
        f"{method.upper()} {path}"
        for path, methods in paths.items()
        for method, operation in methods.items()
        if "application/json" in operation.get("requestBody", {}).get("content", ())
    }
    assert described_bodies == {route for route in BODIES if " /api/" in route}


@pytest.mark.parametrize("route", BODIES)
def test_a_body(home, route):
    method, path = route.split()
    path, before, faults = filled(path, name="daily", field="published"), files_of(home), []
    bodies = [*spoilt(BODIES[route], TEXTS), {}]
    if path.startswith("/api/"):
        bodies += [BODIES[route] | {key: each} for key in BODIES[route] for each in OF_OTHER_TYPES] + OF_OTHER_TYPES
    for body in bodies:
        answer = send(home, method, path, body)
        if found := [answer.text[-200:]] * (answer.status >= 500) + faults_in_files(home, before):
            changed = {key: each for key, each in body.items() if each != BODIES[route].get(key)}
            faults.append(f"{json.dumps(changed)[:200]}: {str(found)[:300]}")
    assert not faults, "\n".join(faults)


def test_a_name_in_a_path(home):
    before, faults = files_of(home), []
    for method, path in described(home):
        for name in re.findall(r"\{(\w+)}", path):
            for text in (*TEXTS[4:9], ".."):
                asked = filled(path, **{"name": "daily", "id": "daily0", "field": "title", name: text})
                faults += [f"{method} {asked[:99]}"] * (home.get(asked, home.key, method).status >= 500)
    assert not faults and files_of(home) == before


SEARCH = ("q", "after", "at", "limit", "count", "also", "tag", "site", "since", "author", "language", "story")
QUERIES = {
    "/": ("name", "page", "state", "notice"),
    "/articles": SEARCH,
    "/new-watch": SEARCH,
    "/coverage": ("q", "by", "since", "until", "site", "also"),
    "/download": ("format", "fields", "delimiter"),
    "/watches/daily": ("at",),
    "/why": ("url", "task"),
    "/api/why": ("url",),
    "/add": ("url",),
    "/alerts": ("page", "site"),
    "/removed-sites": ("page",),
    "/sites/daily": ("asked",),
    "/sites/daily/completeness": ("page", "state"),
    "/articles/daily0": ("revision", "q", "field", "css", "drop"),
    "/bench": ("site", "field"),
    "/api/sites/daily/rules/title/preview": ("article", "drop"),
    "/bench/pick": ("site", "field", "article", "revision"),
}


@pytest.mark.parametrize("path", QUERIES)
def test_a_query(home, path):
    texts = [*TEXTS[2:9], "9" * 30, "-1", "nan", "inf", "1e99"]
    queries = [urlencode({name: text}, errors="surrogatepass") for name in QUERIES[path] for text in texts]
    assert [each[:99] for each in queries if home.get(f"{path}?{each}", home.key).status >= 500] == []


def test_a_body_that_is_not_what_it_says(home):
    part = '--b\r\nContent-Disposition: form-data; name="{}"; filename="../a.py"\r\n\r\n\xff\r\n'.format
    files = "".join(map(part, ("name", "addresses", "css", "since", "field", "q"))) + "--b--\r\n"
    bodies = {
        "application/json": ["", "{", "[" * 100_000, '{"name": "\xff"}', "9" * 5000],
        "multipart/form-data; boundary=b": [files, part("file") + "--b--\r\n", "\xff"],
        "multipart/form-data": [files],
        "application/x-www-form-urlencoded; charset=none": ["name=%ff&name=b&q=%ed%a0%bd&q=&drop=1&drop=1&=&%"],
    }
    before, faults = files_of(home), []
    for method, path in (each for each in described(home) if each[0] != "GET"):
        for kind, body in ((kind, body) for kind, texts in bodies.items() for body in texts):
            asked = filled(path, name="nobody" if f"{method} {path}" not in BODIES else "daily", field="title")
            if "reextract" not in path:  # it takes a while, and needs no body
                answer = ask(home.url, asked, home.key | {"Content-Type": kind}, method, body.encode("latin-1"))
                if found := [answer.text[-200:]] * (answer.status >= 500) + faults_in_files(home, before):
                    faults.append(f"{method} {path} {body[:40]!r}: {found}")
    assert not faults, "\n".join(faults)


def test_the_review_of_a_list(home):
    fields, before = (
        {"name-0": "new", "site-0": "on", "tags": "", "more": "", "preview": "", "page": ""},
        files_of(home),
    )
    for body in spoilt(fields, TEXTS):
        draft = send(home, "POST", "/add", {"addresses": f"http://{NOWHERE}/"}).headers["Location"]
        assert send(home, "POST", draft, body | {"add": "1"}).status < 500 and not faults_in_files(home, before), body


@pytest.mark.parametrize("text", ["=1+1", "@sum"])
def test_a_tag_or_a_query_is_no_formula_in_a_spreadsheet(home, text):
    assert home.call("PATCH", "/api/sites/daily", {"tags": [text]}).status == 200
    rows = list(csv.reader(home.get("/api/coverage/export", format="csv", by="tag", q=text).text.splitlines()))
    assert rows[1][:2] == [f"'{text}"] * 2
