"""Knows a few common languages by their function words, in a tenth of the detector's time."""

from collections.abc import Sequence

# Words that another language uses often are left out, so that its text seldom has _ENOUGH of one list:
# "at", "be", "by" and "have" are common in Danish and Norwegian, and "at" is Tagalog for "and".
_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the The and of to that with from for as are has been were would can not it its this This "
        "which who what when how but or their they you your our his she said about more than into "
        "is on he there these them out up one if should could after other some most just",
        "de": "und ist sind nicht mit sich auch wird werden wurde ein eine einen einem einer für auf von vom zu zum "
        "zur im das Das der die Die nach bei über aber noch nur oder sie wir haben kann dem des es wie vor "
        "sein ich durch diese schon mehr wenn",
        "fr": "et est sont dans pour avec une du au aux à le les ce cette qui pas sur été être ont plus "
        "nous vous leur elle",
    }.items()
}
_ENOUGH = 4  # different words in one sample
_LATIN = 1.2  # bytes for a character, at most


def language_by_words(samples: Sequence[str]) -> str | None:
    """That which each of several samples is plainly in. A mere majority may be quotations."""
    for language, words in _WORDS.items() if len(samples) > 1 else ():
        if all(len(words.intersection(sample.split())) >= _ENOUGH for sample in samples):
            text = "".join(samples)  # one in another script may be full of English titles
            return language if len(text.encode(errors="replace")) <= _LATIN * len(text) else None
    return None
