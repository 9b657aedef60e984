import pytest

from newsbeat.markup._precheck import _has_few_attributes, passes_precheck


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


def test_very_many_attributes_are_noticed_though_each_tag_has_few():
    assert not passes_precheck("".join(f"<br {names(12, start)}>" for start in range(0, 200_000, 12)).encode())


def test_a_long_script_counts_as_no_tag():
    script = "<script>" + "a = b " * 200_000 + "</script>"
    assert _has_few_attributes(("<p class='a'>text</p>" * 2000 + script + "<p>text").encode())


def test_a_long_text_counts_against_a_table_after_it_but_not_against_one_before_it():
    text, table = b"x" * 1_000_000, b"<table>" + b"y<!---->" * 9000
    assert not passes_precheck(text + table)
    assert passes_precheck(table + text)
