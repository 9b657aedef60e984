import pytest

from newsbeat.extraction.language._codes import locale_of


@pytest.mark.parametrize(
    ("tag", "language", "region"),
    [("pt-BR", "pt", "BR"), (" en_us.UTF-8", "en", "US"), ("zh-Hant-TW", "zh", "TW"), ("es-419", "es", ""),
     ("de, en", "de", ""), ("ger", "de", ""), ("ENG", "en", ""), ("iw", "he", ""), ("fil", "tl", ""), ("nob", "nb", ""),
     ("ckb", "ckb", "")],
)  # fmt: skip
def test_a_tag_gives_the_shortest_code_of_its_language_and_its_region(tag, language, region):
    assert locale_of(tag) == (language, region)


@pytest.mark.parametrize("tag", ["", "utf-8", "UTF8", "iso-8859-1", "gbk", "ltr", "und", "zxx", "us", "cn", "{{lang}}"])
def test_what_names_no_language_gives_none(tag):
    assert locale_of(tag) is None
