"""A stored story on which rules are tried, and how its elements compare with those of another."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from newsbeat.extraction._document import Document
from newsbeat.extraction._rules import Rules
from newsbeat.extraction.fields._by_rule import matches, read_rule
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._outline import Outline
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node, parse_again
from newsbeat.records import Article, Page, Rule

_COMPARED = 8  # an element and those around it


class Story:
    def __init__(self, article: Article, page: Page, rules: Rules, field: str) -> None:
        self.article, self.page, self.field = article, page, field
        self.rules = replace(rules, fields={}, learnt=())
        self.peers: dict[int, list[Node]] = {}  # those that have been found, by element
        self._matched: dict[str, list[Node]] = {}
        self._values: dict[object, Any] = {}
        self._settings: dict[int, frozenset[str]] = {}

    @cached_property
    def document(self) -> Document:
        page = self.page
        return Document(parse_again(page.html), page.url, page.fetched, page.entry, self.rules)

    @cached_property
    def outline(self) -> Outline:
        """Of the whole page, as a rule reads it. The extractor's passes over what it takes for the page's frame."""
        return Outline(self.document.outline.root.node)

    @property
    def stored(self) -> Any:
        """The value that the archive has, which may be the very thing that is to be put right."""
        return getattr(self.article, self.field)

    def confirms(self, value: str | list[str] | None) -> bool:
        """Whether the archive has that value, or the page states it as its title."""
        if self.field == "title" and isinstance(value, str) and (key := key_of(value)):
            meta, data = self.document.meta, self.document.data
            claims = (key_of(text) for text in (meta.title, meta.get("og:title"), data.text("headline")))
            if any(claim.startswith(key) and 2 * len(key) > len(claim) for claim in claims):
                return True
        return bool(value) and keys_of(value) == keys_of(self.stored)

    def matched(self, css: str) -> list[Node]:
        if css not in self._matched:
            self._matched[css] = matches(css, self.document)
        return self._matched[css]

    def read(self, rule: Rule, nodes: list[Node] | None = None) -> Any:
        """As the operator's rule is read. Most selectors match the same few elements, which are read once."""
        nodes = self.matched(rule.css) if nodes is None else nodes
        if not nodes and not rule.plus:
            return None
        if (key := (replace(rule, css=""), *(node.mem_id for node in nodes))) not in self._values:
            self._values[key] = read_rule(rule, self.field, self.document, nodes, alone=False) or None
        return self._values[key]

    def setting_of(self, node: Node) -> frozenset[str]:
        """The tags and classes of the element and of what is around it, which tell a byline from a teaser's."""
        if node.mem_id not in self._settings:
            holders = [each for each in lineage(node)[:_COMPARED] if each.is_element_node]
            names = (f"{each.tag}.{name}" for each in holders for name in ("", *classes_of(each)[:2]))
            self._settings[node.mem_id] = frozenset(names)
        return self._settings[node.mem_id]


def classes_of(node: Node) -> list[str]:
    """Less those that number a story."""
    return [name for name in (node.attrs.get("class") or "").split() if not name[-3:].isdigit()]


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def keys_of(value: str | list[str] | None) -> frozenset[str]:
    """Of a value, for comparing."""
    return frozenset(map(key_of, [value] if isinstance(value, str) else value or ()))


def text_in(node: Node) -> str:
    return " ".join(node.text().split())
