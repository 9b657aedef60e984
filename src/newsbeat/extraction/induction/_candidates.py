"""Finds the elements that hold a known value, and how each must be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from newsbeat.extraction._rules import DATE_ORDERS
from newsbeat.extraction.dates._days import has_all_number_date
from newsbeat.extraction.dates._formats import formats_showing
from newsbeat.extraction.dates._labels import is_update
from newsbeat.extraction.dates._parsing import find_dates
from newsbeat.extraction.fields._by_rule import lines_of, matches, read_rule
from newsbeat.extraction.induction._reference_pages import ReferencePage, Sample
from newsbeat.extraction.induction._scoring import Grade, grade
from newsbeat.extraction.induction._selectors import steps_to
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node
from newsbeat.records import Rule

_AS_IT_IS = Rule("")
_SEPARATORS = "|·•—–/,;»›>"
_LAST_TOKEN = re.compile(r"(?:[^\W\d_]{1,20} ?[:：]?|\d|\S)$")
_FIRST_TOKEN = re.compile(r"[^\W\d_]{1,20}|\d|\S")
_WORD = re.compile(r"[^\W\d_]{2,20}")
_MOST_PLACES = 12
_LONGEST_DATELINE = 300


@dataclass(frozen=True, slots=True)
class Place:
    node: Node
    reading: Rule  # with no selector yet
    grade: Grade
    cost: float


def places_of(name: str, reference: ReferencePage, sample: Sample) -> list[Place]:
    """The best first. One author or topic of several has a place too."""
    known, places = getattr(reference.known, name), []
    for node, readings in _dated(known, sample) if name == "published" else _holding(known, sample):
        graded = [
            Place(node, reading, mark, _cost(reading, node))
            for reading in dict.fromkeys(readings)
            if (mark := _grade(name, read_rule(reading, name, sample.document, [node]), reference))
        ]
        best = [place for place in graded if place.grade == max(each.grade for each in graded)]
        if any(place.reading == _AS_IT_IS for place in best):
            best = [place for place in best if place.reading.match is None and place.reading.without is None]
        places += best
    places = _outside_comments_and_captions(places, sample)
    places.sort(key=lambda place: (-place.grade, place.cost))
    nodes = list(dict.fromkeys(place.node.mem_id for place in places))[:_MOST_PLACES]
    return [place for place in places if place.node.mem_id in nodes]


def _outside_comments_and_captions(places: list[Place], sample: Sample) -> list[Place]:
    """An author may answer the readers or take the pictures, and on the story's day. What holds those shows it too."""
    aside = (each.node for each in places if sample.comments.hold(each.node) or _is_in_a_caption(each.node))
    taken = {holder.mem_id for node in aside for holder in lineage(node)}
    return [each for each in places if each.node.mem_id not in taken]


def _is_in_a_caption(node: Node) -> bool:
    """Not in that of an opening picture over which the story's head is laid."""
    caption = next((holder for holder in lineage(node) if holder.tag == "figcaption"), None)
    return caption is not None and (caption.parent or caption).css_first("h1") is None


def reads_an_update(rule: Rule, sample: Sample) -> bool:
    """Whether the first date that the rule finds is labelled as the time of a change."""
    for node in matches(rule.css, sample.document):
        if read_rule(rule, "published", sample.document, [node]):
            if rule.match:  # it starts after a label of its own, which may not be the last before the date
                cut = read_rule(rule, "title", sample.document, [node])
                leads = [lead for _, lead in find_dates(cut, sample.document.conventions)]
                return bool(leads) and all(map(is_update, leads))
            line, as_text = " ".join(lines_of(node)), not rule.attribute and rule.format in (None, *DATE_ORDERS)
            passed_over = as_text and _shows_both(node, line, sample)
            return _is_named_an_update(node) or (_tells_of_an_update(node, line, sample) and not passed_over)
    return False


def _grade(name: str, value: Any, reference: ReferencePage) -> Grade:
    if name == "authors" and value and set(map(key_of, value)) <= set(map(key_of, reference.known.authors)):
        return Grade.EXACT
    return grade(name, value, reference)


def _cost(reading: Rule, node: Node) -> float:
    cost = 3.0 * bool(reading.match) + 2.0 * bool(reading.without) + 1.0 * bool(reading.attribute) + 2.0 * reading.utc
    fragile = "){" in (reading.match or "") or "(?!" in (reading.match or "")  # it counts parts
    cost += 0.01 * len(reading.match or "") + 3.0 * fragile + 0.5 * (node.tag == "title")
    if reading.format:
        cost += 0.1 * DATE_ORDERS.index(reading.format) if reading.format in DATE_ORDERS else 2.0
    return cost


def _holding(known: str | list[str], sample: Sample) -> Iterator[tuple[Node, list[Rule]]]:
    values = [known] if isinstance(known, str) else known
    keys = [key for value in values if (key := key_of(value))]
    for node, text in sample.lines:
        if any(key in key_of(text) for key in keys):
            others = [child for child in node.iter() if not any(key in key_of(child.text()) for key in keys)]
            steps = [
                min(costs, key=costs.__getitem__) for child in others if child.text() and (costs := steps_to(child))
            ]
            partial = [Rule("", without=css) for css in (", ".join(dict.fromkeys(steps)), "*") if steps]
            yield node, [_AS_IT_IS, *partial, *_cut_out(values, " ".join(lines_of(node)))]
    for node, name, text in sample.attributes:
        if any(key in key_of(text) for key in keys):
            readings = [_AS_IT_IS, *_cut_out(values, text)]
            yield node, readings if node.tag == "meta" else [replace(each, attribute=name) for each in readings]


