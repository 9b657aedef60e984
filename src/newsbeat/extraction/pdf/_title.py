"""A PDF's title, from the type of its opening lines, its metadata, and what it was linked or listed as."""

import re
from itertools import takewhile
from typing import NamedTuple

from newsbeat.extraction._document import Found
from newsbeat.extraction.page._text import is_unspaced, key_of, size_of, word_count
from newsbeat.extraction.pdf import _phrases as phrases

_PROSE = 110  # letters in a paragraph of the text itself
_LONGEST = 300
_LARGER = 1.1
_AGREES = 0.6
_MADE_BY_A_PROGRAM = re.compile(
    r"^microsoft \w+ - |\.(?:docx?|odt|rtf|pdf|tex|dvi|indd|qxd|pptx?|xlsx?|html?|txt)\b|^\S*_|[\\/].*[\\/]|^about:|"
    r"^(?:untitled|unbenannt|sans titre|sin título|no title|title|document|dokument|slide|layout|print)[\s\d-]*$|"
    r"template|vorlage|letterhead|briefkopf|powerpoint",
    re.I,
).search
_CONTACT = re.compile(
    r"@|www\.|https?:|\b(?:tel|fax|phone|telefon|contact|kontakt)\b\.?:|\d[\d ()/-]{9,}\d", re.I
).search
_PARTIES = re.compile(r"\S (?:v|vs|c)\.? \w", re.I).search
_NUMBERED = re.compile(r"(?:\d(?:\.\d)*|[IVX]+\.)\.? [A-ZÀ-Þ]").match  # as a section is


class Opening(NamedTuple):
    """A passage of the first page."""

    text: str
    size: float  # 1 is that of the text
    bold: bool
    is_a_date: bool

    @property
    def is_prose(self) -> bool:
        length = size_of(self.text)
        return length > _LONGEST or (length > _PROSE and 0.93 < self.size < _LARGER and not self.bold)


def find_title(
    opening: list[Opening], stated: str, announced: Found[str] | None
) -> tuple[Found[str] | None, int | None]:
    """With its place among the opening passages, if it is one of them. `stated` is the title in the metadata."""
    name = phrases.without_label(phrases.without_file_notes(announced.value)) if announced else ""
    name, stated = name if _says_something(name) else "", phrases.without_label(stated)
    stated = stated if _says_something(stated) and word_count(stated) > 1 else ""
    scores = {at: _score(opening, at, name, stated) for at, each in enumerate(opening) if _may_be_title(each)}
    scores = {at: score for at, score in scores.items() if not _is_in_a_letters_head(opening, at, name)}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < 1 or _says_less(opening, best, name):
        if announced and name:
            return Found(name, announced.source), None
        if stated and not phrases.names_an_institution(stated):
            return Found(stated, "pdf:title"), None
    if best is None or scores[best] <= 0:
        return None, None
    text = phrases.without_label(opening[best].text)
    return Found(re.sub(r"\[\d+\]$|[*∗†]$", "", text), "pdf"), best


def salutation_in(opening: list[Opening]) -> int | None:
    """Its place, if this is a letter."""
    above = takewhile(lambda each: not each.is_prose, opening)
    return next((at for at, each in enumerate(above) if phrases.is_salutation(each.text)), None)


def _is_in_a_letters_head(opening: list[Opening], at: int, name: str) -> bool:
    """Whether it is likely to name the sender or the addressee."""
    passage, salutation = opening[at], salutation_in(opening)
    if salutation is None or at > salutation or phrases.is_subject_line(passage.text):
        return False
    if at + 1 == salutation and (passage.bold or (at and opening[at - 1].is_a_date)):
        return False
    return _agreement(passage.text, name) < 0.9 if name else passage.size < _LARGER


def _says_less(opening: list[Opening], at: int, name: str) -> bool:
    """Whether it is one party to the case that is named, or one of the few words that a cover spreads over its page."""
    ours, theirs = _terms(opening[at].text), _terms(name)
    if _PARTIES(name):
        return ours < theirs and not _PARTIES(opening[at].text)
    is_a_cover = not any(each.is_prose or each.text.endswith((".", "。")) for each in opening)
    return is_a_cover and len(theirs) > 3 and (ours < theirs or len(ours) < 3)


def _says_something(title: str) -> bool:
    return not (_MADE_BY_A_PROGRAM(title) or phrases.is_label(title) or phrases.is_only_an_offer(title))


def _may_be_title(passage: Opening) -> bool:
    text = passage.text
    is_other = passage.is_a_date or phrases.is_label(text) or (passage.size < _LARGER and _CONTACT(text))
    return size_of(text) <= _LONGEST and sum(map(str.isalpha, text)) > 2 and not is_other


def _score(opening: list[Opening], at: int, name: str, stated: str) -> float:
    """From 1 on, it beats the names that the file was given elsewhere."""
    passage, words = opening[at], word_count(opening[at].text)
    text, is_a_sentence = passage.text, passage.text.endswith((".", ",", ":", "。"))
    score = _prominence(passage) + (0.5 if words >= 4 else 0 if words == 3 else -0.5) - 0.6 * is_a_sentence
    if not (passage.is_prose or (is_a_sentence and passage.size < _LARGER and not passage.bold)):
        score += 3 * _agreement(text, name) + 1.2 * _agreement(text, stated)
    score += 3 * (phrases.is_subject_line(text) and not passage.is_prose)
    above = sum(each.is_prose for each in opening[:at])
    score -= min(above, 2) * (0.9 if passage.size < 1.5 else 0.5) + 0.005 * at
    if phrases.names_an_institution(text):
        score -= 1.2 + _prominence(passage) / 2 + 1.2 * _agreement(text, stated)
    score -= 0.5 * bool(_CONTACT(text)) + 0.6 * bool(_NUMBERED(text))
    return score - (1.2 if _is_above_the_heading(opening, at) else 0)


def _prominence(passage: Opening) -> float:
    if passage.size >= _LARGER:
        return min(passage.size, 2.2) + 0.1 * passage.bold
    return (0.8 if passage.bold else 0.3 * passage.text.isupper()) - (passage.size < 0.93)


def _is_above_the_heading(opening: list[Opening], at: int) -> bool:
    """Whether a label, an address or a date parts it from another heading above the text, as one does a letterhead."""
    passage, is_labelled, is_parted = opening[at], False, False
    if (words := word_count(passage.text)) > 5 and not passage.text.isupper():
        return False
    for each in takewhile(lambda each: not each.is_prose, opening[at + 1 :]):
        is_a_heading = _may_be_title(each) and not _NUMBERED(each.text) and not each.text.endswith((".", "。"))
        if is_a_heading and (own := word_count(each.text)) >= 3 and _prominence(each) >= 0.8:
            is_longer = own > max(words, 3) and each.size >= _LARGER
            if is_labelled or (is_longer and (is_parted or (words < 4 and each.size > 0.72 * passage.size))):
                return True
        is_labelled |= phrases.is_label(each.text) and not phrases.after_label(each.text)
        is_parted |= each.is_a_date or bool(_CONTACT(each.text))
    return False


def _agreement(text: str, name: str) -> float:
    """0 unless they have most of their words in common."""
    ours, theirs = _terms(phrases.without_label(text)), _terms(name)
    share = 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
    return share if share >= _AGREES else 0


def _terms(text: str) -> set[str]:
    if is_unspaced(text):
        return {key[at : at + 2] for key in [key_of(text)] for at in range(len(key) - 1)}
    return set(re.findall(r"\w+", text.casefold()))
