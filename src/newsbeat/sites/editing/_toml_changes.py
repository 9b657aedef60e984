"""Sets or removes one key in the text of a TOML file, however its table is written. Every comment stays."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from newsbeat.sites.config._toml import Keys
from newsbeat.sites.editing._toml_spans import Pair, Section, Spans, Value
from newsbeat.sites.editing._toml_values import as_toml, key_as_toml, replacement


class _Table(NamedTuple):
    """Keys that are written together: under one header, or in one pair of braces."""

    keys: Keys
    pairs: list[Pair]
    written: Section | Value


def with_value(text: str, keys: Keys, value: object) -> str:
    """`keys` are in lower case, and lead through tables alone."""
    spans = Spans(text)
    pair = next((pair for table in _tables(spans) for pair in table.pairs if pair.keys == keys), None)
    if pair is None:
        return _in_place_of_header(spans, keys, value) or _with_new_key(Spans(without_key(text, keys)), keys, value)
    old, new = pair.value, replacement(spans, pair.value, value)
    text = text[: old.start] + new + text[old.end :]
    kept = [each[0] for each in Spans(text).comments(old.start, old.start + len(new))]
    lost = [each[0] for each in spans.comments(old.start, old.end) if each[0] not in kept]
    return _with_comments_above(spans, text, pair.start, lost)


def without_key(text: str, keys: Keys) -> str:
    """A table that is left with nothing in it goes too."""
    spans = Spans(text)
    for table in reversed(list(_tables(spans))):
        pair = next((each for each in reversed(table.pairs) if _is_under(each.keys, keys)), None)
        if isinstance(table.written, Value):
            if pair and not _is_under(table.keys, keys):
                if len(table.pairs) == 1:
                    return without_key(text, table.keys)
                return without_key(_without_inline(spans, table.pairs, pair), keys)
        elif pair:
            text = _without_lines(spans, pair.start, pair.value.end)
            return without_key(_without_empty(Spans(text), table.written) if table.keys else text, keys)
        elif _is_under(table.keys, keys):
            return without_key(_without_header(spans, table.written), keys)
    return text


def commented_out(text: str, key: str) -> str:
    """Of a key at the top of the file."""
    for pair in reversed(Spans(text).sections[0].pairs):
        if pair.keys[0] == key:
            lines = text[pair.start : pair.value.end].replace("\n", "\n# ")
            text = f"{text[: pair.start]}# {lines}{text[pair.value.end :]}"
    return text


def _tables(spans: Spans) -> Iterator[_Table]:
    def inline(pairs: list[Pair]) -> Iterator[_Table]:
        for pair in pairs:
            if pair.value.pairs is not None:
                yield _Table(pair.keys, pair.value.pairs, pair.value)
                yield from inline(pair.value.pairs)

    for section in spans.sections:
        yield _Table(section.keys, section.pairs, section)
        yield from inline(section.pairs)


def _is_under(keys: Keys, table: Keys) -> bool:
    return keys[: len(table)] == table


def _with_new_key(spans: Spans, keys: Keys, value: object) -> str:
    """It goes to the nearest table that is written out, or beside the dotted keys that make that table."""
    text, spelt = spans.text, _spelt(spans, keys)
    for depth in reversed(range(len(keys))):
        if depth == 0 < len(keys) - 1:
            break
        for table in _tables(spans):
            siblings = [each for each in table.pairs if _is_under(each.keys, keys[:depth])]
            is_dotted = len(table.keys) < depth and any(len(each.keys) > depth for each in siblings)
            if table.keys == keys[:depth] or is_dotted:
                if isinstance(table.written, Section) and _has_headers(spans, keys[: depth + 1]):
                    continue  # dotted keys cannot add to a table that a header has begun
                line = f"{'.'.join(spelt[len(table.keys) :])} = {as_toml(value)}"
                return _with_line(spans, table.written, siblings, line)
    before = text.removesuffix("\n") + "\n\n" if text.strip() else text
    return f"{before}[{'.'.join(spelt[:-1])}]\n{spelt[-1]} = {as_toml(value)}" + "\n" * (text[-1:] in "\n")


def _has_headers(spans: Spans, keys: Keys) -> bool:
    return any(_is_under(each.keys, keys) for each in spans.sections)


def _with_line(spans: Spans, table: Section | Value, siblings: list[Pair], line: str) -> str:
    text = spans.text
    if isinstance(table, Value):
        if not siblings:
            return f"{text[: table.start + 1]} {line} {text[table.start + 1 :].lstrip(' ')}"
        return f"{text[: siblings[-1].value.end]}, {line}{text[siblings[-1].value.end :]}"
    if not siblings and not table.keys:
        return f"{line}\n{text}"
    at = spans.line_end(siblings[-1].value.end if siblings else table.header_end)
    return f"{text[:at]}\n{spans.indent(siblings[-1].start if siblings else table.start)}{line}{text[at:]}"


def _spelt(spans: Spans, keys: Keys) -> Keys:
    """As far as the file has them, in its letter case: `[Fields]` and `[fields]` would be two tables."""
    known: list[Section | Pair] = [*spans.sections, *(pair for table in _tables(spans) for pair in table.pairs)]
    return tuple(
        next((each.spelt[at] for each in known if _is_under(each.keys, keys[: at + 1])), key_as_toml(key))
        for at, key in enumerate(keys)
    )


def _in_place_of_header(spans: Spans, keys: Keys, value: object) -> str | None:
    """A value that has a header of its own stays where it is, if TOML lets it."""
    own = [each for each in spans.sections if _is_under(each.keys, keys)]
    if not own:
        return None
    first, text = own[0], spans.text
    if isinstance(value, Mapping) and value and own == [first] and first.keys == keys and text[first.start + 1] != "[":
        value = {str(key).lower(): each for key, each in value.items()}
        for key, each in value.items():
            text = with_value(text, (*keys, key), each)
        for key in {pair.keys[len(keys)] for pair in first.pairs} - value.keys():
            text = without_key(text, (*keys, key))
        return text
    parent = keys[:-1]
    above = [each for each in spans.sections if _is_under(parent, each.keys)]
    if any(each.keys == parent or any(_is_under(pair.keys, parent) for pair in each.pairs) for each in above):
        return None
    for section in reversed(own):
        for pair in reversed(section.pairs):
            text = _without_lines(Spans(text), pair.start, pair.value.end)
        if section is not first:
            text = _without_header(Spans(text), section)
    at = spans.line_end(first.header_end)
    header = f"[{'.'.join(first.spelt[: len(parent)])}]{text[first.header_end : at]}"
    return f"{text[: first.start]}{header}\n{first.spelt[len(parent)]} = {as_toml(value)}{text[at:]}"


def _without_lines(spans: Spans, start: int, end: int) -> str:
    """Their comments take their place."""
    text, first, last = spans.text, spans.line_start(start), spans.line_end(end)
    if comments := spans.comments(start, last):
        return text[:first] + "\n".join(spans.indent(start) + each[0] for each in comments) + text[last:]
    return text[:first] + text[last + 1 :] if last < len(text) else text[: max(first - 1, 0)]


def _without_header(spans: Spans, section: Section) -> str:
    """With the blank line before it, unless comments are left that this sets apart."""
    text, at = _without_lines(spans, section.start, section.header_end), spans.line_start(section.start)
    if at > len(text):  # it was the last line, and had no line break
        return text.removesuffix("\n")
    return text[: at - 1] + text[at:] if text[:at].endswith("\n\n") and text[at : at + 1] in "\n" else text


def _without_empty(spans: Spans, was: Section) -> str:
    section = next(each for each in spans.sections[1:] if each.start == was.start)
    rest = spans.text[section.header_end :]
    is_empty = not section.pairs and (not rest.strip() or rest.startswith(("\n\n", "\n[")))
    return _without_header(spans, section) if is_empty and spans.text[section.start + 1] != "[" else spans.text


def _without_inline(spans: Spans, pairs: list[Pair], pair: Pair) -> str:
    at = pairs.index(pair)
    start, end = (pairs[at - 1].value.end, pair.value.end) if at else (pair.start, pairs[1].start)
    comments = [each[0] for each in spans.comments(start, end)]
    return _with_comments_above(spans, spans.text[:start] + spans.text[end:], start, comments)


def _with_comments_above(spans: Spans, text: str, at: int, comments: list[str]) -> str:
    """Above the key that `at` is part of. Up to there, `text` is that of `spans`."""
    start = max(pair.start for section in spans.sections for pair in section.pairs if pair.start <= at)
    return text[:start] + "".join(f"{each}\n{spans.indent(start)}" for each in comments) + text[start:]
