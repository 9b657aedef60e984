import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl import Response
from newsbeat.markup import parse

RUSSIAN = "Паром снова ходит на дальние острова, сообщили вчера вечером в управлении городского порта."
CHINESE = "渡轮服务恢复，港务局昨天晚上宣布了新的时间表和票价，居民对此表示欢迎。"


def to_utf8(body, content_type=""):
    return Response(200, {"Content-Type": content_type}, body).utf8


@pytest.mark.parametrize(
    ("text", "codec", "header", "tag"),
    [
        pytest.param(RUSSIAN, "utf-8-sig", "koi8-r", "koi8-r", id="a mark beats all"),
        pytest.param(RUSSIAN, "utf-16", "utf-8", "", id="a wide mark too"),
        pytest.param(RUSSIAN, "utf-8", "", "", id="undeclared UTF-8"),
        pytest.param(RUSSIAN, "cp1251", "windows-1251", "utf-8", id="the header beats the tag"),
        pytest.param(RUSSIAN, "koi8-r", "", "KOI8-R", id="the tag"),
        pytest.param(RUSSIAN, "koi8-r", "nonsense", "koi8-r", id="an unknown label is passed over"),
        pytest.param(RUSSIAN, "cp1251", "hex", "", id="so is a codec that is no charset"),
        pytest.param(RUSSIAN, "cp1251", "", "", id="detected"),
        pytest.param(CHINESE, "gbk", "", "", id="detected Chinese"),
        pytest.param("镕😀", "gb18030", "", "gb2312", id="GB2312 is GB18030"),
        pytest.param("“quoted” €", "cp1252", "iso-8859-1", "", id="Latin-1 is windows-1252"),
        pytest.param("①髙", "cp932", "shift_jis", "", id="Shift_JIS has Microsoft's additions"),
        pytest.param("フェリー", "iso2022_jp", "", "iso-2022-jp", id="seven-bit Japanese"),
    ],
)
def test_the_order_of_evidence(text, codec, header, tag):
    document = f"<html><head>{tag and f'<meta charset={tag}>'}</head><p>{text}</p>"
    assert to_utf8(document.encode(codec), header and f"text/html; charset={header}").decode() == document


def test_a_tag_in_a_comment_declares_nothing():
    document = f'<!-- <meta charset="utf-8"> --><meta charset="windows-1251">{RUSSIAN}'
    assert to_utf8(document.encode("cp1251")).decode() == document


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "text/html; charset=koi8-r"}])
def test_text_from_a_hook_is_not_decoded_a_second_time(headers):
    document = f'<meta charset="windows-1251">{RUSSIAN}'
    given = Response(200, headers, document)
    assert given.is_html and given.text == Response(200, given.headers, given.body).text == document


def test_links_are_read_in_an_encoding_that_python_lacks():
    headers = {"Content-Type": "text/html; charset=x-user-defined"}
    page = Response(200, headers, b'<a href="/a?b=&eacute;">A</a>', url="https://a.example/")
    assert [link.url for link in page.links] == ["https://a.example/a?b=%C3%A9"]


@given(st.binary(max_size=60), st.sampled_from(["gbk", "utf-16", "replacement", "x-user-defined", "big5", "idna", ""]))
def test_any_bytes_become_utf8(data, label):
    result = to_utf8(data, f"text/html; charset={label}")
    assert result.decode().encode() == result


@pytest.mark.parametrize("bad", [b"\xff", b"\xc3", b"\xe2\x82", b"\xed\xa0\x80", b"\xf0\x9f\x98", b"\x80\x80"])
def test_a_tree_has_invalid_bytes_replaced_as_the_text_has(bad):
    body = b"\xef\xbb\xbf<title>#</title><p class='#' #=a>caf#&amp;#<b>#</b><script>#</script>#".replace(b"#", bad)
    response = Response(200, {"Content-Type": "text/html"}, body)
    assert response.tree.html == parse(response.utf8).html
