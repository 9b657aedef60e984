"""Which of a page's dates is the story's."""

from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, dates_itself, extract, read_page, slim_page
from newsbeat.extraction._document import Document
from newsbeat.extraction.fields._published import candidates
from newsbeat.markup import parse
from newsbeat.records import Entry

URL = "https://gazette.example/news/ferry"
NOW = datetime(2026, 6, 10, 12, tzinfo=UTC)
TEXT = "<p>The ferry to the islands sails again after a winter in the dock, the harbour office said on Monday.</p>" * 6


def page(top="", *, head="", above="", end="", after=""):
    story = f"<article>{above}<h1>The ferry returns to the islands</h1>{top}<div>{TEXT}</div>{end}</article>"
    return f'<html lang="en"><head><title>The ferry returns to the islands</title>{head}</head><body>{story}{after}'


def data(published, modified=None):
    dates = f'"datePublished": "{published}"' + (f', "dateModified": "{modified}"' if modified else "")
    return f'<script type="application/ld+json">{{"@type": "NewsArticle", {dates}}}</script>'


def video(name):
    item = f'{{"@type": "VideoObject", "name": "{name}", "uploadDate": "2026-03-02"}}'
    return f'<script type="application/ld+json">{item}</script>'


def meta(name, content):
    return f"<meta name='{name}' content='{content}'>"


def read(html, url=URL, entry=None):
    """As it is collected, which must be as it is extracted."""
    article = read_page(slim_page(html.encode(), url, NOW, entry, Rules()), Rules()).article
    assert entry or article.published == extract(html, url, fetched=NOW).published
    return article


@pytest.mark.parametrize(
    "html",
    [
        page(above="<aside><time>2 March 2026</time></aside>"),
        page(above="<figure><figcaption>© Osk Tarn</figcaption></figure><p>02.03.2026 | Ports</p>"),
        page(above='<p><a href="/ports">Harbour Updates</a></p><p>2 March 2026</p>'),
        page('<div class="newsletter-details"><p>March 2, 2026</p></div>'),
        page('<div class="date-and-comments"><span>2 March 2026</span> <a href="#c">4</a></div>'),
        page("<div><span>By Wren Quill</span><span>March 2, 2026</span><span>11 min</span></div>"),
        page(f"<p>Press release of 2 March 2026 | {'The ferry sails again after a long winter. ' * 5}</p>"),
        page(after="<p>A line</p>" * 30 + '<div><p>Published</p><p class="date">2 March 2026</p></div>'),
        page(end='<span itemprop="datePublished" content="2026-03-02"></span>'),
        page(head=meta("cms-published-date", "2026-03-02")),
        page(head=meta("script:ld+json", '{"@type": "Article", "datePublished": "2026-03-02"}')),
        page(f"<p>Published on March 2, 2026 by Wren Quill. {'Some links here earn us a fee. ' * 6}</p>"),
        page(end="<p>This story was first published on 2 March 2026, and has since been made longer by the desk.</p>"),
        page("<div><div>2</div><div>Mar</div><div>2026</div></div>"),
        page("<p>3/2/2026</p>", after='<p><a href="/x">The mayor quits after a long row</a> 2/27/2026</p>'),
        page(head=video("The ferry returns to the islands")),
    ],
    ids=range(16),
)
def test_a_date_is_found_wherever_it_is_the_story_s(html):
    assert read(html).published == "2026-03-02"


