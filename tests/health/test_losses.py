"""Completeness, and the alerts for a site that gives no stories or loses most of them."""

import random
import re
from datetime import timedelta

import pytest

from newsbeat.health import completeness_report, describe, state_of
from newsbeat.store import Symptom

from support.paper import as_html, page, paragraphs, story
from support.web import Answer

SHELL = page('<div id="root"></div><script src="/app.js"></script>')
PAID = '<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>'


class Wire:
    """A site with a front page and a feed, either of which may be its start."""

    def __init__(self, host, clock, store, one_round):
        self.host, self.clock, self.store, self.one_round = host, clock, store, one_round
        self.start, self.text, self.head, self.stories = host.url + "/", None, "", {}
        host.pages |= {"/": self._front, "/feed": self._feed}

    def use_feed(self, text=None):
        """`text`: "whole" or "summary"; without it an entry has only its title."""
        self.start, self.text = self.host.url + "/feed", text

    def publish(self, count, answer=None, age=timedelta()):
        paths = [f"/news/{70000 + len(self.stories) + n}" for n in range(count)]
        self.stories |= dict.fromkeys(paths, self.clock.now() - age)
        self.host.pages |= {path: answer or story(title=self.title(path)) for path in paths}
        return paths

    def mend(self):
        self.host.pages |= {path: story(title=self.title(path)) for path in self.stories}

    async def go_on(self, rounds=1, minutes=10, **settings):
        for _ in range(rounds):
            self.clock.seconds += 60 * minutes
            progress = await self.one_round(self.start, recheck=(), browser="never", **settings)
        return progress

    @staticmethod
    def title(path):
        return f"Harbour report number {path[-5:]} is out"

    @property
    def record(self):
        return self.store.sites.get("daily")

    @property
    def symptoms(self):
        return [each.symptom for each in self.record.health.troubles]

    @property
    def told(self):
        return [each.kind for each in reversed(self.store.messages.recent("daily", 99))]

    @property
    def advice(self):
        return re.sub(r"http\S+", "", "\n".join(describe("daily", self.record.health.troubles)))

    @property
    def counts(self):
        report = completeness_report(self.record)
        return report and tuple(report[name] for name in ("listed", "whole", "partial", "waiting", "lost"))

    def _front(self, asked):
        return page("".join(f'<h2><a href="{path}">{self.title(path)}</a></h2>' for path in self.stories), self.head)

    def _feed(self, asked):
        def item(path, date):
            texts = paragraphs(self.title(path))
            text = {
                "whole": f"<content:encoded><![CDATA[{as_html(texts)}]]></content:encoded>",
                "summary": f"<description>{texts[0]}</description>",
            }.get(self.text, "")
            facts = f"<title>{self.title(path)}</title><link>{path}</link><pubDate>{date.isoformat()}</pubDate>"
            return f"<item>{facts}{text}</item>"

        items = "".join(item(*each) for each in self.stories.items())
        return f'<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>{items}</channel></rss>'


@pytest.fixture
def wire(host, clock, store, one_round):
    return Wire(host, clock, store, one_round)


async def test_listed_stories_are_counted_by_what_came_of_them(wire):
    wire.use_feed()
    wire.publish(6)
    wire.publish(1, Answer(status=410))
    wire.publish(2, Answer(status=500))
    wire.publish(1, story(head=PAID, body="<p>Subscribe to read this story.</p>"))
    wire.publish(3, age=timedelta(days=20))
    (unwanted,) = wire.publish(1)
    wire.stories["/news/report-80000.zip"] = wire.clock.now()
    await wire.go_on(links={"ignore": unwanted})
    assert wire.counts == (11, 6, 1, 2, 2)
    wire.mend()
    await wire.go_on(links={"ignore": unwanted})
    assert wire.counts == (11, 8, 1, 0, 2)
    await wire.go_on(links={"ignore": f"{unwanted}|70006|zip"})
    assert wire.counts == (9, 8, 1, 0, 0)
    await wire.go_on(minutes=8 * 24 * 60, links={"ignore": unwanted})
    assert wire.counts == (0, 0, 0, 0, 0)


