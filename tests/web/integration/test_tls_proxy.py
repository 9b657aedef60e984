"""nginx speaks TLS in front of newsbeat, set up as docs/web.md says."""

import json
import re
import ssl
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

import pytest

from support.served import Running
from support.servers import Nginx

TOKEN = "the-token-that-only-reads"
MANUAL = Path(__file__).parents[3] / "docs" / "web.md"


class Proxied:
    def __init__(self, running, nginx):
        self.running, self._nginx, self.url = running, nginx, f"https://127.0.0.1:{nginx.port}"

    def sign_in_link(self):
        return self.running.sign_in_link("--url", self.url)

    def ask(self, path, headers=None, method="GET", body=None):
        trust = ssl.create_default_context(cafile=self._nginx.authority)
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        with closing(HTTPSConnection("127.0.0.1", self._nginx.port, context=trust, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            answer = connection.getresponse()
            return answer.status, answer.read().decode()


@pytest.fixture
def behind(newsbeat, tmp_path, monkeypatch):
    """Takes nginx's lines, by default those of the manual."""
    monkeypatch.setenv("NEWSBEAT_TOKEN", TOKEN)
    (newsbeat.home / "newsbeat.toml").write_text('[defaults]\ndelay = 0\n[web]\nhosts = ["news.example.org"]\n')
    running, proxies = Running(newsbeat), []

    def start(location=None):
        location = location or re.search(r"```nginx\n.*?location / \{(.*?)\}", MANUAL.read_text("utf-8"), re.S)[1]
        proxies.append(Nginx(tmp_path, location.replace("http://127.0.0.1:8477", running.url)))
        return Proxied(running, proxies[-1])

    yield start
    for each in proxies:
        each.stop()
    running.stop()


@pytest.mark.parametrize("location", [None, "proxy_pass http://127.0.0.1:8477;"], ids=["as advised", "bare"])
def test_the_owner_signs_in_and_changes_things_through_it(behind, newsbeat, tabs, new_paper, location):
    newsbeat.site("daily", new_paper(1).url)
    proxied = behind(location)
    proxied.running.until("/api/sites/daily", lambda site: site.get("articles"))
    tab = tabs.open(proxied, "/sites/daily", owner=True, ignore_https_errors=True)
    tab.get_by_role("button", name="Pause").click()
    tab.get_by_role("button", name="Resume").wait_for()
    assert tab.url.startswith(proxied.url) and "paused = true" in (newsbeat.home / "sites" / "daily.toml").read_text()
    assert location or [cookie["secure"] for cookie in tab.context.cookies()] == [True]


def test_the_token_only_reads_and_the_key_changes_through_it(behind, host):
    proxied, named = behind(), {"Host": "news.example.org"}
    reader, owner = named | {"Authorization": f"Bearer {TOKEN}"}, named | proxied.running.key
    assert proxied.ask("/feed.atom", named)[0] == 401
    assert proxied.ask("/feed.atom", reader | {"Host": "other.example.org"})[0] == 421
    assert 'href="https://news.example.org/feed.atom"' in proxied.ask("/feed.atom", reader)[1]

    body = json.dumps({"addresses": [host.url]}) + " " * 2_000_000  # nginx's own limit is 1 MB
    for headers, status in ((reader, 403), (owner | {"Origin": "https://other.example.org"}, 403), (owner, 201)):
        assert proxied.ask("/api/sites", headers | {"Content-Type": "application/json"}, "POST", body)[0] == status
    assert len(json.loads(proxied.ask("/api/sites", reader)[1])["items"]) == 1
