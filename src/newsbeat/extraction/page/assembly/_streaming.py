"""React sends what took long at the page's end, in hidden elements, with instructions that say where they go."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from selectolax.lexbor import SelectolaxError

from newsbeat.markup import Node, Tree

# $RS(segment, placeholder) fills a gap. $RC(boundary, segment) replaces a fallback, and $RR does once styles are there.
_CALL = re.compile(r"""\$R([SCR])\(\s*+["']([^"']{1,80})["']\s*+,\s*+["']([^"']{1,80})["']""")
_PENDING, _OPENS_A_BOUNDARY, _CLOSES_IT = "$?", ("$", "$?", "$!", "$~"), "/$"
_MOST = 2000


def place_segments(tree: Tree) -> bool:
    """True if there were any."""
    if not (moves := list(islice(_instructions(tree), _MOST))):
        return False
    wanted = {name for move in moves for name in move}
    by_id = {node.id: node for node in reversed(tree.css("[id]")) if node.id in wanted}
    placed = False
    for source, target in moves:
        segment, place = by_id.pop(source, None), by_id.pop(target, None)
        if segment is not None and place is not None and place.tag == "template":
            has_fallback = _follows_a_boundary(place)
            with suppress(SelectolaxError):  # the place is within its own segment
                place.insert_before(segment, move=True)
                if has_fallback:
                    _remove_fallback(place)
                place.decompose(recursive=False)
                segment.unwrap(delete_empty=True)
                placed = True
    return placed


def _instructions(tree: Tree) -> Iterator[tuple[str, str]]:
    """The ids of each segment and of its place. Under a strict policy on scripts, templates give them."""
    for node in tree.css("script:not([src]),template[data-sid]"):
        if node.tag == "template":
            yield node.attrs["data-sid"] or "", node.attrs.get("data-bid") or node.attrs.get("data-pid") or ""
        else:
            for kind, first, second in _CALL.findall(node.text_lexbor()):
                yield (first, second) if kind == "S" else (second, first)


def _follows_a_boundary(place: Node) -> bool:
    if (before := place.prev) is not None and before.is_empty_text_node:
        before = before.prev
    return before is not None and before.is_comment_node and before.comment_content == _PENDING


def _remove_fallback(place: Node) -> None:
    """It runs from the template to the comment that closes the boundary, and may hold other boundaries."""
    depth = 0
    while (node := place.next) is not None:
        if node.is_comment_node:
            depth += (node.comment_content in _OPENS_A_BOUNDARY) - (node.comment_content == _CLOSES_IT)
            if depth < 0:
                break
        node.decompose(recursive=False)
