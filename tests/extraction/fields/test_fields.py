import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract
from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.records import EXTRACTED, Entry

from support.clock import START
from support.paper import as_html, page, paragraphs, story

URL = "https://gazette.example/news/1"
TITLE = "Ferry service returns to the outer islands"
TEXT = as_html(paragraphs("fields"))


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def data(text=None, **fields):
    return f'<script type="application/ld+json">{text or json.dumps({"@type": "NewsArticle"} | fields)}</script>'


def test_every_field_is_read_and_names_its_source():
    graph = [
        {"@type": "Person", "@id": "#wren", "name": "Wren Quill"},
        {"@type": "NewsArticle", "url": "https://gazette.example/other", "headline": "Another", "author": "Osk Tarn"},
        {"@type": "NewsArticle", "url": URL, "author": {"@id": "#wren"}, "datePublished": "2026-03-03T09:30+01:00",
         "articleSection": "Travel", "keywords": "Ferries, Islands", "image": {"url": "/a.jpg"},
         "isAccessibleForFree": False},
    ]  # fmt: skip
    head = data(json.dumps({"@graph": graph})) + meta("article:modified_time", "2026-03-04T10:00Z")
    article = extract(story(head=head + meta("description", "Boats sail.") + '<link rel="canonical" href="/1">'), URL)
    names = [name for name in EXTRACTED if name not in ("body", "partial", "links", "images")]
    assert {name: (getattr(article, name), article.sources[name]) for name in names} == {
        "title": (TITLE, "page"),
        "authors": (["Wren Quill"], "json-ld"),
        "published": ("2026-03-03T09:30:00+01:00", "json-ld"),
        "modified": ("2026-03-04T10:00:00+00:00", "meta:article:modified_time"),
        "topics": (["Travel", "Ferries", "Islands"], "json-ld"),
        "summary": ("Boats sail.", "meta:description"),
        "language": ("en", "page"),
        "image": ("https://gazette.example/a.jpg", "json-ld"),
        "canonical_url": ("https://gazette.example/1", "link"),
        "paywalled": (True, "json-ld"),
    }


@pytest.mark.parametrize(
    "text",
    [
        '/*<![CDATA[*/ {"@type": "Article", "author": "Wren Quill",} /*]]>*/',
        '{"@type": "WebSite"} {"@type": "Article", "author": "Wren Quill"};',
        '{"@type": "Article", "headline": "It\\\'s\nback", // remark\n "author": ["Wren Quill"]}',
        '{"@type": "Article", "headline": "A "new" ferry", "author": {"@type": "Person", "name": "Wren Quill"}}',
        "{&quot;@type&quot;: &quot;Article&quot;, &quot;author&quot;: &quot;Wren Quill&quot;}",
    ],
)
def test_broken_json_ld_still_gives_its_facts(text):
    assert extract(story(head=data(text))).authors == ["Wren Quill"]


