import pytest

from newsbeat.markup._precheck import passes_precheck


def left_open(tag, separator):
    return "".join(f"<p><{tag}{separator}id={number}>x" for number in range(1000)).encode()


@pytest.mark.parametrize("separator", " \t\n\f\r/")
def test_formatting_that_is_left_open_is_noticed_however_it_is_spelt(separator):
    assert passes_precheck(left_open("span", separator))
    for name in "b big code em font i nobr s small strike strong tt u".split():
        for tag in (name, name.upper(), name.title(), name.title().swapcase()):
            assert not passes_precheck(left_open(tag, separator)), tag
