"""Finds the elements that hold a known value, how each must be read, and the selectors that would find them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from newsbeat.extraction._rules import DATE_ORDERS, names_one_story
from newsbeat.extraction.dates._days import has_all_number_date
from newsbeat.extraction.dates._labels import is_update
from newsbeat.extraction.dates._parsing import find_dates, formats_showing
from newsbeat.extraction.fields._by_rule import lines_of, matches, read_rule
from newsbeat.extraction.induction._reference_pages import ReferencePage, Sample
from newsbeat.extraction.induction._scoring import Grade, grade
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
_TELLING_KEY, _QUOTED = 7, 30  # letters of a name or a title
# As in .tag-ferries, [data-section="Ports"], [class~="#ferries"] or :lexbor-contains("Ports").
_TOPIC_IN_SELECTOR = re.compile(
    r'\b(?:tag|category|cat|topic|section)-([\w-]+)|(?:(?:tag|category|topic|section)s?="|"#|\(")([^"]+)'
)

Costs = dict[str, float]

BY_POSITION = 5.0  # the least that a selector costs which counts siblings

_NAME = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII).fullmatch
_QUOTABLE = re.compile(r'[^"\\\n]{1,60}').fullmatch
_GENERATED = re.compile(r"\d|[a-z][A-Z]\w*[A-Z]|^(?:css|sc|jsx)-").search
_STEM = re.compile(r"([A-Za-z]{3,}[_-]+[A-Za-z]{3,}(?:__|--|_))[\w-]{4,}").fullmatch  # "Byline_name__x7Kq2"
_LABEL = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2} ?[:：]?")
_FOLDER = re.compile(r"/[a-z_-]{2,}/|[?&][a-z_]+=")
_TELLING = ("itemprop", "rel", "name", "property", "role", "data-testid", "data-component", "data-role", "data-qa")
_TELLING_TAGS = frozenset({"h1", "time", "article", "main", "address", "title", "body"})
_EMBEDDED = ("img", "picture", "video", "iframe", "ins", "button", "form", "time", "h1")
_HOLDERS = 7
_MOST_CLASSES = 4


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
    places = _outside_comments(places, sample)
    places.sort(key=lambda place: (-place.grade, place.cost))
    nodes = list(dict.fromkeys(place.node.mem_id for place in places))[:_MOST_PLACES]
    return [place for place in places if place.node.mem_id in nodes]


def _outside_comments(places: list[Place], sample: Sample) -> list[Place]:
    """An author may answer the readers, and on the story's day. What holds such a comment shows the value too."""
    taken = {holder.mem_id for each in places if sample.comments.hold(each.node) for holder in lineage(each.node)}
    return [each for each in places if each.node.mem_id not in taken]


def quotes_story(selector: str, reference: ReferencePage) -> bool:
    """Whether it spells out the story's title, one of its authors or one of its topics."""
    spelt, topics = key_of(selector), {key_of(name or text) for name, text in _TOPIC_IN_SELECTOR.findall(selector)}
    for story in (reference.known, reference.today):
        texts = [text for text in (story.title or "", *story.authors) if " " in text]
        if any(len(key := key_of(text)[:_QUOTED]) >= _TELLING_KEY and key in spelt for text in texts):
            return True
        if not topics.isdisjoint(map(key_of, story.topics)):
            return True
    return False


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
    if moment.tzinfo and f"{moment.astimezone(UTC):%H:%M}" in text:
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


def selectors_for(node: Node) -> Costs:
    """By what it is, then by what is around it, then by where it stands."""
    names, holders = steps_to(node), lineage(node)[1:]
    costs, last = names | _after_sibling(node), names | _positions(node)
    between = dict.fromkeys(("tag", "from the start", "from the end"), ("", 0.0))
    for depth, holder in enumerate(holders):
        if holder.tag in ("html", "head") or not _NAME(holder.tag or ""):
            break
        if depth < _HOLDERS or holder.tag == "body":
            for anchor, cost in (steps_to(holder) | _after_sibling(holder)).items():
                _offer(costs, {f"{anchor} {step}": cost + more for step, more in names.items()})
                for path, far in between.values():
                    _offer(costs, {f"{anchor} > {path}{step}": cost + far + more + 0.1 for step, more in last.items()})
        steps = [(holder.tag or "", 0.5), *list(_positions(holder).items())[:2]]
        between = {
            kind: (f"{step} > {path}", far + cost / 2)
            for (kind, (path, far)), (step, cost) in zip(between.items(), steps, strict=True)
        }
    return costs


