"""Finds the story's title and where it is shown, and the lines near it, which hold the story's own byline and date."""

import re
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import is_logo
from newsbeat.extraction.page._jsonld import LinkedData
from newsbeat.extraction.page._metadata import Metadata
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, HintedElement, Outline
from newsbeat.extraction.page._story_box import is_teaser
from newsbeat.extraction.page._story_text import StoryText
from newsbeat.extraction.page._text import LONGEST_VALUE, clean, key_of
from newsbeat.markup import Node
from newsbeat.records import Entry

_SEPARATOR = re.compile(
    r"(\s+(?:[-–—|·•»«›‹~/>]|::?|--|\|\||//)\s+|\s*[|｜]\s*|(?<=[^\x00-\u2e7f])\s*[-_：]+\s*|_(?=[^\x00-\u2e7f]))"
)
_FIRM_SEPARATORS = "|｜»«›·•_"
_LONGEST_TITLE = 300
_LABEL_WORDS = 2
_LONGEST_CLAIM = 1000
_BLOCKS_SEARCHED = 400
_BEYOND_DOUBT = 2.7  # the score of an <h1> that says nearly what the metadata says

_ELSEWHERE = hint.RELATED | hint.COMMENTS | hint.MENU | hint.PROMO | hint.SIDEBAR | hint.CONSENT
_OWN = hint.AUTHOR | hint.META | hint.TOPIC | hint.STORY
# Ranks from these on are at the end of the story, and outside its element above it.
AT_THE_END, FAR_ABOVE = 100, 200
_ABOVE = 6
_BELOW = 30
_INTO = 2  # blocks into the text, at either end, where a byline may still stand
_AFTER = 12
_LONGEST_LINE = 160
_FEW_LINES = 200  # that are read of an element which should hold a name or a date


@dataclass(frozen=True, slots=True)
class Headline:
    title: str | None
    source: str
    block: Block | None


def find_headline(
    outline: Outline, meta: Metadata, data: LinkedData, entry: Entry | None, site_names: set[str]
) -> Headline:
    found = _headline(outline, meta, data, entry, site_names)
    block = found.block
    if block is None or block.linked < 0.9 or meta.get("og:title") or data.text("headline"):
        return found
    if block.box.end - block.box.start == 1 and is_logo(block.box.node):
        # No metadata named the site, but its masthead does.
        again = _headline(outline, meta, data, entry, site_names | {key_of(block.text)})
        return again if again.title else found
    return found


def _headline(
    outline: Outline, meta: Metadata, data: LinkedData, entry: Entry | None, site_names: set[str]
) -> Headline:
    claims = _claims(meta, data, entry, site_names)
    titles = {text for text, _ in claims}
    keys = set(map(key_of, titles))
    block, shown = _shown_headline(outline, titles, keys, site_names)
    if not claims:
        return Headline(_without_label(block, shown) if block else None, "page", block)
    if block is not None and _is_the_title(block, shown, claims, site_names):
        return Headline(_punctuated(_without_kicker(block, shown, keys), claims), "page", block)
    claim, source = claims[0]
    parts = _SEPARATOR.split(claim)
    for text, other in claims[1:]:
        if other != "title" and len(text) < len(claim) and claim.startswith(text) and key_of(text) in _runs(parts):
            return Headline(_without_site_name(_SEPARATOR.split(text), site_names, firm=False), other, block)
    return Headline(_without_site_name(parts, site_names, firm=source == "title"), source, block)


def _claims(meta: Metadata, data: LinkedData, entry: Entry | None, site_names: set[str]) -> list[tuple[str, str]]:
    claims = [*meta.each("og:title", "twitter:title"), (data.text("headline"), "json-ld")]
    claims += [(entry.text if entry else "", "feed"), (meta.title, "title")]
    return [(text[:_LONGEST_CLAIM], source) for text, source in claims if text and key_of(text) not in site_names]


