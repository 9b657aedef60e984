"""The rules that read a site's fields, the operator's and the learnt ones, and which suit a page's layout."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from newsbeat.errors import SelectorError
from newsbeat.records import Article, LayoutSignature, LearntRule, Rule, is_from_pdf
from newsbeat.text.lazy_patterns import compile_lazily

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

# What ties a selector to one story or one comment.
_OF_ONE_STORY = compile_lazily(
    "|".join(
        (
            r"(?<![a-z])(?:post|postid|story|article|node|entry|nid|id)[-_]?\d{2,}(?![a-z\d])",  # .post-48
            r"(?:comment|reply)[-_]?\d+(?![a-z\d])",
            r"#[\w-]*\d{4}(?![a-z\d])",  # #c48211
            r"(?<!css)(?<!jsx)(?<!sc)[-_]\d{5,}(?![a-z\d])",  # .teaser-48211, but no name that a tool made up
            r"[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-",  # a UUID
            r'\[(?!class)[\w-]+\W?="[^"]*\d{4}(?![a-z\d])',  # [data-time="2026-03-04"]
            r'\[(?![\w-]*test)[\w-]*(?:id|key)="[^"]*\d',  # [data-block-id="x7k"]
            r'\[data-[\w-]+="(?:[^" ]+ ){2}',  # [data-share="Ferry fares rise"]
        )
    ),
    re.I,
)
# Names that leave no doubt. Others are known by where their elements stand.
_INTO_COMMENTS = compile_lazily(r"[#.](?:comments|comment[-_]?(?:list|thread|author|meta\w*|body))(?![\w-]| \+)")

_ELEMENT = re.compile(rb'<(\w++)(?:[^<>]*? (?:class|name|property|type)="([^"]*))?')
_SERIAL = re.compile(rb"\d{3,}")  # as in "post-48211"
_OWN, _FORMER = 0.7, 0.3  # fits; between them, a page is in neither layout
_ONE_PART = 4  # hashes that go when a story lacks a part, such as its byline

SURELY_OWN, SURELY_FORMER = 0.9, 0.1


@dataclass(frozen=True, slots=True)
class Rules:
    """What an operator has told the extractor about a site, and what was learnt of it."""

    fields: Mapping[str, tuple[str | Rule, ...]] = field(default_factory=dict)  # the first that gives a value wins
    timezone: tzinfo | None = None
    date_order: str | None = None
    # These are learnt, not written:
    furniture: frozenset[int] = frozenset()  # boilerplate: the hashes of paragraphs that the site repeats
    learnt: tuple[LearntRule, ...] = ()  # oldest first

    @property
    def selectors(self) -> list[str]:
        """All that a page fetched now may be read by."""
        learnt = (each.rule for each in self.learnt if each.rule and not is_tied(each.rule))
        rules = [*(rule for each in self.fields.values() for rule in each), *learnt]
        return [css for rule in map(as_rule, rules) for css in (rule.css, rule.plus) if css]

    def lesson(self, name: str, fetched: datetime | None) -> LearntRule | None:
        """The learnt rule for the layout of that time. It may well match the wrong thing in an earlier layout."""
        in_force = (each for each in reversed(self.learnt) if fetched is None or each.since <= fetched)
        return next((each for each in in_force if each.field == name and not is_tied(each.rule)), None)

    def missed(self, article: Article) -> list[str]:
        """The fields whose rule gave nothing for this article, unless a learnt one has taken its place."""
        if is_from_pdf(article):  # selectors are for web pages
            return []
        ruled = (name for name, rules in self.fields.items() if rules and not self.lesson(name, article.fetched))
        return [name for name in ruled if not article.sources.get(name, "").startswith(("rule:", "script"))]


def as_rule(rule: str | Rule) -> Rule:
    return Rule(rule) if isinstance(rule, str) else rule


@lru_cache(maxsize=4096)
def is_tied(rule: Rule | None) -> bool:
    """Whether it is tied to one story or to readers' comments. Such a rule is not learnt, nor used if it once was."""
    if rule is None:
        return False
    return names_one_story(f"{rule.css}, {rule.plus}, {rule.without}") or bool(
        _INTO_COMMENTS.search(f"{rule.css}, {rule.plus}")
    )


def names_one_story(selector: str) -> bool:
    return bool(_OF_ONE_STORY.search(selector))


def check_selector(selector: str) -> None:
    from selectolax.lexbor import SelectolaxError  # most commands that load sites parse no HTML

    from newsbeat.markup import parse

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


def layout_hashes(html: bytes) -> set[int]:
    """Of its kinds of element, and of which follows which. Renaming, moving, wrapping or dropping one changes them."""
    elements = [b" ".join(each) for each in _ELEMENT.findall(_SERIAL.sub(b"", html))]
    return set(map(crc32, {*elements, *map(b"<".join, pairwise(elements))}))


def fit(signature: LayoutSignature, hashes: Set[int]) -> float:
    """1 for a page in the layout of the signature, 0 for one in the layout before. An empty signature fits all."""
    agreeing = [*(each in hashes for each in signature.came), *(each not in hashes for each in signature.gone)]
    return sum(agreeing) / len(agreeing) if agreeing else 1.0


def rules_for(html: bytes, fetched: datetime | None, rules: Rules) -> Rules:
    """With only the learnt rules for this page's layout. Sites go back to an earlier one, and serve two at once."""
    begun = [each for each in reversed(rules.learnt) if fetched is None or each.since <= fetched]
    begun = [each for each in begun if not is_tied(each.rule)]
    if all(each.signs == LayoutSignature() for each in begun):
        return rules
    hashes = layout_hashes(html)
    chosen = (_learnt_rule_for(hashes, fetched, [each for each in begun if each.field == name]) for name in RULE_FIELDS)
    return replace(rules, learnt=tuple(replace(each, sole=_is_near(each, hashes)) for each in chosen if each))


def _learnt_rule_for(
    hashes: Set[int], fetched: datetime | None, newest_first: Sequence[LearntRule]
) -> LearntRule | None:
    """In a layout that was never seen, the newest rule is the best guess, but none to change a stored value by."""
    fits = [(each, fit(each.signs, hashes)) for each in newest_first]
    if own := next((each for each, share in fits if share >= _OWN), None):
        return own
    if fits and fits[-1][1] <= SURELY_FORMER:
        return None
    guesses = (each for each, share in fits if share > _FORMER)
    return next((each for each in guesses if not _came_after(each, fetched) or _is_near(each, hashes)), None)


def _came_after(learnt: LearntRule, fetched: datetime | None) -> bool:
    return learnt.learnt is not None and fetched is not None and fetched <= learnt.learnt


def _is_near(learnt: LearntRule, hashes: Set[int]) -> bool:
    """Whether the page differs from those that the rule was proved on by no more than a missing part."""
    lacking = sum(each not in hashes for each in learnt.signs.came)
    return lacking <= max(_ONE_PART, len(learnt.signs.came) / 4) and len(hashes & {*learnt.signs.gone}) < 2
