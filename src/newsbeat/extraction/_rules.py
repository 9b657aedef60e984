"""What an operator may tell the extractor about a site."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from selectolax.lexbor import SelectolaxError

from newsbeat.errors import SelectorError
from newsbeat.markup import parse
from newsbeat.records import Article, LearntRule, Rule

DATE_ORDERS = ("DMY", "MDY", "YMD")
RULE_FIELDS = ("title", "authors", "published", "topics", "body")

# Slips that people make, and how to put each right.
_SLIPS = (
    (r"^\s*(?:\.?/|\(/)", "That looks like XPath. Write CSS, such as div.byline a"),
    (r"::(?:text|attr)", "Leave out ::text and ::attr: the text, or a meta tag's content, is read by itself"),
    (r":contains\(", 'Write :lexbor-contains("text") in place of :contains'),
    (r"\[[\w-]+[~|^$*]?=[^\]'\"]*[^\w\]'\"-]", "Put the attribute's value in quotes, as in meta[property='og:title']"),
    (r"[.#]\d", "A class or id that begins with a digit is written [class~='1a'] or [id='1a']"),
    (r"[>+~,]\s*$|^\s*[>+~,]", "Something is missing beside its >, +, ~ or comma"),
    (r"^\s*<", "That looks like HTML. For <div class='byline'> write div.byline"),
    (r"^\s*$", "It is empty"),
)


@dataclass(frozen=True, slots=True)
class Rules:
    fields: Mapping[str, tuple[str | Rule, ...]] = field(default_factory=dict)  # the first that gives a value wins
    timezone: tzinfo | None = None
    date_order: str | None = None
    # These are learnt, not written:
    furniture: frozenset[int] = frozenset()  # the hashes of paragraphs that the site repeats
    learnt: tuple[LearntRule, ...] = ()  # oldest first

    @property
    def selectors(self) -> list[str]:
        """All that a page fetched now may be read by."""
        learnt = (lesson.rule for lesson in self.learnt if lesson.rule)
        rules = [*(rule for each in self.fields.values() for rule in each), *learnt]
        return [css for rule in map(as_rule, rules) for css in (rule.css, rule.plus) if css]

    def lesson(self, name: str, fetched: datetime | None) -> LearntRule | None:
        """The one for the layout of that time. It may well match the wrong thing in an earlier layout."""
        in_force = (each for each in reversed(self.learnt) if fetched is None or each.since <= fetched)
        return next((each for each in in_force if each.field == name), None)

    def missed(self, article: Article) -> list[str]:
        """The fields whose rule gave nothing for this article, unless a learnt one has taken its place."""
        ruled = (name for name, rules in self.fields.items() if rules and not self.lesson(name, article.fetched))
        return [name for name in ruled if not article.sources.get(name, "").startswith(("rule:", "script"))]


def as_rule(rule: str | Rule) -> Rule:
    return Rule(rule) if isinstance(rule, str) else rule


def check_selector(selector: str) -> None:
    bare = re.sub(r"""\\.|"[^"]*"|'[^']*'""", "", selector)
    # The parser closes these silently, and the selector then means something else.
    for opening, closing in ("[]", "()"):
        if bare.count(opening) > bare.count(closing):
            raise SelectorError(f'"{selector}" is not a CSS selector. A {opening} has no {closing}.')
    try:
        parse(b"<p>").css(selector)
    except SelectolaxError:
        advice = next((fix for slip, fix in _SLIPS if re.search(slip, selector)), "One looks like div.byline a")
        raise SelectorError(f'"{selector}" is not a CSS selector. {advice}.') from None
