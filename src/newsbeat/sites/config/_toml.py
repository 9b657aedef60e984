"""Reads a TOML file as people type and save it, explains common mistakes, and finds the line of a value."""

import codecs
import json
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec import Struct

from newsbeat.errors import SettingsError

# Under these, a name goes to a server as it is written.
_VERBATIM = (("headers",), ("cookies",), ("login", "fields"))
_PLACE = re.compile(r"\(at line (\d+), column (\d+)\)$")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_FLAG = re.compile(r"(?:true|false)\b", re.I)

Keys = tuple[str, ...]  # those that lead to a value through tables
Place = tuple[str | int, ...]  # the keys and list positions that lead to a value

# What may be open at the end of a line: lists, the inline tables around them, and a long string within them.
_ENDINGS = [
    quotes + brackets for quotes in ("", '"""', "'''") for brackets in ("", "]", "}", "]}", "]]", "}}", "]}}", "]}]")
]

_COMMON_MISTAKES = (
    (r"[“”‘’«»]", "It has typographic quotes. Write plain ones: \" or '."),
    (
        r"(?i)^\s*query\s*=",
        "Put three single quotes around all of it, as in: query = '''\"Harbour Trust\" OR O'Neill'''",
    ),
    (r"^\s*```", "That is a Markdown fence. Delete it, and the one at the end."),
    (r"^\s*(?:;|//)", "A remark begins with #."),
    (r"""^(?:[^"'#;]|"[^"]*"|'[^']*')*;""", "It has a semicolon. A list takes commas, and a line ends with nothing."),
    (r'"[^"]*\\[^"\\]', "In double quotes a backslash is special. Use single quotes, as in '/news/\\d+'."),
    (r"^\s*[\w-]+\s*:(?!//)", "Write = in place of the colon."),
    (r"^[^=\[#]*$", "A line is key = value. Put # before a title or a remark."),
    (r"=\s*\d+,\d+\s*$", "Write a point in place of the comma."),
    (r"=\s*\[?\s*[^\s\"'\[]", "Text needs quotes around it."),
)


class Problem(NamedTuple):
    place: Place
    text: str


class TomlFile(Struct, frozen=True):
    """A file of valid TOML."""

    path: Path
    text: str
    table: dict[str, Any]

    @classmethod
    def parse(cls, path: Path, text: str) -> Self:
        try:
            return cls(path, text, _parsed(text))
        except ValueError as error:
            raise SettingsError(f"{path}: {error}") from None

    def explain(self, problems: Iterable[Problem]) -> str:
        found = sorted((line_of(place, self.text), text) for place, text in problems)
        return "\n".join(f"{self.path}: line {line}: {text}" for line, text in found)


def text_of(path: Path, content: bytes | OSError | None = None) -> str:
    """`content` is what reading the file gave, if that has been done. Raises SettingsError."""
    try:
        return read_text(path) if content is None else _decoded(content)
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    """Raises ValueError with the line and the likely fix."""
    return _parsed(read_text(path))


def read_text(path: Path) -> str:
    try:
        return _decoded(path.read_bytes())
    except OSError as error:
        return _decoded(error)


def _parsed(text: str) -> dict[str, Any]:
    try:
        return loads(text)
    except KeyError as error:
        raise ValueError(f'"{error.args[0]}" is given twice, in different letter case. Keep one.') from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explained(str(error), text.split("\n"))) from None
    except RecursionError:
        raise ValueError("its brackets are nested too deeply.") from None


def _decoded(data: bytes | OSError) -> str:
    if isinstance(data, OSError):
        raise ValueError(f"it cannot be read: {data.strerror}.")
    try:
        text = data.decode("utf-16") if data.startswith(_UTF16_MARKS) else data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8. Save the file as UTF-8.") from None
    if "\0" in text[:4]:
        raise ValueError("it looks like UTF-16 with no byte order mark, or UTF-32. Save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _explained(message: str, lines: list[str]) -> str:
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
    what = message[: place.start()] if place else message
    number = int(place[1]) if place and place[1] else max((n for n, it in enumerate(lines, 1) if it.strip()), default=1)
    line = lines[number - 1]
    key = re.match(r"\s*(?![\w.-]{16,}=+\s*$)([\w.-]+)\s*[=:](?!//)", line)  # a secret in base64 may end in "="
    if "overwrite" in what or "twice" in what:
        advice = "It is given twice. Keep one."
    elif "\ufeff" in line:
        advice = "It has a byte order mark, as when two files were joined. Type the line again."
    elif "\xa0" in line:
        advice = "It has a no-break space. Type a plain one."
    else:
        advice = next(
            (fix for mistake, fix in _COMMON_MISTAKES if re.search(mistake, line)),
            "Check its quotes, commas and brackets.",
        )
    where = f'line {number} ("{key[1]}")' if key else f"line {number}"
    return f"{where} is not valid TOML: {what[0].lower()}{what[1:]}. {advice}"


def loads(text: str) -> dict[str, Any]:
    """With its keys in lower case. Raises TOMLDecodeError, or KeyError with a key that is there in two spellings."""
    table: dict[str, Any] = _folded(_loaded(text), ())
    return table


def quoted(text: str) -> str:
    """As a TOML string. In single quotes, a phrase or a backslash reads as it was typed."""
    if re.search(r'["\\]', text) and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def folded_keys(keys: Keys) -> Keys:
    """As `loads` gives them."""
    folded: Keys = ()
    for key in keys:
        folded += (key if _is_verbatim(folded) else key.lower(),)
    return folded


def _is_verbatim(at: Keys) -> bool:
    return any(at[-len(end) :] == end for end in _VERBATIM)


def _loaded(text: str) -> dict[str, Any]:
    """TOML refuses `True` and `FALSE`, which people write. One is lowered where the parser stops, never in a string."""
    while True:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            if not (place := _PLACE.search(str(error))):
                raise
            at = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
            if not (flag := _FLAG.match(text, at)) or flag[0].islower():
                raise
            text = text[:at] + flag[0].lower() + text[flag.end() :]


def _folded(value: Any, at: Keys) -> Any:
    if isinstance(value, list):
        return [_folded(each, at) for each in value]
    if not isinstance(value, dict) or _is_verbatim(at):
        return value
    table = {}
    for key, each in value.items():
        if key.lower() in table:
            raise KeyError(key.lower())
        table[key.lower()] = _folded(each, (*at, key.lower()))
    return table


def line_of(place: Place, text: str) -> int:
    """The least number of lines that hold the value. `text` must be valid TOML."""
    lines = text.split("\n")
    return 1 + bisect_left(range(1, len(lines)), True, key=lambda count: holds(_beginning(lines, count), place))


def holds(value: Any, place: Place) -> bool:
    try:
        for step in place:
            value = value[step]
    except (LookupError, TypeError):
        return False
    return True


def _beginning(lines: list[str], count: int) -> dict[str, Any]:
    """What the first lines say, once whatever they leave open is closed."""
    for end in range(count, len(lines) + 1):
        for ending in _ENDINGS:
            with suppress(tomllib.TOMLDecodeError):
                return loads("\n".join([*lines[:end], ending]))
    return {}
