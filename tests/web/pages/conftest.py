import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.records import LearntRule, Rule
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.store import Fingerprint, Health, Incident, RoundSummary, SiteRecord, Symptom, open_store, with_round

from support.clock import START
from support.pages import HOSTILE
from support.stored import PAGE, article, message


class RunningClock(Clock):
    """Begins at START. A fake one would race through a round's leases and timeouts while a socket is slow."""

    def __init__(self):
        self._began = self.monotonic()

    def now(self):
        return START + timedelta(seconds=self.monotonic() - self._began)


@pytest.fixture
def collected(served, new_paper):
    """A site "daily" with three stories, from a real round."""
    served.site("daily", new_paper(3).url, "delay = 0")

    def one_round():
        with closing(open_store(served.live.home.store_address)) as store:
            rounds = [(served.live.roster.sites["daily"], Progress("daily"))]
            asyncio.run(collect(rounds, store, ["daily"], RunningClock()))
            assert len(rounds[0][1].headlines) == 3, rounds[0][1]

    with ThreadPoolExecutor(1) as pool:  # Playwright has a loop running in this thread
        pool.submit(one_round).result()
    return served


@pytest.fixture
def hostile(served):
    """Markup, and a word too long for any screen, in all that a site can write."""
    text, address = f"{HOSTILE} {'W' * 150}", "javascript:alert(1)"
    served.site("daily")
    fields = dict.fromkeys(("title", "summary", "body", "language", "published"), text)
    fields |= {"authors": [text], "topics": [text], "sources": {"title": text}, "story": "s", "paywalled": True}
    fields |= dict.fromkeys(("url", "image", "canonical_url"), address)
    page = replace(PAGE, html=f"<h1>{text.replace('<', '&lt;')}</h1>".encode())
    for name in "ab":
        served.store.articles.add(article(name, **fields), page, Fingerprint(), [])
    served.store.articles.revise(article("a", **fields | {"body": f"New {text}", "revision": 2}), page, Fingerprint())
    served.store.articles.mark_taken_down("a", START)
    served.store.messages.add(message("m", text=f"{text}\n  {address}"))
    incident = Incident(symptom=Symptom.MISSING, field="title", since=START, text=text, samples=(("a", address),))
    last = RoundSummary(started=START, ended=START, error=text, notes=(text,), counts={text: 1})
    known = {"health": Health(troubles=(incident,)), "learnt": (LearntRule("title", Rule(text), START),)}
    served.store.sites.put(SiteRecord(name="daily", last_round=last, rounds=with_round("", last), **known))
    return served
