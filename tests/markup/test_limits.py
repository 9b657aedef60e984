import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import MarkupError
from newsbeat.markup import parse, parse_again, unescape
from newsbeat.markup._rehearsal import rehearse


def numbered(pattern, count):
    return "".join(pattern.replace("#", str(number)) for number in range(count))


NESTED, COPIED = "nested too deeply", "copy more than"
REOPENED = "<p>" + numbered("<b x=#>", 1000) + "<p>x" * 2000
REFUSED = {
    "plain nesting": ("<div>" * 50_000, NESTED),
    "closed by other names": ("<DIV></x>" * 50_000, NESTED),
    "closed in comments": ("<div><!-- </div> -->" * 50_000, NESTED),
    "closed in attributes": ('<div title="</div>">' * 50_000, NESTED),
    "closers that a block stops": ("<span><div></span>" * 50_000, NESTED),
    "closers that a cell stops": ("<div><table><td></div>" * 20_000, NESTED),
    "wide at depth": ("<div>" * 9000 + "<div></div>" * 50_000, NESTED),
    "shapes left open": ("<svg>" + "<path>" * 50_000, NESTED),
    "void only in HTML": ("<math>" + "<input>" * 50_000, NESTED),
    "raw text only in HTML": ("<svg><style>" + "<g>" * 50_000, NESTED),
    "self-closed in HTML": ("<div/>" * 50_000, NESTED),
    "items and terms in turn": ("<li><dd>" * 30_000, NESTED),
    "framesets": ("<a><frameset></a>" * 30_000, NESTED),
    "out of a drawing by an end tag": ("<hr><svg></p><g>" * 30_000, NESTED),
    "framesets behind a title": ("<frameset><title>" * 30_000, NESTED),
    "a drawing's name in a formula": ("<math><desc><script/>" * 30_000, NESTED),
    "reopened past a drawing's name": (numbered("<desc><b x=#><p>", 3000), "steps"),
    "selects that end each other": ("<select><div><ul>" * 30_000, NESTED),
    "paragraphs ended by a rule": ("<x-y><p><hr>" * 30_000, NESTED),
    "terms ended by ruby": ("<rt><ruby><dt>" * 30_000, NESTED),
    "a list left open in noscript": ("<noscript><ul></noscript>" * 30_000, NESTED),
    "templates": ("<template>" * 50_000, NESTED),
    "reopened formatting": (REOPENED, "steps"),
    "behind a false script": ("<!-- <script> -->" + REOPENED, "steps"),
    "a little formatting, often": ("<p>" + numbered("<b x=#>", 10) + "<p>x" * 25_000, "200,000 elements"),
    "reopened by tables": (numbered("<b x=#><table>x", 3000), "steps"),
    "reopened by rows": ("<table>" + numbered("<b x=#><tr>x", 3000), "steps"),
    "a reopened long link": (f'<p><a href="{"a" * 200_000}">' + "<p>x" * 5000, COPIED),
    "texts joined before a table": ("<table>" + f"{'x' * 100}<!---->" * 9000, COPIED),
    "texts joined across stray tags": (f"{'x' * 100}</x a=b>" * 9000, COPIED),
    "attributes": (f"<p {numbered('a# ', 50_000)}>", "2,000 attributes"),
    "attributes behind a bracket": (f'<p x=">" {numbered("a# ", 50_000)}>', "2,000 attributes"),
    "repeated bodies": (numbered("<body a#>", 30_000), "steps|different names"),
    "names": (numbered("<x#></x#>", 30_000), "20,000 different names"),
    "tiny elements": ("<br>" * 250_000, "200,000 elements"),
}
SLOPPY = {
    "paragraphs": "<p>text<br><img src=x>",
    "fonts": "<p><font face=Arial>text",
    "items": "<li><a href=/x>text",
    "options": "<option>text",
    "cells": "<table><tr><td><b>text<td>text<tr><td><p>text</table>",
    "misnested": "<div><b><i>text</b></i></div>",
    "icons": "<svg><path d='M0 0'/><title>text</title></svg>",
    "code": "<script>if (a<b) write('<div><div>')</script>",
}


@pytest.mark.parametrize("name", REFUSED)
def test_markup_that_would_stall_or_swell_the_parser_is_refused_with_its_limit(name):
    html, limit = REFUSED[name]
    with pytest.raises(MarkupError, match=f"({limit}).*max_size"):
        parse(html.encode())


@pytest.mark.parametrize("name", SLOPPY)
def test_sloppy_markup_is_not_taken_for_nesting_however_long_it_goes_on(name):
    assert rehearse(SLOPPY[name].encode() * 2000, 1).depth < 10


def test_a_long_page_with_many_unclosed_paragraphs_is_parsed():
    assert len(parse(b"<p>text<br><img src=x>" * 10_000).css("p")) == 10_000


def test_a_larger_max_size_raises_the_limits_and_a_smaller_one_does_not_lower_them():
    html = f"<p {numbered('a# ', 3000)}>{'text ' * 50_000}".encode()
    with pytest.raises(MarkupError, match="2,000 attributes"):
        parse(html)
    assert len(parse(html, 20_000_000).css_first("p").attributes) == 3000
    assert len(parse(b"<br>" * 25_000, 200_000).css("br")) == 25_000


def test_a_stored_page_is_read_whatever_the_limits_are_now():
    assert len(parse_again(b"<br>" * 201_000).css("br")) == 201_000


PIECES = "<p> </p> <b> </b> <a> </a> <div> </div> <table> </table> <td> <tr> <li> <svg> </svg> <form> </form> x".split()


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6))
def test_the_rehearsal_foresees_the_depth_of_repeated_markup(pieces):
    html = "".join(pieces).encode() * 100
    level, depth = [parse_again(html).root], 0
    while level := [child for node in level for child in node.iter()]:
        depth += 1
    assert depth <= 4 * rehearse(html, 1).depth + 10


def test_an_entity_of_thousands_of_digits_is_no_character():
    assert unescape("a&#" + "9" * 5000 + ";&amp;") == "a\ufffd&"
