"""Turns the text of a byline into people's names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from newsbeat.extraction.dates._days import month_number
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._east_asian import (
    has_a_surname,
    is_a_japanese_pair,
    is_east_asian,
    reporters_in,
)
from newsbeat.extraction.fields.bylines._given_names import GIVEN_NAMES
from newsbeat.extraction.fields.bylines._labels import ANNOUNCED, other_credit_in
from newsbeat.extraction.fields.bylines._name_kinds import (
    LONGEST_NAME,
    has_a_given_name,
    is_an_organisation,
    is_full_name,
    is_name,
)
from newsbeat.extraction.page._text import key_of

_STROKES = "|｜•·●∙–—-"
_BETWEEN = re.compile(r"\s*([,;|｜•·●∙/／、，；،\n]|\s[-–—・ـ]\s|(?<=[A-ZÇĞİÖŞÜ]{2})-\s|—)\s*")
_SURNAME_FIRST = re.compile(r"([^\W\d]+(?:[ -][^\W\d]+)?), ([^\W\d]+\.?)")
_ASIDE = re.compile(r"[(（\[【][^)）\]】]*[)）\]】]?|(?<!\S)[^\s@]*+@\S+|https?://\S+")
_MAILBOX = re.compile(r"[^\s@]++@\S+ \(([^()]+)\)").fullmatch  # as RSS writes an author
_PHOTOGRAPHER = re.compile(r"(?:,| und| and| et) (?:[^\s,()]++ ){2,3}\((?:[PpFf]h?oto|Bild|[Pp]icture)\w*\)")
_NICKNAME = re.compile(r"(?<=\w) \(\w+\)(?= [A-Z]\w+$)")
_IS_AN_INSTITUTION = re.compile(r"[A-ZÄÖÜ]\w{3,20} (?:of|for|für) (?!The )[^,|:]{3,50}").fullmatch
_HAS_AN_ASIDE = re.compile(r"[(（\[【@:]").search
_EAST_ASIAN_JOB = re.compile(r"^\w{0,6}[记記]者\s*(?=\w\w)|\s*(?:기자|특파원|記者$|\w{0,4}(?:報導|报道)$).*")
_BEFORE_PUBLISHERS = ("the", "die", "der", "das", "redaktion")
_AFTER_PUBLISHERS = ("online", "redaktion", "staff", "team", "ev", "gmbh", "de", "com")
_PUBLISHER_WORDS = re.compile(f"^(?:{'|'.join(_BEFORE_PUBLISHERS)})|(?:{'|'.join(_AFTER_PUBLISHERS)})$")
_EDGES = " :：–—-ـ*\"'“”«»~"
_IN_LABELS = frozenset(
    "par por door av af di da de from oleh przez napsal napsala kirjoittanut writer words text".split()
)
_NOTABLE = (
    words_for.CONJUNCTIONS
    | words_for.JOBS
    | words_for.NOT_IN_NAMES
    | words_for.NOT_BEFORE_NAMES
    | words_for.AFTER_NAMES
    | words_for.NOT_NAMES
    | _IN_LABELS
)
_AFTER_ACRONYMS = words_for.DEGREES | {"today", "sport", "sports"}
_SHORT_WORD = 4  # letters; an agency or a preposition as short may be a surname too
_LONGEST_BYLINE = 1000
_REMEMBERED = 256  # a page gives one byline several times over


def names_in(byline: str, site_names: set[str], *, strict: bool = False) -> list[str]:
    """With `strict`, for text that may be no byline at all, each name must be written like one."""
    names = _names_in(byline.strip()[:_LONGEST_BYLINE], strict)
    return [name for name in names if not is_publisher(name, site_names)] if site_names else list(names)


@lru_cache(_REMEMBERED)
def _names_in(byline: str, strict: bool) -> tuple[str, ...]:
    if _is_just_a_name(byline):
        return (byline,)
    byline = _without_label(byline)
    if "(" in byline:
        byline = mailbox[1] if (mailbox := _MAILBOX(byline)) else _PHOTOGRAPHER.sub("", byline)
    if other := other_credit_in(byline):
        byline = byline[: other.start()]
    if is_east_asian(byline) and (reporters := reporters_in(byline)):
        return tuple(unique(reporters))
    if _is_just_a_name(byline := byline.rstrip()):
        return (byline,)
    if not words_for.PHOTO_AGENCIES.isdisjoint(byline.lower().replace("/", " ").split()[-2:]):
        return ()
    if not strict and _IS_AN_INSTITUTION(byline) and not has_a_given_name(byline):
        return (byline,)
    return tuple(unique(_listed_in(byline if strict else _first_names_first(byline), strict)))


def _listed_in(byline: str, strict: bool) -> list[str]:
    names: list[str] = []
    for joint, words in _parts(_ASIDE.sub("\n", _NICKNAME.sub("", byline)) if _HAS_AN_ASIDE(byline) else byline):
        name, goes_on = _name_among(words, is_first=not names)
        if (
            names
            and strict
            and (":" in name or "：" in name or (joint in _STROKES and not has_a_given_name(name or "-")))
        ):
            break  # a section, a date or another label follows
        for each in _east_asian_names(name) if is_east_asian(name) else [name]:
            if len(names) == 1 and _leads_to(names[0], joint, each):
                names.clear()
            if is_name(each, strict) and not (names and _describes(names[-1], joint, each)):
                names.append(each)
        if names and not words_for.LEGAL_FORMS.isdisjoint(names[-1].lower().split()):
            break  # "& Co." is part of the firm
        if strict and not goes_on and (names or not any(map(str.isdigit, "".join(words)))):
            break
    if len(names) > 1 and any(map(is_full_name, names)):  # an agency is the writer only where no person is
        return [name for name in names if not is_an_organisation(name)]
    return names


def _is_just_a_name(text: str) -> bool:
    """As most are, which saves the rest of the work."""
    first, _, last = text.partition(" ")
    plain = first.isalpha() and last.isalpha() and text.istitle() and len(text) <= LONGEST_NAME
    return plain and _NOTABLE.isdisjoint(text.lower().split()) and (text.isascii() or not ANNOUNCED.match(text))


def _without_label(text: str) -> str:
    text = text.lstrip(_EDGES + "|•·")
    if label := ANNOUNCED.match(text):
        return text[label.end() :]
    first, _, rest = text.partition(" ")
    return rest if first in ("di", "de") or first.lower() in ("from", "author", "autor", "autorin", "автор") else text


def _first_names_first(byline: str) -> str:
    """For "Quill, Wren; Tarn, Osk". Two plain words before a comma are likelier a whole name."""
    people = []
    for part in byline.split(";") if "," in byline and not is_east_asian(byline) else ():
        found = _SURNAME_FIRST.fullmatch(part.strip())
        if (
            not found
            or found[2].isupper()
            or not words_for.AGENCIES.isdisjoint((found[1].lower(), found[2].lower()))
            or found[2].lower() in words_for.JOBS
            or (" " in found[1] and part.isascii())
        ):
            return byline
        people.append(f"{found[2]} {found[1]}")
    return "; ".join(people) or byline


def _parts(byline: str) -> Iterator[tuple[str, list[str]]]:
    """The words between punctuation and conjunctions, each run with what joins it to the one before."""
    pieces = ["&", *_BETWEEN.split(byline)]
    for mark, piece in zip(pieces[::2], pieces[1::2], strict=True):
        joint, run, words = mark.strip() or "\n", list[str](), piece.split()
        for at, word in enumerate(words):
            # "E" and "A" may be initials, and "Dan" is a name.
            if word in ("y", "i") and len(run) > 1 and _is_a_second_surname(words[at + 1 :]):
                run.append(word)
            elif word in words_for.CONJUNCTIONS or word in ("And", "AND", "UND"):
                if run:
                    yield joint, run
                joint, run = "&", []
            elif len(run) > 1 and at + 1 < len(words) and _begins_with_and(word):
                yield joint, run
                joint, run = "&", [word[1:]]
            else:
                run.append(word)
        if run:
            yield joint, run


def _is_a_second_surname(rest: list[str]) -> bool:
    """As in "Ortega y Gasset"."""
    return len(rest) == 1 and rest[0].istitle() and rest[0].lower() not in words_for.AGENCIES | words_for.NOT_NAMES


def _begins_with_and(word: str) -> bool:
    """In Arabic and Hebrew it is a letter, joined to the next name."""
    return len(word) > 2 and word[0] in "وו" and word not in words_for.NAMES_WITH_WAW


def _name_among(words: list[str], *, is_first: bool) -> tuple[str, bool]:
    """Without a job or a date on either side; and whether more names may follow it."""
    if not is_first and len(words) > 1:
        words = _without_label(" ".join(words)).split()
    lower = [word.lower().strip(".:") for word in words]
    for at, word in enumerate(lower):
        if at and is_first and word in words_for.STAFF and _ends_a_team(lower, at):
            break
        if word in words_for.JOBS or word.rpartition("-")[2] in words_for.JOBS:
            return _beside_a_job(words, lower, at, is_first=is_first), True
        if word[:1].isdigit():
            return _before_a_date(words[: at - _is_month_of(lower, at)]), False
        if at > 1 and (words[at][-1] == ":" or (word in words_for.RECENT_DAYS and lower[0] in GIVEN_NAMES)):
            return _trimmed(words[:at]), False  # the label of something else, or a date
        may_be_a_surname = at == len(words) - 1 and len(word) <= _SHORT_WORD and words[at].istitle()
        if at > 1 and not may_be_a_surname and (word in words_for.WEEKDAYS or _begins_an_employer(words, lower, at)):
            return _before_a_date(words[:at]), False
        if at and word in words_for.AFTER_NAMES and (words[at].islower() or (at > 1 and not may_be_a_surname)):
            return _trimmed(words[:at]), word in ("for", "für", "in", "at", "aus", "à", "pour", "para")
    return _trimmed(words), True


def _before_a_date(words: list[str]) -> str:
    """Less its weekday, and the "le", "em" or "op" that leads to it."""
    end = len(words)
    while end > 1 and words[0][0].isupper() and words[end - 1].islower() and words[end - 1] not in words_for.STAFF:
        end -= 1
    return _trimmed(words[: end - (end > 2 and words[end - 1].lower().strip(".") in words_for.SHORT_WEEKDAYS)])


def _begins_an_employer(words: list[str], lower: list[str], at: int) -> bool:
    """An agency, or initials such as "BBC News" after a person's name."""
    if lower[at] in words_for.AGENCIES or lower[at] == "associated":
        return True
    is_an_acronym = len(words[at]) > 2 and words[at].isupper() and words[at - 1].istitle() and lower[0] in GIVEN_NAMES
    return is_an_acronym and (lower[-1] in words_for.ORGANISATIONS or lower[-1] in _AFTER_ACRONYMS)