async def test_a_site_without_a_feed_has_no_completeness_and_a_story_counts_once(wire):
    wire.publish(3)
    await wire.go_on()
    assert wire.counts is None
    wire.head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    news = "<url><loc>{}</loc><news:news><news:publication_date>{}</news:publication_date></news:news></url>".format
    wire.publish(1)
    wire.host.pages["/robots.txt"] = "Sitemap: /news.xml"
    wire.host.pages["/news.xml"] = f"<urlset>{''.join(news(*each) for each in wire.stories.items())}</urlset>"
    await wire.go_on()
    assert wire.counts == (4, 4, 0, 0, 0)


@pytest.mark.parametrize("links", [2, 6])
@pytest.mark.parametrize(
    ("answer", "words"),
    [(SHELL, "JavaScript"), (Answer(status=403), "login"), (Answer(status=404), "404"), (Answer(status=500), "500")],
    ids=range(4),
)
async def test_a_site_that_never_gave_a_story_is_told_of_once(wire, answer, words, links):
    wire.publish(links, answer)
    await wire.go_on(3)
    assert state_of(wire.record.health.troubles) != "ok" and len(wire.symptoms) == 1 and words in wire.advice
    for _ in range(4):
        wire.publish(2, answer)
        await wire.go_on()
    assert wire.told == ["alert"]
    wire.mend()
    wire.publish(3)
    await wire.go_on(4)
    assert (wire.symptoms, wire.told) == ([], ["alert", "all_clear"])


async def test_a_site_that_lists_only_old_stories_is_told_how_to_have_them(wire):
    wire.use_feed()
    wire.publish(4, age=timedelta(days=30))
    await wire.go_on(3)
    assert wire.symptoms == [Symptom.EMPTY] and "max_age" in wire.advice and "--since" in wire.advice
    wire.publish(1)
    await wire.go_on()
    assert wire.told == ["alert", "all_clear"]


async def test_a_site_whose_stories_another_site_has_stored_is_ok(wire, one_round):
    wire.publish(3)
    wire.publish(1, Answer(status=404))
    await one_round(wire.host.url + "/feed", name="first")
    await wire.go_on(4)
    assert not wire.told


async def test_mostly_lost_stories_raise_one_alert_that_does_not_come_and_go(wire):
    chance = random.Random(1)
    wire.publish(2)
    wire.publish(4, Answer(status=404))
    await wire.go_on()
    assert wire.symptoms == [Symptom.INCOMPLETE] and "4 of its latest 6" in wire.advice and "404" in wire.advice
    for _ in range(50):
        wire.publish(1, Answer(status=404) if chance.random() < 0.65 else None)
        await wire.go_on(minutes=1)
    assert wire.told == ["alert"]
    for _ in range(6):
        wire.publish(4)
        await wire.go_on(minutes=1)
    assert (wire.symptoms, wire.told) == ([], ["alert", "all_clear"])


@pytest.mark.parametrize("before", [0, 25])
async def test_summaries_in_the_place_of_refused_pages_raise_one_alert(wire, before):
    wire.use_feed("summary")
    wire.publish(before)
    await wire.go_on()
    for _ in range(3):
        wire.publish(3, Answer(status=403))
        await wire.go_on()
    assert wire.symptoms == [Symptom.INCOMPLETE] and wire.counts == (before + 9, before, 9, 0, 0)
    assert "partial" in wire.advice and "403" in wire.advice and "feed" not in wire.advice
    wire.mend()
    await wire.go_on(2, minutes=70)
    assert wire.told == ["alert", "all_clear"] and wire.counts == (before + 9, before + 9, 0, 0, 0)


async def test_whole_texts_from_a_feed_are_no_loss_no_redesign_and_no_missed_field(wire):
    wire.use_feed("whole")
    for path in wire.publish(25):
        wire.host.pages[path] = story('<p class="byline">By Wren Quill</p>', title=wire.title(path))
    await wire.go_on()
    wire.host.asked.clear()
    for _ in range(4):
        wire.publish(6, Answer(status=403))
        await wire.go_on()
    assert not wire.told and wire.counts == (49, 49, 0, 0, 0)
    assert "/news/70000" not in wire.host.paths and wire.record.repairs.layout is None


async def test_a_paywall_raises_no_alert(wire):
    wire.use_feed()
    for _ in range(3):
        for path in wire.publish(6):
            wire.host.pages[path] = story(
                head=PAID, body="<p>Subscribe to read this story.</p>", title=wire.title(path)
            )
        await wire.go_on()
    assert not wire.told and completeness_report(wire.record)["paywalled"] == wire.counts[2] == 18


