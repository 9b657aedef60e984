"""An invented site that publishes by a test's clock, and any of whose pages can be put out of order."""

import re
from datetime import timedelta
from hashlib import sha1

from newsbeat.health import state_of

from support.paper import page, story, words
from support.web import Answer


class Outlet:
    """`front` and `feed` are how many stories each shows. `instead` gives what comes in a path's place, if anything."""

    def __init__(self, host, clock, front=10, feed=0, pager=False, sitemap=False, sections=0, side=0):
        self.host, self.clock, self.url = host, clock, host.url + "/"
        self.front, self.feed, self.pager, self.sitemap = front, feed, pager, sitemap
        self.sections, self.side = sections, side
        self.stories, self.instead = {}, lambda path: None
        host.otherwise = self._answer

    def publish(self, count, hours):
        """Evenly over those hours, by which it moves the clock."""
        began, self.clock.seconds = self.clock.now(), self.clock.seconds + hours * 3600
        for number in range(1, count + 1):
            self.stories[f"/story/{40000 + len(self.stories)}"] = began + timedelta(hours=hours * number / count)

    def _answer(self, asked):
        if (answer := self.instead(asked.path)) is not None:
            return answer
        if (text := self._text(asked.path)) is None:
            return Answer("No", 404)
        tag = f'"{sha1(text.encode()).hexdigest()}"'
        if asked.headers.get("if-none-match") == tag:
            return Answer(status=304, headers={"Content-Length": None})
        return Answer(text, headers={"ETag": tag})

    def _text(self, path):
        newest = list(self.stories)[::-1]
        if path in self.stories:
            head = f'<meta property="article:published_time" content="{self.stories[path].isoformat()}">'
            return story(head=head, title=f"Story {path[-5:]} on the {words(path, 4)}")
        if path == "/" or (self.pager and re.fullmatch(r"/page/\d+/", path)):
            number = int(path.strip("/page") or 1)
            more = self.pager and number * self.front < len(newest)
            older = f'<a href="/page/{number + 1}/">Older posts</a>' * more
            return self.listing(newest[(number - 1) * self.front : number * self.front], older)
        if path.startswith("/section/"):
            return self.listing(list(self.stories)[ord(path[-1]) - ord("a") :: self.sections][::-1][: self.front])
        if path == "/robots.txt":
            return "Sitemap: /sitemap.xml" * self.sitemap
        if path == "/sitemap.xml":
            entries = (f"<url><loc>{each}</loc><lastmod>{self.stories[each]}</lastmod></url>" for each in newest)
            return f"<urlset>{''.join(entries)}</urlset>"
        if path == "/feed.xml":
            dated = "<item><link>{}</link><pubDate>{}</pubDate></item>".format
            items = (dated(each, self.stories[each].isoformat()) for each in newest[: self.feed])
            return f"<rss><channel>{''.join(items)}</channel></rss>"
        return None

    def listing(self, paths, after=""):
        def teasers(paths):
            return "".join(f'<h2><a href="{path}">Read it</a></h2>' for path in paths)

        feed = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">' * bool(self.feed)
        menu = "".join(f'<a href="/section/{chr(ord("a") + number)}">Desk</a>' for number in range(self.sections))
        side = teasers(list(self.stories)[: self.side])
        return page(f"<nav>{menu}</nav><main>{teasers(paths)}</main>{after}<aside>{side}</aside>", feed)


class Followed(Outlet):
    """With the collector that follows it."""

    async def go_on(self, hours, stories=0, **settings):
        self.publish(stories, hours)
        return await self.one_round(self.url, **{"recheck": ()} | self.settings | settings)

    async def recover(self, instead=lambda path: None):
        self.instead = instead
        for hours in (0.1, 1.1, 7, 25):
            await self.go_on(hours, 1)

    def put_out_stories(self, answer):
        self.instead = lambda path: answer if path in self.stories else None

    @property
    def state(self):
        return state_of(self.store.sites.get("daily").health.troubles)

    @property
    def told(self):
        return [message.title for message in self.store.messages.recent("daily", 99)]

    @property
    def missing(self):
        articles = list(self.store.articles.each())
        assert all(article.title.startswith("Story") and article.revision == 1 for article in articles)
        return len(self.stories) - len(articles)

    @property
    def taken_down(self):
        return [article.url[-5:] for article in self.store.articles.each() if article.taken_down]

    @property
    def newest(self):
        return list(self.stories)[::-1]

    def urlset(self, paths, date="<lastmod>{}</lastmod>"):
        entries = (f"<url><loc>{path}</loc>{date.format(self.stories[path].isoformat())}</url>" for path in paths)
        return f"<urlset>{''.join(entries)}</urlset>"

    def news(self, paths):
        return self.urlset(paths, "<news:news><news:publication_date>{}</news:publication_date></news:news>")


def index(parts):
    entries = (f"<loc>{path}</loc>" + f"<lastmod>{at}</lastmod>" * bool(at) for path, at in parts.items())
    return f"<sitemapindex>{''.join(f'<sitemap>{each}</sitemap>' for each in entries)}</sitemapindex>"