@pytest.mark.parametrize(
    "html",
    [
        page(head=meta("article:modified_time", "2026-03-02") + meta("last-published", "2026-03-02")),
        page("<figure><figcaption>The ferry, 2 March 2026</figcaption></figure>"),
        page('<blockquote class="twitter-tweet">Wren Quill (@wren) <a href="/s">March 2, 2026</a></blockquote>'),
        page(after='<div class="comments"><meta itemprop="datePublished" content="2026-03-02"><p>Well said.</p></div>'),
        page(end='<div><h3><a href="/x">The mayor quits after a long row</a></h3><p>2 March 2026</p></div>'),
        page(after="<p>A line</p>" * 30 + "".join(f'<p class="date">Published {n} March 2026</p>' for n in (2, 3))),
        page(after="<footer>© 2026 Gazette. Site last updated 2 March 2026</footer>"),
        page("<p>The report was published on 2 March 2026.</p>"),
        page('<ul class="more-events">' + "".join(f"<li>Fair<p>{n} March 2026</p></li>" for n in (2, 3, 4)) + "</ul>"),
        page(head=video("A tour of our offices")),
    ],
    ids=range(10),
)
def test_a_page_with_no_date_of_its_own_gives_none(html):
    assert read(html).published is None


STANDFIRST = (
    f"<p>{'The boat is back after a winter in the dock, and the islands have their daily post again. ' * 2}</p>"
)
CREDITS = "<div><div>Ann Osk</div><div>Harbour reporter</div><div>{}</div></div>"


@pytest.mark.parametrize(
    "html",
    [
        page(STANDFIRST + CREDITS.format("2 March 2026")),
        page('<p>Ann Osk - <time data-published="2026-03-02 09:13:00Z">a while ago</time></p>'),
        page(end='<footer><div><a href="/d">2 March 2026</a> <a href="/a">Ann Osk on the harbour</a></div></footer>'),
        page().replace("<article>", "<p>Posted on 2 March 2026</p><p>Ports</p><p>Ferries</p><p>Islands</p><article>"),
    ],
)
def test_a_date_may_stand_apart_from_the_headline(html):
    assert read(html).published[:10] == "2026-03-02"


@pytest.mark.parametrize(
    "html",
    [
        page(f"{STANDFIRST}<ul><li>Free for children</li><li>From the north quay</li><li>2 March 2026</li></ul>"),
        page().replace("<article>", "<p>Date: 2 March 2026</p><p>Ports</p><p>Ferries</p><p>Islands</p><article>"),
    ],
)
def test_an_event_s_date_in_the_text_and_a_masthead_s_are_not_the_story_s(html):
    assert read(html).published is None


@pytest.mark.parametrize(
    ("head", "after", "language", "day"),
    [
        ("", "", "en", None),
        (meta("og:image", "https://gazette.example/uploads/2025/02/ferry.jpg"), "", "en", "2025-02-03"),
        (meta("og:image", "https://gazette.example/uploads/2025/03/ferry.jpg"), "", "en", "2025-03-02"),
        (meta("og:image", "https://gazette.example/uploads/2024/03/ferry.jpg"), "", "en", None),
        ("", "<div><a href='/b'>Bridge closed</a> March 2, 2025</div>", "en", "2025-03-02"),
        ("", "", "en-US", "2025-02-03"),
        ("", "<div><a href='/b'>Bridge closed</a> 27/02/2025</div>", "en-US", "2025-03-02"),
    ],
)
def test_the_rest_of_the_page_tells_the_order_of_day_and_month(head, after, language, day):
    html = page("<p>02/03/2025</p>", head=head, after="<p>More</p>" * 3 + after).replace('"en"', f'"{language}"')
    assert read(html, "https://gazette.example/ferry").published == day


def test_an_address_may_name_the_month():
    assert read(page(), "https://gazette.example/2026/mar/02/ferry").published == "2026-03-02"


def test_an_update_stands_in_where_it_is_the_only_date_and_says_so():
    article = read(page("<p>Updated 4 March 2026</p>"))
    assert (article.published, article.modified) == ("2026-03-04", "2026-03-04")
    assert article.sources["published"] == "modified"
    assert not dates_itself(article)


@pytest.mark.parametrize(
    ("html", "url"),
    [
        (page("<p>Updated 4 March 2026</p>", head=data("2026-03-02")), URL),
        (page("<p>4 March 2026</p>", head=data("2026-03-02", "2026-03-04")), URL),
        (page("<p>Updated 4 March 2026</p>", end="<p>2 March 2026</p>"), URL),
        (page("<p>Updated 4 March 2026</p>"), "https://gazette.example/2026/03/02/ferry"),
    ],
    ids=range(4),
)
def test_any_other_date_goes_before_an_update(html, url):
    article = read(html, url)
    assert (article.published, article.modified) == ("2026-03-02", "2026-03-04")