def _cut_out(values: list[str], line: str) -> list[Rule]:
    """Patterns that take the values out of a line by what stands before and after them."""
    spans = [found.span() for value in values if (found := re.search(re.escape(value), line, re.I))]
    if not spans:
        return []
    before, after = line[: min(spans)[0]].rstrip(), line[max(spans)[1] :].lstrip()
    lefts, rights = ["^"], ["$"]
    if token := _LAST_TOKEN.search(before):
        lefts = [_as_pattern(token[0]), f".*{_as_pattern(token[0])}", *_counted(before)]
    if token := _FIRST_TOKEN.match(after):
        mark = _as_pattern(token[0])
        rights = [f"(?:{mark}|$)", f"{mark}(?:(?!{mark}).)*$"]
    patterns = [rf"{left}\s*(.+?)\s*{right}" for left in lefts for right in rights if before or after]
    for mark in {before[-1:], after[:1]} & set(_SEPARATORS) - {","}:
        patterns += _unlabelled(re.escape(mark))
    return [Rule("", match=pattern) for pattern in patterns]


def _unlabelled(mark: str) -> list[str]:
    """Among parts that come and go, the first or last with neither a label nor a number; alone, or one of two."""
    part = rf"[^{mark}:：\d]+"
    start, value, end = f"(?:^|{mark})", f"({part})", f"(?={mark}|$)"
    other = f"{start}{part}{end}"
    return [
        start + value + end,
        f".*{start}{value}{end}",
        f"{start}{value}{end}.*{other}",
        f"{other}.*{start}{value}{end}",
    ]


def _as_pattern(token: str) -> str:
    edge = r"\b" if token.isascii() and token.isalpha() else ""
    return r"\d" if token.isdigit() else edge + re.escape(token).replace("\\ ", " ").replace("'", ".") + edge


def _counted(before: str) -> list[str]:
    """For the third of several parts between bars."""
    mark, count = re.escape(before[-1]), before.count(before[-1])
    return [f"^(?:[^{mark}]*{mark}){{{count}}}"] if before[-1] in _SEPARATORS and count > 1 else []


def _dated(known: str, sample: Sample) -> Iterator[tuple[Node, list[Rule]]]:
    for node, text in sample.lines:
        if len(text) <= _LONGEST_DATELINE and not _is_named_an_update(node):
            line = " ".join(lines_of(node))
            usable = not _tells_of_an_update(node, line, sample) or _shows_both(node, line, sample)
            readings = _date_readings(known, line, sample) if usable else []
            if len(re.findall(r"\d+", line)) > 3:  # it may hold a second date
                marks = {*_WORD.findall(line), *(char for char in line if char in _SEPARATORS)}
                for mark in sorted(mark for mark in marks if not is_update(line.partition(mark)[2][:12] + " " + mark)):
                    cut = rf"{_as_pattern(mark)}\s*(.+)"
                    readings += [replace(each, match=cut) for each in _in_each_order(line.partition(mark)[2])]
            yield node, readings
    for node, name, text in sample.attributes:
        label = " ".join([name, *(node.attrs.get(each) or "" for each in ("name", "property", "itemprop"))])
        if (
            any(map(str.isdigit, text))
            and not is_update(label)
            and not _tells_of_an_update(node, node.text()[:60], sample)
        ):
            if not _is_named_an_update(node):
                yield node, [replace(each, attribute=name) for each in _date_readings(known, text, sample)]


def _date_readings(known: str, text: str, sample: Sample) -> list[Rule]:
    readings, moment = _in_each_order(text), datetime.fromisoformat(known)
    if str(moment.day) in text:
        readings += [Rule("", format=form) for form in formats_showing(moment, text, sample.document.conventions)]
    # In a London winter, the local time is UTC too. Only another offset, or the site's zone, shows which is meant.
    is_telling = moment.utcoffset() or sample.document.rules.timezone
    if moment.tzinfo and is_telling and f"{moment.astimezone(UTC):%H:%M}" in text:
        readings += [replace(each, utc=True) for each in _in_each_order(text)]
    return readings


def _in_each_order(text: str) -> list[Rule]:
    """25/12 is read rightly without an order, but 01/02 will not be."""
    return [Rule("", format=order) for order in DATE_ORDERS] if has_all_number_date(text) else [_AS_IT_IS]


def _tells_of_an_update(node: Node, line: str, sample: Sample) -> bool:
    """The time of the last change is that of publication in most stories, and would pass every proof."""
    lead, before = re.split(r"\d", line)[0], node.prev
    if is_update(line):  # "4 min read" may stand before the label
        lead = next((words for _, words in find_dates(line, sample.document.conventions)), lead)
    while before is not None and not before.text().strip():
        before = before.prev
    label = before.text().strip()[-30:] if before is not None else ""
    return is_update(re.split(r"\d", label)[-1] + " " + lead)


def _shows_both(node: Node, line: str, sample: Sample) -> bool:
    """Whether it is text with the date of an update and then another, which a rule reads."""
    orders = (replace(sample.document.conventions, order=order) for order in DATE_ORDERS)
    labels = ([is_update(lead) for _, lead in find_dates(line, each)] for each in orders)
    return node.css_first("time[datetime]") is None and any(each[:1] == [True] and False in each for each in labels)


def _is_named_an_update(node: Node) -> bool:
    names = " ".join(node.attrs.get(name) or "" for name in ("class", "itemprop"))
    return bool(hint.BY_NAMES[names] & hint.UPDATED) and "publish" not in names.lower()
