"""When a PDF was published: by its dateline, else its feed, its address, or the day on which the file was made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.dates._moment import Certainty, Conventions, Guess, Moment
from newsbeat.extraction.dates._parsing import date_in_address, find_dates
from newsbeat.extraction.pdf._phrases import after_label

_LONGEST_LINE = 110
_LONGEST_DATE = 45  # characters, with a time and a zone
_NEAR = 14  # days between a dateline and the other dates of its file
_SAYS_PUBLISHED = re.compile(
    r"(?:\b(?:published|released?|issued?|decided|filed|delivered|handed down|given|dated|posted|publication|"
    r"judge?ment|decision|veröffentlicht|verkündet|publié|publicado)(?: date| on| am| le| el)?|"
    r"(?:^|[|·•,–—-] )(?:date|datum|fecha|data|дата|日付|発表日|发布日期|التاريخ|תאריך))\W*(?:\w+,? )?$",
    re.I,
).search
_SAYS_OTHERWISE = re.compile(
    r"hear[di]|argued|submitted|deadline|closing|until|effective|from\b|since|updated|revised|born|meeting|event|"
    r"when\b|"
    r"next|valid|\bbis\b|\bab\b|\bseit\b|termin|frist|verhandlung|audience",
    re.I,
).search
_WEEKDAY = (
    r"(?:\w+(?:day|tag|di|dag)|mittwoch|dimanche|lunes|martes|miércoles|jueves|viernes|mon|tue|wed|thu|fri)\.?,? "
)
# A place or a number, and what parts it from the date.
_LEAD = re.compile(
    rf"\W*(?:(?:[^\W\d_a-z][\w.'’/-]*|[\d/.-]+|am|an|der|de|del|la|upon|on(?= [A-Z]))[ ,]*){{0,6}}?"
    rf"(?:(?:^|[,،(（|·•:–—-] ?)(?:(?:den|am|le|el|a|il|dnia|em|vom|du|of) )?(?i:{_WEEKDAY})?)\W*"
).fullmatch
_SET_OFF = re.compile(r"(?:\d{4}|\d\d[./]\d\d|日|일)(?: ?(?:г|года|r)\b\.?)?(?:\s?[–—:|/)）]|\s--?\s|\.\s| \()").search
_PROSE = re.compile(r"(?:\b[a-zà-ÿа-я]{2,}\b\W+){2}[a-zà-ÿа-я]{2}").search
_DATE_WORDS = re.compile(r"\b(?:de|del|of|at|um|à|a las|года?)\b(?: [a-zç]+ de\b)?")
_EMBARGO = re.compile(r"\W*(?:\w+ ){0,2}(?:embargo|sperrfrist|not for (?:publication|release))", re.I).match
_CREATED = re.compile(r"(?:D:)?([0-9]{8})").match


def dateline_in(text: str, conventions: Conventions, label: str = "") -> tuple[Moment, bool] | None:
    """The date that a line gives or a paragraph opens with, and whether it is called the day of publication.

    `label` is what stands before it in another cell or line. A date in a sentence is some event's.
    """
    conventions = replace(conventions, order=conventions.order or "DMY")  # for now; see `_settled`
    if not (dates := find_dates(text, conventions)) or dates[0][0].guess in (Guess.YEAR, Guess.DAY):
        return None
    if len(text) <= _LONGEST_LINE:
        for moment, lead in dates:
            is_said = _SAYS_PUBLISHED(f"{label} {lead}".lstrip()) and not _PROSE(lead) and len(lead) < 60
            if (
                is_said
                and moment.guess is not Guess.YEAR
                and not text.endswith(".") | bool(_SAYS_OTHERWISE(label + lead))
            ):
                return moment, True
    moment, lead = dates[0]
    rest, plain_lead = text[len(lead) :], after_label(lead)
    if _SAYS_OTHERWISE(label + plain_lead) or len(plain_lead) > 60 or not _LEAD(plain_lead):
        return None
    is_alone = len(rest) <= _LONGEST_DATE and not _PROSE(_DATE_WORDS.sub("", rest)) and len(dates) == 1
    return (moment, False) if is_alone or _SET_OFF(rest, 0, _LONGEST_DATE - 10) else None


def embargo_in(text: str, conventions: Conventions) -> Moment | None:
    """When it ends."""
    if len(text) > _LONGEST_LINE or not _EMBARGO(text):
        return None
    dates = find_dates(text, replace(conventions, order=conventions.order or "DMY"))
    return next((moment for moment, _ in dates if moment.guess not in (Guess.YEAR, Guess.DAY)), None)


def published(document: Document, shown: Iterator[Moment]) -> Found[str] | None:
    """`shown`: the datelines, the likeliest first."""
    others = list(_other_dates(document))
    for moment in shown:
        if settled := _settled(moment, [each for each, _ in others], document.conventions):
            fed = others[0][0] if others and others[0][1] in ("feed", "link") else None
            if fed and not settled.has_time and fed.value.date() == settled.value.date():
                break  # the feed knows the time too
            return Found(settled.iso, "pdf")
    return Found(others[0][0].iso, others[0][1]) if others else None


def _settled(moment: Moment, others: list[Moment], conventions: Conventions) -> Moment | None:
    """Of the readings of 04/03/2026, the site's stated one, or else the one that another date bears out."""
    if moment.guess is not Guess.ORDER or conventions.order_is is not Certainty.GUESSED:
        return moment

    def distance(day: date) -> int:
        return min((abs((day - each.value.date()).days) for each in others), default=_NEAR)

    if distance(day := min((moment.value.date(), *moment.other_days), key=distance)) < _NEAR:
        return Moment(datetime.combine(day, moment.value.timetz()), moment.has_time)
    return moment if conventions.order else None


def _other_dates(document: Document) -> Iterator[tuple[Moment, str]]:
    conventions, entry = document.conventions, document.entry
    if entry and (fed := entry.published):
        moment = Moment(fed, fed.tzinfo is not None or fed.time() != datetime.min.time())
        if moment.is_plausible(conventions.now):
            yield moment, "link" if entry.of_link else "feed"
    if in_address := date_in_address(document.url, conventions):
        yield in_address, "address"
    if made := _CREATED(document.meta.get("pdf:created")):
        with suppress(ValueError):
            moment = Moment(datetime.fromisoformat(made[1]), False)  # it was not published in the second of its making
            if moment.is_plausible(conventions.now) and moment.value.year > 1992:
                yield moment, "pdf:created"
