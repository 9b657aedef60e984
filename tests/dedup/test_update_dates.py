"""An update's date that stands in for that of publication moves on with each edit, so it tells no stories apart."""

import pytest

from newsbeat._structs import replace
from newsbeat.collect.moves.evidence import is_same_story
from newsbeat.dedup.duplicates import ArticleFeatures, is_one_article
from newsbeat.extraction import PartSign, continues
from newsbeat.records import Article

from support.paper import paragraphs

TEXT = paragraphs("kin", 8)
FIRST = Article(
    url="https://old.example/news/ferry",
    title="Ferry service returns to the outer islands",
    body="\n\n".join(TEXT),
    published="2026-03-02T09:30:00",
    sources={"published": "modified", "body": "page"},
)
EDITED = replace(
    FIRST,
    url="https://new.example/a/17",
    body="\n\n".join([*TEXT[:-1], "The first boat left the quay at seven."]),
    published="2026-03-09T10:00:00",
)


def as_published(article):
    return replace(article, sources=article.sources | {"published": "page"})


def test_a_story_that_was_edited_is_known_on_the_site_s_new_host():
    assert is_same_story(FIRST, EDITED, at_its_address=False)
    assert not is_same_story(as_published(FIRST), as_published(EDITED), at_its_address=False)


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        ("/news/the-ferry-is-back-again", "/top/the-ferry-is-back-again", True),
        ("/news/ferry", "/news/ferry?from=front", True),
        ("/tides/55501", "/tides/55502", False),  # a daily report
    ],
)
def test_its_addresses_decide_whether_a_page_that_was_updated_is_another_story(first, second, is_one):
    old = replace(FIRST, url="https://old.example" + first)
    new = replace(EDITED, url="https://old.example" + second, body=f"{FIRST.body} The first boat left at seven.")
    assert is_one_article(ArticleFeatures(old), ArticleFeatures(new)) is is_one
    assert not is_one_article(ArticleFeatures(as_published(old)), ArticleFeatures(as_published(new)))


def test_a_later_page_that_was_edited_still_continues_its_story():
    later = replace(EDITED, url=FIRST.url + "?page=2", body="\n\n".join(paragraphs("more", 8)))
    assert continues(FIRST, later, PartSign.LABEL)
    assert not continues(as_published(FIRST), as_published(later), PartSign.LABEL)


def test_a_page_that_was_edited_is_the_story_that_its_feed_summed_up():
    entry = replace(FIRST, body=TEXT[0], partial=True, sources={"published": "feed", "body": "feed"})
    assert is_one_article(ArticleFeatures(entry), ArticleFeatures(EDITED))
