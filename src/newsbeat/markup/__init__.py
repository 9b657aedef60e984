"""Parses HTML, after checking that the parser will finish soon: it cannot be interrupted."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from newsbeat.markup._precheck import passes_precheck

Tree = LexborHTMLParser
Node = LexborNode

USUAL_MAX_SIZE = 10_000_000
MAX_SITEMAP_SIZE = 50 * 1024 * 1024  # as the sitemap protocol allows
_MAX_SCALE = 1000.0  # beyond it the limits overflow the system's timers
_MAY_BLOCK = ContextVar("may_block", default=True)
_LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})0*([0-9]{1,8})[0-9]*")  # eight digits are out of range already


class WouldBlockError(Exception):
    """Under `nonblocking`, a page needs the child process, which may take seconds. Do the work again in a thread."""


@contextmanager
def nonblocking() -> Iterator[None]:
    """For work on an event loop. Within it, `parse` raises WouldBlockError rather than wait."""
    token = _MAY_BLOCK.set(False)
    try:
        yield
    finally:
        _MAY_BLOCK.reset(token)


def refuse_to_block() -> None:
    """Comes before a wait for a child process."""
    if not _MAY_BLOCK.get():
        raise WouldBlockError


def parse(utf8: bytes, max_size: int = USUAL_MAX_SIZE) -> Tree:
    """Raises MarkupError for a page beyond the limits, which grow in step with a `max_size` above the usual one."""
    if not passes_precheck(utf8):
        refuse_to_block()
        from newsbeat.markup._limits import check_limits  # few pages need it

        check_limits(utf8, min(max(1.0, max_size / USUAL_MAX_SIZE), _MAX_SCALE))
    return parse_again(utf8)


def parse_again(utf8: bytes) -> Tree:
    """For a slim page. It was written from a tree that passed the limits of its day, and must stay readable."""
    return LexborHTMLParser(utf8, options=LexborDocumentOptions.WO_EVENTS)


def tag_ids(tags: Iterable[str]) -> dict[str, int]:
    """For standard tags, whose ids are the same in every tree. A node's id is quicker to ask for than its name."""
    tree = parse_again(b"")
    return {tag: tree.create_node(tag).tag_id for tag in tags if "-" not in tag}


def with_holders(nodes: Iterable[Node]) -> set[int]:
    """The ids of these, and of all that is around them."""
    ids: set[int] = set()
    for node in nodes:
        holder: Node | None = node
        while holder is not None and (key := holder.mem_id) not in ids:
            ids.add(key)
            holder = holder.parent
    return ids


def buried_links(tree: Tree) -> set[int]:
    """The ids of links within several others. To read the whole text of each would take square time."""
    return {node.mem_id for node in tree.css("a a a a")}


def tidy(text: str) -> str:
    """One space between words, and none around them. A NUL goes, as it does in the parser."""
    return " ".join(text.replace("\0", "").split())


def unescape(text: str) -> str:
    """As `html.unescape`, which raises ValueError for a number of thousands of digits."""
    return html.unescape(_LONG_NUMBER.sub(r"&#\1", text) if "&#" in text else text)
