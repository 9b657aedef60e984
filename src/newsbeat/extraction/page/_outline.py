"""One walk over a page that turns it into lines of text, each knowing the elements around it."""

import sys
from collections.abc import Iterator

from msgspec import Struct

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import (
    PARAGRAPH,
    SKIPPABLE,
    SUSPECT,
    PageFrame,
    has_links,
    is_text_on_a_card,
    near_lineage,
)
from newsbeat.extraction.page._hints import BY_NAMES, BY_ROLE, BY_TAG
from newsbeat.extraction.page._text import printable, size_of
from newsbeat.markup import Node, tag_ids

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCK, _INLINE, _BREAK, _FIELD, _BUTTON, _SILENT = range(6)
_LINK, _STRESS, _LOOK_FIRST = (1 << bit for bit in range(hint.BITS, hint.BITS + 3))  # beside the hints
_KINDS = {tag: (_BLOCK, hints) for tag, hints in (BY_TAG | {"noscript": _LOOK_FIRST, "ul": _LOOK_FIRST}).items()} | {
    tag: (kind, _STRESS if tag in ("b", "strong", "em", "i") else BY_TAG.get(tag, 0))
    for kind, tags in {
        _INLINE: "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q ruby s samp "
        "small span strike strong sub sup time tt u var",
        _BREAK: "br",
        _FIELD: "input",
        _BUTTON: "button",
        _SILENT: "script style template svg select textarea iframe object embed video audio canvas map "
        "img source picture meta link title rt rp wbr noembed noframes datalist -comment",
    }.items()
    for tag in tags.split()
}
_PLAIN_BLOCK = (_BLOCK, 0)
_USUAL_TAGS = [*_KINDS, *HEADINGS, *"div p li ol section blockquote table tbody tr td th".split()]
_BY_TAG_ID = {number: (tag, *_KINDS.get(tag, _PLAIN_BLOCK)) for tag, number in tag_ids(_USUAL_TAGS).items()}
_OWN_HINTS = _LINK - 1
_MARKED = hint.AUTHOR | hint.DATE | hint.UPDATED | hint.TOPIC
_NAMING = frozenset({"id", "itemprop", "rel", "data-testid", "data-component"})
_TELLING = _NAMING | {"role", "style", "hidden", "aria-hidden"}
# Once the element that holds the headline and a whole story has closed, only a few more blocks are read.
_STORY_TAGS = frozenset({"article", "main"})
_WHOLE_STORY = 1200
_OPENING = 400
_AFTERWORD = 12
_OFTEN_WORDLESS = hint.CAPTION | hint.PROMO | hint.SHARE | hint.TOOLS
_SKIPPABLE = SKIPPABLE | _LOOK_FIRST | _OFTEN_WORDLESS
_NOTABLE = _SKIPPABLE | _MARKED | hint.HIDDEN
_MANY_ITEMS = 8
_AROUND = 5  # spans that count around a block; broken pages leave hundreds open
_MOST_OPEN_SPANS = 32
# Later steps walk up from each block. So wrappers that say nothing get no box below the first of these depths, and
# below the second only paragraphs and headings do.
_DEEPEST_WRAPPER, _DEEPEST = 64, 96
_SHALLOW = 20  # down to here, every element may be looked into
_LINES = HEADINGS | {"p"}
_DIRECTION_MARKS = " \u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_BUTTON_LABEL = 15
_HIDDEN_LABEL = 100  # hidden text that is longer may be the story behind a "read on" button
_HOVER_CARD = 2000
_FALLBACK_TEXT = 400  # a <noscript> with less text than this only asks for JavaScript


Span = tuple[
    int, int, int, Node
]  # an inline element's hints, the range of the pieces of text that it holds, and itself


# A struct is made in a third of a plain object's time. These form no cycles, so the garbage collector may ignore them.
class Box(Struct, eq=False, gc=False):
    """An element that starts a new line. It holds `blocks[start:end]`."""

    node: Node
    tag: str
    names: str
    hints: int
    parent: "Box | None"
    depth: int
    start: int
    end: int

    def lineage(self) -> Iterator["Box"]:
        """Itself, then each box around it."""
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    def closest(self, tag: str) -> "Box | None":
        """Itself, or the innermost box around it, that has this tag."""
        box: Box | None = self
        while box is not None and box.tag != tag:
            box = box.parent
        return box

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end


