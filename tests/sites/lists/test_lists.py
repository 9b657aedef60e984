import csv
import io
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.sites.lists import ListedSite, Unreadable, read_list

A, B = "https://a.example/feed", "https://b.example/"


def addresses(text):
    found = read_list(text if isinstance(text, bytes) else text.encode())
    assert all(isinstance(each, ListedSite) for each in found), found
    return [each.address for each in found]


def opml(body, before=""):
    return f'<?xml version="1.0"?>{before}\n<opml><head><url>https://reader.example/</url></head><body>\n{body}\n</body></opml>'


@pytest.mark.parametrize(
    "outline",
    [
        f'<outline text="Q & A" xmlUrl="{A}"/>',
        f'<outline text="The "Daily" > all" xmlUrl="{A}" />',
        f'<outline text="12" records" description="<a href="{B}" title="b">b</a><br/><!-- x" xmlUrl="{A}"/>',
        f'<outline text="left open xmlUrl="{A}"/>',
        f"<OUTLINE XMLURL = ' {A} '></OUTLINE>",
        f"<outline xmlUrl={A} text=Daily>",
        f'<outline htmlUrl="{B}"\n xmlurl="{A}"type="rss"/>',
        f'<outline type="link" url="{A}"/>',
        f'<outline xmlUrl="" htmlUrl="{A}"/>',
        f'<outline xmlUrl="feed:{A}"/>',
        f'<outline text="News"><outline type="rss" text="Local"><outline xmlUrl="{A}"/></outline></outline>',
        f'<!-- <outline xmlUrl="{B}"/> -->\n<outline xmlUrl="{A}"/><outline isComment="true" xmlUrl="{B}"/>',
    ],
)
def test_an_untidy_outline_gives_its_feed(outline):
    assert addresses(opml(outline)) == [A]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (f"{A}?a=1&copy=2&reg=3", f"{A}?a=1&copy=2&reg=3"),
        (f"{A}?a=1&amp;b=2&#38;c=3&amp;amp;d=4", f"{A}?a=1&b=2&c=3&d=4"),
        ("feed://a.example/rss", "http://a.example/rss"),
    ],
)
def test_an_outlines_address_is_read_as_it_was_meant(written, meant):
    assert addresses(opml(f'<outline xmlUrl="{written}"/>')) == [meant]


def test_entities_are_not_expanded_and_bad_outlines_are_named_by_line():
    doctype = f"<!DOCTYPE opml [<!ENTITY x \"<outline xmlUrl='{B}'/>\">]>"
    body = (
        f'<outline xmlUrl="{A}&x;"/>\n<outline type="rss"/>\n<outline text="&x;" xmlUrl="{A}"/>\n<outline xmlUrl="{B}f'
    )
    found = read_list(opml(body, doctype).partition("\n</body>")[0].encode())
    assert [each.line for each in found if isinstance(each, Unreadable)] == [3, 4, 6]
    assert [each for each in found if isinstance(each, ListedSite)] == [ListedSite(5, A, "&x;")]


@pytest.mark.parametrize(
    "text",
    [
        f"name,url\nDaily,{A}\nWeekly,{B}",
        f"sep=;\r\nNAME;Adresse\r\nDaily, the;{A}\r\n;\r\n\r\nWeekly;{B}\r\n",
        f"Our sites\t\nSource\tthe wiki\n\t\nНазвание\tСсылка\nDaily\t{A}\nWeekly\t{B}",
        f"Daily,{A}\nWeekly,{B}",
        f"Name; URL\n; {A}\n#1 Week\0ly; {B}",
        f"{A},Daily\n{B},Weekly",
        f"Jina,Anwani\nDaily,{A}\nWeekly,{B}",
        f"#,Who,Where\n1,Daily.com,{A}\n2,Weekly.org,{B}",
        f"Name,Site,Link\nDaily,Daily.com,{A}\nWeekly,Weekly.org,{B}",
        f"Logo URL,Website,RSS\n{B}1.png,{B}home,{A}\n{B}2.png,{B},",
        f'name,url\nDaily,"=HYPERLINK(""{A}"",""Daily"")"\nWeekly,=HYPERLINK("{B}")',
        f'name,url\n"Daily,{A}\n"Weekly",{B}',
        f'name,url,note\nDaily,{A},"two\nlines"\nname,url,note\nWeekly,{B},',
        f"Watch list, spring\nURL\n{A}\n{B}",
        f'"url"\n"{A}"\n"{B}"',
        f"| Name | URL |\n| --- | --- |\n| Daily | {A} |\n| Weekly | {B} |",
        f"{A}, {B}",
        f"# ours, and theirs\n\n- {A}  # good, daily\n// {B}old\n2. <{B}> moved from {A}/old",
        f"* [Daily]({A})\nThe Weekly: {B}.",
        f"{A} good, and daily\n{B} slow, but sound",
    ],
)
def test_the_addresses_of_a_sheet_or_a_list_are_found(text):
    assert addresses(text) == [A, B]


