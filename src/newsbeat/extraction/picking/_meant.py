"""What a click means: the whole headline and not one word of it, all the co-authors and not just the one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from newsbeat.extraction.fields._names import names_in
from newsbeat.extraction.fields.bylines._labels import is_a_label, label_in, other_credit_in
from newsbeat.extraction.fields.bylines._name_kinds import is_full_name
from newsbeat.extraction.induction._selectors import steps_to
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._outline import HEADINGS
from newsbeat.extraction.page._text import key_of
from newsbeat.extraction.picking._story import Story, classes_of, keys_of, text_in
from newsbeat.markup import Node
from newsbeat.records import Rule

LISTS = ("authors", "topics")

_EMPHASIS = frozenset({"b", "strong", "i", "em", "u", "mark", "sub", "sup", "abbr", "q", "cite", "font", "nobr"})
_CLIMB = 4  # elements around the clicked one that may be meant with it
_LINE = 300  # characters
_MOST_PEERS = 60
_FOLDER = re.compile(r"/([^/]+)/[^/]").match


@dataclass(frozen=True, slots=True)
class Meant:
    element: Node
    reading: Rule  # with no selector yet


def meant_by(text: Node, story: Story) -> Meant:
    """For any field but the body."""
    holders = [each for each in lineage(text)[1 : _CLIMB + 1] if each.is_element_node]
    near = [holders[0], *(each for each in holders[1:] if len(text_in(each)) <= _LINE)]
    element = _ELEMENT[story.field](near, story)
    reading = Rule("", without=_beside_the_value(element, text, story))
    return Meant(element, _after_the_label(reading, element, story) if story.field == "authors" else reading)


def _after_the_label(reading: Rule, element: Node, story: Story) -> Rule:
    """For a line such as "3 March | Politics | Text: Wren Okafor", where what comes first would be misread."""
    if (label := label_in(text_in(element))) is None or not label.start():
        return reading
    cut = replace(reading, match=rf"{re.escape(label[0].strip())}\s*(.+)")
    return cut if story.read(cut, [element]) not in (None, story.read(reading, [element])) else reading


def _title(near: list[Node], story: Story) -> Node:
    """A part of a heading stands for all of it, unless it is set apart from a kicker."""
    part = next((each for each in near if each.tag not in _EMPHASIS), near[0])
    heading = next((each for each in near if each.tag in HEADINGS), part)
    is_a_word = 2 * len(text_in(part)) < len(text_in(heading)) and (_has_own_words(heading) or not classes_of(part))
    is_claimed = key_of(text_in(heading)) in _claimed_titles(story) and key_of(text_in(part)) not in keys_of(
        story.stored
    )
    return heading if is_a_word or is_claimed else part


def _published(near: list[Node], story: Story) -> Node:
    """The day and the hour may each have an element, and the label a third."""
    dated = [(each, value) for each in near if (value := story.read(Rule(""), [each]))]
    if not dated:
        return near[0]
    first, day = dated[0]
    return next((each for each, value in dated[:2] if value.startswith(day) and len(value) > len(day)), first)


def _listed(near: list[Node], story: Story) -> Node:
    """A click on "By" or on "Tags:" means what follows, and one on a given name the surname too."""
    for each, around in zip(near, [*near[1:], None], strict=True):
        words = text_in(each)
        is_part = story.field == "authors" and around is not None and _is_part_of_a_name(each, around)
        if key_of(words) and not (words.endswith((":", "：")) or is_a_label(words) or is_part):
            return each
    return near[0]


def _is_part_of_a_name(node: Node, around: Node) -> bool:
    words, whole = text_in(node), text_in(around)
    is_marked = (
        "name" in " ".join([*classes_of(node), node.attrs.get("itemprop") or ""]).lower() or node.tag in _EMPHASIS
    )
    return is_marked and " " not in words and len(whole.split()) == 2 and names_in(whole, set()) == [whole]


_ELEMENT = {"title": _title, "published": _published, "authors": _listed, "topics": _listed}


def _claimed_titles(story: Story) -> set[str]:
    return {key_of(text) for text in (story.document.meta.get("og:title"), story.document.data.text("headline"))}


def _has_own_words(node: Node) -> bool:
    return bool(key_of(node.text(deep=False)))


def _beside_the_value(element: Node, clicked: Node, story: Story) -> str | None:
    """A selector for the parts of the element that would spoil the value: a kicker, or a date in a byline."""
    holders = {each.mem_id for each in lineage(clicked)}
    parts = [each for each in element.iter() if each.mem_id not in holders and key_of(each.text())]
    if story.field == "title" and key_of(text_in(element)) not in _claimed_titles(story):
        own = key_of(clicked.text_content or "")
        parts = [each for each in parts if each.tag not in _EMPHASIS and _is_a_kicker(each, own, element)]
    elif story.field == "authors" and names_in(clicked.text_content or "", set()):
        parts = [each for each in parts if not _names_someone(each)]
    else:
        return None
    steps = (min(costs := _plain(steps_to(each)), key=costs.__getitem__) for each in parts)
    without = ", ".join(dict.fromkeys(steps)) or None
    less = story.read(Rule("", without=without), [element])
    return without if less and less != story.read(Rule(""), [element]) else None


def without_kickers(rule: Rule, story: Story, others: Sequence[Story]) -> Rule:
    """For a title. Another story's heading may have a kicker, where the clicked one has none."""
    steps = [rule.without]
    for other in others:
        for heading in other.matched(rule.css)[:1]:
            texts = [each for each in heading.iter(include_text=True) if each.is_text_node]
            longest = max(texts, key=lambda each: len(key_of(each.text())), default=None)
            step = _beside_the_value(heading, longest, other) if longest else None
            if step and other.confirms(other.read(replace(rule, without=step))):
                steps.append(step)
    wider = replace(rule, without=", ".join(dict.fromkeys(filter(None, steps))) or None)
    return wider if story.read(wider) == story.read(rule) else rule


