"""Rewrites the years of calendars that have the Gregorian months and days: Japanese eras, Minguo and Thai Buddhist."""

from newsbeat.extraction.dates._moment import Conventions
from newsbeat.text.lazy_patterns import compile_lazily

# What a year of each era is short of the Gregorian one.
_ERAS = {
    "令和": 2018, "㋿": 2018, "R": 2018, "平成": 1988, "㍻": 1988, "H": 1988, "昭和": 1925,
    "民國": 1911, "民国": 1911, "中華民國": 1911, "中华民国": 1911,
}  # fmt: skip
MINGUO_ERA = _ERAS["民國"]
BUDDHIST_ERA = -543

_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九元", "0001234567891")
_HAN_NUMBER = "[〇○零一二三四五六七八九十廿卅百元]"
_IN_HAN_NUMERALS = compile_lazily(rf"({_HAN_NUMBER}{{1,5}})年({_HAN_NUMBER}{{1,2}})月({_HAN_NUMBER}{{1,3}})日")
_PLACE_VALUES = compile_lazily(r"(?:(\d)百)?(?:(\d?)(十))?0?(\d)?")
_BOTH_YEARS = compile_lazily(  # 令和8年(2026年)6月 and 2026(令和8)年6月
    r"(?:[(（] ?((?:19|20)\d\d) ?[年년]? ?[)）]|(?<=(?:19|20)\d\d)年? ?[(（][^()（）]{2,9}[)）])"
    r" ?[年년]? ?(?=[01]?\d ?[月월])"
)
_OF_AN_ERA = compile_lazily(
    rf"(?<![A-Za-z])(?P<era>{'|'.join(_ERAS)}) ?(?P<year>\d{{1,3}}|元)(?= ?[年./-] ?[01]?\d ?[月./-] ?[0-3]?\d(?!\d))"
)
_BARE_MINGUO = compile_lazily(
    r"(?<![\dA-Za-z./-])1[0-4]\d(?= ?(?:年 ?[01]?\d ?月|([./-])[01]?\d\1[0-3]?\d(?![\d./-])))"
)
_HAN = compile_lazily("[\u32ff-\u9fff]")
_THAI_SHORT_YEAR = compile_lazily(
    r"(\d ?[\u0e01-\u0e4e]{1,3}\.[\u0e01-\u0e4e]\.? ?|\d [\u0e01-\u0e4e]{3,8}(?:คม|ยน|พันธ์) )([4-9]\d)(?![\d:]|\.\d)"
)
_THAI_SHORT_FIGURES = compile_lazily(r"(?<![\d./-])([0-3]?\d([/.-])[01]?\d\2)([5-8]\d)(?![\d:/-]|\.\d)")


def with_gregorian_years(text: str, conventions: Conventions) -> str:
    """A Buddhist year only gets its century, since `whole_year` tells it by its size."""
    language = conventions.language
    highest = "" if text.isascii() else max(text)
    has_han = highest >= "\u32ff" and bool(_HAN.search(text))
    if has_han or "년" in text:
        text = _IN_HAN_NUMERALS.sub(lambda found: "{}年{}月{}日".format(*map(_number, found.groups())), text)
        text = _BOTH_YEARS.sub(lambda found: f" {found[1]}年" if found[1] else "年", text)
    if has_han or language == "ja":
        text = _OF_AN_ERA.sub(lambda found: f" {_ERAS[found['era']] + _number(found['year'])}", text)
    if language == "zh" or (has_han and language != "ja"):
        text = _BARE_MINGUO.sub(lambda found: str(MINGUO_ERA + int(found[0])), text)
    if language == "th":
        text = _THAI_SHORT_FIGURES.sub(r"\g<1>25\3", text)
    if highest >= "\u0e01":
        text = _THAI_SHORT_YEAR.sub(lambda found: f"{found[1].rstrip()} 25{found[2]}", text)
    return text


def _number(written: str) -> int:
    """Digit by digit, as 二〇二六, or with its tens and hundreds, as 二十五."""
    digits = written.replace("廿", "二十").replace("卅", "三十").translate(_HAN_DIGITS)
    if digits.isdigit():
        return int(digits)
    hundreds, tens, ten, ones = found.groups() if (found := _PLACE_VALUES.fullmatch(digits)) else (0, 0, 0, 0)
    return 100 * int(hundreds or 0) + 10 * int(tens or bool(ten)) + int(ones or 0)