class Block(Struct, eq=False, gc=False):
    """A run of text with no line break in it."""

    text: str
    box: Box
    index: int
    size: int
    continues: bool  # just one <br> parts it from the block before
    linked: float = 0.0  # the share of the text in links
    stressed: float = 0.0  # and in bold or italics
    hints: int = 0  # of inline elements that hold most of the text
    marked_up: tuple[list[str], list[Span]] | None = None  # its pieces and spans, if linked or asked for


class HintedElement(Struct, eq=False, gc=False):
    """An element that may hold an author, a date or a topic. Its text is in `blocks[index]` or follows it."""

    node: Node
    hints: int
    box: Box
    index: int


class Outline:
    def __init__(
        self, root: Node, frame: PageFrame | None = None, *, keep_markup: bool = False, most: int = sys.maxsize
    ) -> None:
        """The page frame is passed over, so a page and its slim page have one outline.

        The walk ends soon after `most` blocks.
        """
        self.blocks: list[Block] = []
        self.hinted: list[HintedElement] = []
        self.root = Box(root, root.tag or "", "", 0, None, 0, 0, 0)
        self.boxes = [self.root]  # each before those inside it
        self._keep_markup = keep_markup
        self._parts: list[str] = []
        self._spans: list[Span] = []
        self._open_spans: list[tuple[int, int, int, Node]] = []  # hints, first piece, first block, element
        self._headline, self._prose = -1, 0  # the last <h1>, and the prose since
        self._opening: Box | None = None  # a paragraph early in that prose, past any standfirst
        self._broken_after = -1  # the index of the block that would follow a single <br>
        self._walk(root, frame, most)

    def _walk(self, root: Node, frame: PageFrame | None, most: int) -> None:
        # No recursion, since pages nest deeper than Python does; and one long loop, since it runs for every node.
        # Most elements have no hints, and to test for any is quicker than to test for some.
        parts, blocks, spans, box, following = self._parts, self.blocks, self._spans, self.root, root.first_child
        boxes, open_spans, last, by_tag_id = self.boxes, self._open_spans, most, _BY_TAG_ID.get
        open_elements: list[tuple[Node, Node | None]] = []  # each with the node that follows it
        while True:
            while following is not None:
                node, following = following, following.next
                if (text := node.text_content) is not None:
                    if parts or not text.isspace():
                        parts.append(text)
                    continue
                tag, kind, hints = by_tag_id(node.tag_id) or _by_name(node, box)
                if kind > _INLINE:
                    if kind != _SILENT:
                        self._note(node, kind, box)
                    continue
                if parts and kind == _BLOCK:
                    self._end_block(box)
                if (child := node.first_child) is None and not (hints and kind == _INLINE):
                    continue
                attributes = node.attributes
                if names := attributes.get("class") or "":
                    hints = hints | BY_NAMES[names] if hints else BY_NAMES[names]
                if len(attributes) > (1 if names else 0) and not _TELLING.isdisjoint(attributes):
                    hints |= _hints_in(attributes, tag)
                if kind == _BLOCK:
                    if hints and hints & _NOTABLE:
                        if hints & hint.CARD and box.depth <= _SHALLOW and is_text_on_a_card(node):
                            hints &= ~hint.RELATED
                        if hints & _SKIPPABLE and self._passes_over(node, tag, hints, box, frame):
                            continue
                        if hints & _MARKED:
                            self.hinted.append(HintedElement(node, hints, box, len(blocks)))
                        if hints & hint.HIDDEN and _is_folded(hints, attributes, box):
                            hints &= ~hint.HIDDEN
                    if (depth := box.depth) < _DEEPEST_WRAPPER or _deserves_a_box(tag, hints, depth):
                        boxes.append(box := Box(node, tag, names, hints, box, depth + 1, start := len(blocks), start))
                else:
                    if hints and hints & _MARKED:
                        self.hinted.append(HintedElement(node, hints, box, len(blocks)))
                    may_hide = hints and hints & hint.HIDDEN and len(open_elements) < _DEEPEST_WRAPPER
                    if child is None or (may_hide and _is_hidden_label(node, hints, attributes)):
                        continue
                    if "href" in attributes:
                        hints |= _LINK
                    if (text := child.text_content) is not None and child.next is None:
                        if parts or not text.isspace():  # most hold just a text, and need no turn of their own
                            if hints:
                                spans.append((hints, start := len(parts), start + 1, node))
                            parts.append(text)
                        continue
                    if hints:
                        open_spans.append((hints, len(parts), len(blocks), node))
                        if len(open_spans) > _MOST_OPEN_SPANS:
                            del open_spans[0]
                open_elements.append((node, following))
                following = child
            if not open_elements:
                break
            node, following = open_elements.pop()
            if node is box.node:
                if parts:
                    self._end_block(box)
                box.end = ended = len(blocks)
                if ended == box.start and boxes[-1] is box and not box.hints & hint.FORM:
                    boxes.pop()  # it holds no text
                elif ended > last and (ended > most or self._prose > _WHOLE_STORY):
                    break
                elif box.start <= self._headline and box.tag in _STORY_TAGS:
                    last = min(last, ended + _AFTERWORD) if frame and self._prose > _WHOLE_STORY else last
                box = box.parent or box
            elif open_spans and node is open_spans[-1][3]:
                hints, first_part, first_block, _ = open_spans.pop()
                if parts:
                    spans.append((hints, first_part if first_block == len(blocks) else 0, len(parts), node))
            elif parts and box.depth >= _DEEPEST_WRAPPER and _KINDS.get(node.tag or "", _PLAIN_BLOCK)[0] == _BLOCK:
                self._end_block(box)
        if parts:
            self._end_block(box)
        for outer in box.lineage():
            outer.end = len(blocks)

    def _passes_over(self, node: Node, tag: str, hints: int, box: Box, frame: PageFrame | None) -> bool:
        if box.depth > _SHALLOW and (frame is None or frame.is_buried(near_lineage(node))):
            return False
        if tag == "noscript":
            return len(node.text(strip=True)) < _FALLBACK_TEXT
        if frame is None:
            return False
        if (tag == "ul" and _is_a_list_of_links(node, hints)) or (
            hints & _OFTEN_WORDLESS and _is_wordless(node, hints)
        ):
            return True
        is_beside = hints & SKIPPABLE and frame.is_beside_the_story(node, hints, self._prose)
        if is_beside and not self._goes_on_with_the_text(node, box):
            return True
        return bool(hints & SUSPECT and frame.is_frame(node, tag))

    def _goes_on_with_the_text(self, node: Node, parent: Box) -> bool:
        """It has the class of the sibling in which the text began, so that class says nothing against it."""
        box = self._opening
        while box is not None and box.depth > parent.depth + 1:
            box = box.parent
        if box is None or box.parent is not parent or not box.hints & (SKIPPABLE | hint.CARD):
            return False
        return box.names == node.attrs.get("class")

    def _note(self, node: Node, kind: int, box: Box) -> None:
        if kind == _FIELD:
            box.hints |= hint.FORM if node.attrs.get("type") == "email" else 0
            return
        if kind == _BUTTON:
            if _heads_a_panel(node, box) and len(words := node.text(separator=" ").strip()) > _BUTTON_LABEL:
                self._parts.append(words)
            return
        ended = len(self.blocks)
        if self._parts:
            self._end_block(box)
        self._broken_after = len(self.blocks) if len(self.blocks) > ended else -1

    def _end_block(self, box: Box) -> None:
        parts, spans, blocks = self._parts, self._spans, self.blocks
        text = "".join(parts).strip()
        if not text.isprintable() or "  " in text:
            text = printable("".join(parts).strip("\n").rstrip()) if box.tag == "pre" else _one_line(text)
            text = text.rstrip(_DIRECTION_MARKS)  # they would hide that a sentence ends there
        if text:
            index, size = len(blocks), len(text) if text.isascii() else size_of(text)
            block = Block(text, box, index, size, index == self._broken_after and blocks[-1].box is box)
            if self._open_spans:
                for hints, first_part, first_block, node in self._open_spans[-_AROUND:]:
                    spans.append((hints, first_part if first_block == index else 0, len(parts), node))
            if spans:
                _weigh_spans(block, parts, spans)
                if self._keep_markup or block.linked:
                    block.marked_up = parts[:], spans[:]
                spans.clear()
            blocks.append(block)
            if box.tag == "h1":
                self._prose, self._headline = 0, index
            elif size >= PARAGRAPH and block.linked < 0.5:
                self._opening = box if self._prose < _OPENING else self._opening
                self._prose += size
        else:
            spans.clear()
        parts.clear()