@pytest.mark.parametrize(
    ("top", "day"),
    [
        ('<p class="date">14 May 2024</p>', "2024-05-14"),
        ("<p>Published 1 March 2026</p>", "2026-03-01"),
        ("<p>1 March 2026</p>", "2026-03-04"),
        ("<p>Release date: 14 May 2024</p>", "2026-03-04"),
    ],
)
def test_metadata_that_was_written_anew_at_an_edit_gives_way_only_to_a_plain_earlier_date(top, day):
    assert read(page(top, head=data("2026-03-04T10:00:00Z", "2026-03-04T10:00:00Z"))).published[:10] == day


def test_sources_that_agree_outweigh_one_that_stands_alone():
    html = page("<p>2 March 2026</p>", head=data("2026-03-09T10:00:00Z"))
    assert read(html).published == "2026-03-09T10:00:00+00:00"
    entry = Entry(URL, "", datetime(2026, 3, 2, 9, tzinfo=UTC))
    assert read(html, entry=entry).published == "2026-03-02T09:00:00+00:00"


def test_the_time_that_is_shown_gives_the_offset_of_the_one_for_machines():
    html = page('<p><time datetime="2026-03-02T23:30:00Z">00:30, 3 March 2026</time></p>')
    assert read(html).published == "2026-03-03T00:30:00+01:00"


def test_the_time_under_a_post_completes_the_day_above_it():
    html = page('<p class="date">2 March 2026</p>', end='<p>At <time datetime="2026-03-02T08:00-07:00">8:00</time></p>')
    assert read(html).published == "2026-03-02T08:00:00-07:00"


@pytest.mark.parametrize(
    ("html", "marks"),
    [
        (page(above="<p>2 March 2026</p>"), {"page_only"}),
        (page("<p>Published 2 March 2026</p>"), {"page_only", "tied"}),
        (page("<p>By Wren Quill, 2 March 2026</p>"), {"page_only", "tied"}),
        (page("<p>2 March 2026</p>", head=data("2026-03-02")), set()),
    ],
    ids=range(4),
)
def test_a_candidate_says_whether_it_is_only_shown_and_whether_it_is_tied_to_the_story(html, marks):
    (found,) = candidates(Document(parse(html.encode()), URL, None, None, Rules()))
    assert {name for name in ("page_only", "tied") if found.evidence.get(name)} == marks


@given(st.datetimes(datetime(2010, 1, 1), datetime(2026, 1, 1)), st.integers(-40, 52), st.booleans())
def test_a_declared_moment_is_kept_and_the_time_shown_puts_it_on_the_publisher_s_day(naive, quarters, in_address):
    moment = naive.replace(second=30, microsecond=0, tzinfo=UTC)
    local = moment.astimezone(timezone(timedelta(minutes=15 * quarters)))
    url = f"https://gazette.example/{local:%Y/%m/%d}/ferry" if in_address else URL
    found = read(page(f"<p>{local:%d %B %Y, %H:%M}</p>", head=data(moment.isoformat())), url).published
    assert datetime.fromisoformat(found) == moment
    assert found[:10] == f"{local:%Y-%m-%d}"


@given(st.lists(st.dates(date(2020, 1, 1), date(2026, 1, 1)), min_size=4, max_size=4), st.booleans())
def test_the_dates_of_teasers_and_comments_change_nothing(days, is_dated):
    own, *others = (f"{day:%d %B %Y}" for day in days)
    teasers = "".join(f'<li><a href="/x">The mayor quits after a row</a> <time>{day}</time></li>' for day in others)
    after = f'<ul>{teasers}</ul><div id="comments"><p>Posted {others[0]}</p></div>'
    found = read(page(f"<p>{own}</p>" * is_dated, after=after)).published
    assert found == (days[0].isoformat() if is_dated else None)