def _ends_a_team(lower: list[str], at: int) -> bool:
    """As in "Gazette staff reporter", and unlike in "Wren Quill staff reporter"."""
    is_named = lower[0] not in GIVEN_NAMES and lower[0] not in words_for.RANKS
    return at == len(lower) - 1 or (at == 1 and len(lower) == 3 and is_named)


def _beside_a_job(words: list[str], lower: list[str], at: int, *, is_first: bool) -> str:
    after = list(dropwhile(str.islower, words[at + 1 :]))  # as in "envoyée spéciale"
    is_short = sum([word not in words_for.PARTICLES for word in after]) == 2
    is_short = is_short and (len(after) == len(words) - at - 1 or after[0].lower() in GIVEN_NAMES)
    if at <= 2 and is_short and is_full_name(name := _trimmed(after)) and (is_first or has_a_given_name(name)):
        return name
    if at < 2 or not (is_first or lower[0] in GIVEN_NAMES) or not words_for.RANKS.isdisjoint(lower[:2]):
        return ""  # all of it is a job
    has_a_middle = at > 2 and (
        len(lower[1]) == 1 or lower[1] in words_for.PARTICLES or lower[0] in words_for.HONORIFICS
    )
    return _trimmed(words[: 3 if has_a_middle else 2])


def _is_month_of(lower: list[str], at: int) -> bool:
    """Whether the word before the number is its month. In "Ida May 3 March" it is not."""
    has_its_own = at + 1 < len(lower) and month_number(lower[at + 1], "en")
    return bool(at and not has_its_own and len(lower[at]) <= 4 and month_number(lower[at - 1], "en"))