def _one_line(text: str) -> str:
    """Mostly only line breaks and no-break spaces are to blame, and then it need not be split into words."""
    if len(text) > PARAGRAPH:
        text = " ".join(filter(None, map(str.strip, text.replace("\xa0", " ").split("\n"))))
        if "  " not in text and text.isprintable():
            return text
    return printable(" ".join(text.split()))


def _by_name(node: Node, around: Box) -> tuple[str, int, int]:
    """A custom element in a paragraph is part of its line."""
    kind, hints = _KINDS.get(tag := node.tag or "", _PLAIN_BLOCK)
    return tag, _INLINE if kind == _BLOCK and around.tag == "p" and "-" in tag else kind, hints


def _deserves_a_box(tag: str, hints: int, depth: int) -> bool:
    return depth <= _DEEPEST if tag in _LINES else depth < _DEEPEST and bool(hints)


def _is_a_list_of_links(node: Node, hints: int) -> bool:
    """A menu or an archive that nothing names as one."""
    if hints & _MARKED or not has_links(node, _MANY_ITEMS) or node.css_first("h2,h3,h4,[rel]") is not None:
        return False
    if "/tag" in ((links := node.css("a"))[0].attrs.get("href") or ""):
        return False
    return sum([len(link.text(strip=True)) for link in links]) > 0.8 * len(node.text(strip=True))


