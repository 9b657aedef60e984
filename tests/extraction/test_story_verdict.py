import pytest

from newsbeat.extraction import NotStory, Rules, read_page, slim_page
from newsbeat.records import Entry

from support.clock import START
from support.paper import as_html, page, paragraphs, story

TEASERS = "".join(
    f'<div><h3><a href="/{n}">Another headline about ferry number {n}</a></h3><p>{text}</p></div>'
    for n, text in enumerate(paragraphs("teasers", 8))
)
TITLES = "".join(f'<h3><a href="/{n}">Another headline about ferry number {n}</a></h3>' for n in range(8))
BRIEF = f"<h1>Ferry is late</h1><p>By Wren Quill | 3 March 2026</p>{as_html(paragraphs('brief', 1))}"
DECLARED = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": "False"}</script>'
CALLS_ALL_ARTICLES = '<meta property="og:type" content="article">'


def verdict(html, vouched=False, url="https://example.org/a/1", entry=None):
    stored = slim_page(html.encode(), url, START, entry, Rules())
    return read_page(stored, Rules(), vouched=vouched).not_story


@pytest.mark.parametrize(
    "html",
    [
        story(),
        story(after=TEASERS),
        page(f"<main><article>{BRIEF}</article>{TITLES}</main>"),
        page(as_html(paragraphs("no headline, date or author"), "div"), title=""),
        story(head=DECLARED, body="<p>Subscribe to read on.</p>"),
        story(title="Page not found for a week, minister admits"),
        story(title="404 people rescued from ferry"),
        story(title="Privacy policy of the ferry company under fire"),
    ],
)
def test_these_are_stories(html):
    assert verdict(html) is None


@pytest.mark.parametrize(
    ("html", "why"),
    [
        (page(f"<h1>Transport</h1>{TEASERS}", CALLS_ALL_ARTICLES, title="Transport"), NotStory.LISTING),
        (page(TEASERS, '<meta property="article:published_time" content="2026-01-01">'), NotStory.LISTING),
        (
            page(
                "".join(
                    f'<h2>A headline about ferry number {n}</h2><p>{text}</p><a href="/{n}">More</a>'
                    for n, text in enumerate(paragraphs("list", 8))
                )
            ),
            NotStory.LISTING,
        ),
        (page(f"<main><article>{BRIEF}{TITLES}</article></main>"), NotStory.LISTING),
        (story(title="About us", head=CALLS_ALL_ARTICLES), NotStory.STANDING_PAGE),
        (story(title="404 - Page not found"), NotStory.NOT_FOUND),
        (story(title="Sign in"), NotStory.WALL),
        (story(body="<p>Photo of the day.</p>"), NotStory.NO_TEXT),
        ("", NotStory.NO_TEXT),
    ],
)
def test_these_are_not(html, why):
    assert verdict(html) == why


def test_a_rule_overrides_a_guess_but_not_a_missing_page():
    assert verdict(story(body="<p>Photo of the day.</p>"), vouched=True) is None
    assert verdict(story(title="Page not found"), vouched=True) == NotStory.NOT_FOUND


