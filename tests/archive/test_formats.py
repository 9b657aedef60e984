import csv
import io
import json
import re
from datetime import UTC, date, datetime
from html import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from newsbeat import archive, extract
from newsbeat.archive import _tables
from newsbeat.records import Page
from newsbeat.sites import Home
from newsbeat.store import Fingerprint, open_store

from support import paper
from support.archive import add, story
from support.clock import START

MARKUP = [
    *"<>[]()!`*_#-=~|\\&:\"' \n\r\t\x00\x1b\x85\u2028\ufffe\ud800é",
    "<b>",
    "---",
    "```",
    "\n\n",
    "    ",
    "x",
    "1.",
]
HOSTILE = st.lists(st.sampled_from([*MARKUP, "](http://a.example/)", "&lt;"]), max_size=12).map("".join)


def rows_of(*articles, fields=("title",), delimiter=","):
    notes = archive.write_csv(articles, stream := io.BytesIO(), fields, delimiter)
    return list(csv.reader(io.StringIO(stream.getvalue().decode("utf-8-sig"), newline=""), delimiter=delimiter)), notes


def kinds_in(markdown):
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    return {token.type for block in blocks for token in (block, *(block.children or ()))}


def test_csv_has_a_byte_order_mark_and_crlf_and_joins_lists():
    article = story("a", "Паром", "One.\n\nTwo.", authors=["Ann Oak", "Bo Elm"], sources={"title": "meta"})
    archive.write_csv([article], stream := io.BytesIO(), "title authors body paywalled image sources".split(), ";")
    assert stream.getvalue().decode() == (
        '\ufeff"title";"authors";"body";"paywalled";"image";"sources"\r\n'
        '"Паром";"Ann Oak; Bo Elm";"One.\n\nTwo.";"false";"";"title: meta"\r\n'
    )


@pytest.mark.parametrize("before", ["", " ", "\t", "\r\n", "\x00\x1b", "\xa0\u200b", "\ufeff"])
@pytest.mark.parametrize("formula", ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "＝1+1"])
def test_no_cell_is_a_formula(before, formula):
    rows, _ = rows_of(story("a", before + formula, authors=[before + formula]), fields=("title", "authors"))
    assert all(cell.lstrip().startswith("'") and cell.endswith(formula) for cell in rows[1])


def test_nor_is_one_when_the_file_is_split_at_another_delimiter():
    (_, (cell,)), _ = rows_of(story("a", 'x;=1+1\n+cmd|a!A0,"@SUM(A1)\n- A list, -5 degrees, @wren'))
    assert cell == "x;'=1+1\n'+cmd|a!A0,\"'@SUM(A1)\n- A list, -5 degrees, @wren"


@pytest.mark.parametrize(
    ("key", "guarded"),
    [("1234567890123456", True), ("12345678901234e5", True), ("0000000000000012", True), ("12345678901234f5", False)],
)
def test_an_id_does_not_become_a_number(key, guarded):
    assert rows_of(story(key, "1984"), fields=("id", "title", "revision"))[0][1] == ["'" * guarded + key, "1984", "1"]


def test_a_text_too_long_for_a_cell_goes_on_in_further_columns_and_that_is_said():
    long = story("long", "😀" * 20_000, "a" * 30_000 + "\n\n-" + "b" * 30_000 + " " + "c" * 9_000)
    rows, (note,) = rows_of(story("fits", "x" * 32_767), long, fields=("title", "body", "id"))
    assert rows == [
        ["title", "body", "id", "title_2", "body_2", "body_3"],
        ["x" * 32_767, "", "fits", "", "", ""],
        ["😀" * 16_383, "a" * 30_000 + "\n\n", "long", "😀" * 3_617, "'-" + "b" * 30_000 + " ", "c" * 9_000],
    ]
    assert "the article long" in note and "title_2, body_2, body_3" in note


@given(st.lists(st.tuples(st.sampled_from(["x", "😀", "=", "\n", "a b", "1"]), st.integers(1, 40_000)), max_size=4))
def test_no_text_is_lost_and_no_cell_is_too_long_or_a_formula(runs):
    text = "".join(piece * count for piece, count in runs)
    (_, cells), _ = rows_of(story("a", text))
    assert "".join(cells).replace("'", "") == text
    assert all(len(cell.encode("utf-16-le")) <= 2 * 32_767 and not cell.lstrip().startswith("=") for cell in cells)


