"""Finds the rest of a story in the page's data, where the page shows only its beginning.

Many pages repeat their whole text in a script, and to decode that takes as long as to extract the page. So the
script's text is first searched for sentences that follow the shown ones and are not shown themselves.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from newsbeat.extraction.page._embedded import TEXT_KEYS, EmbeddedStories, HeldStory, json_in, title_key_of
from newsbeat.extraction.page._frame import PARAGRAPH
from newsbeat.extraction.page._text import SENTENCE_ENDS, key_of, size_of
from newsbeat.extraction.page.assembly._elements import trees_in
from newsbeat.extraction.page.assembly._flight import flight_in, is_flight
from newsbeat.markup import Node, Tree, with_holders

_UNSHOWN = "script,style,textarea,button,rt,rp"
_SCRIPT = 600  # characters, at least
_PLAIN_WORDS = re.compile(r"[A-Za-z\d ]{24}").search
_ANY_WORDS = re.compile(r"[^\x00-\x1f!-/:-@\[-`{-\xbf\u2000-\u206f]{10,40}").search  # no encoder has two ways for these
_ESCAPE = re.compile(r"\\+u([\da-fA-F]{4})")
_KEY_OR_SENTENCE = re.compile(r"""[\x00-\x1f"\\>;](?:(?<=")(\w++)\\*+":|([^\x00-\x1f"\\<>{}\[\]=;_|/&]{30,}+))""")
_REACH = 4000  # characters of a script after the last shown words
_ESCAPED = 7  # characters for a letter, at most
_LAST = 3  # paragraphs; a note may follow the story's own
_MOST_PARAGRAPHS = 300  # a page with more shows its story
_MOST_TRIED, _MOST_COPIES = 12, 8
_LEAST_REST, _LEAST_SHARE = 200, 0.2  # letters, and as a share of what is shown; less may be a note or a credit
_AGREEING = 0.6  # the share of the shown text that the data must have too
_TAIL = 30  # letters
_ELLIPSIS = re.compile(r"\s*[\[(]?(?:\.\.\.|…)[\])]?$")


class Rest(NamedTuple):
    after: int  # the place of the shown paragraph that it follows
    ending: str | None  # that paragraph, if the page breaks it off
    paragraphs: list[str]


class ShownText:
    """All the text of a page, which is read only if it is asked about."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._key = tree, ""

    def has(self, text: str) -> bool:
        if not self._key and self._tree.body:
            self._key = key_of("".join(_texts_in(self._tree.body))) or " "
        return key_of(text) in self._key


def _texts_in(body: Node) -> Iterator[str]:
    unshown = body.css(_UNSHOWN)
    left_out, holders, pending = {node.mem_id for node in unshown}, with_holders(unshown), [body]
    while pending:
        if (node := pending.pop()).mem_id not in holders:
            yield node.text()
        elif node.mem_id not in left_out:
            pending += reversed(list(node.iter(include_text=True, skip_empty=True)))


