import random

import pytest

from newsbeat.sites.lists import ListedSite, Unreadable, read_pasted


def addresses(text):
    return [(each.line, each.address) for each in read_pasted(text) if isinstance(each, ListedSite)]


def problems(text):
    return [(each.line, each.problem) for each in read_pasted(text) if isinstance(each, Unreadable)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.org,b.org;c.org | d.org", "a.org b.org c.org d.org"),
        ("https://a.org/,https://b.org/x,www.c.org", "https://a.org/ https://b.org/x www.c.org"),
        ("a.org/news,b.org/news", "a.org/news b.org/news"),
        ("See a.org and (b.org), please.", "a.org b.org"),
        ("Coast Post\tcoast.org\tdaily\tdesk@coast.org", "coast.org"),
        ("Coast.org\thttps://coast.org/feed", "https://coast.org/feed"),
        ("Coast Post,https://coast.org/feed,daily", "https://coast.org/feed"),
        ("https://coast.org/feed,Coast Post", "https://coast.org/feed"),
        ("https://a.org/feed?tags=ferry,port", None),
        ('["https://a.org/", "https://b.org/"]', "https://a.org/ https://b.org/"),
        ("- [A](https://a.org/) and [B](https://b.org/)", "https://a.org/ https://b.org/"),
        ('=HYPERLINK("https://a.org/","The A")', "https://a.org/"),
        ("1. https://a.org/news/0,114.html", "https://a.org/news/0,114.html"),
        ("https://a.org/feed?cat=1,2 # not b.org", "https://a.org/feed?cat=1,2"),
        ("https://a.org/world news.xml", None),
        ("https://desk:a,b;c@a.org/ desk:pw@b.org/feed", "https://desk:a,b;c@a.org/ desk:pw@b.org/feed"),
        ("\ufeff\u00a0<feed://a.org/rss>\u200b", "http://a.org/rss"),
    ],
)
def test_every_address_on_a_line_is_taken(text, expected):
    assert addresses(text) == [(1, each) for each in (expected.split() if expected else [text])]
    assert problems(text) == []


def test_a_mistyped_address_is_told_and_costs_only_itself():
    text = "URL\r\na.org, b.orgg, c.org\r\n\r\nno idea\r\nhtp://d.org/\r\n/etc/hosts\r\nfile:///etc/hosts"
    assert addresses(text) == [(2, "a.org"), (2, "c.org")]
    assert [(line, problem.split('"')[1]) for line, problem in problems(text)] == [
        (2, "b.orgg"),
        (4, "no idea"),
        (5, "htp://d.org/"),
        (6, "/etc/hosts"),
        (7, "file:///etc/hosts"),
    ]


def test_cells_with_headings_give_names_and_tags():
    text = "Name\tSite\tFeed\tTags\nCoast Post\tcoast.org\thttps://coast.org/rss\tcoast, daily\n"
    assert read_pasted(text) == [ListedSite(2, "https://coast.org/rss", "Coast Post", ("coast, daily",))]


@pytest.mark.parametrize(
    "text",
    [
        "htps://desk:k7q2v9x4m1z8w5@a.org/",
        "https://desk:k7q2 v9x4m1z8w5@a.org/",
        "a.orgg/feed?token=k7q2v9x4m1z8w5",
        "htps://a.org/feed/k7q2v9x4m1z8w5",
    ],
)
def test_a_wrong_line_is_quoted_without_its_secret(text):
    [(_, problem)] = problems(text)
    assert "a.org" in problem and "k7q2" not in problem and "m1z8" not in problem


@pytest.mark.parametrize("seed", range(100))
def test_no_address_is_lost_however_they_are_set_apart(seed):
    chance, lines, expected = random.Random(seed), [], []
    for line in range(1, chance.randint(2, 8)):
        forms = chance.choices(["{}.org", "www.{}.com", "https://{}.net/", "http://{}.org/news/feed.xml"], k=4)
        own = [form.format(f"site{line}{n}") for n, form in enumerate(forms[: chance.randint(0, 4)])]
        words = [*own, "Gazette"] if own and chance.random() < 0.3 else own
        lines.append(chance.choice([" ", ", ", "; ", "\t", " | ", *",;" * (words is own)]).join(words))
        expected += [(line, each) for each in own]
    assert addresses(chance.choice(["\n", "\r\n"]).join(lines)) == expected