def claimed_headlines(meta: Metadata, data: LinkedData, entry: Entry | None, site_names: set[str]) -> list[Headline]:
    """Each title that the metadata or the feed gives, less the site's name."""
    return [
        Headline(_without_site_name(_SEPARATOR.split(text), site_names, firm=source == "title"), source, None)
        for text, source in dict(reversed(_claims(meta, data, entry, site_names))).items()
    ][::-1]


def parts_of(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]


def _is_the_title(block: Block, shown: str, claims: list[tuple[str, str]], site_names: set[str]) -> bool:
    """Whether what readers see goes before the first claim in the metadata."""
    key, (claim, source) = key_of(shown), claims[0]
    said = {
        source: key_of(_without_site_name(_SEPARATOR.split(text), site_names, firm=source == "title"))
        for text, source in claims
    }
    claimed = said[source]
    if key == claimed or key in _runs(_SEPARATOR.split(claim)):
        return True
    if claimed in key and not key.startswith(claimed) and len(claimed) > len(key) / 2:
        return False  # a kicker stands before it
    if source == "title" and (block.box.tag == "h1" or claim.partition(": ")[2] == shown):
        return True
    if key == said.get("json-ld"):
        # Where all else says one thing, a different og:title was written on purpose, to stand without its page.
        return said.get("title") != key or not _is_a_rewording(claimed, key)
    if key in claimed:
        return key in said.values() and not claim.partition(":")[2].strip().startswith(shown[:10])
    run_together = ":" in claim and ":" not in shown and shown.startswith(claim.partition(":")[0])  # with its kicker
    if claimed == said.get("title") and (claimed == said.get("json-ld") or run_together):
        return False
    return block.box.tag == "h1" and (key in said.values() or (len(key) > 15 and _agreement(key, claimed) > 0))


def _is_a_rewording(claimed: str, key: str) -> bool:
    """A whole headline, and not a label or this one with an addition."""
    return len(claimed) > max(25, len(key) / 2) and key not in claimed


def _without_kicker(block: Block, shown: str, keys: set[str]) -> str:
    """Less an element that opens the heading, if the metadata has all the rest and not that."""
    if any(key_of(shown) in claimed for claimed in keys):
        return shown
    first = next((each for each in block.box.node.iter(include_text=True) if each.text().strip()), None)
    kicker = " ".join(first.text().split()) if first is not None and first.is_element_node else ""
    rest = shown.removeprefix(kicker).lstrip()
    return rest if len(kicker) < len(rest) and any(key_of(rest) in claimed for claimed in keys) else shown


def _without_label(block: Block, shown: str) -> str:
    """With no metadata to go by: less a few words in a <span>, after which the headline starts afresh."""
    parts = [each for each in block.box.node.iter(include_text=True) if each.text().strip()]
    if len(parts) != 2 or parts[0].tag not in ("span", "small") or parts[1].is_element_node:
        return shown
    label, rest = (" ".join(each.text().split()) for each in parts)
    set_apart = len(label.split()) <= _LABEL_WORDS and len(label) < len(rest) and not rest[0].islower()
    return rest if set_apart and len(label) > 1 and label[-1].isalnum() and rest[0] not in ":,'’-–—" else shown


def _punctuated(shown: str, claims: list[tuple[str, str]]) -> str:
    """On the page only styling parts a kicker from its headline. The metadata has the colon."""
    key = key_of(shown)
    for text, _ in claims:
        parts = _SEPARATOR.split(text)
        for run in ("".join(parts[:cut]) for cut in range(len(parts), 0, -2)):
            if run.count(":") > shown.count(":") and key_of(run) == key:
                return run
    return shown


def _runs(parts: list[str]) -> set[str]:
    """The keys of each run of parts that begins or ends the whole."""
    return {key_of("".join(run)) for cut in range(0, len(parts), 2) for run in (parts[: cut + 1], parts[cut:])}


