"""A home folder, served on loopback from this process."""

import json
import re
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode, urlsplit

from newsbeat.sites import Home, Listening, LiveHome
from newsbeat.store import Health, Incident, RoundSummary, SiteRecord, Symptom, open_store
from newsbeat.web import Context, Server

from support.clock import START


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    text: str

    def json(self):
        return json.loads(self.text)


def ask(url, path, headers=None, method="GET", **parameters):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        query = "?" + urlencode(parameters, doseq=True) if parameters else ""
        connection.request(method, path + query, headers=headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read().decode(errors="replace"))


def address_of(process):
    while not (found := re.search(r"dashboard is at (\S+)", line := process.stderr.readline())):
        assert line
    return found[1]


class Served:
    def __init__(self, home, clock, schedule=None, **listening):
        (home / "sites").mkdir(parents=True, exist_ok=True)
        self.home, self.clock, self._store = home, clock, None
        self.live = LiveHome(Home(home), None, clock)
        self.context = Context(self.live, clock, Listening(port=0, **listening), schedule)
        self.server = Server(self.context).__enter__()
        self.url = self.server.url.removesuffix("/")

    @property
    def store(self):
        """The test's own connection. Its first use makes the store."""
        self._store = self._store or open_store(self.live.home.store_address)
        return self._store

    def site(self, name, url="https://example.org/", rules=""):
        (self.home / "sites" / f"{name}.toml").write_text(f'start = ["{url}"]\n{rules}', encoding="utf-8")
        fresh = LiveHome(Home(self.home), None, self.clock)
        self.live.home, self.live.roster = fresh.home, fresh.roster

    def get(self, path, headers=None, method="GET", **parameters):
        return ask(self.url, path, headers, method, **parameters)

    def stop(self):
        self.server.__exit__()
        if self._store:
            self._store.close()


def as_described(answer, model):
    """Its JSON, which must have the model's fields and no others."""
    assert answer.status == 200, answer.text
    model.model_validate_json(answer.text, strict=True, extra="forbid")
    return answer.json()


def ill_site(served, name):
    served.site(name)
    trouble = Incident(symptom=Symptom.MISSING, field="authors", since=START, text="gone", samples=(("a", "u"),))
    last = RoundSummary(started=START, ended=START, counts={"too_old": 1})
    served.store.sites.put(
        SiteRecord(name=name, last_round=last, last_success=START, health=Health(troubles=(trouble,)))
    )
