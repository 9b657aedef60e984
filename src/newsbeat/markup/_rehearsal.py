"""Goes through a page as the parser would, building nothing, and adds up what the parser would spend."""

import re
from itertools import islice

from newsbeat.markup import _tags as tags
from newsbeat.markup._limits import LIMITS, Costs, check
from newsbeat.markup._open_elements import Element, OpenElements
from newsbeat.markup._tidy_runs import CONTENT, ROWS, add_costs

_TOKEN = re.compile(
    rb"<(?:(/?)([a-zA-Z]%b)((?:%b)*+)([%b/]*+)>?|!--(?:-?>|.*?(?:--!?>|\Z))|[!?/][^>]*+>?)"
    % (tags.REST_OF_NAME, tags.ATTRIBUTE, tags.SPACE),
    re.S,
)
_ATTRIBUTE = re.compile(rb"(%b)%b" % (tags.ATTRIBUTE_NAME, tags.VALUE))
_END_OF = {name: re.compile(rb"</%b[%b/>]|\Z" % (name, tags.SPACE), re.I) for name in tags.RAW_TEXT}
_FRAMESETS = re.compile(rb"<(?i:frameset)").findall
_OF_HTML = re.compile(rb"color|face|size", re.I).search
_BETWEEN_CHECKS = 32  # tags
_AT_RISK = 200  # steps for each kind of open formatting, in case the parser reopens it by a rule that we leave out
_READING = 300  # steps for each tag, so that those which do nothing have a limit too


def rehearse(utf8: bytes, scale: float) -> Costs:
    """Raises MarkupError as soon as a cost is beyond its limit times `scale`."""
    rehearsal, at, count = _Rehearsal(int(LIMITS.widest * scale)), 0, 0
    # Among framesets the parser ignores whatever else there is, even what would hide them.
    rehearsal.costs.depth = rehearsal.costs.elements = len(_FRAMESETS(utf8))
    while token := _TOKEN.search(utf8, at):
        if token.start() > at:
            rehearsal.text(utf8[at : token.start()])
        at, count = rehearsal.tidy_run(token) or rehearsal.tag(token), count + 1
        if not count % _BETWEEN_CHECKS:
            check(rehearsal.costs, scale)
    check(rehearsal.costs, scale)
    return rehearsal.costs


class _Rehearsal:
    def __init__(self, widest: int) -> None:
        self.costs = Costs()
        self._widest = widest
        self._open = OpenElements(self.costs)
        self._names: set[bytes] = set()
        self._merged = 0  # the attributes of all <html> and <body> tags, which go to one element
        self._text = 0  # the length of the text that the next would be added to
        self._fostered = 0  # the same for text between a table's cells, which is moved before the table

    def text(self, text: bytes) -> None:
        if self._open.stack[-1].name in tags.BETWEEN_CELLS and not text.isspace():
            self.costs.copied += self._fostered
            self._fostered += len(text)
        self.costs.copied += self._text
        self._text += len(text)
        self._open.reopen()

    def tidy_run(self, token: re.Match[bytes]) -> int | None:
        """Passes over the tidy elements that begin here, if any do, and gives their end."""
        elements = self._open
        if token[1] != b"" or elements.stack[-1].foreign or elements.is_unsettled:
            return None
        pattern = ROWS if elements.stack[-1].name in tags.BETWEEN_CELLS else CONTENT
        if not (run := pattern(token.string, token.start())) or not run[0]:
            return None
        add_costs(run[0], len(elements.stack), self.costs, self._names)
        self._text = len(run[0]) - run[0].rfind(b">") - 1
        return run.end()

    def tag(self, token: re.Match[bytes]) -> int:
        """Gives the place where markup goes on."""
        closing, name, written, ending = token.groups()
        self.costs.steps += len(self._open.stack) + _READING + _AT_RISK * len(self._open.formatting)
        if name is None:
            self.costs.elements += 1
            self._text *= not token[0].startswith(b"<!--")
            return token.end()
        element = self._element(name.lower(), written)
        if closing:
            self._end(element.name)
        elif self._start(element, ending.endswith(b"/")) and element.name in tags.RAW_TEXT:
            end = _END_OF[element.name].search(token.string, token.end())
            assert end is not None
            return end.start()
        return token.end()

    def _element(self, name: bytes, written: bytes) -> Element:
        costs, count = self.costs, 0
        self._names.add(name)
        if written:
            names = [found[1] for found in islice(_ATTRIBUTE.finditer(written), self._widest + 1)]
            count = len(names)
            self._names.update(names)
            costs.attributes += count
            costs.widest = max(costs.widest, count)
            # Each attribute is compared with those before it, and with those of open formatting of the same name.
            costs.steps += count * count * (1 + self._open.counts[name] * (name in tags.FORMATTING))
        costs.names = len(self._names)
        costs.steps += (1 + count) * (costs.names // 100)
        return Element(name, written, count)

    def _end(self, name: bytes) -> None:
        if name in (b"p", b"br"):
            self._open.leave_foreign()
        if self._open.close(name):
            self._text = 0
        elif name in (b"p", b"br"):  # these make an element
            self.costs.elements += 1
            self._text = 0

    def _start(self, element: Element, self_closing: bool) -> bool:
        """Whether it opened an element of HTML's own."""
        name, elements = element.name, self._open
        self.costs.elements += 1
        if name in tags.NEVER_FOREIGN or (name == b"font" and _OF_HTML(element.written)):
            elements.leave_foreign()
        if elements.in_foreign or name in tags.FOREIGN:
            self._text = 0
            elements.reopen()
            if not self_closing:
                elements.push(element._replace(foreign=elements.stack[-1].foreign if elements.in_foreign else name))
            return False
        if self._is_ignored(element) or (name == b"select" and elements.close(name)):
            return False
        if name == b"table" and not elements.counts[name]:
            self._fostered = 0
        self._text = 0
        elements.make_way_for(name)
        if name not in tags.VOID:
            elements.push(element)
        return True

    def _is_ignored(self, element: Element) -> bool:
        name, counts = element.name, self._open.counts
        if name in tags.ONCE:
            self._merged += element.attributes
            self.costs.steps += self._merged * element.attributes
            return True
        if name in tags.TABLE_PARTS or name in (b"col", b"frame"):
            return not (counts[b"table"] or counts[b"template"])
        return name == b"form" and counts[name] > 0
