import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from newsbeat.errors import MarkupError
from newsbeat.markup import WouldBlockError, _limits, nonblocking, parse, parse_again, unescape
from newsbeat.markup._precheck import passes_precheck

LONG, TOO_LONG = b"<br>" * 25_000, b"<br>" * 250_000  # both fail the precheck


def numbered(pattern, count):
    return "".join(pattern.replace("#", str(number)) for number in range(count))


NESTED, SLOW, SWOLLEN = "20,000 levels", "s of CPU time", "300 MB of memory"
REOPENED = "<p>" + numbered("<b x=#>", 1000) + "<p>x" * 2000
REFUSED = {
    "plain nesting": ("<div>" * 50_000, SLOW),
    "closed by other names": ("<DIV></x>" * 50_000, SLOW),
    "closed in comments": ("<div><!-- </div> -->" * 50_000, SLOW),
    "closed in attributes": ('<div title="</div>">' * 50_000, SLOW),
    "closers that a block stops": ("<span><div></span>" * 50_000, SLOW),
    "closers that a cell stops": ("<div><table><td></div>" * 20_000, NESTED),
    "wide at depth": ("<div>" * 9000 + "<div></div>" * 50_000, SLOW),
    "shapes left open": ("<svg>" + "<path>" * 50_000, NESTED),
    "void only in HTML": ("<math>" + "<input>" * 50_000, NESTED),
    "raw text only in HTML": ("<svg><style>" + "<g>" * 50_000, NESTED),
    "self-closed in HTML": ("<div/>" * 50_000, SLOW),
    "items and terms in turn": ("<li><dd>" * 30_000, SLOW),
    "framesets": ("<a><frameset></a>" * 30_000, NESTED),
    "out of a drawing by an end tag": ("<hr><svg></p><g>" * 30_000, SLOW),
    "framesets behind a title": ("<frameset><title>" * 30_000, NESTED),
    "a drawing's name in a formula": ("<math><desc><script/>" * 30_000, NESTED),
    "reopened past a drawing's name": (numbered("<desc><b x=#><p>", 3000), SWOLLEN),
    "selects that end each other": ("<select><div><ul>" * 30_000, SLOW),
    "paragraphs ended by a rule": ("<x-y><p><hr>" * 30_000, SLOW),
    "terms ended by ruby": ("<rt><ruby><dt>" * 30_000, SLOW),
    "a list left open in noscript": ("<noscript><ul></noscript>" * 30_000, SLOW),
    "templates": ("<template>" * 50_000, NESTED),
    "reopened formatting": (REOPENED, SWOLLEN),
    "behind a false script": ("<!-- <script> -->" + REOPENED, SWOLLEN),
    "a little formatting, often": ("<p>" + numbered("<b x=#>", 10) + "<p>x" * 25_000, "200,000 elements"),
    "reopened by tables": (numbered("<b x=#><table>x", 3000), SWOLLEN),
    "reopened by rows": ("<table>" + numbered("<b x=#><tr>x", 3000), SWOLLEN),
    "a reopened long link": (f'<p><a href="{"a" * 200_000}">' + "<p>x" * 5000, SWOLLEN),
    "texts joined before a table": ("<table>" + f"{'x' * 100}<!---->" * 9000, SWOLLEN),
    "texts joined across stray tags": (f"{'x' * 100}</x a=b>" * 9000, SWOLLEN),
    "attributes": (f"<p {numbered('a# ', 50_000)}>", SLOW),
    "attributes behind a bracket": (f'<p x=">" {numbered("a# ", 50_000)}>', SLOW),
    "repeated bodies": (numbered("<body a#>", 30_000), SLOW),
    "names": (numbered("<x#></x#>", 150_000), SLOW),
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
def test_markup_that_would_stall_or_swell_the_parser_is_refused_with_its_limit(name, monkeypatch):
    html, limit = REFUSED[name]
    monkeypatch.setattr(_limits, "_MAX_CPU", 0.2 if limit == SLOW else 50)  # so that the machine's speed is no matter
    with pytest.raises(MarkupError, match=f"{limit}.*max_size"):
        parse(html.encode())


@pytest.mark.parametrize("name", SLOPPY)
def test_sloppy_markup_is_not_taken_for_nesting_however_long_it_goes_on(name, monkeypatch):
    monkeypatch.setattr(_limits, "_MAX_DEPTH", 10)
    _limits.check_limits(SLOPPY[name].encode() * 2000, 1)


def test_a_long_page_with_many_unclosed_paragraphs_is_parsed():
    assert len(parse(b"<p>text<br><img src=x>" * 10_000).css("p")) == 10_000


def test_a_larger_max_size_raises_the_limits_and_a_smaller_one_does_not_lower_them():
    with pytest.raises(MarkupError, match="200,000 elements"):
        parse(TOO_LONG)
    assert len(parse(TOO_LONG, 30_000_000).css("br")) == 250_000
    assert len(parse(LONG, 200_000).css("br")) == len(parse(LONG, 10**30).css("br")) == 25_000


def test_a_stored_page_is_read_whatever_the_limits_are_now():
    assert len(parse_again(b"<br>" * 201_000).css("br")) == 201_000


def test_only_a_page_that_fails_the_precheck_would_block():
    with nonblocking():
        assert parse(b"<p>text").css("p")
        with pytest.raises(WouldBlockError):
            parse(LONG)
    assert not passes_precheck(LONG) and parse(LONG)


def test_threads_each_get_the_verdict_on_their_own_page():
    with ThreadPoolExecutor(4) as threads:
        parses = [threads.submit(parse, html) for html in [LONG, TOO_LONG] * 3]
    assert [type(each.exception()) for each in parses] == [type(None), MarkupError] * 3


def test_one_child_serves_page_after_page_and_is_replaced_if_it_is_killed():
    parse(LONG)
    child = _limits._PARSER._child
    parse(LONG)
    assert _limits._PARSER._child is child
    child.kill()
    assert parse(LONG) and _limits._PARSER._child.is_alive


HOSTS = {
    "without a main guard": "",
    "that forks": "check()\nif not os.fork():\n    check(); sys.exit()\ncheck(); assert not os.wait()[1]",
    "that ignores its children": "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
    "without standard input": "os.close(0)",
    "that embeds Python": "sys.executable = ''",
    "that is frozen": "sys.frozen = True",
}
EXTRACTING = """
import os, signal, sys, newsbeat
def check():
    assert newsbeat.extract("<title>A long page</title>" + "<br>" * 25_000).title == "A long page"
    try:
        newsbeat.extract("<g>" * 25_000)
    except newsbeat.NewsbeatError as error:
        assert "20,000 levels" in str(error)
    else:
        sys.exit("not refused")
%s
check()
"""


@pytest.mark.parametrize("host", HOSTS)
def test_the_limits_hold_in_a_host_program(host):
    program = EXTRACTING % HOSTS[host]
    ended = subprocess.run([sys.executable, "-X", "dev", "-c", program], capture_output=True, text=True, timeout=100)
    assert ended.returncode == 0, ended.stderr
    assert ended.stderr.count("\n") == ended.stderr.count("no limit on time or memory") == ("frozen" in host)


def test_an_entity_of_thousands_of_digits_is_no_character():
    assert unescape("a&#" + "9" * 5000 + ";&amp;") == "a\ufffd&"
