"""A home folder, served on loopback from this process."""

import json
import re
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode, urlsplit

from newsbeat.sites import Home, Listening, LiveHome
from newsbeat.store import Health, Incident, RoundSummary, SiteRecord, Symptom, open_store
from newsbeat.web import Context, Owner, Server

from support.clock import START


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    text: str

    def json(self):
        return json.loads(self.text)


def ask(url, path, /, headers=None, method="GET", body=None, **parameters):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        query = "?" + urlencode(parameters, doseq=True) if parameters else ""
        connection.request(method, path + query, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read().decode(errors="replace"))


class AsOwner:
    """Requests with the owner's key, for what has a `home` and a `url`."""

    @property
    def key(self):
        return {"Authorization": f"Bearer {Owner(self.home).key()}"}

    def call(self, method, path, body=None, **parameters):
        """Of the API."""
        headers = self.key | {"Content-Type": "application/json"}
        return ask(self.url, path, headers, method, None if body is None else json.dumps(body), **parameters)

    def submit(self, path, **fields):
        """A form. Gives the page that it leads to."""
        headers = self.key | {"Content-Type": "application/x-www-form-urlencoded"}
        answer = ask(self.url, path, headers, "POST", urlencode(fields, doseq=True))
        return ask(self.url, answer.headers["Location"].partition("#")[0], self.key) if answer.status == 303 else answer

    def until(self, path, holds):
        """What the API gives there, once it is as wanted."""
        deadline = time.monotonic() + 90
        while not holds(given := self.call("GET", path).json()):
            assert time.monotonic() < deadline, given
            time.sleep(0.1)
        return given

    def finished(self, answer):
        """The task that a call began, once it has ended."""
        assert answer.status == 202, answer.text
        while (task := self.call("GET", answer.headers["Location"]).json())["state"] == "running":
            time.sleep(0.05)
        return task

    def get(self, path, headers=None, method="GET", **parameters):
        """As a reader, unless the headers are `key`."""
        return ask(self.url, path, headers, method, **parameters)


def address_of(process):
    while not (found := re.search(r"dashboard is at (\S+)", line := process.stderr.readline())):
        assert line
    return found[1]


class Served(AsOwner):
    """It has no collector, as under `serve`."""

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
        self.context.reload()

    def sign_in_link(self):
        return f"{self.url}/sign-in/{self.context.owner.new_link_code(self.clock.now())}"

    def stop(self):
        self.server.__exit__()
        if self._store:
            self._store.close()


class Running(AsOwner):
    """`newsbeat run` in a process of its own, with its log in `log`."""

    def __init__(self, command, listen="0", within=()):
        self._within = within
        self.command, self.home, self.log = command, command.home, []
        self.process = command.start("run", "--listen", listen, within=within)
        self.url = address_of(self.process).removesuffix("/")
        self._reader = threading.Thread(target=lambda: [self.log.append(line) for line in self.process.stderr])
        self._reader.start()

    def sign_in_link(self, *flags):
        return self.command.finish(
            self.command.start("open", "--no-browser", *flags, within=self._within)
        ).stdout.strip()

    def stop(self):
        self.process.terminate()
        self._reader.join()
        self.command.finish(self.process)
        assert "Traceback" not in "".join(self.log), "".join(self.log)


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
