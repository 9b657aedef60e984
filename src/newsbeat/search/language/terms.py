"""What one word, phrase or site in a query stands for."""

import re
from itertools import pairwise
from typing import Literal

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.search.analysis.tokens import BREAK, has_words, located, plain
from newsbeat.search.language.lexer import FARTHEST, PICTOGRAPHS, Kind, Token
from newsbeat.search.language.source import Source, quoted
from newsbeat.search.language.tree import Field, Near, Node, OnSite, Term, all_of
from newsbeat.text.unspaced import any_of, count_dense

LONGEST_PHRASE = 300  # words, or characters of a script without spaces
_SHORTEST_PREFIX = 2
_KINDS: dict[Kind, Literal["word", "phrase", "exact"]] = {Kind.WORD: "word", Kind.PHRASE: "phrase", Kind.EXACT: "exact"}
_STARS = "*＊"
_LEADING_SIGNS = "\\-+'‘’‚‛"
_CLOSING_STAR = re.compile(r"(?<![*＊])[*＊]++[,;.]*+$")
_OPENING_STAR = re.compile(r"(?<!\S)[*＊?]+(?=[^\W\d])")
_INNER_WILDCARD = re.compile(
    r"(?<=[^\W\d])(?:[*＊]++(?!in(?:nen)?\b)[-'’]?|\?++)(?=[^\W\d])"
)  # "Leser*innen" is a word
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.(?=.*\.)|\*?\.)?(?P<host>[^/:?#]*)(?P<rest>.*)", re.I | re.S)


def term_of(token: Token, field: Field | None, source: Source) -> Node | None:
    return _TermReader(token, field, source).read()


def site_of(token: Token, source: Source) -> OnSite | None:
    """An address stands for its domain."""
    typed = " ".join(token.text.split())
    address = _ADDRESS.fullmatch(typed.rstrip(",;"))
    assert address
    name = address["host"].strip(f" .,;{_STARS}")
    if not has_words(name):
        source.flag(token.start, token.end, "This is neither a site's name nor a domain, and is left out.")
        return None
    if address["rest"].strip("/*") or token.distance is not None:
        source.flag(token.start, token.end, f"Only a site's name or a domain counts, so this is read as site:{name}.")
    elif "*" in name or typed.lstrip(".").startswith("*") != typed.startswith("*."):
        source.flag(token.start, token.end, "In a site's name, `*` works only at the end.")
    return OnSite(name, prefix=address["host"].endswith(tuple(_STARS)))


class _TermReader:
    def __init__(self, token: Token, field: Field | None, source: Source) -> None:
        self._token, self._field, self._source = token, field, source

    def read(self) -> Node | None:
        text = self._token.text.lstrip(_LEADING_SIGNS) if self._token.kind is Kind.WORD else self._token.text
        if not has_words(text):
            if text not in ("|", "!"):  # which are told of as foreign syntax
                self._flag("There is no letter or digit here to look for, so it is left out.")
            return None
        if not text.isascii() and (sign := any_of(PICTOGRAPHS).search(text)):
            self._flag(f"Only letters and digits are searched, so {quoted(sign[0])} is left out.")
        if len(text) > LONGEST_PHRASE and (length := len(_words_of(text))) > LONGEST_PHRASE:
            raise UsageError(
                f"The phrase {quoted(text)} has {length:,} words, and the limit is {LONGEST_PHRASE}. "
                "Shorten it, or look for a missing quotation mark."
            )
        if self._token.kind is Kind.EXACT and text.rstrip().endswith(("+", "#")):
            self._flag("Even in braces, punctuation is not searched, so this is also found without its last sign.")
        if _OPENING_STAR.search(text):
            self._flag("A wildcard cannot begin a word, and is left out there.")
            text = _OPENING_STAR.sub("", text)
        return self._word(text) if self._token.kind is Kind.WORD else self._phrase(text.split())

    def _word(self, text: str) -> Term:
        if wildcard := _inner_wildcard(text):
            if _may_go_on(beginning := text[: wildcard.start()]):
                self._flag(f"A wildcard can only end a word, so this is read as {quoted(beginning + '*')}.")
                return self._term(beginning + "*")
            self._flag("A wildcard can only end a word. Here it is ignored like other punctuation.")
        return self._term(text)

    def _phrase(self, words: list[str]) -> Node | None:
        """A wildcard before its end, or `~5` after it, makes it parts that stand near each other."""
        if any(map(_inner_wildcard, words)):
            self._flag("A wildcard can only end a word. Inside one it is ignored like other punctuation.")
        if self._token.distance is not None:
            return self._loose_phrase(list(filter(has_words, words)), self._token.distance)
        parts = _parts_between_stars(words)
        terms = [self._term(" ".join(part)) for part, _ in parts]
        if len(terms) == 1:
            return terms[0]
        self._flag("`*` works only at the end of a phrase. This one is read as parts near each other, in either order.")
        pairs = zip(pairwise(terms), parts, strict=False)
        return all_of(Near((left,), (right,), gap) for (left, right), (_, gap) in pairs)

    def _loose_phrase(self, words: list[str], distance: int) -> Node | None:
        terms = [self._term(word) for word in words]
        if len(terms) == 1:
            self._flag("`~` needs a phrase of two words or more, and is left out.")
            return terms[0]
        if len(terms) > 2:
            self._flag(f"This is read as each word NEAR/{distance} the next, so the whole may be wider.")
        return all_of(Near((left,), (right,), distance) for left, right in pairwise(terms))

    def _term(self, text: str) -> Term:
        term = Term(text, _KINDS[self._token.kind], field=self._field)
        if not (star := _CLOSING_STAR.search(text)):
            return term
        stem = text[: star.start()].rstrip(f" ,;{_STARS}")
        if _may_go_on(stem):
            return replace(term, text=stem, prefix=True)
        if not any(map(count_dense, _words_of(stem)[-1:])):  # there, any run of characters matches anyway
            self._flag(f"`*` needs {_SHORTEST_PREFIX} letters before it, and is left out.")
        return replace(term, text=stem.rstrip(f" ,;.{_STARS}"))

    def _flag(self, message: str) -> None:
        self._source.flag(self._token.start, self._token.end, message)


def _parts_between_stars(words: list[str]) -> list[tuple[list[str], int]]:
    """Each with the number of stars that stand for whole words after it. Before the first part they say nothing."""
    parts: list[tuple[list[str], int]] = []
    ended = True
    for word in words:
        if not word.strip(_STARS):
            parts[-1:] = [(part, gap + 1) for part, gap in parts[-1:]]
            ended = True
        elif not ended or has_words(word):
            parts += [([], 0)] * ended
            parts[-1][0].append(word)
            ended = _CLOSING_STAR.search(word) is not None
    return [(part, min(gap, FARTHEST)) for part, gap in parts]


def _words_of(text: str) -> list[str]:
    return [plain(token.text) for token in located(text) if token.text != BREAK]


def _may_go_on(stem: str) -> bool:
    return any(len(last) >= _SHORTEST_PREFIX and not count_dense(last) for last in _words_of(stem)[-1:])


def _inner_wildcard(word: str) -> re.Match[str] | None:
    """Not in "M*A*S*H", nor where a question ends and the next sentence follows without a space."""
    return next((found for found in _INNER_WILDCARD.finditer(word) if word[found.end()].islower()), None)