@pytest.mark.parametrize(
    "url", [f"{B}news/0,114.html", f"{B}?cat=1,2", f"{B}rss;lang=en", f"{B}wiki/A_(b)", f"{B}world news.xml"]
)
def test_punctuation_within_an_address_does_not_split_it(url):
    assert addresses(url) == [url] and addresses(f"{A}\n{url}") == [A, url]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_names_are_read_in_a_spreadsheets_encoding(encoding):
    text = "Название издания;Название;Адрес\r\n;Вечерние новости;www.a.example\r\n"
    assert read_list(text.encode(encoding)) == [ListedSite(2, "www.a.example", "Вечерние новости")]


def test_only_a_column_of_site_names_gives_titles_and_shared_ones_are_dropped():
    text = f"Contact name,Site name,URL\nAnn,Daily,{A}\nBo,Wire,{B}1\nCy,Wire,{B}2"
    assert [each.title for each in read_list(text.encode())] == ["Daily", "", ""]


@pytest.mark.parametrize(
    "bad", ["soon", "bad url", "3.14", "notes.docx", "desk@a.example", "htp:/a.example", "ftp://a.example/"]
)
@pytest.mark.parametrize("form", ["{}\n\n{}", "name,url\nDaily,{}\nWeekly,{}"])
def test_what_is_no_address_is_named_by_its_line(bad, form):
    first, second = read_list(form.format(bad, B).encode())
    assert isinstance(first, Unreadable) and first.line == 1 + ("," in form)
    assert (second.line, second.address) == (3, B)


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"PK\x03\x04...", "as CSV"),
        (b"\xd0\xcf\x11\xe0...", "as .xlsx or CSV"),
        (b"<html><a>", "a page"),
        (A.encode("utf-16-le"), "not text"),
    ],
)
def test_a_file_that_is_no_list_is_refused_with_advice(data, advice):
    with pytest.raises(ValueError, match=advice):
        read_list(data)


# Two slashes would begin a remark.
TITLES = st.lists(
    st.text("ab é&<>\"',;\t=/", max_size=12).filter(lambda title: "//" not in title), min_size=1, max_size=5
)


@given(TITLES, st.sampled_from(",;\t"), st.booleans())
def test_whatever_a_csv_writer_saves_is_read_back(titles, delimiter, header):
    rows, saved = [(title, f"{B}{number}") for number, title in enumerate(titles)], io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([("name", "url")] * header + rows)
    assert addresses(saved.getvalue()) == [url for _, url in rows]


@given(TITLES, st.sampled_from([quoteattr, '"{}"'.format]))
def test_no_title_hides_a_feed_whether_it_is_escaped_or_not(titles, quoted):
    body = "".join(f'<outline text={quoted(title)} xmlUrl="{B}{n}"/>' for n, title in enumerate(titles))
    assert addresses(opml(body)) == [f"{B}{n}" for n in range(len(titles))]


@given(st.lists(st.sampled_from([*'",;\t\n\r #=>', A, "url", "a.org", "sep=", "<outline ", "xmlUrl=", "<!--"])))
def test_any_text_gives_lines_that_exist(parts):
    text = "".join(parts)
    assert all(1 <= each.line <= len(text.splitlines()) for each in read_list(text.encode()))


def test_an_outline_with_thousands_of_open_quotes_does_not_hide_the_next():
    odd = "<outline " + 'text="a ' * 50_000
    found = read_list(f'<opml>{odd}<outline xmlUrl="https://daily.example/feed"/>'.encode())
    assert found[-1].address == "https://daily.example/feed"


@pytest.mark.parametrize("end", ["", "\nd.example, e.example"])
def test_a_list_may_have_several_addresses_on_a_line(end):
    assert addresses(f"{A}, {B}\nhttps://c.example/,{B}x{end}") == [
        A,
        B,
        "https://c.example/",
        f"{B}x",
        *end.replace(",", "").split(),
    ]


def test_a_host_name_beside_its_address_is_no_second_site():
    assert addresses(f"a.example,{A}\nb.example,{B}") == [A, B]
