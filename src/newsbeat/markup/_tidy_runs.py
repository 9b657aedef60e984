"""Recognises runs of ordinary, well-nested elements, which leave the parser as they found it.

Most of a large page is such runs, and one match passes over a run much faster than a rehearsal of its tags.
"""

import re

from newsbeat.markup._limits import Costs

_LEVELS = 5
_NAMES = (
    rb"div|a|span|p|li|ul|ol|h[1-6]|b|i|em|strong|small|time|article|section|header|footer|figure|figcaption|blockquote"
)
_ATTRIBUTES = rb'(?: [-a-zA-Z0-9_:]++="[^"]{0,2000}+"){0,12}+'
_TEXT = rb"[^<]*+"
_VOID = rb"<(?:img|br|hr|source)%b ?/?>" % _ATTRIBUTES
_NAME_BACKWARDS = re.compile(rb'"=([-a-zA-Z0-9_:]++)')  # a search is quick only for what begins with fixed bytes


def _element(names: bytes, level: int, inside: bytes) -> bytes:
    return rb"<(?P<n%d>%b)%b>%b</(?P=n%d)>" % (level, names, _ATTRIBUTES, inside, level)


def _run(level: int) -> bytes:
    element = _VOID + b"|" + _element(_NAMES, level, _run(level - 1)) if level else _VOID
    return rb"%b(?>(?:(?:%b)%b){0,100})" % (_TEXT, element, _TEXT)


_CELL = _element(b"td|th", _LEVELS + 1, _run(_LEVELS))
CONTENT = re.compile(_run(_LEVELS)).match
ROWS = re.compile(
    rb"(?:%b[ \n]*+){0,100}" % _element(b"tr", _LEVELS + 2, rb"[ \n]*+(?>(?:%b[ \n]*+){0,100})" % _CELL)
).match


def add_costs(run: bytes, depth: int, costs: Costs, names: set[bytes]) -> None:
    tags, found = run.count(b"<"), _NAME_BACKWARDS.findall(run[::-1])
    names.update(name[::-1] for name in set(found))
    costs.elements += tags - run.count(b"</")
    costs.attributes += len(found)
    costs.names = len(names)
    costs.steps += tags * (depth + _LEVELS) + len(found) * (costs.names // 100)
