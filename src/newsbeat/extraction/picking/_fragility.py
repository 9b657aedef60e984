"""What speaks against a selector that a person is to read and keep, beyond the cost that induction gives it."""

import re
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter

from newsbeat.extraction._rules import is_tied
from newsbeat.extraction.fields.bylines._labels import is_a_label
from newsbeat.extraction.induction._selectors import selectors_for
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node
from newsbeat.records import Rule

HINTS = {
    "title": hint.TITLE,
    "authors": hint.AUTHOR,
    "published": hint.DATE,
    "topics": hint.TOPIC | hint.CRUMB,
    "body": hint.BODY,
    "lead": hint.LEAD,
}

_NAMES = re.compile(r'[.#]([\w-]+)|\[(?:class|id)~?="([^"]+)"').findall
# As css-1x9zq, sc-bdVaJa, _3kQ9z or Byline_name__x7Kq2.
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|svelte|astro)-|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]|\d{3}|[a-z][A-Z]{2}|^_"
).search
_GENERATED_IF_SHORT = re.compile(r"(?=.*[a-z][A-Z].*[A-Z])[a-zA-Z]{5,7}|[a-zA-Z]{1,2}\d*").fullmatch
# Classes that say how an element looks, and change with its looks.
_OF_LOOKS = re.compile(
    r"(?:[mp][trblxyse]?|[wh]|gap|col|row|span|grid|flex|d|font|fs|fw|bg|border|items|justify|align|leading|tracking|"
    r"max|min|space|has|is|u|pull|float|rounded|z|order)(?:-.*)?|.*[:\[/].*|"
    r"text-(?:xs|sm|base|md|lg|\d?xl|left|right|center|white|black|gr[ae]y|muted|primary|secondary|uppercase|\[).*|"
    r"(?:inline-)?(?:block|flex)|inline|relative|absolute|clearfix|cf|left|right|bold|italic|underline|uppercase|"
    r"active|first|last|odd|even|hidden|small|large|truncate"
).fullmatch
_DATA_ATTRIBUTE = re.compile(r"\[data-(?!testid|component|role|qa)").findall
_OF_ONE_TOPIC = re.compile(
    r"(?:article|body|main|div)\.(?:tag|category)-(?!list|link|name|label|cloud|wrap|cont)"
).findall
_NAMELESS = re.compile(r"(?:[\s>]|\b(?:div|span|p|a|li|ul|b|strong|em|i|section|body|td|tr|h[2-6])\b)+").fullmatch
_WORDS_WITHOUT_COLON = re.compile(r'contains\("([^"]+ [^"]*[^":：])"').findall
_MOST_WEIGHED = 1000
_SHORTEST_QUOTE = 4  # letters


def sturdiest_selectors(node: Node, field: str, value: str | list[str] | None, most: int) -> dict[str, float]:
    """With their costs, the lowest first."""
    cheapest = sorted(selectors_for(node).items(), key=itemgetter(1))[:_MOST_WEIGHED]
    keys = [key_of(text)[:30] for text in ([value] if isinstance(value, str) else value or ())]
    weighed = sorted(((css, cost + fragility(css, field, keys)) for css, cost in cheapest), key=itemgetter(1))
    return dict(islice((each for each in weighed if not is_tied(Rule(each[0]))), most))


def fragility(css: str, field: str, keys: Sequence[str] = ()) -> float:
    """`keys` are of what it gives on one page. A selector that spells one out finds nothing on the next."""
    names = [name or quoted for name, quoted in _NAMES(css)]
    cost = len(css) / 100 + len(_DATA_ATTRIBUTE(css)) + 3.0 * css.count("[class=") + 3.0 * bool(_NAMELESS(css))
    cost += sum(3.0 if _GENERATED(name) or _GENERATED_IF_SHORT(name) else 2.0 * bool(_OF_LOOKS(name)) for name in names)
    cost += 6.0 * len(_OF_ONE_TOPIC(css)) + 2.0 * css.count(":nth-") + css.count("contains(")
    is_named = hint.BY_NAMES[" ".join(re.findall(r"[\w-]+", css))] & HINTS[field]
    spelt = key_of(css)
    quotes = any(len(key) >= _SHORTEST_QUOTE and key in spelt for key in keys)
    # Such as the name of the editor who stands beside the author.
    quotes |= any(words.istitle() and not is_a_label(words) for words in _WORDS_WITHOUT_COLON(css))
    return cost + 1.5 * (not is_named) + 8.0 * quotes