@pytest.mark.parametrize(
    ("html", "title"),
    [
        (page(TEXT, title=f"{TITLE} | The Gazette"), TITLE),
        (page(TEXT, meta("og:site_name", "The Gazette") + meta("og:title", f"The Gazette - {TITLE}")), TITLE),
        (page(f'<h1><a href="/">Gazette</a></h1><div>{TITLE}</div>{TEXT}', title=f"{TITLE} - Gazette"), TITLE),
        (story(head=meta("og:title", "The Gazette") + meta("og:site_name", "The Gazette")), TITLE),
        (story(head=meta("og:title", "Breaking news") + data(headline=TITLE)), TITLE),
        (story(title="Harbour 2 - Islands 1"), "Harbour 2 - Islands 1"),
        (
            page(f"<h1><span>Travel</span> <span>{TITLE}</span></h1>{TEXT}", title=f"Travel: {TITLE}"),
            f"Travel: {TITLE}",
        ),
        (page(f'<div><a href="/">The Isles</a></div><h1>{TITLE}</h1>{TEXT}', title="The Isles"), TITLE),
        (page(f'<h1><a href="/">The Isles</a></h1><div>{TITLE}</div>{TEXT}', title=f"The Isles: {TITLE}"), TITLE),
        (page(f"<div>{TITLE}</div>{TEXT}", title=f"The Isles: {TITLE}"), TITLE),
        (f"<h1><span>Exclusive</span> {TITLE}</h1>{TEXT}", TITLE),
        (f"<h1><span>Quill</span> wins the harbour race</h1>{TEXT}", "Quill wins the harbour race"),
        (page(f'<h1><a href="https://other.example/">{TITLE}</a></h1>{TEXT}', title=TITLE), TITLE),
        (page(f"<h1><span>Exclusive</span> {TITLE}</h1>{TEXT}", title=f"The Isles: {TITLE}"), TITLE),
        (page(TEXT, title="渡轮服务恢复居民表示欢迎_本地_海岛日报"), "渡轮服务恢复居民表示欢迎"),
    ],
)
def test_the_title_comes_without_the_site_s_name(html, title):
    assert extract(html, URL).title == title


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ('<p class="byline">By Wren Quill, Osk Tarn and Ida de Vale</p>', ["Wren Quill", "Osk Tarn", "Ida de Vale"]),
        ("<p>By Wren Quill, Senior Political Correspondent | 3 March 2026</p>", ["Wren Quill"]),
        ('<p class="author">Wren Quill Transport editor</p>', ["Wren Quill"]),
        ("<p>By Wren Quill for The Gazette (wren@gazette.example)</p>", ["Wren Quill"]),
        ('<p class="byline">By Wren Quill / The Gazette</p>', ["Wren Quill"]),
        ('<span itemprop="author"><meta itemprop="name" content="Wren Quill"></span>', ["Wren Quill"]),
        ('<p>3 March 2026 <a href="/author/wq">Wren Quill</a></p>', ["Wren Quill"]),
        ("<p>Ein Kommentar von Wren Quill und Osk Tarn</p>", ["Wren Quill", "Osk Tarn"]),
        ("<p>Redaktion: Osk Tarn</p><p>Von Wren Quill</p>", ["Wren Quill"]),
        ("<p>Redaktion: Osk Tarn</p>", ["Osk Tarn"]),
        ('<p>Editor: <a href="/staff/ot">Osk Tarn</a> | 3 March 2026</p>', []),
        ('<p>Photo: <a href="/staff/ot">Osk Tarn</a> | <a href="/staff/wq">Wren Quill</a></p>', ["Wren Quill"]),
        ('<p>By Wren Quill · <a href="/category/ln">Local Affairs</a></p>', ["Wren Quill"]),
        ("<dl><dt>Editor:<dd>Osk Tarn<dt>Author:<dd>Wren Quill</dl>", ["Wren Quill"]),
        ("<p>Автор: Вера Пёрышкина</p>", ["Вера Пёрышкина"]),
        ("<p>来源：海岛日报 作者：羽墨 岑溪远 编辑：某人</p>", ["羽墨", "岑溪远"]),
        ("<p>By Wren Quill, Island Press Agency</p>", ["Wren Quill"]),
        ("<p>Written by Wren Quill; Edited by Osk Tarn</p>", ["Wren Quill"]),
        ('<meta name="author" content="Quill, Wren; Tarn, Osk">', ["Wren Quill", "Osk Tarn"]),
        ('<p class="byline">By The Gazette</p>', []),
        ('<p class="byline">By Staff Reporter</p>', []),
        ("<p>By the end of the week all was calm</p>", []),
        ("<p>Автор: Ян Ольхович · Редактор: Глеб Ярцевич</p>", ["Ян Ольхович"]),
        ("<figure><figcaption>By Osk Tarn</figcaption></figure>", []),
    ],
)
def test_authors_are_people_and_nothing_else(top, names):
    assert extract(story(top, head=meta("og:site_name", "The Gazette")), URL).authors == names