def _without_site_name(parts: list[str], site_names: set[str], *, firm: bool) -> str:
    """`parts` alternate with their separators. With `firm`, a short last part is taken for a name even if unknown."""
    name, colon, rest = parts[0].partition(": ")
    parts = [rest, *parts[1:]] if colon and key_of(name) in site_names else list(parts)
    while len(parts) > 2:
        last, rest = parts[-1], "".join(parts[:-2])
        if _names_site(last, site_names) or (len(last) < len(rest) and parts[-2].strip() in _FIRM_SEPARATORS):
            del parts[-2:]
        elif _names_site(parts[0], site_names):
            del parts[:2]
        elif firm and len(last) < len(rest) and len(last.split()) <= 4:
            del parts[-2:]
        else:
            break
        firm = False
    return "".join(parts).strip()


def _names_site(part: str, site_names: set[str]) -> bool:
    key = key_of(part)
    if not key or key in site_names:
        return True
    return any(
        len(name) > 3 and len(key) > 2 and ((name in key and len(key) <= len(name) + 10) or name.startswith(key))
        for name in site_names
    )


def _shown_headline(
    outline: Outline, titles: set[str], keys: set[str], site_names: set[str]
) -> tuple[Block | None, str]:
    best: tuple[float, Block | None, str] = (0.0, None, "")
    openings = {part[:4].casefold() for text in titles for part in text.split(": ", 1)}
    for block in outline.blocks[:_BLOCKS_SEARCHED]:
        box, text = block.box, block.text
        if box.tag == "div" and box.parent is not None and box.parent.tag in HEADINGS:
            box = box.parent
        heading = box.tag in HEADINGS
        if best[0] >= _BEYOND_DOUBT:
            break
        if not (heading or text[:4].casefold() in openings) or len(text) > _LONGEST_TITLE:
            continue
        if heading and 1 < box.end - box.start <= 3:
            text = " ".join(line.text[:_LONGEST_CLAIM] for line in outline.blocks[box.start : box.end])
        key = key_of(text)
        if not key or key in site_names:
            continue
        agreement = max((_agreement(key, claimed) for claimed in keys), default=0.0)
        opens_article = box.tag == "h2" and not keys and _opens_an_article(box)
        if box.tag != "h1" and agreement < 0.4 and not opens_article:
            continue
        score = 2 * agreement + (1.2 if box.tag == "h1" else 0.5 * heading) + 0.3 * bool(box.hints & hint.TITLE)
        around = 0
        for outer in box.lineage():
            around |= outer.hints if outer.end - outer.start < 12 else 0
        score -= 0.3 * block.linked + 0.6 * bool(around & (hint.CLUTTER | hint.HIDDEN | hint.SITE))
        if score > best[0]:
            best = (score, block, text)
    return best[1:]


def _opens_an_article(heading: Box) -> bool:
    return any(box.tag == "article" and box.start == heading.start for box in heading.lineage())


def _agreement(key: str, claimed: str) -> float:
    if key in claimed:
        return 0.35 + 0.65 * len(key) / len(claimed) if 4 * len(key) > len(claimed) else 0.2
    if claimed in key:
        return 0.35 + 0.65 * len(claimed) / len(key)
    pieces = [key[at : at + 5] for at in range(0, len(key) - 4, 5)]
    return 0.6 * sum(piece in claimed for piece in pieces) / len(pieces) if len(pieces) > 2 else 0.0


