import ipaddress
import random
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from upa_url import URL

from newsbeat.errors import AddressError
from newsbeat.urls.addresses import (
    absolute,
    address_id,
    host_of,
    is_private,
    resolve,
    same_domain,
    typed,
    without_tracking,
)

BASE = "https://news.example.org:8443/a/b?c"


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("example.org", "https://example.org/"),
        ("  WWW.Example.org/News ", "https://www.example.org/News"),
        ("//example.org/a", "https://example.org/a"),
        ("example.org:8080/a?b=http://c", "http://example.org:8080/a?b=http://c"),
        ("example.org:443", "https://example.org/"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("[::1]:8000", "http://[::1]:8000/"),
        ("bücher.example/ü#top", "https://xn--bcher-kva.example/%C3%BC"),
        ("http://reader:secret@example.org/@name", "http://example.org/@name"),
    ],
)
def test_an_address_is_read_as_people_type_it(text, url):
    assert typed(text) == url


@pytest.mark.parametrize("text", ["", "ftp://example.org", "htps://example.org", "two words", "a.org,b.org", "http://"])
def test_what_is_no_web_address_is_refused(text):
    with pytest.raises(AddressError, match="is not a web address"):
        typed(text)


@pytest.mark.parametrize("text", ["desk:sesame@example.org", "http://desk:sesame/x#y@example.org", "ftp://d:sesame@a"])
def test_a_refused_address_is_shown_without_its_password(text):
    with pytest.raises(AddressError) as caught:
        typed(text)
    assert "sesame" not in str(caught.value)


PIECES = ["/", "//", ".", "..", "a", "B-1", "?", "#", "%2e", "\\", " ", "\n", "é", "=", "&", "'", "@", ":", "~", "_"]


@given(st.sampled_from(["", "/", "https://news.example.org:8443"]), st.lists(st.sampled_from(PIECES), max_size=7))
@example("https://news.example.org:8443", [".evil.example", "/a"])
def test_the_shortcut_for_plain_links_agrees_with_the_parser(start, pieces):
    href = start + "".join(pieces)
    parsed = URL.parse(href, BASE)
    expected = parsed and re.sub(r"(?<=://)[^/]*@", "", parsed.href.partition("#")[0], count=1)
    assert resolve(BASE, href) == (expected if expected and expected.startswith("https://") else None)


def test_the_shortcut_for_whole_addresses_agrees_with_the_parser():
    chance = random.Random(1)
    starts = ["", "/", "https://", "http://cdn.example.org", "https://cdn.example.org/", BASE.removesuffix("/a/b?c")]
    pieces = [*PIECES, *",;+!$()*|^[%-", "%2E", "xn--", "0x", "7", ".org/", ".org/", "https://a.b/"]
    for _ in range(20_000):
        href = chance.choice(starts) + "".join(chance.choices(pieces, k=chance.randrange(7)))
        parsed = URL.parse(href, BASE)
        assert resolve(BASE, href) == (absolute(parsed.href) if parsed else None), href


def test_the_shortcut_for_ipv4_agrees_with_the_standard_library():
    special = (0, 2, 16, 18, 19, 31, 51, 64, 88, 127, 168, 254, 255)
    for first in range(256):
        for rest in [f"{second}.{third}.1" for second in special for third in (0, 2, 99, 100, 113)]:
            address = ipaddress.ip_address(f"{first}.{rest}")
            assert is_private(str(address)) == (not address.is_global or address.is_multicast), address


def test_spellings_of_one_address_share_an_id():
    spellings = [
        "https://example.org/a%c3%a9?x=1&y=2",
        "http://www.example.org/a%C3%A9/?y=2&x=1",
        "https://example.org/a%c3%a9?utm_source=feed&x=1&y=2&fbclid=9",
    ]
    assert len(set(map(address_id, spellings))) == 1
    assert len({address_id(f"https://example.org/{end}") for end in ("a", "A", "a?id=1", "a?id=2", "a/b")}) == 5


