"""What an operator may tell the extractor about a site."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo

from selectolax.lexbor import SelectolaxError

from newsbeat._markup import parse
from newsbeat.errors import SelectorError
from newsbeat.records import Article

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
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # CSS selectors; the first that matches wins
    timezone: tzinfo | None = None
    date_order: str | None = None
    furniture: frozenset[int] = frozenset()  # learnt, not written: the hashes of paragraphs that the site repeats

    @property
    def selectors(self) -> list[str]:
        return [selector for each in self.fields.values() for selector in each]

    def missed(self, article: Article) -> list[str]:
        """The fields whose rule gave nothing for this article."""
        ruled = (name for name, selectors in self.fields.items() if selectors)
        return [name for name in ruled if not article.sources.get(name, "").startswith(("rule:", "script"))]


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