def test_a_tag_is_read_after_a_label_that_is_longer_than_itself():
    assert extract(story(body=f'{TEXT}<div>Filed under: <a href="/tag/eu">EU</a></div>'), URL).topics == ["EU"]


def test_the_byline_goes_before_a_meta_tag_that_names_the_site_s_owner():
    assert extract(story("<p>By Wren Quill</p>", head=meta("author", "Osk Tarn"))).authors == ["Wren Quill"]


@pytest.mark.parametrize(
    ("top", "head", "published", "modified"),
    [
        ("<p>09:10, 3 March 2026 | Updated: 11:30, 4 March 2026</p>", "", "2026-03-03T09:10:00", "2026-03-04T11:30:00"),
        ("<p>Updated 4 March 2026 | First published 2 March 2026</p>", "", "2026-03-02", "2026-03-04"),
        ('<p>Updated <time datetime="2026-03-04">Wednesday</time></p>', "", "2026-03-04", "2026-03-04"),
        ("<p>2 March 2026, 09:30 CET</p>", data(datePublished="2026-03-02"), "2026-03-02T09:30:00+01:00", None),
        ("<p>3 March 2026, 00:30</p>", data(datePublished="2026-03-02T23:30Z"), "2026-03-03T00:30:00+01:00", None),
        ("<p>2 March 2026</p>", data(datePublished="0001-01-01T00:00:00"), "2026-03-02", None),
        ("<p>понедельник, 2 марта 2026 г.</p>", "", "2026-03-02", None),
        ("<h2>Fares rise from 1 January 2026</h2><p>2 March 2026</p>", "", "2026-03-02", None),
        ("<dl><dt>Updated<dd>3 March 2026<dt>Published<dd>2 March 2026</dl>", "", "2026-03-02", "2026-03-03"),
        ('<p class="date">3 hours ago</p>', "", "2026-03-04T09:00:00+00:00", None),
    ],
)
def test_published_and_modified_are_kept_apart(top, head, published, modified):
    article = extract(story(top, head=head), URL, fetched=START)
    assert (article.published, article.modified) == (published, modified)


@pytest.mark.parametrize(
    "html",
    [
        '<div class="date">4 March 2026</div>{story}',
        '<div id="page"><div id="top"><time datetime="2026-03-04">Wednesday</time></div>{story}</div>',
        '<div><div><div class="today">Wednesday, 4 March 2026</div>{story}</div></div>',
        '{story}<div><h3><a href="/x">An earlier report</a></h3><time datetime="2026-01-01">1 Jan</time></div>',
        '{story}<ul><li><a href="/x">An earlier report on it</a> <time datetime="2026-01-01">1 Jan</time></li></ul>',
        '{story}<aside><time itemprop="datePublished" datetime="2026-01-01">1 Jan</time></aside>',
        '{story}<div><a href="/x">The mayor quits after a row</a> <time datetime="2026-01-01">1 Jan</time></div>',
        '{story}<div id="comments"><time itemprop="datePublished" datetime="2026-01-01">1 Jan</time></div>',
        "{story}<div>Today is 4 March 2026. © 1998</div>",
    ],
)
def test_a_date_that_is_not_the_story_s_is_never_taken(html):
    content = f"<article><h1>{TITLE}</h1>{TEXT}<p>It had stopped on 2 May 2019.</p></article>"
    assert extract(page(html.format(story=content)), URL, fetched=START).published is None


