"""Sets or removes one key in the text of a TOML file, however its table is written. Every comment stays.

Keys are put into tomlkit's `body` by position: its own `add` would come between a table and the comment above that.
"""

from collections.abc import Mapping

import tomlkit
from tomlkit.items import Item, Whitespace

from newsbeat.sites.config._toml import Keys
from newsbeat.sites.editing._toml_document import Document, Group, Pair, is_under
from newsbeat.sites.editing._toml_values import (
    as_item,
    as_toml,
    comments_in,
    flags_as_numbers,
    key_as_toml,
    replacement,
)


def with_value(text: str, keys: Keys, value: object) -> str:
    """`keys` are in lower case, and lead through tables alone."""
    document = Document(text)
    own = [each for each in document.sections if is_under(each.keys, keys)]
    if found := document.find(keys):
        group, pair = found
        pair.holder[pair.path[-1]] = new = replacement(pair.value, value)
        lost = [each for each in comments_in(pair.value) if each not in comments_in(new)]
        _put_above(new if group.line is None else group.line, lost)
    elif isinstance(value, Mapping) and value and [each.keys for each in own] == [keys] and not _is_list(own[0]):
        value = {str(key).lower(): each for key, each in value.items()}
        for key, each in value.items():
            text = with_value(text, (*keys, key), each)
        for key in {pair.keys[len(keys)] for pair in own[0].pairs()} - value.keys():
            text = without_key(text, (*keys, key))
        return text
    else:
        spelt = _spelt(document, keys)
        if own and not _is_written(document, keys[:-1]):  # its header becomes that of its table, so it keeps its place
            first = own[0]
            for pair in first.pairs():
                _remove_line(first, pair)
            name = first.header.removesuffix(f"{first.comment}\n").strip()
            first.header = first.header.replace(name, f"[{'.'.join(spelt[:-1])}]", 1)
            first.path = first.path[: len(keys) - 1]
        _remove(document, keys)
        _add(document, keys, spelt, value)
    return document.as_string()


def without_key(text: str, keys: Keys) -> str:
    """A table that is left with nothing in it goes too."""
    _remove(document := Document(text), keys)
    return document.as_string()


def commented_out(text: str, key: str) -> str:
    """Of a key at the top of the file."""
    top = (document := Document(text)).sections[0]
    for pair in top.pairs((key,)):
        (line := tomlkit.document()).body.append(top.items.body[pair.at])
        top.items.body[pair.at] = None, Whitespace("".join(f"# {each}\n" for each in line.as_string().split("\n")[:-1]))
    return document.as_string()


def _add(document: Document, keys: Keys, spelt: Keys, value: object) -> None:
    """To the nearest table that is written out, or beside the dotted keys that make that table."""
    for depth in range(len(keys) - 1, 0, -1) or [0]:
        if any(is_under(each.keys, keys[: depth + 1]) for each in document.sections):
            break  # dotted keys cannot add to a table that a header has begun
        for group in document.groups():
            siblings = group.pairs(keys[:depth])
            if group.keys == keys[:depth] or (
                len(group.keys) < depth and any(len(each.keys) > depth for each in siblings)
            ):
                _insert(group, siblings, f"{'.'.join(spelt[len(group.keys) :])} = {as_toml(value)}")
                return
    gap = "\n" if document.as_string().strip() else ""
    document.sections.append(table := Group(tomlkit.document(), header=f"{gap}[{'.'.join(spelt[:-1])}]\n"))
    _insert(table, [], f"{spelt[-1]} = {as_toml(value)}")


def _insert(group: Group, siblings: list[Pair], line: str) -> None:
    body, at = group.items.body, siblings[-1].at + 1 if siblings else 0
    if group.line is None:
        indent = siblings[-1].value.trivia.indent if siblings else group.header.partition("[")[0].lstrip("\n")
        body[at:at] = tomlkit.parse(flags_as_numbers(f"{indent}{line}\n")).body
    elif siblings:
        body[at:at] = (None, Whitespace(",")), *as_item(f"{{ {line}}}").value.body
    else:
        body[:] = as_item(f"{{ {line} }}").value.body


def _remove(document: Document, keys: Keys) -> None:
    for group in reversed(list(document.groups())):  # an inline table comes before the group that it is in
        if group.line is None:
            for pair in (pairs := group.pairs(keys)):
                _remove_line(group, pair)
            rest = group.items.as_string()
            is_emptied = pairs and rest[:1] in "\n" and not (group.pairs() or group.comment or _is_list(group))
            if group.header and (is_under(group.keys, keys) or is_emptied):
                _remove_header(document, group)
        elif not is_under(group.keys, keys) and group.pairs(keys):
            if len(group.pairs(keys)) == len(group.pairs()):
                return _remove(document, group.keys)
            for pair in reversed(group.pairs(keys)):
                places = [each.at for each in group.pairs()]
                before = [each for each in places if each < pair.at]
                del group.items.body[slice(before[-1] + 1, pair.at + 1) if before else slice(pair.at, places[1])]
                _put_above(group.line, comments_in(pair.value))
    return None


def _remove_line(group: Group, pair: Pair) -> None:
    """Its comments take its place."""
    trivia = pair.value.trivia
    comments = "".join(f"{trivia.indent}{each}\n" for each in [*comments_in(pair.value), trivia.comment] if each)
    group.items.body[pair.at] = None, Whitespace(comments)


def _remove_header(document: Document, section: Group) -> None:
    """With the blank line before it, unless comments are left that this sets apart."""
    at = document.sections.index(section)
    above, rest = document.sections[at - 1].items.body, section.items.as_string()
    rest = f"{section.header.partition('[')[0]}{section.comment}\n{rest}" if section.comment else rest
    del document.sections[at]
    is_set_apart = rest.startswith("\n") or (not rest and at == len(document.sections))
    if is_set_apart and above and isinstance(blank := above[-1][1], Whitespace) and ("\n" + blank.s).endswith("\n\n"):
        above[-1] = None, Whitespace(blank.s[:-1])
    above.append((None, Whitespace(rest)))


def _put_above(line: Item, comments: list[str]) -> None:
    indent = line.trivia.indent.rpartition("\n")[2]
    line.trivia.indent += "".join(f"{each}\n{indent}" for each in comments)


def _spelt(document: Document, keys: Keys) -> Keys:
    """As far as the file has them, in its letter case: `[Fields]` and `[fields]` would be two tables."""
    known: list[Group | Pair] = [*document.sections, *(pair for group in document.groups() for pair in group.pairs())]
    return tuple(
        next((str(each.path[at]).strip() for each in known if is_under(each.keys, keys[: at + 1])), key_as_toml(key))
        for at, key in enumerate(keys)
    )


def _is_written(document: Document, table: Keys) -> bool:
    """By a header of its own or by dotted keys, so that it cannot get a header."""
    return any(each.keys == table or each.pairs(table) for each in document.sections if is_under(table, each.keys))


def _is_list(section: Group) -> bool:
    return section.header.lstrip().startswith("[[")
