import json
import os
import stat

import pytest

from support.paper import Paper
from support.web import Answer

KEY = "k7q2v9x4m1z8w5"
PASSWORD = "op%40n%2Fsesame"
posix = pytest.mark.skipif(os.name != "posix", reason="modes are POSIX")


@pytest.fixture
def guarded(host):
    """The address, with its name and password, of a paper that answers nobody else."""
    paper = Paper(host, 1)
    pages, host.pages = host.pages, {}

    def answer(asked):
        if asked.headers.get("authorization") != "Basic ZGVzazpvcEBuL3Nlc2FtZQ==":
            return Answer(status=401)
        page = pages.get(asked.path, Answer(status=404))
        return page(asked) if callable(page) else page

    host.otherwise = answer
    return paper.url.replace("//", f"//desk:{PASSWORD}@")


@pytest.mark.parametrize("way", ["collect", "add", "list", "file", "variable"])
def test_a_password_in_a_start_address_is_sent_and_never_shown(newsbeat, guarded, way, tmp_path, monkeypatch):
    monkeypatch.setenv("DESK", "op@n/sesame")
    (tmp_path / "list.txt").write_text(guarded)
    if way in ("file", "variable"):
        newsbeat.site("daily", guarded.replace(PASSWORD, "${DESK}") if way == "variable" else guarded)
    runs = [newsbeat(*{"list": ("add", "--from", "list.txt"), "add": ("add", guarded)}.get(way, ("list",)))]
    runs += [newsbeat("collect", *[guarded] * (way == "collect")), newsbeat("collect")]
    runs += [newsbeat(*command) for command in (["list", "--json"], ["status", "--json"], ["export"])]
    assert len(runs[-1].stdout.splitlines()) == 1
    assert not any("sesame" in run.stdout + run.stderr for run in runs)
    assert b"sesame" not in (newsbeat.home / "newsbeat.db").read_bytes()


def test_a_password_typed_for_a_known_site_is_used_and_said_not_to_be_kept(newsbeat, guarded, host):
    newsbeat.site("daily", host.url)
    assert "does not keep this name and password" in newsbeat("collect", guarded).stderr
    assert len(newsbeat.export()) == 1


def test_two_accounts_for_one_host_are_refused(newsbeat):
    newsbeat.site("daily", 'http://ann:sesame@127.0.0.1/a", "http://bob:sesame@127.0.0.1/b')
    told = newsbeat("collect", status=2).stderr
    assert "two names or passwords" in told and "sesame" not in told


@pytest.mark.parametrize("path", [f"/feed?token={KEY}", f"/feed?u={KEY}", f"/members/{KEY}/feed.xml"])
def test_a_key_is_not_in_a_site_s_name_a_message_or_the_list(newsbeat, host, path):
    runs = [newsbeat("collect", host.url + path, status=1), newsbeat("list"), newsbeat("list", "--json")]
    assert path in host.paths
    assert all("REDACTED" in told and KEY not in told for told in (run.stdout + run.stderr for run in runs))


@posix
def test_what_newsbeat_makes_is_for_its_owner_alone(newsbeat, new_paper, tmp_path):
    paper, made, usual = new_paper(1), tmp_path / "made", os.umask(0o022)
    made.mkdir()
    try:
        newsbeat("--home", made / "added", "add", f"{paper.url}feed?token={KEY}", "--name", "daily")
        newsbeat("--home", made / "added", "remove", "daily")
        newsbeat("--home", made / "collected", "collect", paper.url.replace("//", "//desk:pw@"))
        newsbeat("--home", made / "collected", "copy", "--to", f"sqlite:///{made}/copy/news.db")
        newsbeat("--home", made / "collected", "salvage", "--to", made / "salvaged.db")
        newsbeat("--home", made / "collected", "backup", made / "backup")
        newsbeat("crawl", paper.url, "--delay", 0, "--state", made / "state")
    finally:
        os.umask(usual)
    modes = {str(each.relative_to(made)): stat.S_IMODE(each.stat().st_mode) for each in made.rglob("*")}
    assert {"added/removed/daily.toml", "copy/news.db", "backup/newsbeat.db", "state/frontier.db"} <= modes.keys()
    assert not [name for name, mode in modes.items() if mode & 0o077]


START = 'start = "https://daily.example/"\n'
LOGIN = START + 'login = {url = "https://daily.example/in", fields = {email = "desk@daily.example", pin = "%s"}}\n'
SECRET = {
    "sites/basic.toml": START + "[basic_auth]\nuser = 'desk'\npassword = 'x'",
    "sites/cookie.toml": START + "cookies = {session = 'x'}",
    "sites/header.toml": START + "headers = {Authorization = 'Bearer x'}",
    "sites/login.toml": LOGIN % "1234",
    "sites/proxy.toml": START + "proxy = 'desk:x@proxy.example:3128'",
    "sites/userinfo.toml": 'start = "https://desk:x@daily.example/"',
    "sites/query.toml": 'start = "https://daily.example/rss?token=x"',
    "sites/path.toml": f'start = "https://daily.example/{KEY}/rss"',
    "sites/broken.toml": "password = 'x'\n[",
    "sites/spare.toml~": START + "cookies = {session = 'x'}",
    "removed/old.toml": START + "cookies = {session = 'x'}",
    "newsbeat.toml": "[alerts]\nnotify = 'ntfy://our-topic'",
    "newsbeat.toml.old": "# store = 'mongodb://me:x@db.example/news'",
    "newsbeat.toml.web": "[web]\ntoken = 'x'",
    "newsbeat.toml.defaults": "[defaults.headers]\nX-Member = 'x'",
}
NOT_SECRET = {
    "sites/plain.toml": 'start = "https://daily.example/?feed=rss2"\nheaders = {Accept-Language = "de"}',
    "sites/shared.toml": LOGIN % "${PIN}"
    + "basic_auth = {user = 'desk', password = '${PW}'}\nproxy = 'http://desk:${PW}@proxy.example:3128'\n"
    + "headers = {X-Key = 'key-${PW}', Authorization = 'Bearer ${PW}'}",
    "newsbeat.toml.shared": "[alerts]\nnotify = ['mailto://me:${PW}@example.org', '${HOOK}']",
}


@posix
def test_doctor_names_each_secret_and_the_store_that_anyone_may_read(newsbeat):
    def named():
        checks = json.loads(newsbeat("doctor", "--json", status=2).stdout)["checks"]
        told = [fault["text"] for check in checks for fault in check["faults"] if "may read" in fault["text"]]
        return {name for name in files if any(f"{name} holds" in text or text.endswith(f"{name}.") for text in told)}

    files = SECRET | NOT_SECRET | {"newsbeat.db": ""}
    for name, text in files.items():
        (file := newsbeat.home / name).parent.mkdir(exist_ok=True)
        file.write_text(text)
        file.chmod(0o644)
        file.parent.chmod(0o755)
    assert named() == {*SECRET, "newsbeat.db"}
    newsbeat.home.chmod(0o700)
    assert not named()
