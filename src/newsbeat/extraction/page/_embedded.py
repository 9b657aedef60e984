"""Story text that exists only in the JSON that a framework left in the page."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from newsbeat.errors import MarkupError
from newsbeat.extraction.page._outline import Outline
from newsbeat.extraction.page._text import SENTENCE_ENDS, clean, key_of, size_of
from newsbeat.markup import Node, Tree, parse, unescape

_ASSIGNMENT = re.compile(r"""=\s*+(JSON\.parse\()?(?=\{\s*+"|\[\s*+\{\s*+"|"\{)""")
_SENTENCES = re.compile(r'"[^"]{100}').search
_LONG_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.S)
_BODY_KEY = re.compile(r"body|content|text|html|blocks|paragraphs|elements|story|components", re.I)
_OTHER_KEY = re.compile(
    r"related|recommend|comment|teaser|popular|trending|promo|caption|credit|author|bio\b|i18n|translat|messages|"
    r"consent|cookie|footer|nav|menu|seo|meta|image|config|newsletter|legal|latest|^next|^prev",
    re.I,
)
TEXT_KEYS = ("text", "value", "content", "html", "body", "rendered", "children", "data", "paragraph", "items", "model",
              "blocks", "attributes", "spans")  # fmt: skip
_NOT_TEXT_TYPE = re.compile(r"image|photo|video|gallery|embed|^ads?$|advert|related|promo|newsletter|teaser", re.I)
_INLINE_TYPE = re.compile(r"text|span|link|hyperlink|a|strong|em|bold|italic|fragment", re.I)
_MARKUP = re.compile(r"<(?:p|br|div|h[2-6]|li)\b", re.I)
_JSON_TEXT = ('{"', '[{"')  # a string that is itself data
_TITLE_KEYS = ("title", "headline", "headlines")
_NESTED = (list, dict)
_DEEPEST = 40
_ASSIGNED_WITHIN = 50_000  # data comes at the start of its script; what runs on for longer is code
_LONGEST_TITLE = 1000
_LONGEST_KEY = 100  # that is remembered
_MOST_REPEATS = 10  # of the average string, where data refers to each by its place
_MOST_VALUES = 500_000  # in one script
_MOST_EFFORT, _PER_STRING, _PER_VALUE, _PER_LETTER = 40_000_000, 1000, 20, 10  # all of it lasts a second or two
_LITTLE_TEXT = 1000  # a page that shows less may hold its story in embedded JSON
ENOUGH = 300


class HeldStory(NamedTuple):
    title: str
    value: object  # its text, as the data has it
    paragraphs: list[str]

    def as_data(self) -> object:
        return {"title": self.title, "body": self.value}


def shows_little(tree: Tree) -> bool:
    sizes = (size_of(paragraph.text(strip=True)) for paragraph in tree.tags("p"))
    return all(shown < _LITTLE_TEXT for shown in accumulate(sizes))


def title_key_of(tree: Tree) -> str:
    title = tree.css_first("title")
    return key_of(title.text()) if title else ""


def data_script(tree: Tree, values: list[object]) -> Node:
    """An element that holds them, and cannot run."""
    script = tree.create_node("script")
    script.attrs["type"] = "application/json"
    script.insert_child(json.dumps(values, ensure_ascii=False).replace("<", "\\u003c").encode(errors="replace"))
    return script


def json_in(script: str) -> list[object]:
    """The JSON that a script is, or that it assigns to names."""
    decoder = json.JSONDecoder(strict=False)
    if len(text := script.strip()) < ENOUGH or (len(text) > _MOST_VALUES and text.count(",") > _MOST_VALUES):
        return []
    assigned = _ASSIGNMENT.finditer(text, 0, _ASSIGNED_WITHIN)
    starts = [(0, False)] if text[0] in "{[" else [(each.end(), bool(each[1])) for each in assigned]
    found: list[object] = []
    reached = 0
    for start, quoted in starts[:20] if _SENTENCES(text) else ():
        if start >= reached:
            with suppress(ValueError, RecursionError):
                value, reached = decoder.raw_decode(text, start)
                found.append(decoder.decode(value) if quoted and isinstance(value, str) else value)
    if text.startswith("window.__NUXT__=(function"):
        found += _strings_in(text)
    return [_unflattened(value) for value in found]


def _strings_in(code: str) -> list[object]:
    """Where a framework writes its data as code, a story's HTML is still one long string in it."""
    found: list[object] = []
    for literal in _LONG_STRING.finditer(code):
        with suppress(ValueError):
            if len(literal[0]) > ENOUGH and "<p" in (text := json.loads(literal[0], strict=False)):
                start, end = text.index("<p"), text.rfind("</p>") + len("</p>")
                found.append({"body": text[start:end]})
    return found


def _unflattened(value: object) -> object:
    """Some frameworks list every value once, and refer to it by its place in the list."""
    if not isinstance(value, list) or not value or not isinstance(value[0], list | dict):
        return value
    flat = [item for item in value if isinstance(item, dict) and item and all(type(at) is int for at in item.values())]
    if len(flat) < sum(isinstance(item, dict) and bool(item) for item in value) or not flat:
        return value
    items = [
        {key: value[at] for key, at in item.items() if 0 <= at < len(value) and isinstance(value[at], str)}
        for item in flat
    ]
    written_out = sum(len(text) for item in items for text in item.values())
    listed = sum(len(item) for item in value if isinstance(item, str))
    return items if written_out <= _MOST_REPEATS * listed else value


class EmbeddedStories:
    """Reads the data of one page. Data may refer to one value many times over, so the effort has a limit."""

    def __init__(self, title_key: str = "") -> None:
        self._title_key = title_key[:_LONGEST_TITLE]
        self._effort_left = _MOST_EFFORT

    def story_in(self, data: object) -> list[str]:
        return story.paragraphs if (story := self.find(data)) else []

    def find(self, data: object, holding: str = "") -> HeldStory | None:
        """The story in `data`: that beside the page's own title, else the longest run of prose.

        `holding` is the key of some of its text. That proves more than a title does.
        """
        best: tuple[bool, int, HeldStory | None] = (False, 0, None)
        for title, value in _candidates(data, "", 0):
            if not (paragraphs := self._paragraphs(value, 0)):
                continue
            if holding and holding not in key_of("".join(paragraphs)):
                continue
            size = sum(size_of(text) for text in paragraphs if text[-1] in SENTENCE_ENDS and " {" not in text)
            key = key_of(title)
            own = bool(key and self._title_key) and (key in self._title_key or self._title_key in key)
            if size >= ENOUGH and (own or holding or not key or not self._title_key):
                best = max(
                    best, (own, size, HeldStory(title if own else "", value, paragraphs)), key=lambda each: each[:2]
                )
        return best[2]

    def paragraphs_of(self, text: str) -> list[str]:
        """The paragraphs of a string that is HTML or plain text."""
        if self._effort_left < 0:
            return []
        self._effort_left -= _PER_STRING + _PER_LETTER * len(text) + (text.count("<") + text.count("&lt;")) ** 2
        if "&lt;p" in text:
            text = unescape(text)
        if not _MARKUP.search(text):
            return [line for line in map(clean, text.splitlines()) if line]
        try:
            body = parse(text.encode(errors="replace")).body
        except MarkupError:
            self._effort_left = -1  # a refusal can take a second
            return []
        return [block.text for block in Outline(body).blocks if block.box.tag != "figcaption"] if body else []

    def _paragraphs(self, value: object, depth: int) -> list[str]:
        if isinstance(value, str):
            return self.paragraphs_of(value)
        self._effort_left -= _PER_VALUE
        if depth > _DEEPEST or self._effort_left < 0:
            return []
        if isinstance(value, list):
            if value and depth and all(map(_is_inline, value)) and any(isinstance(item, dict) for item in value):
                return self.paragraphs_of("".join(inline_text(item, depth) for item in value))
            return [text for item in value for text in self._paragraphs(item, depth + 1)]
        if isinstance(value, dict) and not _NOT_TEXT_TYPE.search(type_of(value)) and "headline" not in value:
            return next((found for key in TEXT_KEYS if (found := self._paragraphs(value.get(key), depth + 1))), [])
        return []


def _candidates(data: object, title: str, depth: int) -> Iterator[tuple[str, object]]:
    if depth > _DEEPEST:
        return
    if isinstance(data, list):
        for item in data:
            if isinstance(item, _NESTED):
                yield from _candidates(item, title, depth + 1)
    elif isinstance(data, dict):
        if not data.keys().isdisjoint(_TITLE_KEYS):
            title = next((own for key in _TITLE_KEYS if (own := _title(data.get(key)))), title)
        for key, value in data.items():
            if isinstance(value, str) and value.startswith(_JSON_TEXT):
                value = json_in(value) or value
            nested = isinstance(value, _NESTED)
            if not (nested or (isinstance(value, str) and len(value) >= ENOUGH // 3)):
                continue
            is_other, is_body = _meaning(key) if len(key) < _LONGEST_KEY else _meaning.__wrapped__(key)
            if is_body and not is_other:
                yield title, value
            if nested and not is_other:
                yield from _candidates(value, title, depth + 1)


@lru_cache(2048)  # a page's data has the same few keys over and over
def _meaning(key: str) -> tuple[bool, bool]:
    """Whether it names something other than a story, and whether it names a text."""
    return bool(_OTHER_KEY.search(key)), bool(_BODY_KEY.search(key))


def _title(value: object) -> str:
    if isinstance(value, dict):
        value = next(iter(value.values()), "")
    return clean(value[:_LONGEST_TITLE]) if isinstance(value, str) else ""


def type_of(item: dict[str, object]) -> str:
    return next(
        (kind for key in ("type", "_type", "nodeType", "__typename") if isinstance(kind := item.get(key), str)), ""
    )


def _is_inline(item: object) -> bool:
    return isinstance(item, str) or (isinstance(item, dict) and bool(_INLINE_TYPE.fullmatch(type_of(item) or "text")))


def inline_text(item: object, depth: int) -> str:
    if isinstance(item, list) and depth <= _DEEPEST:
        return "".join(inline_text(part, depth + 1) for part in item)
    if isinstance(item, dict) and depth <= _DEEPEST:
        return next((text for key in TEXT_KEYS if (text := inline_text(item.get(key), depth + 1))), "")
    return item if isinstance(item, str) else ""
