"""A term of a query as rows of slots: one row for each way in which it may be printed."""

import re
from functools import lru_cache, partial

from newsbeat._structs import replace
from newsbeat.search.analysis import word_lists
from newsbeat.search.analysis.folding import with_digraphs
from newsbeat.search.analysis.slots import Slot
from newsbeat.search.analysis.tokens import Token, accented, located, plain
from newsbeat.search.language.tree import Term
from newsbeat.text.unspaced import DENSE, count_dense

_LONGEST_STEMMED, _SHORT_TERM = 64, 40  # characters
_ACRONYM = re.compile("([A-Z]{2,4})s?")
_POSSESSIVE = re.compile(r"(?<=\w\w)\.?['’ʼ]s\W*$")
_ELISION = re.compile(r"^(?:[cdjlmnst]|un|\w*qu|(?:da|de|ne|su|a)ll)['’ʼ](?=\w\w)")
_HYPHEN = re.compile(
    r"(?<=[^\W\d])[-‐‑״\"”·](?=\w)|(?<=\b[A-Z])['’ʼ](?=[A-Z]\w)|['’ʼ](?=[яюєї])"
)  # "e-mail" is "email" too
_NUMBERED = re.compile(r"^(?![aAiI]\d)([A-Za-z]+)(\d+)$")  # and "G20" is "G-20"
_DOTTED = re.compile(r"[A-Z][A-Za-z]\.[A-Z]{1,2}\.?")  # "EE.UU." and "Ph.D."
_MODEL = re.compile("[a-z]+[0-9]+")  # "A320" has a plural, though it ends in no letter
_CAPITALS = re.compile(r"\b[A-Z]{2,3}(?= [A-Z][a-z])")
_NUMBER = re.compile(r"(?<![\w,.])(?:[0-9]{4,15}|[0-9]{1,3}(?:[,. ][0-9]{3}){1,4})(?![0-9]|[,.][0-9])")
_YEAR = re.compile("(?:19|20)(?!00)[0-9]{2}")
_ABD = re.compile(r"\bعبد ?(?=ال)")  # names that begin so are printed as one word or two
_INITIALS = re.compile(r"\b([^\W\d_])\. ?(?=[^\W\d_]\.)")
_PLAIN_WORDS = re.compile(f"(?:[A-Za-z][a-z]{{1,{_LONGEST_STEMMED - 1}}}(?: |$))+")

Row = tuple[Slot, ...]


def rows_of(term: Term) -> tuple[Row, ...]:
    """The term is found where any one of them is."""
    return _rows_of_short(term) if len(term.text) <= _SHORT_TERM else _rows_of_long(term)


def _read(term: Term) -> tuple[Row, ...]:
    text = " ".join(term.text.split())
    if term.kind != "exact" and _PLAIN_WORDS.fullmatch(text):
        return (_plain_row(text.lower().split(), term),)
    if term.kind == "exact":
        rows = [tuple(Slot(token.text, written=token.written) for token in located(text))]
    else:
        readings = ([*located(each)] for each in sorted(_readings(text, term)))
        rows = [row for tokens in readings if tokens for row in _rows(tokens, term)]
    return tuple(dict.fromkeys(_finished(row, term) for row in rows if row))


def _plain_row(words: list[str], term: Term) -> Row:
    """What the rules below come to for most terms, in a fifth of the time."""
    has_forms = _has_forms(term)
    last = Slot(words[-1], prefix=term.prefix, stemmed=has_forms, joins=has_forms and len(words) == 1)
    return (*map(Slot, words[:-1]), last)


def _finished(row: Row, term: Term) -> Row:
    joins = len(row) == 1 and _has_forms(term) and not row[0].written
    return (*row[:-1], replace(row[-1], prefix=term.prefix, joins=joins))


_rows_of_short, _rows_of_long = lru_cache(maxsize=10_000)(_read), lru_cache(maxsize=100)(_read)


