"""Knows a few common languages by their function words, in a tenth of the detector's time."""

from collections.abc import Sequence

# Words that a related language uses often are left out, so that its text seldom has _ENOUGH of one list.
_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the The and of to that with from by for as at are has have been were would can not it its this This "
        "which who what when how but or their they you your our his she said about more than into",
        "de": "und ist sind nicht mit sich auch wird werden wurde ein eine einen einem einer für auf von vom zu zum "
        "zur im das Das der die Die nach bei über aber noch nur oder sie wir haben kann",
        "fr": "et est sont dans pour avec une du au aux à le les ce cette qui pas sur été être ont plus "
        "nous vous leur elle",
    }.items()
}
_ENOUGH = 4  # different words in one sample
_LATIN = 1.2  # bytes for a character, at most


def language_by_words(samples: Sequence[str], least: int) -> str | None:
    """That which at least so many of the samples are plainly in."""
    votes = dict.fromkeys(_WORDS, 0)
    for sample in samples:
        if not sample.isascii() and len(sample.encode(errors="replace")) > _LATIN * len(sample):
            continue  # a text in another script may quote English titles
        words = set(sample.split())
        for language, own in _WORDS.items():
            if len(words & own) >= _ENOUGH:
                votes[language] += 1
                if votes[language] == least:
                    return language
                break
    return None