def test_only_tracking_parameters_are_taken_out():
    assert without_tracking("https://a.org/?id=7&utm_medium=x&at=3&gclid=1") == "https://a.org/?id=7&at=3"
    assert without_tracking("https://a.org/news/7;jsessionid=A1.n2?p=1") == "https://a.org/news/7?p=1"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("sport.example.org", "www.example.org", True),
        ("a.example.co.uk", "example.co.uk", True),
        ("one.co.uk", "two.co.uk", False),
        ("one.blogspot.com", "two.blogspot.com", False),
        ("127.0.0.1", "127.1.0.1", False),
    ],
)
def test_a_site_is_a_registrable_domain(one, other, same):
    assert same_domain(one, other) is same


def test_private_hosts_are_known_in_every_spelling():
    private = "127.0.0.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 localhost a.localhost."
    private += " [::1] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] 224.0.0.1"
    assert [name for name in private.split() if not is_private(host_of(typed(f"http://{name}/")))] == []
    assert not any(map(is_private, ["93.184.216.34", "[2606:2800::1]", "example.org", "[::ffff:5db8:d822]"]))


# Stores keep these ids. If the parser spelt a link differently, its story would be collected a second time.
STORED_IDS = [
    ("/2026/03/ferry", "https://news.example.org:8443/2026/03/ferry", "55e087d7067d60fb"),
    ("../c/./d/%2e%2E/e", "https://news.example.org:8443/c/e", "0b72883aa2c27162"),
    ("?page=2", "https://news.example.org:8443/a/b?page=2", "f5ae6060ea533717"),
    ("", "https://news.example.org:8443/a/b?c", "358acb2499c36eec"),
    ("//Other.Example:443", "https://other.example/", "67c08daf1d5555e0"),
    ("HTTP://other.example:80/A", "http://other.example/A", "dbda75c7ef76cfef"),
    (" \n/two words\t ", "https://news.example.org:8443/two%20words", "cb3daf967eb7d161"),
    ("\\a\\b", "https://news.example.org:8443/a/b", "814a852abfac2616"),
    (
        "/паром?тема=порт",
        "https://news.example.org:8443/%D0%BF%D0%B0%D1%80%D0%BE%D0%BC?%D1%82%D0%B5%D0%BC%D0%B0=%D0%BF%D0%BE%D1%80%D1%82",
        "ee6f99f3b0f2656a",
    ),
    ("/%d0%bf%zz%41", "https://news.example.org:8443/%d0%bf%zz%41", "b04a1a346fc3a489"),
    ("/a^b|c[d]{e}`f'g\"<h>", "https://news.example.org:8443/a%5Eb|c[d]%7Be%7D%60f'g%22%3Ch%3E", "2977881e7cc43068"),
    ("/?a^b|c[d]{e}`f'g\"<h>", "https://news.example.org:8443/?a^b|c[d]{e}`f%27g%22%3Ch%3E", "d36b28c7cb6f9877"),
    ("/a//b;c=d?", "https://news.example.org:8443/a//b;c=d?", "bf0d36cfcaeafe29"),
    ("https://Straße.example/", "https://xn--strae-oqa.example/", "4c258343722c0a79"),
    ("https://例え。example/", "https://xn--r8jz45g.example/", "a5b410ad9441bc1d"),
    ("http://0x7f.1:8080/", "http://127.0.0.1:8080/", "8e71d80d32e3e1d4"),
    ("http://[0:0::FFFF:1.2.3.4]/", "http://[::ffff:102:304]/", "11a04464247072f8"),
    ("https://reader:secret@other.example./@a#b", "https://other.example./@a", "86f69aef3c6a2c80"),
    ("https:c", "https://news.example.org:8443/a/c", "7371243e26460350"),
]


@pytest.mark.parametrize(("href", "url", "stored"), STORED_IDS)
def test_links_keep_the_ids_that_they_are_stored_under(href, url, stored):
    assert (resolve(BASE, href), address_id(url)) == (url, stored)


@pytest.mark.parametrize("href", ["/a\ud800", "//a b/", "//a.example:65536/", "//[::1/", "//1.2.3.256/", "mailto:a@b"])
def test_a_link_that_names_no_page_is_none(href):
    assert resolve(BASE, href) is None
