"""Joins a paragraph's lines. A hyphen at a line's end goes, unless the word has it anyway."""

import re
from itertools import pairwise

from newsbeat.extraction.pdf._lines import joined

_WORD = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
_BROKEN = re.compile(r"((?:\w+[-‐])*)(\w+)[-‐]\Z").search
_REST = re.compile(r"(\w+)([-‐]\w)?").match
_ADDRESS = re.compile(r"(?:://|www\.|@)\S*\Z").search
_LONGEST_WORD = 100

# The hyphen before these stands for a part that two words share, as in "pre- and post-war".
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie", "och", "eller", "og"})
# English words that mostly take a hyphen after or before them, and those that are written as one all the same.
_FIRST_PARTS = frozenset(
    """self well non cross long short high low full half part third first second large small far so year month week day
    world state two three four five six seven eight nine twenty thirty forty fifty sixty seventy eighty ninety vice
    anti co e decision cost energy zero real last ill best old""".split()
)
_LAST_PARTS = frozenset(
    """based term owned led run year years month week day hour old free related driven making makers scale level known
    standing income class time wide friendly funded backed called specific oriented focused risk quality profit
    speaking sized up party sector border carbon minute member point off effective efficient facing range same
    même mêmes ci là""".split()
)
_CLOSED = re.compile(
    r"(?:some|any|mean|life|over|day|night)time|"
    r"(?:nation|world|state)wide|(?:to|yester|holi|birth|every|mon|tues|wednes|thurs|fri|satur|sun|week)day|"
    r"(?:high|day)(?:way|light)\w*|week(?:end)s?|short(?:fall|list|cut)\w*|(?:not)?(?:with|out|under)standing|"
    r"(?:set|start|back|line|group)up|(?:pay|lay|play|kick|take)off|part(?:ies|ial\w*|ner\w*|ic\w+|isan)|"
    r"anti(?:c|bio|bod|qu|dot|trust)\w*|far(?:m|th)\w*|\w+teen\w*|(?:six|seven|nine)ty|\w+(?:[bcdfgkpz]|l|tit|sett|"
    r"batt)led|non(?:sense|profit\w*)|cross(?:road|walk)s?"
).fullmatch
_SHORT_FIRST = re.compile(r"co(?:operat|found|chair|author|own|work|host|fund|financ)\w*|so(?:called)|e\w+").fullmatch
_ENDING = re.compile(r"ers?|est|ly|ings?|ness|ed|ish|ity|ments?|ages?|ens?|ened|ary").fullmatch
# An English noun and a long adjective or participle, as in "flood-resilient".
_QUALIFIED = re.compile(
    r"(?!(?:under|after|super|inter|counter|trans|extra|ultra)-)[a-z]{5,}-(?=[a-z]{7})(?![aeiou][tzs]|men)"
    r"[a-z]+(?:[ae]nt|ive|ed|ing|[ai]ble)"
).fullmatch

_SYLLABLE = re.compile(
    r"\w{0,3}(?:[ts]ions?|ing|ments?|ties|ity|tive|ture|ance|ence|ung|ungen|lich\w*|[tdg]en)|ly|e[dr]"
).fullmatch
_BREAKS_NO_WORDS = re.compile(r"Word|Office|Skia|Quartz").search  # unless they are told to


class LineJoiner:
    """Goes by how the document spells its words within lines."""

    def __init__(self, lines: list[str], producer: str) -> None:
        self._words: set[str] = set()
        is_rest, self._has_own_hyphen = False, True
        for line in lines:
            words, is_broken = _WORD.findall(line.lower()), line.endswith(("-", "‐", "\xad"))
            self._words.update(words[is_rest : len(words) - is_broken])
            self._has_own_hyphen &= "‐" not in line[:-1]  # browsers break words with U+2010, and writers type "-"
            is_rest = is_broken
        self._pairs = {pair for word in self._words for pair in pairwise(word.split("-"))}
        breaks = [
            (broken[2] + rest[1]).lower() in self._words or bool(_SYLLABLE(rest[1]))
            for line, after in pairwise(lines)
            if line.endswith("-") and (broken := _BROKEN(line[-_LONGEST_WORD:])) and (rest := _REST(after))
        ]
        self._breaks_words = any(breaks) or len(breaks) > 2 + len(lines) / 12
        self._breaks_none = not self._breaks_words and bool(_BREAKS_NO_WORDS(producer))

    def join(self, lines: list[str]) -> str:
        parts = lines[:1]
        for line in lines[1:]:
            parts[-1] = self._ending(parts[-1], line)
            parts.append(line)
        return "".join(parts).replace("\xad", "")

    def _ending(self, line: str, after: str) -> str:
        """The line as it stands before the next."""
        tail = line[-_LONGEST_WORD:]
        if line.endswith("\xad") or (_ADDRESS(tail) and line[-1] in "/-_=" and not after[0].isupper()):
            return line
        if not (line[-1] in "-‐" and (broken := _BROKEN(tail)) and (rest := _REST(after))):
            is_closed_up = line[-1] in "—–/-" and line[-2:-1].strip()
            return line if is_closed_up else joined(line, after[0])[:-1]
        if rest[1] in _CONJUNCTIONS and (broken[2] + rest[1]).lower() not in self._words and len(rest[1]) > 2:
            return line + " "
        if line[-1] == "‐" and self._has_own_hyphen:
            return line[:-1]
        return line if self._is_real(broken[2], rest[1], in_compound=bool(broken[1] or rest[2])) else line[:-1]

    def _is_real(self, before: str, after: str, *, in_compound: bool) -> bool:
        first, last = before.lower(), after.lower()
        if (first, last) in self._pairs or not (before[-1].isalpha() and after[0].isalpha()):
            return True
        if first + last in self._words:
            return False
        if after[0].isupper() != before.isupper() and (after[0].isupper() or len(before) > 1):
            return True
        if in_compound and (first in self._words or len(first) == 1) and not _ENDING(last):
            return True
        if len(first) < 3:
            return first in _FIRST_PARTS and bool(_SHORT_FIRST(first + last))
        if _ENDING(last) or _CLOSED(first + last):
            return False
        if {first, "the"} <= self._words and _QUALIFIED(f"{first}-{last}"):
            return True
        are_words = min(len(first), len(last)) > 3 and {first, last} <= self._words and not self._breaks_words
        is_typed = self._breaks_none and len(last) > 2
        return first in _FIRST_PARTS or last in _LAST_PARTS or are_words or is_typed
