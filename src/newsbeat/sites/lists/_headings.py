"""What the heading of a column says about it."""

import re
import unicodedata
from enum import IntEnum


class Heading(IntEnum):
    """Of two columns with addresses, the higher is used."""

    ASIDE = 0
    UNKNOWN = 1
    ADDRESS = 2
    FEED = 3


def _words(text: str) -> list[str]:
    plain = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", plain.casefold())


_WORDS = {
    Heading.ASIDE: "logo icon favicon image photo twitter facebook instagram linkedin wikipedia contact mail old",
    Heading.FEED: "feed feeds feedurl xmlurl rssurl rss atom sitemap flux лента фид",
    Heading.ADDRESS: """url urls uri htmlurl siteurl address addresses link links site sites website websites web
        homepage domain domains start adresse adressen webadresse webseite internetadresse lien dirección enlace sitio
        endereço indirizzo sito adres adress osoite odkaz strona адрес адреса ссылка сайт посилання διεύθυνση
        رابط الرابط الموقع آدرس כתובת 网址 網址 链接 网站 アドレス リンク サイト 주소 링크""",
}
_MEANINGS = {heading: frozenset(_words(words)) for heading, words in _WORDS.items()}
# Best first. The last of these are names only where the column holds no addresses.
_NAMES = _words(
    """name sitename nom nombre nome naam namn navn nimi nazwa název név ad isim название имя назва όνομα الاسم نام שם
    名称 名稱 名前 名字 이름 title titel titre título titolo tytuł bezeichnung タイトル 标题 제목 publication outlet
    publisher newspaper paper source medium zeitung quelle journal издание site website feed"""
)
_ABOUT_A_SITE = frozenset(_NAMES) | {"de", "del", "du", "do", "of", "the", "news", "media", "display", "short"}
_MOST_WORDS = 4


def meaning_of(heading: str) -> Heading:
    words = _words(heading)
    if len(words) > _MOST_WORDS or "://" in heading:
        return Heading.UNKNOWN
    return next((meaning for meaning, known in _MEANINGS.items() if known.intersection(words)), Heading.UNKNOWN)


def is_only_a_heading(line: str) -> bool:
    """Stricter, for a line with no other cells to go by: "Feed URL" is one, and "bad URL" is not."""
    known = _ABOUT_A_SITE | _MEANINGS[Heading.ADDRESS] | _MEANINGS[Heading.FEED]
    return meaning_of(line) >= Heading.ADDRESS and known.issuperset(_words(line))


def name_column(headings: dict[int, str]) -> int | None:
    """The column of the sites' names: "Site name" heads one, and "Contact name" does not."""
    ranked = [
        (min(_NAMES.index(word) for word in words if word in _NAMES), column)
        for column, heading in headings.items()
        if (words := set(_words(heading))) <= _ABOUT_A_SITE and words.intersection(_NAMES)
    ]
    return min(ranked)[1] if ranked else None
