"""Invented stories whose facts vary, and layouts that show them."""

import json
from datetime import timedelta

from support.clock import START
from support.paper import as_html, page, paragraphs, words

_PEOPLE = ["Wren Quillfeather", "Osk Tarnwell", "Ilse Marrowgate", "Juno Halloweir", "Piet Vandermoss"]


class Facts:
    def __init__(self, number):
        self.number, self.path = number, f"/news/{55500 + number}"
        self.url, self.title = f"https://example.org{self.path}", f"Report on the {words(number, 4)}"
        self.authors = [_PEOPLE[(number + more) % 5] for more in range(1 + (number % 4 == 1))]
        self.byline, self.editor = " and ".join(self.authors), "Morag Fennimore"
        self.topic = ["Ports", "Arts", "Farms"][number % 3]
        self.at = START - timedelta(hours=3 + number * 17 % 200, minutes=number)
        self.lines = paragraphs(number, 5)
        self.text = as_html(self.lines)
        self.linked_data = json.dumps({"@type": "NewsArticle", "author": [{"name": name} for name in self.authors]})


def plain(facts):
    names = " and ".join(f'<span class="name">{name}</span>' for name in facts.authors)
    return page(
        f'<article><a class="category" href="/category/{facts.topic}">{facts.topic}</a><h1>{facts.title}</h1>'
        f'<div class="byline">By {names}</div><div class="date">{facts.at:%d %B %Y %H:%M}</div>'
        f'<div class="text">{facts.text}</div></article>',
        title=facts.title,
    )


def hashed(facts, byline=True):
    return page(
        f'<div class="x9"><div class="k3">{facts.topic}</div><div class="t7">{facts.title}</div>'
        f'<div class="m0"><span class="z1">{facts.editor}</span> <span class="z2">{facts.byline * byline}</span> '
        f'<span class="z3">{facts.at:%d/%m/%y %H:%M}</span></div><div class="b8">{facts.text}</div></div>',
        title=facts.title,
    )


def collect_through_redesign(newsbeat, desk, layout):
    """A round in the plain layout, then one in `layout`. Gives what the second printed."""
    for count, each in ((14, plain), (7, layout)):
        desk.layout = each
        desk.publish(count)
        told = newsbeat("collect").stderr
    return told


class Desk:
    """Serves its stories, old ones too, in its present layout."""

    def __init__(self, host):
        self.host, self.url, self.layout, self.stories = host, host.url + "/", plain, []
        host.pages["/"] = lambda asked: page("".join(f'<a href="{f.path}">{f.title}</a>' for f in self.stories[::-1]))

    def publish(self, count):
        for facts in map(Facts, range(len(self.stories), len(self.stories) + count)):
            self.stories.append(facts)
            self.host.pages[facts.path] = lambda asked, facts=facts: self.layout(facts)

    @property
    def extra_requests(self):
        asked = [path for path in self.host.paths if path.startswith("/news/")]
        return len(asked) - len(set(asked))
