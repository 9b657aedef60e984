"""An invented site that shows a few stories on each of many pages, and in a feed."""

import json
import re
from datetime import timedelta
from hashlib import sha1

from support.clock import START
from support.paper import page, story, words
from support.web import Answer

SIZE = 5


class Blog:
    """`pager` makes the way to page N, and None leaves it out. No listing but a feed shows dates."""

    def __init__(self, host):
        self.host, self.url, self.posts = host, host.url + "/", []
        self.pager = '<a href="/page/{0}/">Older posts</a>'.format
        self.head, self.top, self.side, self.paged_feed = "", [], [], True
        host.pages["/robots.txt"], host.otherwise = "", self._listing

    def publish(self, count, days_ago=0, dated=True):
        for _ in range(count):
            path, moment = f"/post/{30000 + len(self.posts)}", START - timedelta(days=days_ago)
            head = f'<meta property="article:published_time" content="{moment.isoformat()}">' * dated
            self.host.pages[path] = story(head=head, title=f"Post {len(self.posts)} on the {words(path, 4)}")
            self.posts.append((path, moment))
        return self.paths[-count:]

    @property
    def paths(self):
        return [path for path, _ in self.posts]

    @property
    def posts_asked(self):
        return sorted(path for path in self.host.paths if path.startswith("/post/"))

    @property
    def listings_asked(self):
        return [path for path in self.host.paths if not path.startswith(("/post/", "/robots", "/.well-known"))]

    def _listing(self, asked):
        number = int(found[0]) if (found := re.search(r"\d+", asked.path)) else 1
        if asked.path.startswith("/feed") and not self.paged_feed and number > 1:
            return Answer("No", 404)
        posts = self.posts[::-1][(number - 1) * SIZE : number * SIZE]
        if not posts and number > 1:
            return Answer("No", 404)
        show = {"/feed": self._rss, "/atom": self._atom, "/json": self._json}.get(asked.path[:5], self._html)
        text = show(posts, number + 1 if number * SIZE < len(self.posts) else None)
        tag = f'"{sha1(text.encode()).hexdigest()}"'
        if asked.headers.get("if-none-match") == tag:
            return Answer(status=304, headers={"Content-Length": None})
        return Answer(text, headers={"ETag": tag})

    def _html(self, posts, following):
        def teasers(paths):
            return "".join(f'<h2><a href="{path}">Read it</a></h2>' for path in paths)

        pager = self.pager(following) if following and self.pager else ""
        main = teasers(self.top + [path for path, _ in posts])
        return page(f"<div>{main}</div>{pager}<div>{teasers(self.side)}</div>", self.head)

    def _rss(self, posts, following):
        items = "".join(f"<item><link>{path}</link><pubDate>{at.isoformat()}</pubDate></item>" for path, at in posts)
        return f"<rss><channel><generator>https://wordpress.org/?v=6</generator>{items}</channel></rss>"

    def _atom(self, posts, following):
        entries = "".join(f'<entry><link href="{path}"/></entry>' for path, _ in posts)
        onward = f'<link rel="next" href="/atom?page={following}"/>' * bool(following)
        return f"<feed>{onward}{entries}</feed>"

    def _json(self, posts, following):
        return json.dumps(
            {"items": [{"url": path} for path, _ in posts], "next_url": following and f"/json/{following}"}
        )
