import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract
from newsbeat.extraction import Rules, read_page, slim_page

from support.clock import START
from support.paper import as_html, page, paragraphs, story

URL = "https://gazette.example/story/ferry-service-returns-4711"
TITLE = "Ferry service returns to the outer islands"
TEXT = as_html(paragraphs("topics"))
HOME, TRAVEL, FERRIES = '<a href="/">Front</a>', '<a href="/travel/">Travel</a>', '<a href="/travel/sea/">Ferries</a>'


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def data(**fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle"} | fields)}</script>'


def under(above, after=""):
    return page(f"<main>{above}<article><h1>{TITLE}</h1>{TEXT}{after}</article></main>")


def topics_of(html, url=URL):
    """Of the whole page and of the slim one, which must agree."""
    stored = read_page(slim_page(html.encode(), url, START, None, Rules()), Rules()).article
    assert stored.topics == extract(html, url).topics
    return stored.topics


def listed(*steps, tag="ul"):
    return f"<{tag}>{''.join(f'<li>{step}</li>' for step in steps)}</{tag}>"


def microdata(*steps):
    items = "".join(
        f'<span itemprop="itemListElement" itemscope><link itemprop="item" href="{href}">'
        f'<meta itemprop="name" content="{name}"></span>'
        for name, href in steps
    )
    return f'<div itemscope itemtype="https://schema.org/BreadcrumbList">{items}</div>'


TRAILS = {
    "with arrows": f'<div>{HOME} › <a href="/s/3">Travel</a> › <a href="/s/9">Ferries</a></div>',
    "after a label": f"<p>You are here: {HOME} &gt; {FERRIES}</p>",
    "that ends with the headline": f'<div>{HOME} / <a href="/s/9">Ferries</a> / {TITLE}</div>',
    "that ends with a link to the story": f'<div>{HOME} » {FERRIES} » <a href="{URL}">Ferry is back</a></div>',
    "that ends with a cut headline": f'<div>{HOME} » {FERRIES} » <a href="/?p=4711">Ferry service ret…</a></div>',
    "whose addresses nest": listed(HOME, TRAVEL, FERRIES),
    "in a numbered list": listed(HOME, '<a href="/s/9">Ferries</a>', tag="ol"),
    "in a list that ends with the headline": listed(HOME, '<a href="/s/9">Ferries</a>', TITLE),
    "of one link to a category": '<div><a href="/category/sea">Ferries</a></div>',
    "in a <nav>": f'<nav>{HOME} <span>›</span> <a href="/s/9">Ferries</a></nav>',
    "in a <nav>'s numbered list": f"<nav>{listed(HOME, FERRIES, tag='ol')}</nav>",
    "in microdata": f"<nav>{microdata(('Front', '/'), ('Ferries', '/s/9'), ('Ferry is back', URL))}</nav>",
    "in RDFa": '<nav typeof="BreadcrumbList"><span property="itemListElement"><a property="item" href="/s/9">'
    '<span property="name">Ferries</span></a></span></nav>',
    "above a date": f"<div>{TRAVEL} › {FERRIES}</div><p>3 March 2026</p>",
}


@pytest.mark.parametrize("name", TRAILS)
def test_the_section_is_the_last_step_of_a_trail(name):
    assert topics_of(under(TRAILS[name])) == ["Ferries"]


def test_one_link_above_the_headline_is_the_section_if_the_story_lies_under_its_address():
    assert topics_of(under(f"<div>{TRAVEL}</div>"), "https://gazette.example/travel/ferry-4711") == ["Travel"]


NO_TRAILS = {
    "a menu": listed(HOME, TRAVEL, '<a href="/sport/">Sport</a>'),
    "a menu with bars": f'<div>{HOME} | {TRAVEL} | <a href="/sport/">Sport</a></div>',
    "a menu with strokes": f'<div>{TRAVEL} / <a href="/sport/">Sport</a> / <a href="/arts/">Arts</a></div>',
    "a short menu": f"<div>{HOME} {TRAVEL}</div>",
    "the way home": f"<div>{HOME} › {TITLE}</div>",
    "the way home in another language": f'<div><a href="/fi/">Etusivu</a> › {TITLE}</div>',
    "the way back": '<div><a href="/story/">Back to the list</a></div>',
    "the way to the whole list": '<div><a href="/story/">See all</a></div>',
    "a sentence": f"<p>Read our {TRAVEL} pages and those on {FERRIES} too</p>",
    "a writer": '<div><a href="/people/quill">Wren Quill</a></div>',
    "other sites": '<div><a href="https://a.test/x">Ports</a> › <a href="https://b.test/y">Tides</a></div>',
}


@pytest.mark.parametrize("name", NO_TRAILS)
def test_other_links_above_the_headline_name_no_section(name):
    assert topics_of(under(NO_TRAILS[name])) == []


def test_a_trail_gives_the_section_of_a_story_whose_tags_are_links():
    tags = '<div class="tags"><a href="/tag/eu">EU</a> <a href="/tag/">All tags</a></div>'
    assert topics_of(under(TRAILS["with arrows"], tags)) == ["Ferries", "EU"]


def test_a_class_on_the_whole_page_does_not_hide_its_breadcrumbs():
    html = under('<p class="crumbs"><a href="/s/9">Ferries</a></p>').replace("<body>", '<body class="with-crumbs">')
    assert topics_of(html) == ["Ferries"]


def test_a_trail_in_json_ld_ends_before_the_story():
    steps = [
        {"name": "Front", "item": "/"},
        {"item": {"@id": "/s/9", "name": "Ferries"}},
        {"name": "The ferry is back"},
    ]
    assert topics_of(story(head=data(**{"@type": "BreadcrumbList", "itemListElement": steps}))) == ["Ferries"]


@pytest.mark.parametrize(
    "top",
    [
        '<span itemprop="articleSection">Ferries</span>',
        '<meta itemprop="articleSection" content="Ferries">',
        '<p itemprop="genre articleSection">In <a href="/s/9">Ferries</a></p>',
        '<span property="schema:articleSection">Ferries</span>',
    ],
)
def test_a_section_may_be_given_only_as_microdata_or_rdfa(top):
    assert topics_of(story(top, head=meta("keywords", "EU, Ports"))) == ["Ferries", "EU", "Ports"]


@pytest.mark.parametrize(
    "other",
    [
        '<div itemscope><meta itemprop="articleSection" content="Sport"><h3><a href="/a">A win</a></h3></div>',
        '<aside><span itemprop="articleSection">Sport</span></aside>',
        f'<div itemprop="articleSection">Well, {TEXT}</div>',
    ],
)
def test_a_teaser_s_section_and_a_section_of_the_text_are_no_topics(other):
    assert topics_of(under(other)) == []


@pytest.mark.parametrize(
    "placeholder",
    "%tags% %%category%% %TAGS% {{section}} ${post.tags} $keywords [tags] [[section]] <%=tags%> ##TAGS##".split(),
)
def test_an_unfilled_placeholder_is_no_topic(placeholder):
    head = meta("news_keywords", placeholder) + meta("keywords", "Ports") + data(articleSection=placeholder)
    assert topics_of(story(head=head)) == ["Ports"]


@pytest.mark.parametrize(
    ("head", "topics"),
    [
        (meta("keywords", "100% wind, C#, $15 wage, Dune (2021)"), ["100% wind", "C#", "$15 wage", "Dune (2021)"]),
        (data(articleSection="Travel,Local"), ["Travel", "Local"]),
        (data(articleSection="Food, Drink & Travel"), ["Food, Drink & Travel"]),
        (data(keywords=["Subject: Ports", "Day: Friday", "tag:Tides", "Ferries (12)"]), ["Ports", "Tides", "Ferries"]),
        (meta("news_keywords", "ferry,service,returns,outer") + meta("keywords", "Ports, Tides"), ["Ports", "Tides"]),
    ],
)  # fmt: skip
def test_topics_in_the_metadata_are_tidied_and_the_best_list_is_taken(head, topics):
    assert topics_of(story(head=head)) == topics


PIECES = [HOME, TRAVEL, FERRIES, " › ", " / ", "<ol>", "<li>", "</ol>", "<div>", "</div>", TITLE, "<a href>", "<br>"]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from([URL, ""]))
def test_whatever_stands_above_the_headline_neither_it_nor_the_front_page_is_a_topic(pieces, url):
    assert not {"Front", TITLE} & set(extract(under("".join(pieces)), url).topics)


