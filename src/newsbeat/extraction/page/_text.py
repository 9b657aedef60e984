"""Measures and cleans text in any script, and tells its language."""

import re
from collections import Counter

from newsbeat.markup import unescape
from newsbeat.text.unspaced import DENSE, any_of

_UNSPACED = any_of(DENSE)
_WORDS = re.compile(r"[^\W_]+").findall
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
_TAG = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|br|div|sup|sub|small|font|img|h[1-6])\b[^<>]*>", re.I)
_UNUSABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff\ud800-\udfff]")
_LETTERS_A_WORD = 7
LONGEST_VALUE = 10_000  # characters that are read of a title, a summary or any field but the body
SENTENCE_ENDS = ".!?…。！？؟।۔\"”»“’')）」』"

_SCRIPTS = {
    "ja": "\u3040-\u30ff", "ko": "\uac00-\ud7af", "th": "\u0e00-\u0e7f", "el": "\u0370-\u03ff", "he": "\u05d0-\u05ea",
    "hy": "\u0530-\u058f", "ka": "\u10d0-\u10ff", "bn": "\u0980-\u09ff", "ta": "\u0b80-\u0bff", "zh": "\u4e00-\u9fff",
}  # fmt: skip
_IN_SCRIPT = {language: re.compile(f"[{letters}]").findall for language, letters in _SCRIPTS.items()}
_ANY_SCRIPT = re.compile(f"[{''.join(_SCRIPTS.values())}]").search
_COMMON_WORDS = {
    "en": "the and that with was has have this from which said are of to",
    "de": "der die und das nicht mit sich ein eine auf für ist von dem auch den",
    "fr": "les des est dans une pour qui sur avec pas le et du au",
    "es": "el los las del por una con para que más y fue sus",
    "pt": "não uma com para dos das foi que ao em são os",
    "it": "che di il della per non sono gli nel alla è una con",
    "nl": "het een van niet zijn voor dat wordt ook op te",
    "sv": "och att det är för på med inte till av som",
    "da": "og at det er af ikke til på med blev efter som",
    "no": "og å det er av ikke til på med ble etter som",
    "fi": "ja että on ei oli myös mukaan mutta ovat",
    "pl": "się nie jest że oraz przez na w z do",
    "cs": "se že je pro ale jako podle byl na v také",
    "sk": "sa že je pre ale ako podľa bol na v aj",
    "hu": "az és hogy egy nem meg volt szerint",
    "ro": "și în că pentru care din este cu la",
    "tr": "ve bir bu için ile olarak olan daha",
    "id": "yang dan dengan untuk dari ini tidak pada",
    "vi": "của và các trong được cho với những",
    "ru": "и что на не по это как был из его также после",
    "uk": "і що на не це як був із його також та після",
    "bg": "и че на не се да това като от за ще",
    "ar": "في من على إلى أن التي الذي عن",
    "fa": "در به از که این را است با",
    "ur": "کے میں کی ہے اور سے نے",
    "hi": "के में की है और से को ने",
}
_SPEAKERS: dict[str, list[str]] = {}


def size_of(text: str) -> int:
    """Length in letters of an alphabet: a Chinese or Japanese character says as much as several."""
    if text.isascii() or not _UNSPACED.search(text, 0, 40):
        return len(text)
    return (len(text) + 2 * len(text.encode(errors="replace"))) // 3


def word_count(title: str) -> int:
    """About how many words it has, also in a script that puts no spaces between them."""
    return max(len(title.split()), size_of(title) // _LETTERS_A_WORD)


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


def key_of(text: str) -> str:
    """What is left to compare when case, spaces and punctuation make no difference."""
    return (
        text.encode().translate(None, _NOT_ALPHANUMERIC).decode().lower()
        if text.isascii()
        else "".join(_WORDS(text.replace(" ", ""))).casefold()
    )


def printable(text: str) -> str:
    """Without control characters, soft hyphens and halves of characters."""
    return text if text.isprintable() else _UNUSABLE.sub("", text)


def clean(value: str) -> str:
    """A value from metadata, where entities and tags are often left in."""
    if "&" in value:
        value = unescape(unescape(value) if "&amp;" in value else value)
    if "<" in value:
        value = _TAG.sub(lambda tag: " " if tag[0][1:3].lower() in ("br", "/p") else "", value)
    return " ".join(printable(value).split())


for _language, _words in _COMMON_WORDS.items():
    for _word in _words.split():
        _SPEAKERS.setdefault(_word, []).append(_language)
_SAMPLE = 500
_LEAST_WORDS = 4  # different ones


def language_of(text: str) -> str | None:
    sample = text[:_SAMPLE]
    if not sample.isascii() and _ANY_SCRIPT(sample):
        for language, letters in _IN_SCRIPT.items():
            if len(letters(sample)) > len(sample) / (8 if language == "ja" else 3):
                return language
    votes = Counter(language for word in _SPEAKERS.keys() & sample.lower().split() for language in _SPEAKERS[word])
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= _LEAST_WORDS and most >= second + 2 else None
