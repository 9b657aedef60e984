"""Tells whether an element is a part of the readers' comments, from which no learnt rule may read."""

import re

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import PageFrame, near_lineage
from newsbeat.markup import Node, Tree

_ONE_COMMENT = re.compile(r"(?:comment|reply)[-_]?\d+$", re.I).search  # as an id
_SCHEMA_TYPES = ("/Comment", "/UserComments")


class Comments:
    def __init__(self, tree: Tree) -> None:
        self._frame = PageFrame(tree)
        self._judged: dict[int, bool] = {}

    def hold(self, node: Node) -> bool:
        for holder in reversed(near_lineage(node)):
            if (key := holder.mem_id) not in self._judged:
                self._judged[key] = holder.is_element_node and self._is_comments(holder)
            if self._judged[key]:
                return True
        return False

    def _is_comments(self, node: Node) -> bool:
        attributes = node.attributes
        key, kind = attributes.get("id") or "", attributes.get("itemtype") or ""
        if _ONE_COMMENT(key) or attributes.get("itemprop") == "comment" or kind.endswith(_SCHEMA_TYPES):
            return True
        if not (hint.BY_NAMES[attributes.get("class") or ""] | hint.BY_NAMES[key]) & hint.COMMENTS:
            return False
        return self._frame.is_frame(node, "div" if node.tag in ("li", "dl") else node.tag or "")