@pytest.mark.parametrize(
    "keywords",
    ["[&quot;Ferries&quot;,&quot;Islands&quot;]", "['Ferries', 'Islands']", "#Ferries #Islands", "Ferries；Islands",
     "Ferries؛ Islands", "Ferries, 2026-03-03, @front, Islands, news/local, Geen categorie",
     f"Ferries, Islands, {TITLE} - Gazette"],
)  # fmt: skip
def test_keywords_are_read_however_they_are_listed(keywords):
    assert topics_of(story(head=meta("keywords", keywords))) == ["Ferries", "Islands"]


def test_a_tag_keeps_its_stroke_its_comma_and_its_ampersand():
    tags = ["HIV/AIDS", "9/11", "Washington, D.C."]
    assert topics_of(story(head="".join(meta("article:tag", tag) for tag in tags))) == tags
    assert topics_of(story(head=meta("keywords", "B&amp;amp;amp;B, Islands"))) == ["B&B", "Islands"]


@pytest.mark.parametrize(
    ("label", "folder"), [("Теги: ", "t"), ("Etiketler: ", "haberleri"), ("标签：", "k"), ("", "etiqueta")]
)
def test_a_label_or_an_address_tells_tag_links_in_many_languages(label, folder):
    links = f'<p>{label}<a href="/{folder}/1">Ferries</a>, <a href="/{folder}/2">Islands</a></p>'
    assert topics_of(under("", links)) == ["Ferries", "Islands"]


def test_a_label_tells_a_long_list_of_tags_from_a_menu():
    tags = [f"Isle {letter}" for letter in "ABCDEFGHI"]
    items = "".join(f'<li><a href="/thema/{at}">{tag}</a>' for at, tag in enumerate(tags))
    assert topics_of(under("", f"<div><p>Schlagworte:</p><ul>{items}</ul></div>")) == tags


def test_a_section_s_address_may_be_as_short_as_an_edition_s():
    assert topics_of(under(f'<div>{HOME} &gt; <a href="/tv/">Television</a></div>')) == ["Television"]


@pytest.mark.parametrize(("host", "topics"), [("sport.gazette.co.uk", ["Sailing"]), ("other.co.uk", [])])
def test_a_trail_may_lead_through_the_site_s_other_hosts(host, topics):
    html = under(f'<div>{HOME} &gt; <a href="https://{host}/sailing/">Sailing</a></div>')
    assert extract(html, "https://www.gazette.co.uk/story/1").topics == topics