def continued_in(tree: Tree, scripts: Sequence[Node], paragraphs: Sequence[str], shown: ShownText) -> HeldStory | None:
    """The story in these scripts that has the last of these paragraphs, and goes on."""
    if not paragraphs:
        return None
    texts = [script.text_lexbor() for script in scripts]
    long = [text for text in texts if len(text) >= _SCRIPT]
    if not long or not any(_places(paragraphs[at], long) for at in {min(1, len(paragraphs) - 1), len(paragraphs) // 2}):
        return None
    for paragraph in paragraphs[: -_MOST_TRIED - 1 : -1]:
        if places := _places(paragraph, long):
            script = next((text for text, at in places if _goes_on(text, at, paragraphs, shown)), None)
            return _story_with(paragraph, _data_of(script, texts), title_key_of(tree)) if script else None
    return None


def fuller_story(tree: Tree, scripts: Sequence[Node]) -> HeldStory | None:
    """For a page whose story has not been found yet. Its paragraphs are taken to be the commonest kind."""
    kinds: dict[object, list[str]] = {}
    for node in tree.tags("p")[:_MOST_PARAGRAPHS]:
        if size_of(text := node.text_lexbor()) >= PARAGRAPH and (parent := node.parent) is not None:
            kinds.setdefault(parent.attributes.get("class") or parent.tag, []).append(text)
    texts = max(kinds.values(), key=lambda texts: sum(map(len, texts)), default=[])
    if (held := continued_in(tree, scripts, texts, shown := ShownText(tree))) is None:
        return None
    paragraphs = [line for text in texts if (line := " ".join(text.split()))]
    whole = key_of("".join(held.paragraphs))
    return held if rest_of([text for text in paragraphs if key_of(text) in whole], held.paragraphs, shown.has) else None


def rest_of(paragraphs: Sequence[str], held: Sequence[str], is_shown: Callable[[str], bool]) -> Rest | None:
    """What `held` has after the shown `paragraphs`. None if it is another text, or has little more."""
    keys, held_keys = [key_of(text) for text in paragraphs], [key_of(text) for text in held]
    whole, size = "".join(held_keys), sum(map(len, keys))
    if sum(len(key) for key in keys[:500] if key in whole) < _AGREEING * size:
        return None
    lasts = range(len(keys) - 1, max(-1, len(keys) - 1 - _LAST), -1)
    if (after := next((at for at in lasts if len(keys[at]) >= _TAIL // 2 and keys[at] in whole), None)) is None:
        return None
    left = whole.rfind(keys[after]) + len(keys[after])  # a quotation may be set apart earlier too
    for at, key in enumerate(held_keys):
        if left <= len(key):
            ending, rest = _divided(paragraphs[after], held[at], left)
            rest += held[at + 1 :]
            break
        left -= len(key)
    # What the page has elsewhere was left out of the text for a reason.
    rest = [text for at, text in enumerate(rest) if at > 500 or size_of(text) < 2 * _TAIL or not is_shown(text)]
    gained = sum(size_of(text) for text in rest if text[-1] in SENTENCE_ENDS or size_of(text) > _LEAST_REST)
    is_enough = gained >= max(_LEAST_REST, _LEAST_SHARE * sum(map(size_of, paragraphs)))
    return Rest(after, ending, rest) if is_enough else None


def _divided(shown: str, held: str, letters: int) -> tuple[str | None, list[str]]:
    """`held` has the shown paragraph's end after so many letters. Data may run all paragraphs together."""
    at = 0
    while letters > 0 and at < len(held):
        letters, at = letters - len(key_of(held[at])), at + 1
    if not key_of(more := held[at:]):
        return None, []
    if (cut := _ELLIPSIS.sub("", shown[-10:])) != shown[-10:] or shown[-1] not in SENTENCE_ENDS:
        opening = shown[:-10] + cut
        return opening.rstrip(SENTENCE_ENDS + ",;: ") + more, []
    return None, [more.lstrip(".!?…。！？؟।۔”»’)）」』").removeprefix('" ').strip()]


def _places(paragraph: str, scripts: list[str]) -> list[tuple[str, int]]:
    """Where some of its last words stand. JSON may have any letter beyond ASCII as a number."""
    end = " ".join(paragraph.rstrip()[-300:].split())[-150:]
    if not (found := _PLAIN_WORDS(end) or _ANY_WORDS(end)):
        return []
    forms = [probe := found[0]]
    if not probe.isascii():
        escaped = json.dumps(probe)[1:-1]
        in_capitals = _ESCAPE.sub(lambda each: "\\u" + each[1].upper(), escaped)
        forms += dict.fromkeys([escaped, json.dumps(escaped)[1:-1], in_capitals])
    places: list[tuple[str, int]] = []
    for script in scripts:
        for form in forms:
            at = -1
            while len(places) < _MOST_COPIES and (at := script.find(form, at + 1)) >= 0:
                places.append((script, at))
    return places


def _goes_on(script: str, at: int, paragraphs: Sequence[str], shown: ShownText) -> bool:
    """Whether sentences follow in the same string, or under such keys as a text has. A description follows too."""
    code = script[at : at + _REACH * (_ESCAPED if "\\u" in script[at : at + _ESCAPED] else 1)]
    text = _ESCAPE.sub(lambda each: chr(int(each[1], 16)), code)
    prose, key = list[str](), TEXT_KEYS[0]
    for name, sentence in _KEY_OR_SENTENCE.findall(text):
        if name:
            key = name.lstrip("_")
        elif key in TEXT_KEYS and _is_prose(sentence):
            prose.append(sentence[1:])  # the first letter may be an escape's
    least = _LEAST_REST * 0.75
    if sum(map(size_of, prose)) < least:
        return False
    known = key_of(" ".join(paragraphs[-_MOST_TRIED:]))
    prose = [each for each in prose if key_of(each) not in known]
    return sum(map(size_of, prose)) >= least and sum(size_of(each) for each in prose if not shown.has(each)) >= least


def _is_prose(text: str) -> bool:
    return text.count(" ") > 4 or size_of(text) > len(text)


def _data_of(script: str, scripts: list[str]) -> Iterator[object]:
    if not is_flight(script):
        yield from json_in(script)
        return
    yield (rows := flight_in(scripts))
    yield from ({"body": html} for html in sorted(trees_in(rows), key=len, reverse=True)[:_LAST])


def _story_with(paragraph: str, values: Iterator[object], title_key: str) -> HeldStory | None:
    reader, key = EmbeddedStories(title_key), key_of(paragraph)
    stories = filter(None, (reader.find(data, holding=key) for data in values))
    return next(stories, None)