class Nearby:
    """The parts of a page that speak of this story alone: the lines around its headline, and just after its end."""

    def __init__(self, outline: Outline, headline: Block | None, text: StoryText) -> None:
        self._outline, self._headline = outline, headline
        self._elsewhere: dict[Box, bool] = {}
        solid = [block.index for block in text.blocks if block is not text.standfirst and block.size > 100]
        solid = solid or [block.index for block in text.blocks]
        if headline and solid and headline.index > solid[-1]:
            headline = None  # a heading after the whole text is some other part's
        self.top = headline.index if headline else max(0, solid[0] - 3) if solid else 0
        self.start = max(self.top, solid[0]) if solid else self.top + _BELOW
        self.end = max(self.start, solid[-1]) if solid else self.start
        self._last = max(self.end, text.box.end if text.box else 0) + _AFTER
        self._shared = next(
            (box for box in (headline.box.lineage() if headline else ()) if box.holds(self.start)),
            outline.root,
        )

    def distance(self, index: int, box: Box) -> int | None:
        """A rank for a place: under the headline is best, then above it, then the story's end. None if elsewhere."""
        if (
            self.top <= index <= min(self.start + _INTO, self.top + _BELOW)
            or max(self.top, self.start - 3) <= index <= self.start
        ):
            rank = index - self.top
        elif self.top - _ABOVE <= index < self.top:
            inside = self._shared.holds(index) and self._shared is not self._outline.root
            rank = (self.top - index) * 2 + (2 if inside else 30 if self._is_close_above(index, box) else FAR_ABOVE)
        elif self.end - _INTO <= index <= self._last:
            rank = AT_THE_END + abs(index - self.end)
        else:
            return None
        return None if self._is_elsewhere(box) else rank

    def _is_close_above(self, index: int, box: Box) -> bool:
        """Just over the story and deep in the page, as a blog's date is, and a masthead's is not."""
        for outer in box.lineage():
            if outer.holds(self.top):
                return self.top - index <= 2 and outer.depth >= 2
            if outer.hints & hint.HEADER and not outer.hints & hint.DATE:
                break
        return False

    def _is_elsewhere(self, box: Box) -> bool:
        known, unknown, found = self._elsewhere, [], False
        outer: Box | None = box
        while outer is not None and not (outer.start <= self.top < outer.end or outer.start <= self.start < outer.end):
            if outer in known:
                found = known[outer]
                break
            unknown.append(outer)
            if found := self._is_foreign(outer):
                break
            outer = outer.parent
        known.update(dict.fromkeys(unknown, found))
        return found

    def _is_foreign(self, box: Box) -> bool:
        hints = box.hints
        if hints & _ELSEWHERE == hint.SIDEBAR:
            return not (hints & _OWN or self.top < box.start < self.start)
        if hints & (hint.FOOTER | hint.HEADER) and (hints & hint.SITE or box.depth == 1):
            return box.tag != "header" or box.start < self.top
        if hints & hint.AUTHOR and box.end - box.start <= 4 and not hints & (hint.RELATED | hint.COMMENTS):
            return False  # a name that links to its profile looks like a teaser
        return bool(hints & _ELSEWHERE) or box.tag == "article" or is_teaser(self._outline, box)

    def hinted(self, hints: int) -> list[tuple[int, HintedElement]]:
        """The elements with any of these hints, nearest first."""
        return [each for each in self._hinted if each[1].hints & hints]

    @cached_property
    def _hinted(self) -> list[tuple[int, HintedElement]]:
        ranked = [(self.distance(element.index, element.box), element) for element in self._outline.hinted]
        return sorted([(rank, element) for rank, element in ranked if rank is not None], key=itemgetter(0))

    @cached_property
    def lines(self) -> list[tuple[int, Block]]:
        """The short lines, nearest first."""
        blocks = self._outline.blocks
        places = {*range(max(0, self.top - _ABOVE), min(self.start + _INTO + 1, self.top + _BELOW))}
        places |= {*range(max(0, self.end - _INTO), self._last)}
        places |= {*range(max(0, self.start - 3), self.start)}
        short = (blocks[at] for at in sorted(places) if at < len(blocks) and blocks[at].size <= _LONGEST_LINE)
        ranked = ((self.distance(block.index, block.box), block) for block in short if block is not self._headline)
        return sorted(((rank, block) for rank, block in ranked if rank is not None), key=itemgetter(0))


def text_of(node: Node) -> str:
    """What an element says: a meta tag's content, else its text."""
    if node.tag == "meta":
        return clean((node.attrs.get("content") or "")[:LONGEST_VALUE])
    child = node.first_child
    if child is not None and child.next is None and (text := child.text_content) is not None:
        return clean(text[:LONGEST_VALUE])
    # `text()` would take in styles and hidden labels.
    return " ".join(block.text for block in Outline(node, most=_FEW_LINES).blocks)[:LONGEST_VALUE]
