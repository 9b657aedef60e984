"""Records to put into a store."""

from datetime import timedelta

from newsbeat._structs import replace
from newsbeat.records import Article, Entry, Page
from newsbeat.store import Fingerprint, LinkRecord, LinkState, Message, MessageKind, RoundSummary, SiteRecord

from support.clock import START

LATER = START + timedelta(seconds=15)
ENTRY = Entry("https://example.org/a", "Паром", START, None, ("Wren Quill",), ("Ports",))
PAGE = Page("https://example.org/a", "<p>Паром</p>".encode(), START, 1, ENTRY)


def link(name, **fields):
    return LinkRecord(**{"id": name, "site": "daily", "url": f"https://example.org/{name}", "found": START} | fields)


def article(name, **fields):
    given = {"id": name, "site": "daily", "url": PAGE.url, "first_seen": START, "fetched": START}
    return Article(**given | fields)


def message(name, **fields):
    given = {"id": name, "site": "daily", "at": START, "kind": MessageKind.ALERT, "title": "Паром", "text": "Паром"}
    return Message(**given | fields)


def site_record(ended=START, **fields):
    return SiteRecord(name="daily", last_round=RoundSummary(started=START, ended=ended), **fields)


def fill(store):
    """Something of every kind."""
    for number, name in enumerate("cab"):
        done = link(name, state=LinkState.STORED, article=name, checked=0)
        store.articles.add(
            article(name, title=f"Ferry {name}", body="Text"), PAGE, Fingerprint((number, 9), b"p"), [done]
        )
    for revision in (2, 3):
        page = replace(PAGE, html=b"%d" % revision)
        store.articles.revise(
            article("a", title="Ferry again", revision=revision), page, Fingerprint((revision * 10,), b"q")
        )
    store.articles.mark_taken_down("b", LATER)
    store.links.add(
        [link("waits", entry=ENTRY, due=LATER), link("dropped", state=LinkState.DROPPED, reason="http_404")]
    )
    store.sites.put(site_record(furniture=frozenset({1, 2})))
    for name in "yx":
        store.messages.add(message(name))


def contents(store):
    """All that `fill` wrote, as the collector sees it."""
    articles = list(store.articles.each())
    return {
        "articles": articles,
        "earlier": [store.articles.earlier(each.id) for each in articles],
        "pages": [store.articles.page(each.id, number + 1) for each in articles for number in range(each.revision)],
        "passages": list(store.articles.passages("daily")),
        "alike": [store.articles.alike([key]) for key in (0, 1, 2, 9, 20, 30)],
        "links": store.links.get([*"abc", "waits", "dropped"]),
        "site": store.sites.get("daily"),
        "messages": store.messages.recent(None, 9),
    }
