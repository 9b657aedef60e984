"""Tells from one page alone that its story has others.

A round fetches the page behind a link and sees whether the story goes on there. Without that proof the link must say
more, and stand where the text ends: lists of other stories, goods and videos have pagers too.
"""

from collections.abc import Iterator

from newsbeat.extraction._document import Document
from newsbeat.extraction._part_links import shows_other_pages
from newsbeat.extraction.fields._readers import canonical_url
from newsbeat.extraction.page._outline import HEADINGS
from newsbeat.markup import Node

_LAST = 3  # blocks of the text, since a note may stand below the pager
_GAP = 400  # characters between the text and its pager, as of a caption or buttons
_MOST_NODES = 600
_UNSEEN = frozenset({"script", "style", "svg", "noscript", "template", "select", "aside"})
_NO_ADDRESS = "https://unknown.invalid/unnamed"  # a link such as "?page=2" needs none


def is_one_of_several(document: Document) -> bool:
    if not (blocks := document.text.blocks):
        return False
    links = list(_links_at_the_end(blocks[-_LAST:][0].box.node, blocks[-1].box.node))
    if (head := document.tree.head) and (declared := head.css_first("link[rel=next]")):
        links.append(declared)
    url = document.url or (found.value if (found := canonical_url(document)) else _NO_ADDRESS)
    return shows_other_pages(document.tree, url, links)


def _links_at_the_end(start: Node, last: Node) -> Iterator[Node]:
    """From `start` until a little after `last`, or until the heading of something else."""
    node, left, last_id, has_ended = start, _GAP, last.mem_id, False
    for _ in range(_MOST_NODES):
        if (text := node.text_content) is not None:
            if has_ended and (left := left - len(text.strip())) < 0:
                return
        elif (tag := node.tag) in HEADINGS and has_ended:
            return
        elif tag not in _UNSEEN:
            if tag == "a":
                yield node
            if (child := node.first_child) is not None:
                node = child
                continue
        while (onward := node.next) is None:
            if (parent := node.parent) is None:
                return
            node = parent
            has_ended = has_ended or node.mem_id == last_id
        node = onward