@given(HOSTILE)
def test_any_text_stays_in_its_cell_and_on_its_line_and_out_of_the_terminal(text):
    (_, row), _ = rows_of(story("a", text), fields=("title", "id"))
    assert row[1] == "a" and not re.search("[\x00\x1b\x85\r]", row[0])
    archive.write_jsonl([story("a", text)], stream := io.BytesIO(), ["title"])
    (line,) = stream.getvalue().decode().splitlines()
    assert json.loads(line) == {"title": text.replace("\ud800", "?")} and "\x1b" not in line


def test_parquet_has_real_types_and_keeps_the_publisher_s_text():
    dates = ["2026-03-03T09:30:00+03:00", "2026-03-03", "2026-03-03T23:30:00", None]
    articles = [
        story("a", "Half \ud800", published=each, topics=["Ports"], sources={"title": "meta"}) for each in dates
    ]
    archive.write_parquet(articles, stream := io.BytesIO(), archive.FIELDS)
    table = pq.read_table(stream)
    assert table["published_text"].to_pylist() == dates
    moments = [datetime(2026, 3, 3, 6, 30, tzinfo=UTC), None, None, None]
    assert table["published_day"].to_pylist() == [date(2026, 3, 3)] * 3 + [None]
    assert table["published"].to_pylist() == moments and table["taken_down"].type == pa.timestamp("us", "UTC")
    first = table.to_pylist()[0]
    assert (first["topics"], first["sources"], first["first_seen"]) == (["Ports"], [("title", "meta")], START)
    archive.write_parquet([], empty := io.BytesIO(), archive.FIELDS)
    assert pq.read_table(empty).schema == table.schema


def test_row_groups_are_bounded_in_rows_and_in_size(monkeypatch):
    monkeypatch.setattr(_tables, "_GROUP_ROWS", 3)
    articles = [story("a", body="x" * size) for size in (1, 1, 1, 5_000_000, 5_000_000, 1)]
    archive.write_parquet(articles, stream := io.BytesIO(), ["body"])
    facts = pq.ParquetFile(stream).metadata
    assert [facts.row_group(at).num_rows for at in range(facts.num_row_groups)] == [3, 2, 1]


