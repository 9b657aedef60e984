import random

import pytest

from newsbeat.crawl import Options, Response, Robots

URL = "https://daily.example/story"


def is_addressed(group, agent):
    robots = Robots(f"User-agent: *\nCrawl-delay: 1\n\nUser-agent: {group}\nDisallow: /\nCrawl-delay: 9".encode())
    assert robots.delay(agent) == (1 if robots.allows(URL, agent) else 9)
    return not robots.allows(URL, agent)


@pytest.mark.parametrize(
    "group", ["NewsBeat", "newsbeat/0.1", "NEWSBEAT 2", Options().user_agent, "newsbeat*", "other, newsbeat # us"]
)
def test_a_group_with_our_name_is_ours(group):
    assert is_addressed(group, Options().agent)


@pytest.mark.parametrize("group", ["News", "n", "news*", "newsbeater", "newsbeat-images", "newsbeat2", "beat", "", "/"])
def test_a_group_with_a_like_name_is_not_ours(group):
    assert not is_addressed(group, Options().agent)


@pytest.mark.parametrize(
    "keywords",
    [
        {"user_agent": "DeskBot/2.0 (desk@example.org)"},
        {"user_agent": "DeskBot(desk@example.org)"},
        {"user_agent": "Mozilla/5.0 (compatible; DeskBot/2.0; +https://example.org/)"},
        {"robots_agent": "DeskBot/2.0"},
    ],
)
def test_a_custom_agent_is_known_by_its_product(keywords):
    agent = Options(**keywords).agent
    assert is_addressed("deskbot/1", agent)
    assert not is_addressed("Desk", agent) and not is_addressed("Mozilla/5.0 (compatible; Other/2.0)", agent)


def test_groups_for_several_of_our_versions_are_merged():
    robots = Robots(b"User-agent: newsbeat/1\nDisallow: /a\n\nuser agent NewsBeat\nDisallow: /b\n")
    assert [robots.allows(f"https://daily.example/{path}", "newsbeat") for path in "abc"] == [False, False, True]


def test_only_equal_names_match():
    chance = random.Random(9309)
    for _ in range(500):
        group, agent = ("".join(chance.choices("aAb-_1", k=chance.randint(1, 3))) for _ in range(2))
        assert is_addressed(group + chance.choice(["", "/1.0", " (x)"]), agent) == (group.lower() == agent.lower())


@pytest.mark.parametrize(("name", "ours"), [("NewsBeat/0.1", True), ("news", False), ("other/1.0", False)])
def test_robots_tags_name_us_as_robots_txt_does(name, ours):
    html = {"Content-Type": "text/html"}
    in_header = Response(200, html | {"X-Robots-Tag": f"{name}: noindex, nofollow"}, b"<p>Text", agent="newsbeat")
    in_page = Response(200, html, f'<meta name="{name}" content="none">'.encode(), agent="newsbeat")
    assert [in_header.noindex, in_header.nofollow, in_page.noindex, in_page.nofollow] == [ours] * 4


@pytest.mark.parametrize("origin", ["https://daily.example", "http://127.0.0.1:8080", "http://[::1]"])
def test_rules_meet_the_path_and_the_query_whatever_the_origin(origin):
    robots = Robots(b"User-agent: *\nDisallow: /a?\nDisallow: /?b=\nDisallow: //c/\nDisallow: /robots")
    forbidden, allowed = ["/a?", "/a?x=1", "/?b=1", "//c/d?x"], ["/a", "/?x=/a?", "//c.example/a?", "/robots.txt?x"]
    assert [path for path in forbidden + allowed if robots.allows(origin + path, "newsbeat")] == allowed
