"""The rule for a click, and the rules that might be taken in its place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from newsbeat.extraction._rules import Rules
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._text import key_of
from newsbeat.extraction.picking._body import ranked_body_rules
from newsbeat.extraction.picking._meant import Meant, meant_by, without_kickers
from newsbeat.extraction.picking._ranking import best_rules
from newsbeat.extraction.picking._shown import Piece, pieces_of, texts_of
from newsbeat.extraction.picking._story import Story, text_in
from newsbeat.extraction.picking._unseen import unseen_rules
from newsbeat.markup import Node
from newsbeat.records import Article, Page, Rule

Kind = Literal["chosen", "wider", "narrower", "alternative", "metadata"]

_MOST_NARROWER, _MOST_ALTERNATIVES, _MOST_UNSEEN = 2, 2, 6
_LOOKED_THROUGH = 12  # of the best selectors, for alternatives


@dataclass(frozen=True, slots=True)
class Choice:
    kind: Kind
    rule: Rule
    value: str | list[str] | None  # on the page
    elements: int  # that it matches there
    elsewhere: int  # of the other pages, on how many it gives a value


class Picker:
    """For one field of one stored story. A page or a rule can make any of this slow, so use it in a child process."""

    def __init__(self, field: str, stories: Sequence[tuple[Article, Page]], rules: Rules) -> None:
        """The first story is the one that is shown. The others are the same site's."""
        self._story, *self._others = (Story(article, page, rules, field) for article, page in stories)

    def texts(self) -> list[str]:
        """Those that can be clicked, by their numbers."""
        return [text_in(each) for each in texts_of(self._story.document.tree)]

    def pick(self, text: int | str) -> Choice | None:
        """For a click on the text with that number, or with those words. It may give no value, as a date may not."""
        nodes = list(texts_of(self._story.document.tree))
        number = _number_of(text, self.texts()) if isinstance(text, str) else text
        rule = self._rule_for(nodes[number]) if 0 <= number < len(nodes) else None
        return self._choice(rule) if rule else None

    def view(self, rule: Rule | None) -> tuple[list[Piece], list[Choice]]:
        """The page, marked where the rule reads. Then the rule, those near it, and those for what is not shown."""
        choices = [self._choice(rule), *self._near(rule)] if rule else []
        choices += [self._choice(each, "metadata") for each in islice(unseen_rules(self._story), _MOST_UNSEEN)]
        first = {each.rule: each for each in reversed(choices)}
        return self._pieces(rule), [each for each in choices if first[each.rule] is each]

    def _rule_for(self, text: Node) -> Rule | None:
        story, others = self._story, self._others
        if story.field == "body" and (rules := ranked_body_rules(text, story, others)):
            return rules[0]
        meant = Meant(text.parent or text, Rule("")) if story.field == "body" else meant_by(text, story)
        rule = next(iter(best_rules(meant, story, others, 1)), None)
        return without_kickers(rule, story, others) if rule and story.field == "title" else rule

    def _choice(self, rule: Rule, kind: Kind = "chosen") -> Choice:
        elsewhere = sum(bool(each.read(rule)) for each in self._others)
        return Choice(kind, rule, self._story.read(rule), len(self._story.matched(rule.css)), elsewhere)

    def _pieces(self, rule: Rule | None) -> list[Piece]:
        story, tree = self._story, self._story.document.tree
        if rule is None:
            return pieces_of(tree, set(), set())
        nodes = [*story.matched(rule.css), *(story.matched(rule.plus) if rule.plus else ())]
        if story.field in ("title", "published"):  # the first value counts
            nodes = list(islice((each for each in nodes if story.read(rule, [each])), 1)) or nodes
        left_out = tree.css(rule.without) if rule.without else []
        return pieces_of(tree, {each.mem_id for each in nodes}, {each.mem_id for each in left_out})

    def _near(self, rule: Rule) -> Iterator[Choice]:
        story = self._story
        nodes = [each for each in story.matched(rule.css) if each.tag not in ("meta", "title") and text_in(each)]
        if not nodes:
            return
        element = max(nodes, key=lambda each: len(text_in(each))) if story.field == "body" else nodes[0]
        reading, near = replace(rule, css="", attribute=None), list[tuple[Kind, Node]]()
        near += [("wider", each) for each in islice(_wider(element), 1)]
        near += [("narrower", each) for each in _narrower(element, is_text=story.field == "body")]
        for kind, each in near:
            found = best_rules(Meant(each, reading), story, self._others, 1, exactly=True)
            yield from (self._choice(it, kind) for it in found if story.read(it) or kind == "wider")
        if story.field == "body":
            rules = ranked_body_rules(element, story, self._others)
        else:
            rules = best_rules(Meant(element, replace(rule, css="")), story, self._others, _LOOKED_THROUGH)
        yield from self._distinct(rule, rules)

    def _distinct(self, chosen: Rule, rules: list[Rule]) -> list[Choice]:
        """A selector that only adds a step to another, and gives the same, is no alternative."""
        kept = [self._choice(chosen)]
        for rule in rules:
            if rule == chosen:
                continue
            new, steps = self._choice(rule, "alternative"), _steps_of(rule)
            same = (each for each in kept if (each.value, each.elsewhere) == (new.value, new.elsewhere))
            if new.value and not any(_steps_of(each.rule) <= steps for each in same):
                kept.append(new)
            if len(kept) > _MOST_ALTERNATIVES:
                break
        return kept[1:]


def _number_of(words: str, texts: list[str]) -> int:
    words = " ".join(words.split())
    return texts.index(words) if words in texts else next((at for at, each in enumerate(texts) if words in each), -1)


def _steps_of(rule: Rule) -> set[str]:
    return set(rule.css.replace(",", " ").split()) - {">"}


def _wider(element: Node) -> Iterator[Node]:
    """Wrappers that add no word are passed over."""
    size = len(key_of(element.text()))
    holders = (each for each in lineage(element)[1:] if each.is_element_node and each.tag != "html")
    return (each for each in holders if len(key_of(each.text())) > size)


def _narrower(element: Node, *, is_text: bool) -> list[Node]:
    """One part of each kind. Of a text, only a large part that is more than a paragraph."""
    size = len(key_of(element.text()))
    while True:
        parts = [(each, length) for each in element.iter() if (length := len(key_of(each.text())))]
        if len(parts) != 1 or parts[0][1] < size:
            break
        element = parts[0][0]
    if is_text:
        parts = [(each, length) for each, length in parts if 4 * length > size and each.tag != "p"]
    kinds = {(each.tag, each.attrs.get("class")): each for each, _ in reversed(parts)}
    return [each for each, _ in parts if kinds[each.tag, each.attrs.get("class")] is each][:_MOST_NARROWER]
