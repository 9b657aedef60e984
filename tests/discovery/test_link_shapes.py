import random

import pytest

from newsbeat.discovery.link_filter import LinkContext, Skip, why_not_story_link
from newsbeat.discovery.link_shapes import in_order_of_trial, judge_links
from newsbeat.urls.addresses import resolve

HEADLINE = "Ferry service returns to the outer islands"
SURE = {f"/harbour/{20000 + number}.html": HEADLINE for number in range(6)}


def link(href, text="", **markup):
    return LinkContext(resolve("https://example.org/", href), text, **markup)


def judged(texts, **markup):
    return judge_links({href: link(href, text, **markup) for href, text in texts.items()})


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/p/ferry-service-returns-today?s=r", ""),
        ("/p/ferry?s=w", HEADLINE),
        ("/news/48211?query=ferry", ""),
        ("/2026/03/ferry.html?m=1", ""),
        ("/news/48211.html?cat=3", ""),
        ("/news-details/1802/2022-07-30", "More"),
        ("/2026/03/04/1984", ""),
        ("/archive/63076", ""),
        ("/print/council-closes-the-old-printworks", HEADLINE),
        ("/kontaktverbot", "Gericht verhängt ein strenges Kontaktverbot"),
        ("/support-grows-for-ferry-plan", "Support grows for ferry plan"),
    ],
)
def test_a_word_or_a_parameter_does_not_outweigh_the_signs_of_a_story(href, text):
    assert why_not_story_link(link(href, text)) is None


@pytest.mark.parametrize(
    ("href", "text", "why"),
    [
        ("/?s=2026", "", Skip.STANDING),
        ("/news/?s=ferry", "Ferry", Skip.STANDING),
        ("/members/area/48211/logout/now", HEADLINE, Skip.STANDING),
        ("/konto/abmelden", "Abmelden", Skip.STANDING),
        ("/index.php?id=48211&do=logout", "", Skip.STANDING),
        ("/2020/09/privacy-policy-2647452/", "Privacy Policy", Skip.STANDING),
        ("/morning", "Sign up for our morning briefing", Skip.STANDING),
        ("/news/2026/03/04", "4", Skip.LISTING),
        ("/category/335491/farming", "Farming", Skip.LISTING),
        ("/africa/", "Read more top stories about Africa", Skip.UNLIKELY),
        ("/weather?campaign=20260304", "Weather", Skip.UNLIKELY),
        ("/अंतरराष्ट्रीय", "", Skip.UNLIKELY),
    ],
)
def test_these_are_skipped_for_a_reason(href, text, why):
    assert why_not_story_link(link(href, text)) == why


def test_the_folder_of_other_stories_is_a_listing_whatever_its_text():
    assert judged(SURE | {"/harbour/": HEADLINE}) == ({"/harbour/": Skip.LISTING}, {})


def test_a_long_label_that_is_unlike_the_page_s_stories_is_unsure():
    label = {"/pet-of-the-week": "Our Pet of the Week"}
    assert list(judged(SURE | label)[1]) == list(label)
    assert judged(label) == judged(SURE | label, in_heading=True) == ({}, {})


def test_a_short_slug_beside_sure_stories_is_likely_unless_it_is_a_section_s_name():
    sure = {f"/coast/ferry-service-returns-{name}": HEADLINE for name in ("today", "tomorrow")}
    _, unsure = judged(sure | {"/coast/fog": "Fog", "/coast/sport": "Sport", "/inland/rain": "Rain"})
    assert [(key, each.likely) for key, each in in_order_of_trial(unsure)] == [
        ("/coast/fog", True),
        ("/inland/rain", False),
        ("/coast/sport", False),
    ]


def test_menus_filters_and_calendars_are_not_worth_a_look():
    assert not judged({"/fog": "Fog"}, in_menu=True)[1]
    assert not judged({"/list?colour=red&size=s": "Red", "/agenda/may": "May", "/tag/fog": "Fog"})[1]


def test_only_skipped_links_are_unsure_and_their_order_changes_no_verdict():
    pick = random.Random(16)
    parts = ["", "news", "fog", "2026", "03", "48211", "a-b-c-d", "tag", "%E6%B8%A1", "index.php", "?s=r", "?p=1", "-"]
    texts = ["", "Fog", HEADLINE, "渡轮服务恢复居民表示欢迎", "Read more"]
    for _ in range(300):
        pairs = {"/x/" + "/".join(pick.choices(parts, k=pick.randrange(4))): pick.choice(texts) for _ in range(12)}
        skips, unsure = judged(pairs)
        assert all(skips[key] is Skip.UNLIKELY for key in unsure)
        assert judged(dict(reversed(pairs.items()))) == (skips, unsure)
