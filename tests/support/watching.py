"""A home with watches, whose rounds put stories straight into the store, and the channels that are told of them."""

import json
import re
from collections import Counter

import tomlkit

from newsbeat._structs import replace
from newsbeat.collect.stories.revisions import keep_for_watches
from newsbeat.service.collect_once import collect
from newsbeat.service.watching import Watching
from newsbeat.sites import Home
from newsbeat.store import Fingerprint
from newsbeat.watches.delivery.actions import send_waiting
from newsbeat.watches.files import load_watches

from support.archive import PAGE, add, story
from support.web import Answer

MENTION = "A spokesman for Harbour Trust said that the fees would rise."
PLAIN = "The museum has bought the old shipyard."
_ADDRESS = re.compile(r"https://example\.org/(\w+)")


class Receiver:
    """A chat or a webhook. `answer` gives the status for a request's body, or a whole Answer."""

    def __init__(self, host, path="/"):
        self.host, self.url, self.taken, self.answer = host, host.url + path, [], lambda body: 200
        self.address = self.url.replace("http://", "json://")
        host.pages[path] = self._take

    def _take(self, asked):
        answer = self.answer(asked.body.decode())
        answer = answer if isinstance(answer, Answer) else Answer("{}", answer)
        if answer.status < 300:
            self.taken.append(json.loads(asked.body))
        return answer

    def fail(self, status=503):
        self.answer = lambda body: status

    def mend(self):
        self.fail(200)

    @property
    def texts(self):
        return [each["message"] for each in self.taken]

    @property
    def batches(self):
        """The ids of the stories in each message."""
        return [[each["data"]["id"]] if "data" in each else _ADDRESS.findall(each["message"]) for each in self.taken]

    @property
    def told(self):
        return Counter(name for batch in self.batches for name in batch)


class Newsroom:
    def __init__(self, folder, store, clock):
        self.store, self.clock, self.secrets, self.said = store, clock, {}, []
        (folder / "sites").mkdir(parents=True, exist_ok=True)
        self.home = Home.locate(str(folder))

    def file(self, name):
        (self.home.path / "watches").mkdir(exist_ok=True)
        return self.home.path / "watches" / f"{name}.toml"

    def watch(self, name="trust", *receivers, **keys):
        given = {"query": '"Harbour Trust"'} | ({"notify": [each.address for each in receivers]} if receivers else {})
        self.file(name).write_text(tomlkit.dumps(given | keys), encoding="utf-8")

    def site(self, name, start="https://example.org/", **keys):
        (self.home.path / "sites" / f"{name}.toml").write_text(tomlkit.dumps({"start": [start], **keys}))

    def wait(self, minutes=10):
        self.clock.seconds += minutes * 60

    def fetch(self, name, body=MENTION, **fields):
        now = self.clock.now()
        add(
            self.store, story(name, body=body, **{"title": f"About {name}", "first_seen": now, "fetched": now} | fields)
        )

    def refetch(self, name, body=MENTION, *, revised=True, **fields):
        """A revision, or else a completion."""
        old = self.store.articles.get(name)
        changes = {"body": body, "fetched": self.clock.now(), "partial": False, "imported": None} | fields
        keep_for_watches(self.store, old, new := replace(old, revision=old.revision + revised, **changes))
        self.store.articles.revise(new, PAGE, Fingerprint())

    def reextract(self, name, body=MENTION):
        self.store.articles.update([(replace(self.store.articles.get(name), body=body), Fingerprint())])

    async def collect(self, *steps, channels=()):
        """Each step is the name of a story that mentions the trust, or a function to call in the round."""
        self.wait()
        self.said = []
        arguments = (self.home, self.home.load_sites(self.secrets), self.secrets, self.said.append)
        room = self

        class WithRound(Watching):
            async def before_rounds(self, services):
                await super().before_rounds(services)
                for step in steps:
                    room.wait(0.01)
                    room.fetch(step) if isinstance(step, str) else step()

        await collect([], self.store, (), self.clock, channels=channels, watching=WithRound(*arguments))
        self.wait(1)
        assert "Please report" not in "".join(self.said)

    async def send(self, name="trust"):
        return await send_waiting(load_watches(self.home, self.secrets).get(name), self.home, self.store, self.clock)
