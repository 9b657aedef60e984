"""A story whose values are known, as its site shows it now."""

import re
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Any

from newsbeat.extraction._design import marks_of_design
from newsbeat.extraction._document import Document
from newsbeat.extraction._outline import Block, Outline
from newsbeat.extraction._reading import read_page, slim_page
from newsbeat.extraction._rules import Rules
from newsbeat.extraction._text import key_of
from newsbeat.extraction.fields import is_another_s, matches, read_rule
from newsbeat.markup import Node, parse_again
from newsbeat.records import Article, Page, Rule

_NO_CONTENT = ["script", "style", "template", "svg"]
_LONGEST_LINE = 600
_LABEL = re.compile(r"[^:：]{2,30}[:：]").match
_READING = attrgetter(*(each.name for each in fields(Rule) if each.name != "css"))


class Sample:
    """A page on which many rules are tried. Most match the same few elements, which are then read once."""

    def __init__(self, page: Page, rules: Rules) -> None:
        self.page = page
        self.document = Document(parse_again(page.html), page.url, page.fetched, page.entry, rules)
        self._values: dict[object, Any] = {}
        for node in self.document.tree.css(",".join(_NO_CONTENT)) if self.document.conventions else ():
            while (child := node.first_child) is not None:  # the element stays, for :nth-child to count
                child.decompose(recursive=False)

    def read(self, rule: Rule, name: str) -> Any:
        nodes = matches(rule.css, self.document)
        key = (name, _READING(rule), *(node.mem_id for node in nodes))
        if key not in self._values:
            self._values[key] = read_rule(rule, name, self.document, nodes, learnt=True)
        return self._values[key]

    @cached_property
    def outline(self) -> Outline:
        """Of the whole page, with nothing passed over."""
        root = self.document.tree.body or self.document.tree.root
        assert root is not None
        return Outline(root)

    @cached_property
    def lines(self) -> list[tuple[Node, str]]:
        """Each element that shows a short text, with that text."""
        texts = ((node, node.text().strip()) for node in self.document.tree.css("title,body *"))
        return [(node, line) for node, text in texts if text and len(line := " ".join(text.split())) <= _LONGEST_LINE]

    @cached_property
    def attributes(self) -> list[tuple[Node, str, str]]:
        """Each attribute that may hold a value."""
        return [
            (node, name, value)
            for node in self.document.tree.css("meta,body,body *")
            for name, value in node.attributes.items()
            if value and len(value) <= _LONGEST_LINE and (name in ("content", "title") or name.startswith("dat"))
        ]

    @cached_property
    def _shown(self) -> str:
        return key_of(self.document.tree.text())

    def shows(self, text: str) -> bool:
        return key_of(text) in self._shown

    def credits_otherwise(self, name: str) -> bool:
        """Whether the name is shown only as an editor's or a photographer's."""
        lines = [block for block in self.outline.blocks if name in block.text]
        return bool(lines) and all(is_another_s(name, line, self.outline) for line in lines)


@dataclass(eq=False)
class ReferencePage:
    known: Article  # as it was read from `old`
    old: Page  # the stored page
    new: Page  # whole, not slimmed: the values may have gone to a part that slimming drops
    rules: Rules = field(repr=False)

    @cached_property
    def now(self) -> Sample:
        return Sample(self.new, self.rules)

    @cached_property
    def before(self) -> Sample:
        return Sample(self.old, self.rules)

    @cached_property
    def today(self) -> Article:
        return self.collected(self.rules)

    @cached_property
    def old_marks(self) -> set[int]:
        return marks_of_design(self.old.html)

    @cached_property
    def new_marks(self) -> set[int]:
        return marks_of_design(self.slim(self.rules).html)

    @cached_property
    def strays(self) -> set[str]:
        """The keys of the known text's lines that are teasers or captions, and should never have been in it.

        Teasers take turns, so those that bear the same label now are among them.
        """
        lines = set(map(key_of, (self.known.body or "").split("\n")))
        blocks = (block for sample in (self.before, self.now) for block in sample.outline.blocks)
        labels = {key_of(block.text): _LABEL(block.text) for block in blocks if _is_a_stray(block)}
        strays = labels.keys() & lines
        known = {label[0] for key in strays if (label := labels[key])}
        successors = {key for key, label in labels.items() if label and label[0] in known}
        return strays | successors if 2 * len(strays) < len(lines) else set()

    @cached_property
    def text(self) -> list[str]:
        """The keys of its other lines."""
        return [key for line in (self.known.body or "").split("\n") if (key := key_of(line)) and key not in self.strays]

    def collected(self, rules: Rules) -> Article:
        """What a round would store under these rules."""
        return read_page(self.slim(rules), rules).article

    def slim(self, rules: Rules) -> Page:
        return slim_page(self.new.html, self.new.url, self.new.fetched, self.new.entry, rules)


def _is_a_stray(block: Block) -> bool:
    around = block.box.parent or block.box
    beside_a_picture = around.end - around.start == 1 and around.node.css_first("img") is not None
    return block.linked > 0.55 or block.box.tag == "figcaption" or (beside_a_picture and block.box.tag != "p")
