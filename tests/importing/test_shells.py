import pytest

from support.warcs import day, http, packed, page, paragraphs, record, response, url

TEASER = "The council has voted on the harbour, and residents are not all pleased with what it has decided to do."
TITLE = "Harbour vote divides the town"


def shell(shown):
    return f"""<html><head><title>{TITLE}</title><meta name="description" content="{TEASER}">
        <meta property="article:published_time" content="2024-03-01T10:00:00Z">
        <meta property="og:type" content="article">
        </head><body><div id="root">{shown}</div><script src="/app.js"></script></body></html>""".encode()


@pytest.mark.parametrize(
    "shown",
    [
        "",
        f"<h1>{TITLE}</h1><p>Loading...</p>",
        "<h1>{{ story.title }}</h1><p>{{ story.body }}</p>",
        f'<article><h1>{TITLE}</h1><p>{TEASER}</p><div class="article-body"></div></article>',
    ],
)
async def test_a_shell_is_counted_as_not_rendered_and_never_replaces_a_story(importer, shown):
    assert await importer(packed([response(url(0), shell(shown))])) == {"not_rendered": 1}
    assert await importer(packed([response(url(0), page(0))])) == {"new": 1}
    later = response(url(0), shell(shown), day(20))
    assert await importer(packed([later])) == {"not_rendered": 1}
    assert importer.texts == [paragraphs(0)]


async def test_a_brief_on_a_page_with_an_empty_box_is_stored(importer):
    brief = "The ferry will not sail on Monday because of the storm, the harbour master said. Tickets stay valid."
    body = shell(f'<article><h1>{TITLE}</h1><p>{brief}</p></article><div class="related-list"></div>')
    assert await importer(packed([response(url(0), body)])) == {"new": 1}
    assert importer.texts == [[brief]]


@pytest.mark.parametrize("mark", [{}, {"Newsbeat_Followed_By": "conversion"}])
async def test_a_rendered_page_keeps_the_reservations_of_its_response(importer, mark):
    answer = http(shell(""), X_Robots_Tag="noai")
    await importer(
        packed(
            [
                record("response", url(0), answer, WARC_Record_ID="<urn:x:1>", **mark),
                record("conversion", url(0), page(0), Content_Type="text/html", WARC_Refers_To="<urn:x:1>"),
            ]
        )
    )
    assert [(each.revision, each.reservations) for each in importer.articles] == [(1, ["noai"])]
    assert importer.texts == [paragraphs(0)]


async def test_a_brief_of_one_short_sentence_is_no_placeholder(importer):
    brief = "The ferry will not sail on Monday, the harbour master said."
    body = shell(f'<article><h1>{TITLE}</h1><p>{brief}</p></article><div class="related-list"></div>')
    assert await importer(packed([response(url(0), body)])) == {"new": 1}


async def test_a_teaser_is_partial_until_a_capture_has_the_text(importer):
    shown = f'<article><h1>{TITLE}</h1><p>{paragraphs(0)[0]}</p><div class="article-body"></div></article>'
    assert await importer(packed([response(url(0), shell(shown))])) == {"new": 1}
    assert [each.partial for each in importer.articles] == [True]
    await importer(packed([response(url(0), page(0), day(20))]))
    assert [(each.partial, each.revision) for each in importer.articles] == [(False, 1)]
    assert importer.texts == [paragraphs(0)]
