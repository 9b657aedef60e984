"""Reads a field by a rule: the operator's, or one that was learnt."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse
from operator import itemgetter
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._rules import DATE_ORDERS, as_rule
from newsbeat.extraction.dates._days import month_number
from newsbeat.extraction.dates._formats import read_format
from newsbeat.extraction.dates._labels import has_an_update, is_publication, is_update
from newsbeat.extraction.dates._moment import Certainty, Conventions, Guess, Moment, in_zone
from newsbeat.extraction.dates._parsing import find_dates, parse_date
from newsbeat.extraction.fields._body import without_boilerplate, written
from newsbeat.extraction.fields._names import names_in, unique
from newsbeat.extraction.fields._published import with_stated_parts
from newsbeat.extraction.fields._topic_names import split_topics
from newsbeat.extraction.fields.bylines._labels import ends_in_other_credit
from newsbeat.extraction.fields.bylines._name_kinds import is_full_name
from newsbeat.extraction.fields.dating._wording import moment_in
from newsbeat.extraction.page._comments import Comments
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._nearby import text_of
from newsbeat.extraction.page._outline import Outline
from newsbeat.extraction.page._text import SENTENCE_ENDS, clean, size_of
from newsbeat.markup import Node
from newsbeat.records import Rule
from newsbeat.text.patterns import search

_LONGEST_MATCHED = 500  # characters in which `match` is searched
_PROSE = 120  # letters
_SHORT_TITLE = 20  # characters; it may well be a name or a topic too
_LONG_LINE = 200  # characters
_LABEL = 30  # characters
_MOST_LINES, _LONGEST_DATED = 500, 50_000  # lines and characters that are searched for a date
_TOP = 3  # blocks of a text
_BETWEEN_STEPS = re.compile(r"(?:^|\s)[›»>→·•](?:\s|$)|^[/–—-]\s|\s[/–—-]$")  # of breadcrumbs, or a row of tags


def by_rule(document: Document, field: str) -> Found[Any] | None:
    """The value from the first of the operator's rules that gives one, else from the learnt one."""
    for rule in map(as_rule, document.rules.fields.get(field, ())):
        if value := read_rule(rule, field, document, matches(rule.css, document), alone=False):
            return Found(value, f"rule:{rule.css}")
    in_force = document.rules.lesson(field, document.fetched) if document.rules.learnt else None
    if in_force and (learnt := in_force.rule):
        nodes = list(filterfalse(Comments(document.tree).hold, matches(learnt.css, document)))
        if value := read_rule(learnt, field, document, nodes, learnt=True, alone=False):
            return Found(value, f"learnt:{learnt.css}")
    return None


def is_a_guess(found: Found[Any], field: str, document: Document) -> bool:
    """Where a learnt rule finds no name, the story has none. What the extractor sees near it is someone else's."""
    if field not in ("authors", "topics") or found.source != "page" or not document.rules.learnt:
        return False
    in_force = document.rules.lesson(field, document.fetched)
    return in_force is not None and in_force.rule is not None and in_force.sole


def matches(css: str, document: Document) -> list[Node]:
    """Each once, and none that is inside another."""
    by_id = {node.mem_id: node for node in document.tree.css(css)}
    if len(by_id) < 2:
        return list(by_id.values())
    return [node for node in by_id.values() if not any(holder.mem_id in by_id for holder in lineage(node)[1:])]


def read_rule(
    rule: Rule, field: str, document: Document, nodes: list[Node], *, learnt: bool = False, alone: bool = True
) -> Any:
    """What the rule makes of the elements that it matches. It is judged `alone`, with no help from other dates."""
    if rule.without:
        nodes = [_less(node, rule.without) for node in nodes]
    try:
        if field == "body":
            return _body(nodes, rule, document, learnt=learnt)
        if field == "published":
            return _published(nodes, rule, document, alone=alone)
        if learnt and field in ("authors", "topics"):
            nodes = [node for node in nodes if not _is_prose(node, rule) and not _gives_the_title(node, rule, document)]
        return (_credited if learnt and field == "authors" else _READ[field])(nodes, rule, document)
    except TimeoutError:  # of its `match`
        return "" if field in ("title", "published", "body") else []


def lines_of(node: Node) -> list[str]:
    return [text_of(node)] if node.tag == "meta" else [block.text for block in Outline(node).blocks]


def _is_prose(node: Node, rule: Rule) -> bool:
    """A list or a quotation in a later story's text may match a rule that was proved without one."""
    text = "" if rule.attribute else node.text().strip()
    return size_of(text[:_LONGEST_MATCHED]) > _PROSE and text[-1] in SENTENCE_ENDS


def _gives_the_title(node: Node, rule: Rule, document: Document) -> bool:
    """A pattern that was proved on some headlines may fit another."""
    title = document.headline.title if rule.match else None
    return title is not None and len(title) > _SHORT_TITLE and any(title in line for line in _lines(node, rule))


def _less(node: Node, css: str) -> Node:
    """A copy without those parts, since other fields may need them."""
    if not (unwanted := {each.mem_id for each in node.css(css)} - {node.mem_id}):
        return node
    copy = node.clone()
    for original, part in reversed(list(zip(node.css("*"), copy.css("*"), strict=True))):
        if original.mem_id in unwanted:
            part.insert_before(" ")
            part.decompose()
    return copy