def test_the_feed_s_entry_and_the_address_fill_what_the_page_lacks():
    entry = Entry(URL, TITLE, datetime(2026, 3, 2, 9, tzinfo=UTC), None, ("Wren Quill",), ("Ports",))
    stored = slim_page(page(TEXT, title="").encode(), "https://gazette.example/2026/03/02/a", START, entry, Rules())
    article = read_page(stored, Rules()).article
    assert (article.title, article.authors, article.topics) == (TITLE, ["Wren Quill"], ["Ports"])
    assert (article.published, article.sources["published"]) == ("2026-03-02T09:00:00+00:00", "feed")
    assert read_page(replace(stored, entry=None), Rules()).article.published == "2026-03-02"


@pytest.mark.parametrize(
    ("top", "after", "topics"),
    [
        (
            "",
            '<div class="tags">Tags: <a href="/t/1">#Ferries</a> <a href="/t/2">Ports</a></div>',
            ["Ferries", "Ports"],
        ),
        ('<p class="breadcrumb"><a href="/">Gazette</a> <a href="/travel">Travel</a></p>', "", ["Travel"]),
        ("", '<aside class="categories"><h2>All</h2></aside><nav><a href="/tag/a">Sport</a></nav>', []),
    ],
)
def test_topics_are_read_from_the_page(top, after, topics):
    assert extract(story(top, after=after), URL).topics == topics


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("pt-BR", "<p>O barco volta a ligar as ilhas.</p>", "pt"),
        ("", "<p>Паром снова ходит на острова, и это не всё, что было сказано после заседания.</p>", "ru"),
        ("en-US", "<p>Die Fähre ist wieder da, und das freut nicht nur die Leute auf der Insel.</p>", "de"),
        ("", "<p>フェリーの運航が再開され、島の人たちは喜んでいます。</p>", "ja"),
        ("", "<p>Ferry. Orchard. Tunnel.</p>", None),
    ],
)
def test_the_language_is_declared_or_evident(declared, text, language):
    assert extract(story(body=text, lang=declared)).language == language


def test_a_wall_marks_a_story_only_if_its_text_is_cut_short():
    wall = '<div class="subscribe"><p>Subscribe to continue reading.</p></div>'
    assert extract(story(body=as_html(paragraphs("cut", 1)) + wall)).paywalled
    assert not extract(story(body=as_html(paragraphs("whole", 12)) + wall)).paywalled


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "#a", "Article", "2026-03-04", "\ud800", "a, b"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["@id", "@type", "@graph", "name", "url", "author", "item"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)
KEYS = st.sampled_from(
    "headline author publisher datePublished image keywords about articleBody liveBlogUpdate itemListElement "
    "mainEntityOfPage inLanguage isAccessibleForFree @id @graph".split()
)


@given(st.dictionaries(KEYS, JSON, max_size=5), st.sampled_from(["NewsArticle", "BreadcrumbList", "WebPage"]))
def test_json_ld_of_any_shape_gives_a_record_that_can_be_stored(fields, kind):
    article = extract(story(body="<p>Short.</p>", head=data(**fields | {"@type": kind})), URL)
    assert json.loads(json.dumps(article.to_dict(), ensure_ascii=False).encode())["url"] == URL


TAGS = "p /p div /div h1 /h1 br li table td pre a\thref=/x /a b time nav footer article div\tclass=byline frameset"
SOUP = [*(f"<{tag}>" for tag in TAGS.split(" ")), "<span hidden>", "By Wren Quill", "3 May 2020", " ", "\u200b", TEXT]


@given(st.lists(st.sampled_from(SOUP), max_size=25), st.booleans())
def test_any_soup_of_tags_gives_a_record_whose_sources_are_its_filled_fields(pieces, markdown):
    article = extract("".join(pieces), markdown=markdown)
    assert set(article.sources) == {name for name in EXTRACTED if getattr(article, name)}


@pytest.mark.parametrize("joint", [", ", " ・ "])
def test_japanese_names_in_a_list_stay_apart(joint):
    html = story(f'<p class="byline">文：霧島田美咲{joint}水無瀬葵</p>', lang="ja")
    assert extract(html).authors == ["霧島田美咲", "水無瀬葵"]
