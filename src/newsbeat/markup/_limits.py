"""The limits on markup. A page that fails the precheck is first parsed in a child process, which can be killed."""

import logging
from itertools import islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from newsbeat._processes import Child, ChildError, ChildKeeper
from newsbeat.errors import MarkupError

_MAX_DEPTH = 20_000
_MAX_ELEMENTS = 200_000  # with comments, and the copies of formatting that was left open
_MAX_CPU = 1.0  # seconds; unlike the time on the clock, it does not grow when the machine is busy
_MAX_MEMORY = 300_000_000  # bytes, for the whole child
_TIMEOUT = 60.0  # seconds on the clock, for a child that hangs

_log = logging.getLogger("newsbeat.markup")


def check_limits(utf8: bytes, scale: float) -> None:
    """Raises MarkupError for a page that is beyond a limit times `scale`."""
    memory, cpu = int(_MAX_MEMORY * scale), _MAX_CPU * scale
    try:
        problem = _PARSER.problem_with(utf8, scale, memory, cpu)
    except TimeoutError:
        problem = f"markup takes the parser more than {cpu:g} s of CPU time"
    except MemoryError:
        problem = f"markup takes the parser more than {memory // 1_000_000:,} MB of memory"
    except ChildError as error:
        raise MarkupError(f"the page's markup crashes the parser ({error})") from None
    if problem:
        raise MarkupError(f"the page's {problem}. A larger max_size raises this limit")


class _ChildParser(ChildKeeper):
    """Keeps its child from page to page, since a start costs as much as ten real pages."""

    def __init__(self) -> None:
        super().__init__()
        self._warned = False

    def problem_with(self, utf8: bytes, scale: float, memory: int, cpu: float) -> str | None:
        with self._one_call:
            try:
                return self._ask(utf8, scale, memory, cpu)
            except ChildError:  # it may have been killed from outside, which is no fault of the page
                return self._ask(utf8, scale, memory, cpu)

    def _ask(self, utf8: bytes, scale: float, memory: int, cpu: float) -> str | None:
        if not (child := self._take_child(memory)):
            return _parse_and_count(utf8, scale)
        problem = child.call(_parse_and_count, utf8, scale, timeout=_TIMEOUT * scale, cpu=cpu)
        self._child = child
        if problem:  # it may have swollen
            self.end_child()
        return problem

    def _take_child(self, memory: int) -> Child | None:
        if (child := self._child) and child.memory == memory and child.is_alive:
            self._child = None
            return child
        self.end_child()
        try:
            child = Child(memory)
            child.call(_parse_and_count, b"", 1, timeout=_TIMEOUT)  # so that no page is blamed for its imports
        except (OSError, ChildError, MemoryError) as error:
            if not self._warned:
                _log.warning("Cannot start a Python process (%s). Parsing has no limit on time or memory.", error)
            self._warned = True
            return None
        return child


def _parse_and_count(utf8: bytes, scale: float) -> str | None:
    """What is wrong with the page's tree, if anything."""
    try:
        root = LexborHTMLParser(utf8, options=LexborDocumentOptions.WO_EVENTS).root
    except SelectolaxError:  # any bytes are HTML, so only an allocation can fail
        raise MemoryError from None
    max_depth, max_elements = int(_MAX_DEPTH * scale), int(_MAX_ELEMENTS * scale)
    # A template's content is not in the tree, so each is taken to be inside the one before.
    level, depth, elements = [root] if root else [], utf8.lower().count(b"<template"), 0
    while level:
        depth, elements = depth + 1, elements + len(level)
        if depth > max_depth:
            return f"tags are nested too deeply: more than {max_depth:,} levels"
        if elements > max_elements:
            return f"markup makes more than {max_elements:,} elements"
        level = list(islice((child for node in level for child in node.iter()), max_elements))
    return None


_PARSER = _ChildParser()