def _has_forms(term: Term) -> bool:
    return term.kind == "word" and not term.prefix


def _readings(text: str, term: Term) -> set[str]:
    readings = {text}
    if _has_forms(term):
        bare = _ELISION.sub("", _POSSESSIVE.sub("", text))
        readings |= {bare, _HYPHEN.sub("", bare), _NUMBERED.sub(r"\1-\2", bare)}
        if _DOTTED.fullmatch(bare):
            readings.add(bare.replace(".", ""))
    elif " " in text:
        # "J.K. Rowling" and "JK Rowling" are printed as "J. K. Rowling" too.
        readings |= {_INITIALS.sub(r"\1.", text), _INITIALS.sub(r"\1. ", text)}
        readings |= {_CAPITALS.sub(lambda found: " ".join(found[0]), text), text.replace(" & ", " and ")}
        if count_dense(text):
            readings.add(re.sub(f"(?<=[{DENSE}]) (?=[{DENSE}])", "", text))
    if not text.isascii():
        readings |= {_ABD.sub("عبد", text), _ABD.sub("عبد ", text), text.replace("\u200c", " ")}
    if _NUMBER.search(text):
        readings |= {_NUMBER.sub(partial(_grouped, sign=sign), text) for sign in ("", " ")}
    return readings


def _grouped(number: re.Match[str], sign: str) -> str:
    """With this sign between its thousands."""
    if _YEAR.fullmatch(number[0]) or number[0].startswith("0"):
        return number[0]
    return f"{int(re.sub('[,. ]', '', number[0])):,}".replace(",", sign)


def _rows(tokens: list[Token], term: Term) -> list[Row]:
    if len(tokens) == 1 and not term.prefix and "." in (dotted := tokens[0].written):
        # "U.S." is "US", and never the pronoun. Longer ones are printed as "Nato" too.
        letters = dotted.replace(".", "")
        ways = [letters.upper(), letters.capitalize()] if len(letters) > 2 else [letters.upper()]
        return [(Slot(tokens[0].text, only_token=True),), *((Slot(tokens[0].text, written=way),) for way in ways)]
    *first, last = (_in_any_spelling(token.text) for token in tokens)
    if first and (words := word_lists.after_particles(plain(first[0].token))):
        first[0] = replace(first[0], others=words)
    # Of a word in several parts, such as "lay-off", the last takes the endings.
    return [(*first, each) for each in (_with_forms(last, tokens[-1].written) if _has_forms(term) else [last])]


def _in_any_spelling(token: str) -> Slot:
    long = with_digraphs(accented(token))
    return Slot(token) if long == plain(token) else Slot(token, others=frozenset([long]))


def _with_forms(slot: Slot, written: str) -> list[Slot]:
    word = plain(slot.token)
    if "." in written or not 1 < len(word) <= _LONGEST_STEMMED:
        return [slot]
    if acronym := _ACRONYM.fullmatch(written):
        letters, plural = acronym[1].lower(), f"{acronym[1]}s"
        # Those of four letters are printed as "Nato" too.
        ways = (acronym[1], plural, ".".join(acronym[1]), *([letters.capitalize()] if len(letters) > 3 else []))
        bare = Slot(letters, as_acronym=ways)
        if len(letters) == 2 or letters[-1] == "s" or word_lists.forms_of_name(plural.lower(), "english"):
            # "MPs" is a plural by its case alone, and "GPS" and "das" are none.
            return [bare, slot if written == plural else Slot(plural.lower(), written=plural)]
        return [replace(bare, others=frozenset([plural.lower()]))]
    if _MODEL.fullmatch(word):
        return [replace(slot, others=slot.others | {word + "s"})]
    if written.istitle() and (surname := word_lists.RUSSIAN_SURNAME.fullmatch(word)):
        return [replace(slot, others=frozenset(surname[1] + ending for ending in word_lists.RUSSIAN_NOMINAL))]
    return [replace(slot, stemmed=True, others=slot.others | word_lists.with_clitics(word))]
