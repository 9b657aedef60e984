import pytest

from newsbeat.extraction import Rules, is_edit, read_page, slim_page

from support.clock import START
from support.paper import as_html, page, paragraphs, story

TITLE = "Ferry service returns to the outer islands"
TEXT = paragraphs("edits", 5)
WALL = '<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>'
NOTICE = "Our reporting is paid for by readers like you, and we would be glad of your support this winter."


def with_text(lines, **parts):
    return story(body=as_html(lines), **parts)


def redesigned(lines):
    text = "".join(f'<div class="x9"><span class="q1">{line}</span></div>' for line in lines)
    return page(f'<main class="m3"><section class="k2"><h2 class="t7">{TITLE}</h2>{text}</section></main>')


def edited(old, new):
    pages = [slim_page(html.encode(), "https://example.org/n/1", START, None, Rules()) for html in (old, new)]
    before, after = (read_page(each, Rules()).article for each in pages)
    return is_edit(pages[0], before, pages[1], after)


EDITS = {
    "one word": with_text([TEXT[0].replace("agreed", "refused"), *TEXT[1:]]),
    "a paragraph added": with_text([*TEXT, "This story was corrected to give the right name of the harbour."]),
    "a paragraph cut": with_text(TEXT[:2] + TEXT[3:]),
    "paragraphs moved": with_text([TEXT[1], TEXT[0], *TEXT[2:]]),
    "the title": with_text(TEXT, title="Ferry service may return to the outer islands"),
    "one word during a redesign": redesigned([*TEXT[:2], TEXT[2].replace("agreed", "refused"), *TEXT[3:]]),
}
NO_EDITS = {
    "comments": with_text(TEXT, after=f'<div id="comments">{as_html(paragraphs("reader"))}</div>'),
    "a teaser": with_text(
        [*TEXT[:2], 'Read also: <a href="/n/2">Harbour fees are to rise again in spring</a>', *TEXT[2:]]
    ),
    "a counter": with_text([*TEXT, "Viewed 1,204 times"]),
    "markup": with_text([line.replace("agreed", "<em>agreed</em>") for line in TEXT]),
    "a paragraph split": with_text([*TEXT[0].replace(", ", ",|").split("|"), *TEXT[1:]]),
    "a paywall": with_text(TEXT[:1], head=WALL),
    "a redesign": redesigned(TEXT),
    "a redesign with a notice": redesigned([*TEXT, NOTICE]),
}


@pytest.mark.parametrize("name", EDITS)
def test_this_is_an_edit(name):
    assert edited(with_text(TEXT), EDITS[name])


@pytest.mark.parametrize("name", NO_EDITS)
def test_this_is_no_edit(name):
    assert not edited(with_text(TEXT), NO_EDITS[name])


def inside(markup):
    return story(body=as_html(TEXT[:3]) + markup + as_html(TEXT[3:]))


def below(line):
    return with_text([*TEXT, line])


@pytest.mark.parametrize(
    ("layout", "old", "new"),
    [
        (inside, "<ul><li>Adults: 12 pounds<li>Dogs: free</ul>", "<ul><li>Adults: 14 pounds<li>Dogs: free</ul>"),
        (inside, "<h2>Closed for 3 weeks</h2>", "<h2>Closed for 5 weeks</h2>"),
        (inside, "<p>Fares rose +1.5% in the year to March.</p>", "<p>Fares rose +2.5% in the year to March.</p>"),
        (below, "The last ferry sank 30 years ago.", "The last ferry sank 40 years ago."),
        (below, "Few islanders would sign up for the scheme.", "Most islanders would sign up for the scheme."),
        (below, "“Our app was down for a day,” she said.", "“Our app was down for a week,” she said."),
    ],
)
def test_a_small_change_by_the_editor_is_an_edit(layout, old, new):
    assert edited(layout(old), layout(new))


PRICE = '<p>Shares of <a href="/quote/acme">ACME {}%</a> were the talk of the harbour all through the week.</p>'


@pytest.mark.parametrize(
    ("layout", "old", "new"),
    [
        (below, "This article has been read 1,204 times.", "This article has been read 1,377 times."),
        (below, "Dieser Artikel wurde 12 Mal gelesen.", "Dieser Artikel wurde 97 Mal gelesen."),
        (below, "Published 5 minutes ago.", "Published 2 hours ago."),
        (below, "Download our app for the latest news from the islands.", "Listen to our podcast on your way to work."),
        (inside, "<ul><li>12 shares<li>3 comments</ul>", "<ul><li>40 shares<li>9 comments</ul>"),
        (inside, PRICE.format("+1.20"), PRICE.format("-0.35")),
    ],
)
def test_what_changes_by_itself_is_no_edit(layout, old, new):
    assert not edited(layout(old), layout(new))