def _lines(node: Node, rule: Rule, longest: int = _LONGEST_MATCHED) -> list[str]:
    lines = [clean(node.attrs.get(rule.attribute) or "")] if rule.attribute else lines_of(node)
    if rule.match is None:
        return lines
    found = search(rule.match, " ".join(lines)[:longest])
    return [(found[min(len(found.groups()), 1)] or "").strip()] if found else []


def _title(nodes: list[Node], rule: Rule, document: Document) -> str:
    return next(filter(None, (" ".join(_lines(node, rule)) for node in nodes)), "")


def _authors(nodes: list[Node], rule: Rule, document: Document) -> list[str]:
    lines = [line for node in nodes for line in _lines(node, rule) if line]
    # The rule points here, so what does not look like a person's name is kept as it stands.
    return unique([name for line in lines for name in names_in(line, set())] or lines)


def _credited(nodes: list[Node], rule: Rule, document: Document) -> list[str]:
    """For a learnt rule. Where a story has no author, the editor or another labelled fact moves up into that place."""
    line = " ".join(line for node in nodes for line in _lines(node, rule))
    names = (name for name in _authors(nodes, rule, document) if ":" not in name and "：" not in name)
    return [name for name in names if name not in line or not _is_another_fact(name, line, document)]


def _is_another_fact(name: str, line: str, document: Document) -> bool:
    before, _, after = line.partition(name)
    opens_a_date = after.lstrip(" .")[:1].isdigit() and month_number(name.split()[-1], document.conventions.language)
    return bool(ends_in_other_credit(before[-40:]) or (opens_a_date and not is_full_name(name)))


def _published(nodes: list[Node], rule: Rule, document: Document, *, alone: bool) -> str | None:
    moment = next(filter(None, (_moment(node, rule, document) for node in nodes)), None)
    if moment and not alone:
        moment = with_stated_parts(moment, document)
    if moment and rule.utc and document.rules.timezone:
        moment = in_zone(moment, document.rules.timezone)
    return moment.iso if moment else None


def _moment(node: Node, rule: Rule, document: Document) -> Moment | None:
    conventions, lines = document.conventions, _lines(node, rule, _LONGEST_DATED)
    text = " ".join(lines)[:_LONGEST_DATED]
    if rule.utc:
        conventions = conventions.in_utc()
    if rule.format in DATE_ORDERS:
        conventions = replace(conventions, order=rule.format, order_is=Certainty.SOLE)
    elif rule.format:
        return read_format(text, rule.format, conventions)
    dated = None if rule.attribute or rule.match else node.css_first("time[datetime]") or node
    if dated and (moment := moment_in(dated, conventions)):
        return moment
    if len(text) > _LONG_LINE:
        return _likeliest_date(lines, conventions)
    others = (moment for moment, lead in find_dates(text, conventions) if not is_update(lead))
    return (next(others, None) if has_an_update(text) else None) or parse_date(text, conventions)


def _likeliest_date(lines: list[str], conventions: Conventions) -> Moment | None:
    """In a long text, a date with a label or a line of its own goes before one that a sentence tells of."""
    found: list[tuple[tuple[bool, ...], Moment]] = []
    left = _LONGEST_DATED
    for number, line in enumerate(lines[:_MOST_LINES]):
        if left > 0 and find_dates(line, conventions, left):
            beside = ("".join(lines[max(0, at) : at + 1]) for at in (number - 1, number + 1))
            label, rest = (each if len(each) <= _LABEL and not find_dates(each, conventions) else "" for each in beside)
            for moment, lead in find_dates(f"{label} {line} {rest}", conventions, left):
                is_told = len(line) > _PROSE or (line[-1] in SENTENCE_ENDS and len(lead) > _LABEL)
                doubts = (is_update(lead[-_LABEL:]), is_told and not is_publication(lead[-_LABEL:]))
                found.append(((*doubts, is_told and moment.guess is Guess.YEAR), moment))
        left -= len(line)
    return min(found, key=itemgetter(0))[1] if found else None


def _topics(nodes: list[Node], rule: Rule, document: Document) -> list[str]:
    parts = nodes if rule.match or rule.attribute else [part for node in nodes for part in node.css("a") or [node]]
    further = _topics(matches(rule.plus, document), Rule(rule.plus), document) if rule.plus else []
    steps = [step for part in parts for line in _lines(part, rule) for step in _BETWEEN_STEPS.split(line)]
    return unique(split_topics(steps) + further)


def _body(nodes: list[Node], rule: Rule, document: Document, *, learnt: bool) -> str:
    if rule.attribute or rule.match or any(node.tag == "meta" for node in nodes):
        return "\n\n".join(line for node in nodes for line in _lines(node, rule) if line)
    parts = [Outline(node, keep_markup=document.markdown).blocks for node in nodes]
    if learnt:  # it stands in for the extractor, whereas the operator's rule is taken as it stands
        every = [block for blocks in parts for block in blocks]
        ruled = by_rule(document, "title")
        if {document.headline.title, ruled and ruled.value} & {block.text for block in every[:_TOP]}:
            return ""  # the story's head is not marked up as on the pages that the rule was proved on
        kept = set(without_boilerplate(every, document))
        parts = [[block for block in blocks if block in kept] for blocks in parts]
    return "\n\n".join(written(blocks, None, document) for blocks in parts if blocks)


_READ: dict[str, Callable[[list[Node], Rule, Document], Any]] = {
    "title": _title,
    "authors": _authors,
    "topics": _topics,
}
