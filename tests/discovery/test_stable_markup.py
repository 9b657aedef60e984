import random

import pytest
from test_patterns import is_safe

from newsbeat.crawl import Response
from newsbeat.discovery import stable_markup
from newsbeat.discovery.autodiscovery import announced_feeds
from newsbeat.discovery.link_filter import links_on
from newsbeat.discovery.pager import older_pages
from newsbeat.discovery.stable_markup import links_in_place, without_build_date, without_code, without_unread_attributes

# Each "@" is a place for one of WORDS.
PIECES = [
    *("<a href='/@'>", '<a href="/@">', "<A HREF=/@>", '<a\nhref="/x" title="@">', '<a href="/y" aria-label="@">'),
    *('<a href="/p/2" rel="@">', '<a href="/p/3" class="@">', '<a data-x="@" href="/z">', '<area href="/@">'),
    *(
        "</a>",
        "</a>",
        "</a>",
        "@",
        "@",
        " ",
        "<",
        ">",
        '"',
        '<img alt="@" src="@">',
        "<@>",
        "</@>",
        "<br></a><svg><style/></svg>",
    ),
    *('<div class="@">', "<div class='a @'>", "<div id=@>", '<div ID="@">', '<ul role="@">', '<div title="@">'),
    *('<div data-x="a>b" class="@">', '<p title="<!--">', '<p title="<script>">', "</div>", "</div>", "<h2>", "</h2>"),
    *("<!-- @ -->", "<!-->", "<!-- <a href='/@'> -->", "<script>@</script>", "<style>@</style>"),
    *("<textarea><!--</textarea>", "<title><script></title>", "<noscript>", '<base href="/@/">'),
    *('<link rel="alternate" type="application/rss+xml" href="/@">', '<link rel="@" href="/p/4">'),
    *('<meta name="token" content="@">', '<button data-url="/p/5">@</button>', '<button data-url="/p/5/@">Next'),
    *('<BUTTON DATA-URL="/p/5">@</BUTTON>', '<button title="a>b" data-url="/p/5">@</button>'),
]
WORDS = "one two footer site-footer navigation contentinfo next nav-previous nav article h3 section older".split()


def all_that_is_read(html):
    page = Response(headers={"Content-Type": "text/html"}, body=html, url="https://example.org/")
    links = links_on(page)
    return links, announced_feeds(page), list(older_pages(page, links, (), 1))


def bare_links(html):
    return without_unread_attributes(links_in_place(html))


@pytest.mark.parametrize("reduced", [without_code, links_in_place, bare_links])
def test_pages_that_are_reduced_alike_are_read_alike(reduced):
    chance, alike = random.Random(1), 0
    for _ in range(4000):
        pattern = "<body>" + "".join(chance.choices(PIECES, k=chance.randint(2, 9))) + '<a href="/p/9">End</a>'
        words = chance.choices(WORDS, k=pattern.count("@") + 1)
        one = pattern.replace("@", "{}").format(*words).encode()
        words[chance.randrange(len(words))] = chance.choice(WORDS)
        other = pattern.replace("@", "{}").format(*words).encode()
        if one != other and reduced(one) == reduced(other):
            alike += 1
            assert all_that_is_read(one) == all_that_is_read(other), (one, other)
    assert alike > 100


@pytest.mark.parametrize(
    "changing",
    [
        '<script nonce="@">if (a<b) c("@")</script>',
        "<!-- <b>cached</b> at @ -->",
        '<meta name="csrf-token" content="@"><input type="hidden" value="@">',
        '<div id="ad-@" class="block uid_@" data-time=@><time>@ minutes ago</time></div>',
    ],
)
def test_what_changes_at_each_request_is_left_out(changing):
    assert links_in_place(changing.replace("@", "17").encode()) == links_in_place(changing.replace("@", "4").encode())


def test_tokens_within_a_link_are_left_out_by_the_second_step():
    link = b'<a href="/news" data-request="@"><img src="/a.jpg?sig=@" alt="A ferry"></a>'
    assert bare_links(link.replace(b"@", b"17")) == bare_links(link.replace(b"@", b"4"))


@pytest.mark.parametrize(
    ("feed", "is_left_out"),
    [
        ("<rss><lastBuildDate>@</lastBuildDate><pubDate>@</pubDate><item></item></rss><!-- @ -->", True),
        ("<feed><updated>@</updated><entry></entry></feed>", True),
        ("<feed><entry><updated>@</updated></entry></feed>", False),
        ("<rss><item></item><item><pubDate>@</pubDate></rss>", False),
        ('<feed><link rel="next" href="@"/><entry></entry></feed>', False),
    ],
)
def test_only_a_feeds_own_dates_are_left_out(feed, is_left_out):
    one, other = (without_build_date(feed.replace("@", each).encode()) for each in "12")
    assert (one == other) is is_left_out


def test_code_within_a_link_is_not_its_text():
    html = b'<a href="/a"><style>.icon { fill: red; margin: 0 auto }</style>Sport <b>news</b></a> and the weather'
    assert [link.text for link in all_that_is_read(html)[0].values()] == ["Sport news"]


def test_the_patterns_that_are_compiled_late_suit_every_python():
    assert is_safe(stable_markup._pieces()) and is_safe(stable_markup._unread_attribute())
