"""The other forms that a word in a query stands for. The index holds words as they were written."""

import re
from itertools import product

_RUSSIAN = re.compile("[а-я]{3,}")
_NOUN = "а я у ю е и ы о ь й ом ем ой ей ою ею ов ев ам ям ах ях ами ями ым"
_OTHER = (
    "ия ии ию ие ий ией ием иям иях иями иев ья ье ьи ью ьей ьем ьев ьям ьях ьями "
    "ый ая яя ое ее ые ого его ому ему им ую юю ых их ыми ими"
)
_VERB = "ть л ла ло ли ет ют ем ешь ете ит ят ат ут им ишь ите ю у"
_VERB_VOWELS = ("", "а", "я", "и", "ы", "е", "у")
_SHORTEST_STEM = 3

_ENGLISH = re.compile("[a-z]{3,}")
_IRREGULAR = (
    "man men, woman women, child children, foot feet, tooth teeth, mouse mice, crisis crises, analysis analyses, "
    "wife wives, knife knives, half halves, thief thieves, wolf wolves, shelf shelves"
)
_PAIRS = {word: pair.split() for pair in _IRREGULAR.split(",") for word in pair.split()}
# They look like a singular and its plural, and are not.
_UNRELATED = frozenset("new news good goods mean means its his has was doe does the this thus yes".split())
_PLURALS = (("(?<=[^aeiou])y$", "ies"), ("(?<=[sxzo])$|(?<=[cs]h)$", "es"), ("(?<!s)$", "s"))

# These scripts join the article, "and" and short prepositions to the next word. Only what holds the article is taken
# off a query's word, since a single letter is as often part of the root.
_ARABIC, _HEBREW = re.compile("[\u0621-\u064a]{3,}"), re.compile("[\u05d0-\u05ea]{3,}")
_ARABIC_ARTICLES = ("ال", "وال", "بال", "كال", "فال", "لل", "وبال", "ولل")
_ARABIC_PARTICLES = ("و", "ب", "ل", "وب", "ول")
_HEBREW_ARTICLES = ("ה", "וה", "שה", "מה")
_HEBREW_PARTICLES = ("ו", "ב", "ל", "וב", "ול", "שב")


def forms_of(word: str) -> tuple[str, ...]:
    """The word itself is one of them."""
    return tuple(sorted({word, *_other_forms(word)}))


def _other_forms(word: str) -> set[str]:
    if _RUSSIAN.fullmatch(word):
        return _russian(word)
    if _ARABIC.fullmatch(word):
        return _prefixed(word, _ARABIC_ARTICLES, _ARABIC_PARTICLES)
    if _HEBREW.fullmatch(word):
        return _prefixed(word, _HEBREW_ARTICLES, _HEBREW_PARTICLES)
    return _english(word) if _ENGLISH.fullmatch(word) else set()


def _prefixed(word: str, articles: tuple[str, ...], particles: tuple[str, ...]) -> set[str]:
    stems = {stem for article in articles if len(stem := word.removeprefix(article)) >= _SHORTEST_STEM}
    return {prefix + stem for stem in stems for prefix in ("", *articles, *particles)}


def _english(word: str) -> set[str]:
    if word in _PAIRS or word in _UNRELATED:
        return set(_PAIRS.get(word, ()))
    stems = (word[:-1], word[:-2], word[:-3] + "y")
    return {stem for stem in stems if len(stem) >= _SHORTEST_STEM and word in _plurals(stem)} or _plurals(word)


def _plurals(word: str) -> set[str]:
    return {re.sub(end, plural, word) for end, plural in _PLURALS} - {word}


def _russian(word: str) -> set[str]:
    """Those that Snowball gives the same stem, among the usual endings."""
    from snowballstemmer import stemmer

    stem_of = stemmer("russian").stemWord
    stem = stem_of(word)
    endings = _OTHER.split()
    if word.removeprefix(stem) not in ("", *_NOUN.split(), *endings):  # or "цены" would find "ценит"
        endings += map("".join, product(_VERB_VOWELS, _VERB.split(), ("", "ся", "сь")))
    forms = {form for ending in endings if stem_of(form := stem + ending) == stem}
    # Snowball takes the end of "Газпром" or "Иванов" for an ending.
    for base in (stem, word) if word[-1] not in "аеийоуыьэюя" else (stem,):
        forms |= {base + ending for ending in ("", *_NOUN.split())}
    return forms if len(stem) >= _SHORTEST_STEM else set()
