"""Reference pages, which are known stories as their site shows them now, and the change of layout that they reveal."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cached_property
from itertools import dropwhile, takewhile
from operator import attrgetter
from typing import Any

from newsbeat.extraction._document import Document
from newsbeat.extraction._reading import parse_page, read_page, slim_page
from newsbeat.extraction._rules import SURELY_FORMER, SURELY_OWN, Rules, fit, layout_hashes
from newsbeat.extraction.fields._by_rule import matches, read_rule
from newsbeat.extraction.fields.bylines._mention import is_other_credit
from newsbeat.extraction.page._comments import Comments
from newsbeat.extraction.page._outline import Block, Outline
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node, parse_again
from newsbeat.records import Article, LayoutSignature, Page, Rule, without_an_update
from newsbeat.text.minhash import resemblance

_NO_CONTENT = ["script", "style", "template", "svg"]
_LONGEST_LINE = 600
_LABEL = re.compile(r"[^:：]{2,30}[:：]").match
_READING = attrgetter(*(each.name for each in fields(Rule) if each.name != "css"))

StoredPages = Sequence[tuple[datetime, set[int]]]  # when each page was fetched, and its layout hashes; oldest first

_LEAST = 3  # stories that must have changed alike
_MOST_HASHES, _MOST_RECENT = 100, 16
_ALIKE = 0.1  # by which the fit of two pages of one layout may differ
_FOREIGN = 0.5  # the share of hashes that pages of one layout have in common, at least
_A_NOTICE = 10  # hashes, at most
_SHOWING = 0.25  # the share of the recent pages that must bear a hash of the signature out


class Sample:
    """A page on which many rules are tried. Most match the same few elements, which are then read once."""

    def __init__(self, page: Page, rules: Rules) -> None:
        self.page = page
        tree = parse_again(page.html) if page.slimmer else parse_page(page.html)  # a whole page has no slimmer
        self.document = Document(tree, page.url, page.fetched, page.entry, rules)
        self.comments = Comments(tree)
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

    def matches_a_comment(self, css: str) -> bool:
        return any(map(self.comments.hold, matches(css, self.document)))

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

    def shows_line(self, text: str) -> bool:
        """Whether a line of the page is this text and no more."""
        return key_of(text) in (key_of(block.text) for block in self.outline.blocks)

    @cached_property
    def claimed_titles(self) -> list[str]:
        """As keys."""
        meta, data = self.document.meta, self.document.data
        return [key_of(text) for text in (meta.title, meta.get("og:title"), data.text("headline"))]

    def credits_otherwise(self, name: str) -> bool:
        """Whether the name is shown only as an editor's or a photographer's."""
        lines = [block for block in self.outline.blocks if name in block.text]
        return bool(lines) and all(is_other_credit(name, line, self.outline) for line in lines)


@dataclass(eq=False)
class ReferencePage:
    known: Article  # as it was read from `old`
    old: Page  # the stored page
    new: Page  # whole, not slimmed: the values may have gone to a part that slimming drops
    rules: Rules = field(repr=False)

    def __post_init__(self) -> None:
        self.known = without_an_update(self.known)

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
    def old_hashes(self) -> set[int]:
        return layout_hashes(self.old.html)

    @cached_property
    def new_hashes(self) -> set[int]:
        return layout_hashes(self.slim(self.rules).html)

    @cached_property
    def strays(self) -> set[str]:
        """The keys of the known text's lines that are teasers or captions, and should never have been in it.

        Teasers rotate, so those that bear the same label now are among them.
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
        """What a round would store under these rules. An update's date does not make up for a lost one."""
        return without_an_update(read_page(self.slim(rules), rules).article)

    def slim(self, rules: Rules) -> Page:
        return slim_page(self.new.html, self.new.url, self.new.fetched, self.new.entry, rules)


def reads_comments(rule: Rule, page: Page) -> bool | None:
    """Whether all that the rule matches on a stored page is in readers' comments. None if it matches nothing."""
    tree = parse_again(page.html)
    nodes = tree.css(rule.css)
    return all(map(Comments(tree).hold, nodes)) if nodes else None


def _is_a_stray(block: Block) -> bool:
    around = block.box.parent or block.box
    beside_a_picture = around.end - around.start == 1 and around.node.css_first("img") is not None
    return block.linked > 0.55 or block.box.tag == "figcaption" or (beside_a_picture and block.box.tag != "p")