@pytest.fixture(scope="module")
def pageless(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pageless")
    store = open_store(folder / "none.db", create=False)
    yield folder, archive.MarkdownText(Home(folder), store)
    store.close()


@given(HOSTILE)
def test_a_record_s_text_is_no_markup_and_cannot_end_the_front_matter(pageless, text):
    (folder, markdown), article = pageless, story("a", text, text, authors=[text], summary=text)
    archive.write_markdown_files([article], folder, archive.FIELDS, markdown, durable=False)
    (file,) = folder.rglob("*.md")
    _, matter, rest = re.split("(?m)^---\n", whole := file.read_text(encoding="utf-8"))
    assert yaml.safe_load(matter)["authors"] == [text.replace("\ud800", "?")]
    assert kinds_in(rest) <= {"heading_open", "heading_close", "paragraph_open", "paragraph_close", "inline", "text"}
    archive.write_markdown([article], stream := io.BytesIO(), archive.FIELDS, markdown)
    assert not (kinds_in(whole) | kinds_in(stream.getvalue().decode())) & {"html_block", "html_inline", "image"}


@given(HOSTILE, HOSTILE, HOSTILE, st.sampled_from(["{}", "<ul><li>{}</li></ul>", "<blockquote>{}</blockquote>"]))
def test_nor_does_a_page_s_text_become_html_or_an_image(one, two, three, around):
    one, two, three = (escape(each) for each in (one, two, three))
    odd = (
        f'<p>{one}<a href="/a?{two}">{two}a</a>{three}!<a href="/b">b</a><br>{one}</p><pre>{two}\n{three}\n&lt;b></pre>'
    )
    html = paper.story(body=around.format(odd).join([paper.as_html(paper.paragraphs(each)) for each in "ab"]))
    kinds = kinds_in(extract(html, "https://example.org/", markdown=True).body)
    assert not kinds & {"html_block", "html_inline", "image"}


def test_markdown_comes_from_the_stored_page_and_else_from_the_record(newsbeat, store):
    text = paper.as_html(paper.paragraphs("a"))
    html = paper.story(
        body=f'{text}<h2>What next</h2><p>See <a href="/plan">the plan</a> for <b>all</b> of it.</p>{text}'
    )
    page = Page("https://example.org/a", html.encode(), START, 1)
    store.articles.add(story("a", "Ferry <b>", "Plain"), page, Fingerprint(), [])
    store.articles.add(story("b", "Tram", "# One\n\nTwo"), None, Fingerprint(), [])
    out = newsbeat("export", "--format", "markdown").stdout
    assert "\n## What next\n\nSee [the plan](https://example.org/plan) for **all** of it.\n" in out
    assert out.startswith("# Ferry \\<b>\n\n- site: daily\n") and out.endswith("***\n\n\\# One\n\nTwo\n")
    newsbeat("export", "--output", "notes/")
    for name in "ab":
        (file,) = (newsbeat.home.parent / "notes" / "daily").glob(f"*-{name}.md")
        assert file.read_text().endswith("---\n\n" + newsbeat("show", name, "--markdown").stdout)


def test_file_names_are_safe_and_apart(newsbeat, store):
    sites = ["..", "../up", "con", "a:b", "a?b", "Daily", "daily", "я" * 300, "example.org"]
    add(store, *(story("../a" + "." * at, site=site) for at, site in enumerate(sites)))
    newsbeat("export", "--format", "markdown", "--output", "notes")
    files = [each.relative_to(newsbeat.home.parent / "notes") for each in newsbeat.home.parent.rglob("*.md")]
    assert len({each.parent.name.lower() for each in files}) == len(sites)
    assert all(re.fullmatch(r"(?!con/)\w[\w.-]*/[\w-]+\.md", each.as_posix()) for each in files)


@pytest.mark.parametrize("source", ["script", "rule:.text"])
def test_markdown_does_not_bring_back_what_a_script_or_a_former_rule_left_out(newsbeat, store, source):
    page = Page("https://example.org/a", paper.story().encode(), START, 1)
    store.articles.add(story("a", "Ferry", "All that is left", sources={"body": source}), page, Fingerprint(), [])
    assert newsbeat("show", "a", "--markdown").stdout == "# Ferry\n\nAll that is left\n"


CITING = {
    "links": [
        {"url": "https://port.example/a", "text": "=the report"},
        {"url": "https://port.example/b", "text": "@osk"},
    ],
    "images": [{"url": "https://port.example/a.jpg", "caption": "A <b>boat\ud800", "credit": None}],
    "extractor": 2,
}


def test_csv_has_a_line_for_each_link_and_picture():
    (_, row), _ = rows_of(story("a", **CITING), fields=list(CITING))
    links = "'=the report <https://port.example/a>\n'@osk <https://port.example/b>"
    assert (row[0], row[1][:9], row[2]) == (links, "A <b>boat", "2")


def test_parquet_and_pandas_have_them_as_lists_of_objects():
    articles = [story("a", **CITING), story("b")]
    archive.write_parquet(articles, stream := io.BytesIO(), list(CITING))
    first, second = pq.ParquetFile(stream).read(use_threads=False).to_pylist()
    assert first == CITING | {"images": [CITING["images"][0] | {"caption": "A <b>boat?"}]}
    assert second == {"links": [], "images": [], "extractor": None}
    frame = _tables.data_frame(articles, list(CITING))
    assert frame.links[0] == CITING["links"] and frame.extractor.isna().tolist() == [False, True]


def test_markdown_has_them_as_text():
    archive.write_markdown([story("a", "Ferry", **CITING)], stream := io.BytesIO(), list(CITING), None)
    text = stream.getvalue().decode()
    assert "https://port.example/a.jpg" in text and not {"html_inline", "image"} & kinds_in(text)
