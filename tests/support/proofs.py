"""Examines one field on stories that were stored in one layout and are fetched again in another."""

from datetime import UTC, timedelta

from newsbeat.extraction import Evidence, ReferencePage, Rules, examine, read_page, slim_page
from newsbeat.records import Page

from support.clock import START
from support.layouts import Facts, plain

RULES = Rules(timezone=UTC)
LATER = START + timedelta(hours=1)


def stored(facts, layout, rules=RULES, at=START):
    return slim_page(layout(facts).encode(), facts.url, at, None, rules)


def finding(field, layout, rules=RULES, stories=None, before=plain):
    stories = stories or [Facts(number) for number in range(11)]
    olds = [stored(each, before, rules) for each in stories]
    references = [
        ReferencePage(read_page(old, rules).article, old, Page(old.url, layout(each).encode(), LATER, 0), rules)
        for each, old in zip(stories, olds, strict=True)
    ]
    pages = [stored(Facts(number), layout, rules, LATER) for number in range(20, 26)]
    recent = [(read_page(page, rules).article, page) for page in pages]
    return examine(field, Evidence(rules, references[:7], references[7:], recent, [each.known for each in references]))


def around(inner):
    return lambda f: f"<title>{f.title}</title><div class=t7>{f.title}</div>{inner(f)}<div class=b8>{f.text}</div>"