@pytest.mark.parametrize("vouched", [False, True])
async def test_links_that_are_no_stories_are_losses_only_if_a_feed_listed_them(wire, vouched):
    if vouched:
        wire.use_feed()
    wire.publish(2)
    wire.publish(6, Answer(b"PK\x03\x04\0" * 199, headers={"Content-Type": "application/zip"}))
    await wire.go_on(3)
    assert wire.symptoms == [Symptom.INCOMPLETE] * vouched


async def test_a_blocked_start_is_told_of_a_feed_only_if_it_is_none(wire):
    wire.use_feed()
    feed, wire.host.pages["/feed"] = wire.host.pages["/feed"], Answer(status=403)
    await wire.go_on(3)
    assert wire.symptoms == [Symptom.BLOCKED] and "feed" not in wire.advice
    wire.start, wire.host.pages["/feed"] = wire.host.url + "/", feed
    wire.head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    wire.publish(2)
    await wire.go_on()
    wire.host.pages["/"] = Answer(status=403)
    await wire.go_on(3)
    assert f"its feed, {wire.host.url}/feed," in "".join(describe("daily", wire.record.health.troubles))


@pytest.mark.parametrize(
    ("pages", "feed", "links", "said", "unsaid"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /news/"}, False, None, "robots.txt", "delay"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, False, None, "robots.txt", "login"),
        ({"/": SHELL, "/feed": Answer(status=404)}, False, None, "JavaScript", "articles"),
        ({"/": page("<p>Soon</p>")}, False, {"articles": "/story/"}, "Mend [links] articles", "feed"),
        ({"/feed": "<rss><channel></channel></rss>"}, True, None, "front page", "feed"),
    ],
    ids=range(5),
)
async def test_advice_fits_the_site(wire, pages, feed, links, said, unsaid):
    if feed:
        wire.use_feed()
    wire.publish(6)
    wire.host.pages |= pages
    progress = await wire.go_on(3, links=links)
    assert wire.told == ["alert"] and said in wire.advice and unsaid not in wire.advice + "".join(progress.notes)


async def test_stories_of_a_round_that_broke_off_are_counted_by_the_next(wire, monkeypatch):
    wire.use_feed()
    wire.publish(2)
    await wire.go_on()
    wire.publish(3)
    with monkeypatch.context() as patch:
        patch.setattr("newsbeat.collect.summary.count_stories", None)
        assert (await wire.go_on()).errors
    await wire.go_on()
    assert wire.counts == (5, 5, 0, 0, 0)


@pytest.mark.parametrize("answer", [SHELL, Answer("", status=403), Answer("", status=410)])
async def test_a_story_or_two_do_not_make_a_site_ok_whose_others_still_fail(wire, answer):
    wire.use_feed()
    wire.publish(30, answer)
    await wire.go_on(3)
    wire.publish(2)
    await wire.go_on(3)
    assert wire.symptoms in ([Symptom.INCOMPLETE], [Symptom.NO_STORIES])
    wire.publish(6)
    await wire.go_on(2)
    told = wire.told
    await wire.go_on(3, minutes=120)
    assert (wire.symptoms, wire.told) == ([], told)


async def test_a_story_that_is_listed_under_two_addresses_counts_once(wire):
    wire.use_feed()
    (path,) = wire.publish(1)
    for _ in range(2):
        wire.publish(1, Answer(status=302, headers={"Location": path}))
        await wire.go_on()
    assert wire.counts == (1, 1, 0, 0, 0)


@pytest.mark.parametrize("feed", [False, True])
@pytest.mark.parametrize("first", [1, 2])
@pytest.mark.parametrize("answer", [SHELL, Answer(status=403), Answer(status=404), Answer(status=500)], ids=range(4))
async def test_there_is_no_all_clear_while_most_stories_are_lost(wire, answer, first, feed):
    if feed:
        wire.use_feed()
    wire.publish(8, answer)
    await wire.go_on(3)
    wire.publish(first)
    await wire.go_on()
    assert wire.symptoms and wire.told == ["alert"]
    for _ in range(3):
        wire.publish(2, answer)
        await wire.go_on()
    assert wire.symptoms and wire.told == ["alert"]
    wire.mend()
    for _ in range(3):
        wire.publish(3)
        await wire.go_on()
    assert (wire.symptoms, wire.told) == ([], ["alert", "all_clear"])
