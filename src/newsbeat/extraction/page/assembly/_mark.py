"""A slim page says whether it was put together, which the first slimmer did not do."""

import re
from enum import StrEnum

from newsbeat.markup import Tree
from newsbeat.records import Page

_NAME = "newsbeat:assembled"
_MARK = re.compile(rb'<meta name="newsbeat:assembled" content="(moved|added)">').search
_FIRST_SLIMMER = 1


class Assembly(StrEnum):
    MOVED = "moved"  # its text was all there, in other places
    ADDED = "added"  # some was in a template or a script


def mark(tree: Tree, assembly: Assembly) -> None:
    if tree.head is None:
        return
    if (node := tree.head.css_first(f'meta[name="{_NAME}"]')) is None:
        tree.head.insert_child(node := tree.create_node("meta"), move=True)
        node.attrs["name"] = _NAME
    if node.attrs.get("content") != Assembly.ADDED:
        node.attrs["content"] = assembly.value


def assembly_of(page: Page) -> Assembly | None:
    marks = (_MARK(html) for html in (page.html, *(part.html for part in page.parts)))
    kinds = {Assembly(found[1].decode()) for found in marks if found}
    return Assembly.ADDED if Assembly.ADDED in kinds else next(iter(kinds), None)


def assembled_since(old: Page, new: Page) -> Assembly | None:
    """How the two differ because of their slimmers, whatever the publisher did."""
    return assembly_of(new) if old.html and old.slimmer == _FIRST_SLIMMER else None
