"""Each of these once took minutes or gigabytes. Their cost is not timed here: benchmarks/growth.py does that."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from newsbeat.errors import MarkupError
from newsbeat.extraction import Rules, is_edit, layout_hashes, read_links, read_page, slim_page

URL, NOW = "https://daily.example/news/1", datetime(2026, 3, 5, tzinfo=UTC)
TEXT = "The ferry left the harbour early on Monday, and nobody on the quay could say why it did so."
STORY = "<h1>Ferry leaves early</h1>" + f"<p>{TEXT}</p>" * 12


def linked_data(data):
    return f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'


def stored(html):
    return slim_page(html.encode(), URL, NOW, None, Rules())


NESTED = ["nav", "header", "footer", "ul", "blockquote", "article", "aside", "noscript", "figure", "span hidden"]
ODD = {f"nested {tag}": f"<{tag}>x" * 2000 + "<a href=/a>another story</a>" * 500 for tag in NESTED} | {
    "a long title": f"<title>{'ab | ' * 50_000}</title>",
    "a long byline": f'<meta name="author" content="{"a" * 100_000}">',
    "values outside tags": f'="data:{"a" * 100}" ' * 2000,
    "spaces in JSON-LD": linked_data(f"x{' ' * 300_000}x"),
    "open comments in JSON-LD": linked_data("/* " * 100_000),
    "an open string in JSON-LD": linked_data('"' + '\\"' * 100_000),
    "an open single quote in JSON-LD": linked_data("'@type' '" + "\\'" * 100_000),
    "open values in JSON-LD": linked_data('"headline":"a ' * 20_000),
    "one story many times in JSON-LD": linked_data([{"@type": "Article", "url": URL, "x": n} for n in range(20_000)]),
    "one id many times in JSON-LD": linked_data([{"@id": "a", str(n): 1} for n in range(40_000)]),
    "a long name referred to often": linked_data(
        [{"@id": "a", "name": "Wren Quill " * 20_000}, {"@type": "Article", "author": ["a"] * 20_000}]
    ),
}


@pytest.mark.parametrize("name", ODD)
def test_the_story_is_read_beside_odd_markup(name):
    page = stored(f"<div>{STORY}</div><div>{ODD[name]}")
    article = read_page(page, Rules(), markdown=True).article
    assert TEXT in article.body
    assert len(article.title) <= 1000 and len(article.authors) <= 100
    assert layout_hashes(page.html)


def test_a_story_under_a_thousand_unclosed_tags_keeps_its_title_and_paragraphs():
    article = read_page(stored("<div><font>" * 500 + f"<article>{STORY}</article>"), Rules()).article
    assert (article.title, article.body) == ("Ferry leaves early", "\n\n".join([TEXT] * 12))


def test_a_table_of_endless_width_keeps_every_cell_in_a_hundred_columns():
    page = stored(f"{STORY}<table><tr>{'<td>One more cell.' * 3000}")
    body = read_page(page, Rules(), markdown=True).article.body
    assert (body.count("One more cell."), body.count("---")) == (3000, 100)


def test_data_that_refers_to_one_text_thousands_of_times_is_not_written_out():
    html = f"<script>{json.dumps([{'body': 5000}] * 5000 + [TEXT * 3000])}</script>"
    assert len(stored(html).html) < 2 * len(html)


def test_an_edit_is_found_among_thousands_of_paragraphs_and_links():
    page = stored(STORY + "".join(f"<p>{n} {TEXT}</p><a href=/{n}>Yet another story, {n}</a>" for n in range(1500)))
    new = read_page(page, Rules()).article
    assert is_edit(page, replace(new, body=f"{new.body}\n\nThe captain was asleep."), page, new)


def test_entities_in_a_feed_are_neither_expanded_nor_fetched(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "ha"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "{secret.as_uri()}">]>'
    [entry] = read_links(f"{doctype}<rss><item><link>/a</link><title>&b; &c;</title></item></rss>".encode(), URL)
    assert entry.text == "&b; &c;"


def test_endless_values_of_a_feed_entry_are_cut():
    item = f"<link>/a</link><author>{'a@' * 100_000}</author>{'<category>a</category>' * 500}<title>{'<b>x' * 20_000}"
    [entry] = read_links(f"<rss><item>{item}".encode(), URL)
    assert (len(entry.text), len(entry.authors[0]), len(entry.topics)) == (10_000, 10_000, 100)


@pytest.mark.parametrize(
    ("piece", "count", "limit"), [("<url>", 260_000, "250,000 entries"), ("<a>", 4_100_000, "4,000,000 tags")]
)
def test_a_sitemap_far_beyond_its_protocol_is_refused_with_the_limit(piece, count, limit):
    with pytest.raises(MarkupError, match=limit):
        read_links(f"<urlset>{piece * count}".encode(), URL)