def _is_wordless(node: Node, hints: int) -> bool:
    """As the wrappers of pictures, adverts and buttons mostly are."""
    return not hints & (_MARKED | hint.FORM) and not node.text_lexbor().strip()


def _heads_a_panel(button: Node, box: Box) -> bool:
    """Its words are a question or a subheading, where other buttons' are commands."""
    folding = box.hints | (box.parent.hints if box.parent else 0)
    is_placed = box.tag in HEADINGS or folding & hint.FOLDING
    return bool(is_placed) and box.tag != "h1" and button.css_first("style,script,title,button button") is None


def _is_folded(hints: int, attributes: dict[str, str | None], parent: Box) -> bool:
    """A panel that opens at a click on its heading is part of the text."""
    around = hints | parent.hints | (parent.parent.hints if parent.parent else 0)
    is_a_panel = around & hint.FOLDING or ("aria-labelledby" in attributes and attributes.get("role") == "region")
    return bool(is_a_panel) and not hints & hint.OFFSCREEN


def _is_hidden_label(node: Node, hints: int, attributes: dict[str, str | None]) -> bool:
    """A drop cap is hidden from screen readers alone, and is the first letter of its word."""
    length, longest = len(node.text()), _HOVER_CARD if hints & hint.OFFSCREEN else _HIDDEN_LABEL
    return length < longest and not (length == 1 and "aria-hidden" in attributes and node.text().isalpha())


def _weigh_spans(block: Block, parts: list[str], spans: list[Span]) -> None:
    for hints, start, end, _ in spans:
        if end - start == len(parts):
            share = 1.0
        else:
            share = len((parts[start] if end - start == 1 else "".join(parts[start:end])).strip()) / len(block.text)
        if hints & _LINK:
            block.linked += share
        elif hints & _STRESS:
            block.stressed += share
        if share >= 0.7 and hints != _LINK:
            block.hints |= hints & _OWN_HINTS
    if block.linked > 1.0:
        block.linked = 1.0


def _hints_in(attributes: dict[str, str | None], tag: str) -> int:
    hints = 0
    for name in attributes:
        if name not in _TELLING:
            continue
        if name == "hidden":
            hints |= hint.HIDDEN
        elif not (value := attributes[name]):
            continue
        elif name in _NAMING:
            if name != "id" or not (tag in HEADINGS or (tag == "section" and _is_an_anchor(value))):
                hints |= BY_NAMES[value]
        elif name == "style":
            hints |= hint.of_style(value)
        elif name == "role":
            hints |= BY_ROLE.get(value, 0)
        elif value == "true":
            hints |= hint.HIDDEN
    return hints


def _is_an_anchor(name: str) -> bool:
    """An id made from a subheading's words says nothing of the element."""
    return name.count("-") >= 3