def steps_to(node: Node) -> Costs:
    """The selectors that look at the element alone."""
    tag, attributes = node.tag if _NAME(node.tag or "") else "*", node.attributes
    costs = {f"{tag}": 1.5 if tag in _TELLING_TAGS else 3.0}
    classes = sorted((attributes.get("class") or "").split(), key=lambda name: (bool(_GENERATED(name)), -len(name)))
    for name in classes[:_MOST_CLASSES]:
        if _QUOTABLE(name):
            costs[f"{tag}.{name}" if _NAME(name) else f'{tag}[class~="{name}"]'] = 2.0 if _GENERATED(name) else 1.2
        if (stem := _STEM(name)) and _GENERATED(name.removeprefix(stem[1])):  # the rest changes with each release
            costs[f'{tag}[class*="{stem[1]}"]'] = 1.4
    if 1 < len(classes) <= 3 * _MOST_CLASSES and all(map(_NAME, classes)):
        costs[".".join([f"{tag}", *classes])] = 2.6
    if classes and _QUOTABLE(attributes["class"] or ""):
        costs[f'{tag}[class="{attributes["class"]}"]'] = 3.1  # and no other
    for name, value in attributes.items():
        if name == "id" and _NAME(value or ""):
            costs[f"#{value}"] = 2.2 if _GENERATED(value or "") else 1.1
        elif (name in _TELLING or name.startswith("data-")) and _NAME(name):
            if value and _QUOTABLE(value):
                costs[f'{tag}[{name}="{value}"]'] = 1.0 if name in _TELLING else 2.1
            if name not in _TELLING:
                costs[f"{tag}[{name}]"] = 2.4
        elif name == "href" and (folder := _FOLDER.search((value or "").rpartition("//")[2])):
            costs[f'{tag}[href*="{folder[0].lstrip("?&")}"]'] = 1.8
    if label := _label_of(node):
        costs[f'{tag}:lexbor-contains("{label}")'] = 3.4
    return {step: cost for step, cost in costs.items() if not names_one_story(step)}


def by_content(node: Node) -> Costs:
    """For an element without a name: what it holds, such as a picture or a label."""
    tag, costs = node.tag if _NAME(node.tag or "") else "*", {}
    children = [(f"> {child.tag}", child) for child in node.iter() if _NAME(child.tag or "")]
    below = [
        (f"{path} > {each.tag}", each) for path, child in children for each in child.iter() if _NAME(each.tag or "")
    ]
    for path, part in children + below:
        if part.tag in _EMBEDDED:
            costs[f"{tag}:has({path})"] = 2.8 + len(path) / 100
        elif part.parent == node and (named := [step for step in steps_to(part) if "." in step and "(" not in step]):
            costs[f"{tag}:has(> {named[0]})"] = 4.5
        if part.tag != "a" and (label := _label_of(part)):
            costs[f'{tag}:has({path}:lexbor-contains("{label}"))'] = 3.5 + len(path) / 100
    return costs


def _label_of(node: Node) -> str | None:
    """The words that open an element, if they stand before something else."""
    first = node.first_child
    text = ((first and first.text_content) or "").strip()
    label = _LABEL.match(text)
    return label[0] if label and (label[0][-1] in ":：" or label[0] == text) and _QUOTABLE(label[0]) else None


def _after_sibling(node: Node) -> Costs:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    if before is None or not _NAME(node.tag or "") or before.tag in ("script", "style", "link", "meta", "template"):
        return {}
    steps = sorted(steps_to(before).items(), key=lambda each: each[1])
    labelled = {f"{step} + {node.tag}": cost for step, cost in steps if "contains" in step}
    return {f"{step} + {node.tag}": BY_POSITION - 1.5 + cost for step, cost in steps[:2]} | labelled


def _positions(node: Node) -> Costs:
    """The first two are its place from the start and from the end."""
    siblings = [each for each in node.parent.iter() if each.is_element_node] if node.parent else [node]
    at, tag = [each.mem_id for each in siblings].index(node.mem_id), node.tag if _NAME(node.tag or "") else "*"
    alike = [each.mem_id for each in siblings if each.tag == node.tag]
    return {
        f"{tag}:nth-child({at + 1})": BY_POSITION,
        f"{tag}:nth-last-child({len(siblings) - at})": BY_POSITION + 0.2,
        f"{tag}:nth-of-type({alike.index(node.mem_id) + 1})": BY_POSITION + 0.1,
        f"{tag}:nth-child(n+{at + 1})": BY_POSITION + 0.3,  # it and the rest of a list
        f"{tag}:nth-child(n+{at + 1}):not(:last-child)": BY_POSITION + 0.6,
    }


def _offer(costs: Costs, more: Costs) -> None:
    for selector, cost in more.items():
        costs[selector] = min(cost, costs.get(selector, cost))
