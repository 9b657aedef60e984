import pytest

from newsbeat.crawl import Response
from newsbeat.discovery.link_filter import LinkContext, Skip, links_on, why_not_story_link
from newsbeat.urls.addresses import resolve

HEADLINE = "Ferry service returns to the outer islands"


def judged(href, text="", in_menu=False):
    return why_not_story_link(LinkContext(resolve("https://example.org/", href), text, in_menu))


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/news/48211.html", ""),
        ("/news/17", ""),
        ("/?p=12", ""),
        ("/view.php?articleId=9&page=1", ""),
        ("/2026/03/ferry/", ""),
        ("/world/2026/mar/04/ferry", ""),
        ("/ferry-service-returns-to-islands", ""),
        ("/articles/c4gz91xk2lvo", ""),
        ("/паром-снова-ходит-на-острова", ""),
        ("/local/ferry", HEADLINE),
        ("/a/b", "渡轮服务恢复居民表示欢迎"),
        ("/category/transport/ferry-service-returns-at-last", ""),
        ("/jobs/port-hires-two-hundred-workers", HEADLINE),
        ("/people/harbour-master-retires-after-forty-years", HEADLINE),
        ("/index.php?news_no=512", ""),
        ("/index.php?article=harbour-bridge", HEADLINE),
        ("/detail.php?cat=3&n=55123", ""),
        ("/?q=node/5512", ""),
        ("/index.php?action=show&nr=55", ""),
        ("/people/1234567.html", HEADLINE),
        ("/lokales/2031", HEADLINE),
        ("/five-ferries-to-take-this-summer/2026/03/04/", ""),
        ("/lokales/bruecke", "Hafenbrücke feierlich eröffnet"),
        ("/privacy-watchdog-fines-ferry-company", ""),
    ],
)
def test_these_look_like_stories(href, text):
    assert judged(href, text) is None


@pytest.mark.parametrize(
    ("href", "why"),
    [
        ("/tag/ferries-of-the-outer-islands/", Skip.LISTING),
        ("/author/wren-quill-10442", Skip.LISTING),
        ("/category/sport/", Skip.LISTING),
        ("/2026/03/", Skip.LISTING),
        ("/news/page/2", Skip.LISTING),
        ("/?cat=12345", Skip.LISTING),
        ("/login?next=/news/48211", Skip.STANDING),
        ("/wp-login.php", Skip.STANDING),
        ("/about-us", Skip.STANDING),
        ("/info/terms-and-conditions-of-use", Skip.STANDING),
        ("/about/how-we-check-our-facts", Skip.STANDING),
        ("/2026/03/ferry/?replytocom=5", Skip.STANDING),
        ("https://shop.example.org/a-very-fine-blue-mug", Skip.STANDING),
        ("/2026/03/timetable.pdf", Skip.FILE),
        ("/sport", Skip.UNLIKELY),
        ("/election-2026", Skip.UNLIKELY),
    ],
)
def test_these_do_not(href, why):
    assert judged(href, "More") == why


@pytest.mark.parametrize(
    ("href", "why"),
    [
        ("/sponsored-content/why-now-is-the-time-to-buy", Skip.STANDING),
        ("/about/marketing/the-gazette-for-students", Skip.STANDING),
        ("/about/press-releases/the-gazette-wins-a-prize", None),
        ("/?post_type=series&p=44163", Skip.LISTING),
    ],
)
def test_a_headline_does_not_make_a_story_of_an_advert_or_a_series(href, why):
    assert judged(href, HEADLINE) is why


def test_a_menu_item_is_no_story_for_having_a_number():
    assert judged("/sport/10442", "Sport", in_menu=True) == Skip.UNLIKELY
    assert judged("/sport/10442", HEADLINE, in_menu=True) is None


@pytest.mark.parametrize(
    ("html", "in_menu", "in_heading"),
    [
        ("<nav><ul><li>@", True, False),
        ("<footer><main>@", True, False),
        ("<main><nav>@", True, False),
        ("<main><div class=footer><nav>@", False, False),
        ("<nav><article><footer>@", False, False),
        ("<h2><span>@", False, True),
        ("<a href=/x><div><h3>Ferry</h3></div></a>", False, True),
        ("<h2>News</h2><nav></nav>@", False, False),
    ],
)
def test_a_link_s_place_is_told_by_all_that_is_around_it(html, in_menu, in_heading):
    body = html.replace("@", "<a href=/x>Ferry</a>")
    (link,) = links_on(Response(headers={"Content-Type": "text/html"}, body=body, url="https://example.org/")).values()
    assert (link.in_menu, link.in_heading) == (in_menu, in_heading)
