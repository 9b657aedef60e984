"""The query language. Any text is a query, unless it has too many terms."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from newsbeat.errors import UsageError
from newsbeat.store._search._analysis import BREAK, analysed
from newsbeat.store._search._forms import forms_of

_MOST_TERMS = 200  # each adds up to four levels to the sum of a score, and SQLite allows 1,000
_LONGEST_PHRASE = 100  # tokens
_SHORTEST_PREFIX = 2
_QUOTES = '"“”„‟«»‹›「」『』《》〝〞＂'
_APOSTROPHES = "'‘’‚‛"
_PIECE = re.compile(
    f"(?P<minus>(?<!\\S)[-−－]+)?(?:[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]?"
    f"|[{_APOSTROPHES}](?P<lightly>\\w[^{_QUOTES}]{{0,500}}?)[{_APOSTROPHES}](?!\\w)"
    f"|(?P<bare>[^\\s{_QUOTES}]+))"
)
_OPERATORS = ("OR", "AND", "NOT")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Term:
    """Tokens in a row, each in any of its forms. Only a term of one token has more than one form."""

    slots: tuple[tuple[str, ...], ...]
    prefix: bool = False  # the last token may go on

    @cached_property
    def pattern(self) -> str:
        """Finds it among tokens that have a space on each side. No token holds a character that needs escaping."""
        return "".join(f" (?:{'|'.join(forms)})" for forms in self.slots) + ("" if self.prefix else "(?= )")

    @cached_property
    def parts(self) -> tuple["Term", ...]:
        last = len(self.slots) - 1
        parts = (Term((forms,), self.prefix and at == last) for at, forms in enumerate(self.slots) if forms != (BREAK,))
        return tuple(dict.fromkeys(parts))

    def is_in(self, tokens: str) -> bool:
        return re.search(self.pattern, tokens) is not None


@dataclass(frozen=True)
class Query:
    groups: tuple[tuple[Term, ...], ...] = ()  # of each, one term must occur
    excluded: tuple[Term, ...] = ()
    wordless: bool = False  # something was typed, and none of it can be looked for

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(term for group in self.groups for term in group))


@lru_cache(maxsize=16)
def parse(text: str) -> Query:
    pieces = list(_pieces(text))
    groups: list[list[Term]] = []
    excluded: list[Term] = []
    operator, joinable = "", False
    for at, (typed, minus, term) in enumerate(pieces):
        if typed in _OPERATORS and at < len(pieces) - 1 and (at or typed == "NOT"):
            operator = typed
            continue
        if minus or operator == "NOT":
            excluded.append(term)
        elif operator == "OR" and joinable:
            groups[-1].append(term)
        else:
            groups.append([term])
        operator, joinable = "", not (minus or operator == "NOT")
    needed, unwanted = _distinct(map(_distinct, groups)), _distinct(excluded)
    if (count := sum(map(len, needed)) + len(unwanted)) > _MOST_TERMS:
        raise UsageError(f"The query has {count:,} words or phrases, and the limit is {_MOST_TERMS}. Divide it.")
    return Query(needed, unwanted, wordless=bool(text.strip()) and not pieces)


def _distinct(values: Iterable[_Value]) -> tuple[_Value, ...]:
    return tuple(dict.fromkeys(values))


def _pieces(text: str) -> Iterator[tuple[str, bool, Term]]:
    for found in _PIECE.finditer(text):
        bare, minus = found["bare"], bool(found["minus"])
        tokens = analysed(bare or found["quoted"] or found["lightly"] or "")
        # Without quotes, punctuation in Chinese parts words as a space does.
        runs = tokens.split(BREAK) if bare else [tokens]
        for at, run in enumerate(runs, 1):
            if words := run.split()[:_LONGEST_PHRASE]:
                starred = bool(bare) and bare.endswith(("*", "＊")) and at == len(runs)
                yield found[0], minus, _term(words, exact=not bare, starred=starred)


def _term(words: list[str], *, exact: bool, starred: bool) -> Term:
    if len(words) == 1 and not exact and not starred:
        return Term((forms_of(words[0]),))
    return Term(tuple((word,) for word in words), starred and len(words[-1]) >= _SHORTEST_PREFIX)