CONSENT = (
    "<p>We and our partners use cookies to measure and personalise what you see. Cookies are small files. </p>" * 4
)
NOTICES = {
    "consent under the site's name": (page(f"{CONSENT}<button>Accept all</button>", title="Gazette"), NotStory.WALL),
    "consent with a long list": (page(f"{CONSENT * 9}<button>I agree</button>", title="Gazette"), NotStory.WALL),
    "consent with the story's metadata": (
        story(body=f"{CONSENT}<button>Accept</button>", head=DECLARED.replace('"False"', "true")),
        NotStory.WALL,
    ),
    "German consent": (
        page(
            as_html(["Wir und unsere Partner nutzen Cookies, um Werbung anzuzeigen."] * 5)
            + "<button>Zustimmen</button>"
        ),
        NotStory.WALL,
    ),
    "a bot check": (
        story(title="Gazette", body=as_html(["Our systems have seen unusual traffic from your network."] * 5)),
        NotStory.WALL,
    ),
    "a login form": (
        story(title="Members", body=as_html(["Please log in to read all our reports."] * 7) + "<input type=password>"),
        NotStory.WALL,
    ),
    "a title with the site's name": (
        page(as_html(paragraphs(1)), title="Gazette » Page not found"),
        NotStory.NOT_FOUND,
    ),
    "maintenance": (story(title="We’ll be back soon!"), NotStory.ERROR),
    "an error in the text alone": (
        story(title="Gazette", body=as_html(["Our engineers have been told. Please try again later."] * 5)),
        NotStory.ERROR,
    ),
    "a program's last words": (
        "<b>Fatal error</b>: Uncaught PDOException in db.php" + " on line 12" * 30,
        NotStory.ERROR,
    ),
    "a proof of work": (story(title="Making sure you're not a bot!"), NotStory.WALL),
    "a block by country": (
        story(title="Gazette", body=as_html(["Our website is currently unavailable in most of Europe."] * 5)),
        NotStory.WALL,
    ),
    "Swedish not found": (story(title="Sidan kunde inte hittas"), NotStory.NOT_FOUND),
    "a removal": (story(title="This article has been removed"), NotStory.NOT_FOUND),
    "a removal under the story's headline and date": (
        story("<p>4 March 2026</p>", "<p>Sorry, this story is no longer available.</p>"),
        NotStory.NOT_FOUND,
    ),
    "not found in the text alone": (
        story(title="Whoops", body=as_html(["The page you were looking for does not exist, or has moved on."] * 4)),
        NotStory.NOT_FOUND,
    ),
}


@pytest.mark.parametrize("name", NOTICES)
def test_a_notice_in_a_story_s_place_is_known_even_where_a_rule_vouches_for_the_address(name):
    html, why = NOTICES[name]
    assert verdict(html) == verdict(html, vouched=True) == why


@pytest.mark.parametrize(
    "html",
    [
        story(after=f'<div class="cookie-banner">{CONSENT}<button>Accept all</button></div>'),
        story(title="Ferry down for maintenance"),
        story("<p>4 March 2026</p>", as_html(["The ticket office is full, so please try again later."] * 3)),
        story(body=as_html(["This story was removed from the school's reading list.", *paragraphs(1)])),
        story(after="<aside><p>Please log in</p><input type=password></aside>"),
        story("<p>4 March 2026</p>", as_html(["Sites ask you to verify that you are human ever more often."] * 5)),
        story(
            body=as_html(["“We sold every cookie in an hour,” the baker said.", *paragraphs(1)]), after="<button>Agree"
        ),
    ],
)
def test_a_story_beside_a_notice_or_about_one_is_a_story(html):
    assert verdict(html) is None


@pytest.mark.parametrize("name", NOTICES)
def test_a_date_from_the_feed_or_the_address_makes_no_story_of_a_notice(name):
    (html, why), url = NOTICES[name], "https://example.org/2026/03/04/harbour-dues-rise"
    assert verdict(html, url=url) == verdict(html, entry=Entry(url, "Harbour dues rise", START)) == why


def test_a_page_with_the_title_that_its_feed_gave_may_speak_like_a_notice():
    html = story(title="Harbour dues rise", body=as_html(["The office is full, so please try again later."] * 5))
    assert verdict(html, entry=Entry("https://example.org/a/1", "Harbour dues rise", START)) is None


def test_a_last_subheading_before_the_share_links_is_no_teaser():
    first, *last = paragraphs("own", 3)
    text = f"<div><p>{first[:150]}</p><h2>What the islanders say about it</h2>{as_html(last)}</div>"
    html = page(f'<h1>Ferry is late</h1>{text}<div><a href="mailto:">E-mail</a></div><div>{TITLES}</div>')
    assert verdict(html) is None