def _trimmed(words: list[str]) -> str:
    name = " ".join(words).strip(_EDGES)
    return name.removesuffix(".") if len(name.rpartition(" ")[2]) > 3 and name[-3] != "." else name


def _leads_to(word: str, joint: str, person: str) -> bool:
    """Whether it is a town or a section, with a stroke between it and the writer."""
    is_a_word = " " not in word and not is_east_asian(word) and not has_a_given_name(word)
    return is_a_word and joint in _STROKES and is_full_name(person or "-") and has_a_given_name(person)


def _describes(person: str, joint: str, text: str) -> bool:
    """Whether what follows a name is that person's degree, town or employer."""
    if is_east_asian(text):
        return len(text) > 6 or (has_a_surname(person) and joint in "/／" and not has_a_surname(text))
    if text.lower().replace(".", "") in words_for.DEGREES:
        return True
    if " " not in person:
        return False
    if joint != "&" and (words_for.IS_A_PLACE(text.lower()) or text.partition(" ")[0] in words_for.PARTICLES):
        return True
    if is_full_name(text) or has_a_given_name(text):
        return False
    return (joint != "&" or " " in text) and is_full_name(person)


def _east_asian_names(text: str) -> list[str]:
    """Chinese and Korean bylines part their names with spaces. Japanese ones put the space inside a name."""
    words = (name := _EAST_ASIAN_JOB.sub("", text)).split()
    if len(words) < 2 or not all(is_east_asian(word) and len(word) <= 4 for word in words):
        return [name]
    if is_a_japanese_pair(words[0], words[1]):
        return [" ".join(pair) for pair in zip(words[::2], words[1::2], strict=False)]
    return words


def unique(values: list[str]) -> list[str]:
    """The first spelling of each."""
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(key_of(value), value)
    return [value for key, value in first.items() if key]


def is_publisher(name: str, site_names: set[str]) -> bool:
    key = key_of(name).removeprefix("www")
    if key in site_names or "the" + key in site_names:
        return True
    if not (key.startswith(_BEFORE_PUBLISHERS) or key.endswith(_AFTER_PUBLISHERS)):
        return False
    return _PUBLISHER_WORDS.sub("", key) in site_names
