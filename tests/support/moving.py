"""A site on one host after another, and a desk that collects it."""

from newsbeat.runtime.services import open_services
from newsbeat.schedule.due_queue import Job
from newsbeat.service.jobs import run_job
from newsbeat.sites import Site
from newsbeat.store import LinkState
from newsbeat.urls.addresses import address_id

from support.paper import as_html, page, paragraphs, story, words
from support.web import Answer

MISSING = Answer("No", 404)


def title_of(number):
    return f"Report {number} on the {words(number, 4)}"


class Edition:
    """The stories with these numbers on one host. Its front page, its section and its feed list the latest six."""

    summary, closed = "", False  # what its feed says of each story; whether their pages are refused

    def __init__(self, host, numbers, path="/story/{}", short=False):
        self.host, self.url, self.numbers, self.path, self.short = host, host.url, list(numbers), path, short
        self.serve()

    def serve(self):
        self.host.pages, self.host.otherwise = {}, self._answer

    def answer_all(self, answer):
        self.host.otherwise = lambda asked: MISSING if asked.path == "/robots.txt" else answer(asked.path)

    def address(self, number):
        return self.url + self.path.format(40000 + number)

    def feed(self, asked=None):
        item = "<item><title>{}</title><link>{}</link><description>{}</description></item>".format
        items = (item(title_of(n), self.address(n), self.summary.format(words(n, 20))) for n in self._latest)
        return f"<rss><channel>{''.join(items)}</channel></rss>"

    @property
    def _latest(self):
        return self.numbers[::-1][:6]

    def _answer(self, asked):
        if asked.path in ("/", "/harbour/"):
            return page("".join(f'<h2><a href="{self.address(n)}">{title_of(n)}</a></h2>' for n in self._latest))
        if asked.path.partition("?")[0] == "/feed":
            return self.feed()
        if self.closed:
            return Answer("No", 403)
        for number in self.numbers:
            if self.url + asked.path == self.address(number):
                dated = f'<meta property="article:published_time" content="2026-03-04T09:{number:02}:00Z">'
                text = as_html(paragraphs(number, 1 if self.short else 4))
                return story(title=title_of(number), body=text, head=dated)
        return MISSING


class Desk:
    """Collects nine stories, three of which are no longer listed."""

    def __init__(self, new_host, one_round, store, clock):
        self.new_host, self.one_round, self.store, self.clock = new_host, one_round, store, clock

    async def begin(self, start="/", short=False, **settings):
        self.old = Edition(self.new_host(), range(6), short=short)
        self.start = start(self.old) if callable(start) else self.old.url + start
        self.settings = {"recheck": tuple(3600 * hours for hours in range(1, 30))} | settings
        await self.round(0)
        self.old.numbers += [6, 7, 8]
        await self.round(0.1)
        self.ids = [each.id for each in self.store.articles.each()]
        assert len(self.ids) == 9
        return self.old

    async def round(self, hours=1.1):
        self.clock.seconds += hours * 3600
        return await self.one_round(self.start, **self.settings)

    async def rechecks(self):
        self.clock.seconds += 4000
        site, record = Site(name="daily", start=(self.start,), delay=0, **self.settings), self.store.sites.get("daily")
        async with open_services(self.store, {"daily"}, self.clock) as services:
            return await run_job(Job(site, True, (record.last_round.ended, record.next_recheck)), services)

    def new(self, **shape):
        return Edition(self.new_host(), range(10), short=self.old.short, **shape)

    @property
    def urls(self):
        articles = list(self.store.articles.each())
        assert [each.id for each in articles][:9] == self.ids and {each.revision for each in articles} == {1}
        return {int(each.title.split()[1]): each.url for each in articles} | {"count": len(articles)}

    @property
    def marked(self):
        return [int(each.title.split()[1]) for each in self.store.articles.each() if each.taken_down]

    @property
    def told(self):
        return [message.text for message in self.store.messages.recent("daily", 99)]

    def finds(self, url):
        link = self.store.links.get([address_id(url)]).get(address_id(url))
        return link and link.state is LinkState.STORED and self.store.articles.get(link.article).title


def at(edition, numbers=None):
    numbers = edition.numbers if numbers is None else numbers
    return {number: edition.address(number) for number in numbers} | {"count": len(numbers)}
