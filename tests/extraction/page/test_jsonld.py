import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract

URL = "https://example.org/ferry"
TITLE = "The ferry returns to the islands"
ANN, BO = {"@type": "Person", "name": "Ann Lee"}, {"@type": "Person", "name": "Bo Ek"}
STORY = {"@type": "NewsArticle", "headline": TITLE, "datePublished": "2026-03-04", "author": ANN}
TEASER = {"@type": "NewsArticle", "headline": "Tram fares rise", "datePublished": "2001-01-01", "author": BO}
ELSEWHERE = TEASER | {"url": "https://example.org/tram"}


def read(data):
    script = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    return extract(f"<title>{TITLE} | Gazette</title>{script}<h1>{TITLE}</h1><p>It sails again.</p>", URL)


@pytest.mark.parametrize(
    "author",
    [
        {"@list": [ANN, BO]},
        {"@set": [ANN, {"@list": ["Bo Ek"]}]},
        [{"@type": "Role", "roleName": "Reporter", "name": "Lead Writer", "author": ANN}, BO],
        {"@type": "OrganizationRole", "author": {"@list": [ANN, {"@id": "#bo"}]}},
        [{"@value": "Ann Lee"}, {"name": [{"@value": "Bo Ek", "@language": "en"}, {"@value": "Бу Эк"}]}],
        [{"givenName": {"@value": "Ann"}, "familyName": "Lee"}, {"@id": f"{URL}#bo"}],
        {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": each} for each in (ANN, BO)]},
    ],
)
def test_authors_are_found_in_any_wrapper(author):
    site = {"@type": "WebSite", "publisher": {"@type": "Organization", "founder": BO | {"@id": "#bo"}}}
    assert read([STORY | {"author": author}, site]).authors == ["Ann Lee", "Bo Ek"]


def test_other_values_are_found_in_their_wrappers():
    wrapped = {
        "keywords": {"@set": ["Ports", {"@value": "Islands"}]},
        "isAccessibleForFree": {"@value": False},
        "articleBody": {"@value": "The ferry sails again after a long winter in the dock. " * 20},
    }
    article = read(STORY | wrapped)
    assert (article.topics, article.paywalled, article.sources["body"]) == (["Ports", "Islands"], True, "json-ld")


@pytest.mark.parametrize(
    "data",
    [
        {"@type": "WebPage", "hasPart": STORY},
        {"@type": "WebPage", "hasPart": [ELSEWHERE, TEASER, STORY]},
        {"@type": "WebPage", "hasPart": {"@list": [TEASER, STORY | {"headline": "Afloat", "url": "/ferry"}]}},
        {"@type": "WebSite", "hasPart": {"@type": "WebPage", "mainEntity": STORY}},
        {"@type": "WebPage", "hasPart": {key: value for key, value in STORY.items() if key != "headline"}},
        {"@type": "WebPage", "mainEntity": [ELSEWHERE, STORY]},
        {"@type": "Blog", "blogPost": [ELSEWHERE, STORY]},
        {"@graph": [TEASER, STORY | {"@id": "#it"}, {"@type": "WebPage", "mainEntity": {"@id": "#it"}}]},
        STORY | {"hasPart": TEASER | {"url": f"{URL}#more"}},
        {key if key[0] == "@" else f"schema:{key}": value for key, value in STORY.items()},
        {key.removeprefix("@"): value for key, value in STORY.items()},
    ],
)
def test_the_page_s_story_is_found_wherever_it_is_held(data):
    article = read(data)
    assert (article.authors, article.published) == (["Ann Lee"], "2026-03-04")


@pytest.mark.parametrize(
    "data",
    [
        {"@type": "WebPage", "hasPart": ELSEWHERE},
        {"@type": "WebPage", "hasPart": TEASER | {"@id": "#teaser"}},
        {"@type": "CollectionPage", "mainEntity": [TEASER, ELSEWHERE]},
        {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": ELSEWHERE}]},
        {"@graph": [{"@type": "CollectionPage", "hasPart": {"@id": "#a"}}, ELSEWHERE | {"@id": "#a"}]},
    ],
)
def test_a_teaser_is_not_the_page_s_story(data):
    article = read(data)
    assert (article.authors, article.published) == ([], None)


KEYS = "@type @id @list @set @value @graph author name headline url hasPart mainEntity item roleName".split()
LEAVES = st.sampled_from(["NewsArticle", "Role", "WebPage", "#a", URL, "/", TITLE, "", 1, None, False])


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner)))
def test_any_data_leaves_the_page_readable(data):
    assert read([data, {"@type": "WebPage", "@id": "#a", "hasPart": data}, STORY | {"author": data}]).title == TITLE