class LayoutChange:
    """Tells a new layout from the one before, by what happened to the markup of the same stories."""

    def __init__(self, references: Sequence[ReferencePage], past: StoredPages, recent: StoredPages) -> None:
        self._references, self._recent = references, recent
        self.signs = _signature(references, [hashes for _, hashes in recent[-_MOST_RECENT:]])
        earlier = list(takewhile(lambda each: not self._is_former(each[1]), past))
        self._past = past[len(earlier) :]
        # If the site went back to a layout that it had before: when its pages of that time were fetched.
        self.earlier_fetches = {at for at, hashes in earlier if self._is_own(hashes)} if self._past else set()

    def informative(self, references: Sequence[ReferencePage]) -> list[ReferencePage]:
        """Less those that are still served in the old layout, and those that were stored, and misread, in the new."""
        if self.signs == LayoutSignature():
            return list(references)
        served = [each for each in references if not self._is_former(each.new_hashes)]
        if self.earlier_fetches:  # the layout in between may have been misread, and must teach nothing
            return [each for each in served if each.old.fetched in self.earlier_fetches]
        return [each for each in served if not self._is_own(each.old_hashes)]

    def since(self, noticed: datetime) -> datetime:
        """The first fetch in the new layout. A pilot on some pages may have come first, or yet another layout."""
        if self.signs == LayoutSignature():
            return noticed
        pages = [*self._past, *self._recent]
        start = next((at for at, (_, hashes) in enumerate(self._past) if self._is_a_pilot(hashes)), len(self._past))
        pages = [each for each in pages[start:] if not self._is_former(each[1])]
        pages = list(dropwhile(lambda each: self._is_foreign(each[1]), pages)) or pages[-1:]
        return pages[self._in_between([hashes for _, hashes in pages])][0] if pages else noticed

    def _in_between(self, pages: Sequence[set[int]]) -> int:
        """How many of the first pages are in a third layout: they lack what all later pages have."""
        now = [each.new_hashes for each in self._references if not self._is_former(each.new_hashes)]
        usual = set.intersection(*now) & set().union(*pages)
        counts = {key: next(at for at, hashes in enumerate(pages) if key in hashes) for key in usual}
        count = max((at for key, at in counts.items() if all(key in each for each in pages[at:])), default=0)
        if count == 1:  # one story may just lack a part
            return int(fit(self.signs, pages[0]) < SURELY_OWN and len(usual - pages[0]) > 2 * _LEAST)
        own = set.intersection(*pages[:count]).difference(*now, *pages[count:]) if count else set()
        return count if own else 0

    def _is_foreign(self, hashes: set[int]) -> bool:
        return all(resemblance(hashes, each.new_hashes) < _FOREIGN for each in self._references)

    def _is_a_pilot(self, hashes: set[int]) -> bool:
        """Not if rules were learnt for that page, which were proved on its values."""
        taught = (each.signs for each in self._references[0].rules.learnt if each.signs.came)
        return self._is_own(hashes) and not any(fit(each, hashes) >= SURELY_OWN for each in taught)

    def _is_own(self, hashes: set[int]) -> bool:
        return bool(self.signs.came) and fit(self.signs, hashes) >= SURELY_OWN

    def _is_former(self, hashes: set[int]) -> bool:
        return fit(self.signs, hashes) <= SURELY_FORMER


def _signature(references: Sequence[ReferencePage], recent: Sequence[set[int]]) -> LayoutSignature:
    """What new stories show too, if any are in this layout: an old one may have gained a notice of its age."""
    seen = _common_change(references, ())
    best = max((fit(seen, each) for each in recent), default=0)
    shown = _common_change(references, [each for each in recent if fit(seen, each) >= best - _ALIKE])
    return seen if len(seen.came) - len(shown.came) > max(_A_NOTICE, len(shown.came)) else shown


def _common_change(references: Sequence[ReferencePage], recent: Sequence[set[int]]) -> LayoutSignature:
    def is_borne_out(key: int, came: bool) -> bool:
        return sum((key in each) == came for each in recent) >= _SHOWING * len(recent)

    changes = [{(key, key in each.new_hashes) for key in each.new_hashes ^ each.old_hashes} for each in references]
    counts = Counter(change for each in changes for change in sorted(each) if is_borne_out(*change))
    if not counts or (commonest := counts.most_common(1)[0])[1] < _LEAST:
        return LayoutSignature()
    moved = [each for each, own in zip(references, changes, strict=True) if commonest[0] in own]
    old, new = [each.old_hashes for each in moved], [each.new_hashes for each in moved]
    came = [key for key in set.intersection(*new).difference(*old) if is_borne_out(key, True)]
    gone = [key for key in set.intersection(*old).difference(*new) if is_borne_out(key, False)]
    return LayoutSignature(tuple(sorted(came)[:_MOST_HASHES]), tuple(sorted(gone)[:_MOST_HASHES]))
