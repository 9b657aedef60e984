"""Weighs the languages that are declared for a text against what the detector makes of it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from newsbeat.extraction.language import _detector as detector
from newsbeat.extraction.language._codes import language_of_country

# The detector takes each of these for another of its group.
_NEIGHBOURS = ("no nb nn da", "hr bs sr sh cnr", "id ms", "zu xh", "en sco pcm jam kri tpi bi")
_GROUPS = {language: group for group in _NEIGHBOURS for language in group.split()}
_POSSIBLE, _SURE = 0.3, 0.99
_LEAST = 60  # bytes
_GLANCE, _SHORTEST_SAMPLE, _SAMPLE = 40, 120, 250  # characters
_SAMPLES = 5
_MOST_PARAGRAPHS = 25


def language_of(paragraphs: Iterable[str], declared: Sequence[str] = (), country: str = "") -> str | None:
    """The first of `declared`, unless the text is plainly in another language. `country` is the site's domain."""
    text = _prose(paragraphs)
    first = declared[0] if declared else None
    if len(text[:_LEAST].encode(errors="replace")) < _LEAST:
        return first
    if first and _are_alike(detector.guess(_glance(text)).language, first):
        return first
    seen = _evident_language(text)
    if seen.language is None or (first and not _can_contradict(seen, first)):
        return first
    local = language_of_country(country) if seen.probability < _SURE else None
    return next((each for each in (*declared, local) if _are_alike(each, seen.language)), seen.language)


def is_a_language(text: str) -> bool:
    """Beyond doubt, as against letters that a broken font has exchanged."""
    return _evident_language(text).probability >= _SURE


def _prose(paragraphs: Iterable[str]) -> str:
    """Short lines are names, labels and figures, and count only if there is little else."""
    lines = [line[: _SAMPLES * _SAMPLE] for line in islice(paragraphs, _MOST_PARAGRAPHS)]
    long = " ".join([line for line in lines if len(line) >= _LEAST])
    return long if len(long) >= _SAMPLE else " ".join(lines)


def _glance(text: str) -> str:
    """A few words from each third."""
    step = len(text) // 3
    pieces = [text[at : at + _GLANCE] for at in (0, step, 2 * step)] if step > _GLANCE else []
    return " ".join([piece.partition(" ")[2].rpartition(" ")[0] or piece for piece in pieces]) or text


def _evident_language(text: str) -> detector.Guess:
    """By samples from all over the text, so that a quotation or a summary in another language does not decide."""
    count = min(_SAMPLES, len(text) // _SHORTEST_SAMPLE) or 1
    step = len(text) // count
    samples = [text[at * step : at * step + min(step, _SAMPLE)] for at in range(count)]
    guesses = [detector.guess(each) for each in samples]
    votes: dict[str | None, list[str]] = {}
    for sample, (language, _) in zip(samples, guesses, strict=True):
        votes.setdefault(language and _GROUPS.get(language, language), []).append(sample)
    most = max(votes.values(), key=len)
    found = guesses[0] if count == 1 else detector.guess(" ".join(most))
    is_sure = found.probability >= _SURE and 2 * len(most) > count
    is_unanimous = found.probability >= _POSSIBLE and len(most) == count > 1
    return found if is_sure or is_unanimous else detector.Guess(None, 0.0)


def _can_contradict(seen: detector.Guess, declared: str) -> bool:
    if seen.language == "la":  # lorem ipsum, as behind a paywall
        return False
    if declared not in detector.KNOWN:  # it is believed, unless the text is English or a country's code was meant
        return seen.language == "en" or _are_alike(seen.language, language_of_country(declared))
    # "en" is what software says when nobody has set it. Within a group the detector is never sure.
    return seen.probability >= _SURE or declared == "en" or seen.language in _GROUPS


def _are_alike(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and _GROUPS.get(one, one) == _GROUPS.get(other, other)
