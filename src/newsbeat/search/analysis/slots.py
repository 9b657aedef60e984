"""A slot is one place in a term, and takes some tokens. The scan, the percolator and the index all match by slots."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from newsbeat._structs import replace
from newsbeat.search.analysis.folding import DIGRAPH, with_digraphs
from newsbeat.search.analysis.forms import Forms, forms_of
from newsbeat.search.analysis.joined_words import JOINED
from newsbeat.search.analysis.stemmers import stemmer_for
from newsbeat.search.analysis.tokens import SPELLING, accented, plain

_MOST_DIGRAPHS = 5  # in a word


class Vocabulary(Protocol):
    has_joined: bool  # if not, no joined word need be looked for

    def beginning(self, start: str) -> Iterable[str]:
        """Its tokens that begin so."""

    def spellings(self, word: str) -> Iterable[str]:
        """Its tokens that are this word when folded."""


@dataclass(frozen=True, slots=True)
class Slot:
    token: str
    prefix: bool = False
    stemmed: bool = False
    others: frozenset[str] = frozenset()  # folded words that it takes too, in any language
    written: str = ""  # if given, only this case and these accents count
    only_token: bool = False  # no other spelling of the word counts
    joins: bool = False  # it takes a word that is printed in parts, too
    as_acronym: tuple[str, ...] = ()  # written in one of these ways, it ranks higher and is shown first

    def is_written(self, written: str) -> bool:
        return written.startswith(self.written) if self.prefix else written == self.written

    def tokens(self, vocabulary: Vocabulary) -> set[str]:
        """What it takes in any language."""
        return self._with_joined(vocabulary, self._tokens)

    def _tokens(self, vocabulary: Vocabulary) -> set[str]:
        if self.only_token:
            return {self.token}.intersection(vocabulary.spellings(plain(self.token)))
        word, find = plain(self.token), vocabulary.beginning if self.prefix else vocabulary.spellings
        found = {token for each in (word, *self.others) for token in find(each)}
        for short in _without_digraphs(word):
            spelt = ((token, with_digraphs(accented(token))) for token in find(short) if SPELLING in token)
            found.update(token for token, long in spelt if long == word or (self.prefix and long.startswith(word)))
        if self.written:
            lower = replace(self, written=self.written.lower())
            return {token for token in found if lower.is_written(accented(token))}
        return found

    def forms(self, code: str) -> Forms | None:
        stemmer = stemmer_for(plain(self.token), code) if self.stemmed else None
        return forms_of(self.token, stemmer) if stemmer else None

    def inflected(self, vocabulary: Vocabulary, code: str) -> set[str]:
        """What it takes besides, in an article of this language."""
        forms = self.forms(code)
        return self._with_joined(vocabulary, partial(_forms_in, forms)) if forms else set()

    def words(self) -> set[str]:
        """Whatever `tokens` gives is one of them when folded, or, for a prefix, begins with one."""
        word = plain(self.token)
        return {word, *self.others, *_without_digraphs(word)}

    def _with_joined(self, vocabulary: Vocabulary, find: Callable[[Vocabulary], set[str]]) -> set[str]:
        if self.joins and vocabulary.has_joined:
            return find(vocabulary).union(JOINED + token for token in find(_JoinedWords(vocabulary)))
        return find(vocabulary)


class _JoinedWords:
    """Those of a vocabulary, without their mark."""

    has_joined = False

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def beginning(self, start: str) -> list[str]:
        return [token[1:] for token in self._vocabulary.beginning(JOINED + start)]

    def spellings(self, word: str) -> list[str]:
        return [token[1:] for token in self._vocabulary.spellings(JOINED + word)]


def _forms_in(forms: Forms, vocabulary: Vocabulary) -> set[str]:
    stemmed = forms.among(token for start in forms.beginnings for token in vocabulary.beginning(start))
    return {*stemmed, *(token for word in forms.listed for token in vocabulary.spellings(word))}


def _without_digraphs(word: str) -> set[str]:
    """How it is folded if some of its "ae", "oe", "ue", "aa" and "dj" stand for single letters."""
    if not DIGRAPH.search(word):
        return set()
    first, *parts = DIGRAPH.split(word, _MOST_DIGRAPHS)
    words = {first}
    for letter, part in zip(DIGRAPH.findall(word), parts, strict=False):
        words = {start + kept + part for start in words for kept in ("", letter)}
    return words - {word}
