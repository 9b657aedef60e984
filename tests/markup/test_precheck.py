import random
import re
from itertools import islice, product
from string import ascii_lowercase, digits

import pytest

from newsbeat.markup import _precheck
from newsbeat.markup._precheck import passes_precheck


def left_open(tag, separator):
    return "".join(f"<p><{tag}{separator}id={number}>x" for number in range(1000)).encode()


@pytest.mark.parametrize("separator", " \t\n\f\r/")
def test_formatting_that_is_left_open_is_noticed_however_it_is_spelt(separator):
    assert passes_precheck(left_open("span", separator))
    for name in "b big code em font i nobr s small strike strong tt u".split():
        for tag in (name, name.upper(), name.title(), name.title().swapcase()):
            assert not passes_precheck(left_open(tag, separator)), tag


def names(count, start=0):
    return " ".join(f"a{number}" for number in range(start, start + count))


@pytest.mark.parametrize("value", ['=">"', "='>'", '=\n"\'>"', " = '\">'", '="a>b>c"'])
def test_a_bracket_in_a_value_does_not_hide_how_long_its_tag_is(value):
    tag = "<p " + "".join(f"{names(50, start)} b{start}{value} " for start in range(0, 50_000, 50)) + ">"
    assert not passes_precheck(("<p>text</p>" * 2000 + tag).encode())


def test_attributes_that_gather_on_one_element_are_counted_together():
    def page(tag):
        return "".join(f"<{tag} {names(100, start)}>" for start in range(0, 60_000, 100)).encode()

    assert passes_precheck(page("div"))
    assert not passes_precheck(page("body")) and not passes_precheck(page("HTML"))


def test_they_are_counted_together_beside_a_tag_that_may_be_long_too():
    bodies = "".join(f"<body {names(12, start)}>" for start in range(0, 60_000, 12))
    assert not passes_precheck(f"{bodies}<img src='{'x' * 200_000}'>".encode())


def test_formatting_is_noticed_behind_a_long_style():
    assert not passes_precheck(b"<style>" + b"a > b { c: d }" * 20_000 + b"</style>" + left_open("b", " "))


def test_very_many_attributes_are_noticed_though_each_tag_has_few():
    assert not passes_precheck("".join(f"<br {names(12, start)}>" for start in range(0, 200_000, 12)).encode())


def test_each_tag_lies_within_a_span_however_it_is_quoted(monkeypatch):
    monkeypatch.setattr(_precheck, "_STEP", 7)
    chance, pieces = random.Random(1), [b"<a", b"</a", b" b", b"=", b"=", b'"', b"'", b">", b">", b" ", b"/", b"text"]
    for _ in range(3000):
        markup = b"".join(chance.choices(pieces, k=30))
        spans = list(_precheck._spans_with_tags(markup))
        for opening in re.finditer(b"<", markup):
            first, last = _precheck._TAG.match(markup, opening.start()).span()
            assert any(start <= first and last <= end for start, end in spans), markup


def test_a_long_text_counts_against_a_table_after_it_but_not_against_one_before_it():
    text, table = b"x" * 1_000_000, b"<table>" + b"y<!---->" * 9000
    assert not passes_precheck(text + table)
    assert passes_precheck(table + text)


def test_the_times_for_long_tags_and_for_many_attributes_add_up():
    names = map("".join, product(ascii_lowercase + digits + "-_.:;!?+*#@$%^~|{}[]()", repeat=3))
    page = "".join(f"<p {' '.join(islice(names, 11_000))}>" for _ in range(12))
    assert not passes_precheck(page.encode())