def _plain(steps: dict[str, float]) -> dict[str, float]:
    return {step: cost for step, cost in steps.items() if "contains(" not in step}


def _is_a_kicker(part: Node, own: str, heading: Node) -> bool:
    key, whole = key_of(part.text()), key_of(heading.text())
    return (whole.startswith(key) or whole.endswith(key)) and len(key) + len(own) >= 0.8 * len(whole)


def _names_someone(node: Node) -> bool:
    """One word may be a desk or a place, unless it links to a page of its own."""
    words = text_in(node)
    names = [] if other_credit_in(words) else names_in(words, set(), strict=True)
    return any(" " in name or is_full_name(name) or node.css_first("a") is not None for name in names)


def with_peers(element: Node, story: Story) -> list[Node]:
    """It and its like in the same list, which are the co-authors or the other tags."""
    if element.mem_id not in story.peers:
        story.peers[element.mem_id] = _peers_of(element, story)
    return story.peers[element.mem_id]


def _peers_of(element: Node, story: Story) -> list[Node]:
    holders = [each for each in lineage(element)[: _CLIMB + 2] if each.is_element_node]
    if story.field not in LISTS or any(hint.BY_NAMES[each.attrs.get("class") or ""] & hint.CRUMB for each in holders):
        return [element]
    for depth, holder in enumerate(holders[1:], 1):
        is_far = depth > 1 and holder.css_first("h1") is not None
        if is_far or (not _is_named(holders[:depth]) and len(text_in(holder)) > _LINE):
            break
        peers = [holder]
        for step in reversed(holders[:depth]):
            peers = [child for each in peers for child in each.iter() if is_marked_up_alike(child, step)][:_MOST_PEERS]
        peers = [each for each in peers if each.mem_id == element.mem_id or _is_a_peer(each, element, story)]
        if len(peers) > 1 and any(each.mem_id == element.mem_id for each in peers):
            return peers
    return [element]


def _is_named(nodes: list[Node]) -> bool:
    """Unlike the bold words of a text."""
    return any(each.tag in ("a", "li") or classes_of(each) or "itemprop" in each.attrs for each in nodes)


def is_marked_up_alike(node: Node, model: Node) -> bool:
    mine, theirs = set(classes_of(node)), set(classes_of(model))
    if node.tag != model.tag or any(node.attrs.get(name) != model.attrs.get(name) for name in ("rel", "itemprop")):
        return False
    kinds = [hint.BY_NAMES[" ".join(each)] & (hint.AUTHOR | hint.TOPIC | hint.DATE) for each in (mine, theirs)]
    return kinds[0] == kinds[1] and (mine <= theirs or theirs <= mine or 3 * len(mine & theirs) >= len(mine | theirs))


def _is_a_peer(node: Node, model: Node, story: Story) -> bool:
    words = text_in(node)
    if not key_of(words) or len(words) > _LINE or words.endswith((":", "：")):
        return False
    if story.field == "authors":
        before = text_in(node.prev) if node.prev is not None else ""
        is_another = other_credit_in(f"{before[-30:]} {words}") or other_credit_in(text_in(node.parent or node)[:30])
        is_a_name = _names_someone(node) or (" " not in text_in(model) and bool(names_in(words, set(), strict=True)))
        return is_a_name and not is_another and _folder_of(node) in (_folder_of(model), None)
    return _is_named([node]) and _folder_of(node) == _folder_of(model)


def _folder_of(node: Node) -> str | None:
    """As "tag" in /tag/ferries."""
    try:
        found = _FOLDER(urlsplit(node.attrs.get("href") or "").path)
    except ValueError:
        return None
    return found[1] if found else None
