"""Where on a page a link stands. No I/O."""

from functools import cached_property

from newsbeat.markup import Node, Tree, with_holders

_FOOTERS = "footer,.footer"
_MENUS = f"nav,[role=navigation],[role=contentinfo],#footer,.site-footer,{_FOOTERS}"
_HEADINGS = "h1,h2,h3,h4"

# What an element is, or lies within. Each link among these adds one _LINK.
_MENU, _STORY, _STORY_S_FOOTER, _HEADING, _LINK = 1, 2, 4, 8, 16
_BURIED = 4 * _LINK  # to read the whole text of each of many nested links would take square time
_BY_TAG = {"article": _STORY, "main": _STORY} | dict.fromkeys(_HEADINGS.split(","), _HEADING)


class Places:
    """Selectors such as "main footer a" would say it shorter, in time that grows with the cube of the nesting."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._menus = tree, {node.mem_id for node in tree.css(_MENUS)}
        self._around_headings = with_holders(tree.css(_HEADINGS))
        self._known: dict[int, int] = {}

    @cached_property
    def _footers(self) -> set[int]:
        return {node.mem_id for node in self._tree.css(_FOOTERS)}

    def of(self, link: Node) -> tuple[bool, bool, bool]:
        """Whether it is in a menu or the site's footer, in or around a heading, and within several other links."""
        if link.tag != "a":
            return False, False, False
        within = self._within(link)
        in_heading = bool(within & _HEADING) or link.mem_id in self._around_headings
        return within & (_MENU | _STORY_S_FOOTER) == _MENU, in_heading, within >= _BURIED

    def _within(self, node: Node | None) -> int:
        known, path = self._known, []
        while node is not None and (key := node.mem_id) not in known:
            path.append((key, node.tag or ""))
            node = node.parent
        within = 0 if node is None else known[key]
        for key, tag in reversed(path):
            if tag == "a":
                within += _LINK
            elif tag in _BY_TAG:
                within |= _BY_TAG[tag]
            if key in self._menus:
                within |= _MENU | (_STORY_S_FOOTER if within & _STORY and key in self._footers else 0)
            known[key] = within
        return within
