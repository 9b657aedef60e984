"""The library that guesses a text's language. It is loaded with the first text.

That is CLD3, which takes 3 MB. It has no wheel for Python 3.15, where langid, which needs NumPy, stands in for it.
"""

import math
import sys
from functools import cache
from typing import Any, NamedTuple

from newsbeat.extraction.language._codes import locale_of

# What both libraries know. They take any other language for one of these.
KNOWN = frozenset(
    "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr ht hu hy id is it ja jv ka kk "
    "km kn ko ku la lb lo lt lv mg mk ml mn mr ms mt nb ne nl nn no pa pl ps pt ro ru si sk sl sq sr sv sw ta te th "
    "tl tr uk ur vi xh zh zu".split()
)
_MOST_BYTES = 2000


class Guess(NamedTuple):
    language: str | None
    probability: float


def by_cld3(text: str) -> Guess:
    found = _cld3().FindLanguage(text.encode(errors="replace"))
    # Its classes for romanised Russian, Hindi and the like mostly catch what is no language.
    return Guess(None if found.language.endswith("-Latn") else _code(found.language), found.probability)


def by_langid(text: str) -> Guess:
    """Its own probabilities are nearly always 1, since it takes a text's n-grams to be independent."""
    utf8 = text.lower().encode(errors="replace")
    model = _langid()
    counts = model.instance2fv(utf8)
    met = counts.nonzero()[0]  # a product over all n-grams would set every core spinning
    scores = (counts[met] @ model.nb_ptc[met] + model.nb_pc).tolist()
    best, temperature = max(scores), math.sqrt(len(utf8) + 1) / 2
    probability = 1 / sum([math.exp((score - best) / temperature) for score in scores])
    return Guess(_code(model.nb_classes[scores.index(best)]), probability)


guess = by_cld3 if sys.version_info < (3, 15) else by_langid


def _code(name: str) -> str | None:
    return locale.language if (locale := locale_of(name)) else None


@cache
def _cld3() -> Any:
    import gcld3

    return gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=_MOST_BYTES)


@cache
def _langid() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_pickled_model(MODEL_FILE)
