"""A stored page, made fit to look at.

A sandbox stops scripts, but not every request: a browser may connect ahead for a link or a hint. So the page is also
written anew from its text and a list of allowed tags, with no attribute that can hold an address.
"""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape

from newsbeat.markup import Node, parse

_TAGS = frozenset(
    """a abbr address article aside b bdi blockquote br caption cite code dd del div dl dt em figcaption figure footer
    h1 h2 h3 h4 h5 h6 header hr i ins li main mark nav ol p pre q rp rt ruby s section small span strong sub sup table
    tbody td tfoot th thead time tr u ul""".split()
)
_ATTRIBUTES = ("lang", "dir", "colspan", "rowspan")
_OF_LISTS = {"ol": ("start", "reversed", "type"), "li": ("value",)}
_NOT_TEXT = frozenset("head iframe math noembed noframes script select style svg template textarea title".split())
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_RAW_TEXT = ("script", "style")
_DEEPEST_INDENT = 16
_LONGEST_MARKUP = 500_000

_STYLE = (
    ":root{color-scheme:light dark}body{max-width:44rem;margin:1.5rem auto;padding:0 1rem;overflow-wrap:anywhere;"
    "font:1rem/1.55 Charter,'Charis SIL',Georgia,serif}h1{line-height:1.2}a{text-decoration:underline dotted}"
    "pre{white-space:pre-wrap}figure{margin-inline:0}"
    "samp{display:inline-block;padding:.2rem .6rem;border:1px dashed;font:.8rem system-ui,sans-serif}"
)
SANDBOX_POLICY = (
    f"sandbox; default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def inert(html: bytes) -> str:
    parts = ['<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">']
    parts.append(f"<title>Stored page</title><style>{_STYLE}</style>")
    for node, opening in _walk(html, skipped=_NOT_TEXT):
        tag = "div" if node.tag in ("html", "body") else node.tag
        if node.is_text_node:
            parts.append(escape(node.text_content or ""))
        elif tag == "img":
            parts.append(f"<samp>{escape(node.attributes.get('alt') or 'Picture')}</samp>")
        elif tag in _TAGS:
            allowed = _ATTRIBUTES + _OF_LISTS.get(tag, ())
            kept = {name: value for name, value in node.attributes.items() if name in allowed}
            parts.append(_opening(tag, kept) if opening else f"</{tag}>")
    return "".join(parts)


def markup(html: bytes) -> str:
    """Its source as text, a line for each tag, for someone who writes a selector."""
    lines, depth = list[str](), 0
    for node, opening in _walk(html, skipped=frozenset({"template"})):
        depth -= not opening
        if node.is_text_node:
            line = " ".join((node.text_content or "").split())
            line = line if node.parent and node.parent.tag in _RAW_TEXT else escape(line, quote=False)
        else:
            line = _opening(node.tag or "", node.attributes) if opening else f"</{node.tag}>"
        if (line and node.is_text_node and not (node.prev or node.next)) or (
            not opening and (node.child is None or (node.child.is_text_node and not node.child.next))
        ):
            lines[-1] += line
        elif line:
            lines.append("  " * min(depth, _DEEPEST_INDENT) + line)
        depth += opening and node.is_element_node and node.tag not in _VOID
    text = "\n".join(lines)
    return text[:_LONGEST_MARKUP] + "\n… The download has the rest." * (len(text) > _LONGEST_MARKUP)


def _opening(tag: str, attributes: dict[str, str | None]) -> str:
    return "<" + " ".join([tag, *(f'{name}="{escape(value or "")}"' for name, value in attributes.items())]) + ">"


def _walk(html: bytes, skipped: frozenset[str]) -> Iterator[tuple[Node, bool]]:
    """Each text, and each element as it opens (True) and closes. Pages nest too deeply for recursion."""
    root = parse(html).root
    pending = [(root, True)] if root else []
    while pending:
        node, opening = pending.pop()
        if node.tag in skipped or not (node.is_text_node or node.is_element_node):
            continue
        yield node, opening
        if opening and node.is_element_node and node.tag not in _VOID:
            pending.append((node, False))
            pending += [(child, True) for child in node.iter(include_text=True)][::-1]
