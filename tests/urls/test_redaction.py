import base64
import random
import re
import string
import uuid

import pytest

from newsbeat import Article
from newsbeat.urls.redaction import (
    alias_of,
    keys_in,
    redacted,
    redacted_name,
    redacted_start,
    userinfo_of,
    without_keys,
)

KEY = "k7q2v9x4m1z8w5"


@pytest.mark.parametrize(
    ("rest", "shown"),
    [
        (f"/feed?token={KEY}&cat=7", "/feed?token=REDACTED&cat=7"),
        (f"/feed?cat=7&u={KEY}", "/feed?cat=7&u=REDACTED"),
        (f"/feed?{KEY}", "/feed?REDACTED"),
        ("/feed?apiKey=sesame&pass=1234", "/feed?apiKey=REDACTED&pass=REDACTED"),
        (f"/members/{KEY}/feed.xml", "/members/REDACTED/feed.xml"),
        (f"/articles/{KEY}/ferry-returns", "/articles/REDACTED/ferry-returns"),
        (f"/rss/my-private-{KEY}.rss", "/rss/my-private-REDACTED.rss"),
        ("/token/abc123/news", "/token/REDACTED/news"),
        ("/feed/123e4567-e89b-42d3-a456-426614174000", "/feed/REDACTED"),
        (f"/convert?url=https%3A%2F%2Fa.example%2Ffeed%3Ftoken%3D{KEY}", "/convert?url=REDACTED"),
    ],
)
def test_a_key_is_masked_wherever_the_address_stands(rest, shown):
    for sentence in ("{}", "daily failed. {}: it answered 404.", 'See "{}".', "({}); and more", "At {}."):
        expected = sentence.format("https://daily.example" + shown)
        assert redacted(sentence.format("https://daily.example" + rest)) == redacted(expected) == expected


@pytest.mark.parametrize(
    "rest",
    [
        "/?p=123",
        "/?feed=rss2&cat=7&author=ann&keyword=ferry&design=2",
        "/2026/03/04/top-10-f1-cars-of-2025-and-the-covid19-years.html",
        "/politik/bundesverfassungsgerichtsentscheidung-rechtsschutzversicherungsgesellschaften",
        "/rss/TopStoriesWorldNews.xml",
        "/private/feed.xml",
        "/landwirtschaft/rechtsprechung2026/wirtschaftsrecht/",
        "/sitemap-2026-03-04.xml?page=20260304120000",
        "/news/article20260304123456.ece",
        "/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/rss?q=%E6%96%B0%E9%97%BB%E4%B8%AD%E5%BF%83",
        "/feeds/videos.xml?channel_id=UC4a9x7Qw2Zk1b8TnV3mYp0A",
        "/world/US-China-G20-Talks-In-2026",
    ],
)
def test_an_ordinary_address_stays_as_it_is(rest):
    url = "https://daily.example" + rest
    assert redacted(url) == redacted_start(url) == Article(url=url).url == url and not keys_in(url)


@pytest.mark.parametrize(
    "rest",
    [
        "/content/123e4567-e89b-42d3-a456-426614174000",
        "/news/ferry-returns-3f9a1c77e0b24d5f8a6c",
        "/a/2026-ferry-returns-3f9a1c77e0b2",
    ],
)
def test_a_story_s_id_is_no_key(rest):
    assert redacted("https://daily.example" + rest).endswith(rest)


def of_private_site(url):
    return Article(url=url).without_keys(keys_in("https://a.example/rss?token=0ther-t0ken")).url


def test_a_private_site_s_record_loses_a_named_secret():
    assert of_private_site(f"https://a.example/s?id=4&access_token={KEY}#top") == "https://a.example/s?id=4#top"
    assert of_private_site(f"https://a.example/s/4?key={KEY}") == "https://a.example/s/4"


@pytest.mark.parametrize(
    "rest",
    [
        "/view.php?key=20260304010001234",
        f"/v2/view2.php?key={KEY}",
        f"/read?token={KEY}",
        f"/x/{KEY}?id={KEY}",
        "/news/ferry-1?auth=1&&pass=alpine#a?b",
    ],
)
def test_a_private_site_s_record_keeps_what_names_the_story(rest):
    assert of_private_site("https://a.example" + rest) == "https://a.example" + rest


@pytest.mark.parametrize(
    ("start", "story"),
    [
        ("/", f"/news/ferry-1?token={KEY}&sig={KEY}"),
        ("/list.do?key=12&menuKey=sport", "/view.do?key=12&menuKey=sport&no=7"),
        (f"/section/{KEY}/", f"/section/{KEY}/ferry-returns"),
        (f"/rss?category={KEY}", f"/read?category={KEY}&id=7"),
    ],
)
def test_a_public_site_s_record_has_its_address_whole(start, story):
    url = "https://a.example" + story
    assert Article(url=url).without_keys(keys_in("https://a.example" + start)).url == url


def test_a_key_that_is_a_word_goes_only_with_its_name():
    keys = keys_in("https://a.example/rss?token=sport")
    assert without_keys("https://a.example/sport?token=sport&tab=sport", keys) == "https://a.example/sport?tab=sport"


@pytest.mark.parametrize("key", [KEY, "123e4567-e89b-42d3-a456-426614174000", "Zk1b8_TnV3m-Yp0Aq7_x9Rw2", KEY * 4])
def test_a_name_that_holds_a_key_has_an_alias(key):
    end = key.lower().replace("_", "-")[-40:]
    name, keys = f"a.example-{end}", keys_in(f"https://a.example/{key}/rss")
    assert re.fullmatch(r"a\.example-REDACTED[\da-f]{4}", alias_of(name, keys))
    assert redacted_name(name) == "a.example-REDACTED"
    assert alias_of("daily", keys) == "daily"


def test_passwords_are_read_and_masked():
    url = "https://a%40b:p:w%2F@daily.example/@ann?to=a@b"
    assert userinfo_of(url) == ("a@b", "p:w/") and userinfo_of("https://daily.example/@ann") is None
    assert redacted(url) == "https://REDACTED@daily.example/@ann?to=a@b"
    assert redacted_name(f"daily.example-members-{KEY}") == "daily.example-members-REDACTED"


def test_generated_keys_are_found_by_their_looks_alone():
    chance, missed = random.Random(14), []
    for _ in range(250):
        for key in (
            chance.randbytes(16).hex(),
            str(uuid.UUID(bytes=chance.randbytes(16))),
            base64.urlsafe_b64encode(chance.randbytes(24)).decode(),
            "".join(chance.choices(string.ascii_letters + string.digits, k=20)),
            "".join(chance.choices(string.ascii_lowercase + string.digits, k=24)),
        ):
            missed += [
                url for url in (f"https://a.example/{key}/rss", f"https://a.example/?u={key}") if key in redacted(url)
            ]
    assert len(missed) < 10, missed  # of 2,500: a few happen to look like words


def test_addresses_nested_without_end_are_redacted():
    assert KEY not in redacted("http://a.example/?u=" * 2000 + f"http://a.example/?token={KEY}")


def test_any_text_can_be_redacted():
    chance = random.Random(14)
    for _ in range(3000):
        url = "https://a.example/" + "".join(chance.choices([*"/?&=@%.-_\\é(", "key", "://", KEY], k=9))
        assert redacted_start(url).startswith("https://a.example/")
        assert without_keys(url, keys_in(url)).startswith("https://a.example/")
