"""Parses a page without its long scripts and style sheets. They are half of its bytes, and slimming drops them."""

import re
from collections.abc import Mapping

from newsbeat.markup import Tree, parse

_LONG = 500  # bytes
_MARK = "data-set-aside"
_OPENING = re.compile(rb"""<s(cript|tyle)(?: [^<>"']*+(?:(?<==)(?:"[^"<>]*+"|'[^'<>]*+')[^<>"']*+)*+)?>""")
# After the opening of a comment, an end tag may not be the end.
_CLOSING = {name: re.compile(rb"<(?:(?i:/s%b)[\t\n\f\r />]|(!--))" % name) for name in (b"cript", b"tyle")}


def parse_without_long_code(utf8: bytes, max_size: int) -> tuple[Tree, Mapping[int, bytes]]:
    """The tree, and the code that is missing from it, by the id of its element."""
    lighter, codes = _set_aside(utf8)
    tree = parse(lighter, max_size)
    marked = [node for node in tree.css(f"[{_MARK}]") if node.tag in ("script", "style")] if codes else []
    if [node.attrs[_MARK] for node in marked] != list(codes):  # one stood in a comment, say, and was no element
        return parse(utf8, max_size), {}
    return tree, {node.mem_id: code for node, code in zip(marked, codes.values(), strict=True)}


def _set_aside(utf8: bytes) -> tuple[bytes, dict[str, bytes]]:
    kept: list[bytes] = []
    codes: dict[str, bytes] = {}
    at = taken = 0
    while opening := _OPENING.search(utf8, at):
        start = opening.end()
        # Much code has no "<" at all, and `find` is many times as fast as a pattern.
        if (first := utf8.find(b"<", start)) < 0 or not (closing := _CLOSING[opening[1]].search(utf8, first)):
            break
        at = closing.start()
        if at - start > _LONG and not closing[1] and b"ld+json" not in opening[0].lower():
            kept += utf8[taken : opening.end(1)], f' {_MARK}="{len(codes)}"'.encode(), utf8[opening.end(1) : start]
            codes[str(len(codes))], taken = utf8[start:at], at
    return b"".join([*kept, utf8[taken:]]), codes
