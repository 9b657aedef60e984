"""React elements as HTML. A client component is code that we do not have, so it gives only what it was handed."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from newsbeat.extraction.page.assembly._flight import is_element

_TAG = re.compile(r"[a-z][a-z\d-]{0,50}").fullmatch
_VOID = frozenset("area br col embed hr img input source track wbr".split())
_UNSEEN = frozenset("head script style link meta title base template svg iframe textarea select plaintext xmp".split())
_NO_ELEMENT = ("html", "body")
_ATTRIBUTES = {
    name: name.lower()
    for name in "id href src srcSet alt title width height rel role lang dir start dateTime itemProp hidden".split()
} | {"className": "class"}
_CODE = re.compile(r'\{\s*"|\)\s*(?:[{;]|=>)|\{[\w-]+:').search
# What a router or a boundary would show in the page's place.
_NOT_SHOWN = re.compile(r"fallback|notFound|forbidden|unauthorized|error|loading", re.I).match


def trees_in(value: object) -> Iterator[str]:
    """The HTML of each element that is no other's child. A router holds the page apart from its layouts."""
    pending = [value]
    while pending:
        value = pending.pop()
        if is_element(value) or (isinstance(value, list) and _is_a_run(value)):
            others: list[object] = []
            yield "".join(_written(value, others))
            pending += reversed(others)
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += (item for key, item in reversed(value.items()) if not _NOT_SHOWN(key))


def _is_a_run(values: list[Any]) -> bool:
    """Siblings. A route's entry too is a list with an element in it, beside its name and the routes below."""
    return any(map(is_element, values)) and not any(isinstance(each, dict | str) and each != " " for each in values)


def _written(value: Any, others: list[object]) -> Iterator[str]:
    """`others` gets the values that may hold further trees."""
    if is_element(value):
        props, tag = value[3], _tag_of(value[1], value[3])
        others.append({key: item for key, item in props.items() if key != "children"})
        if tag in _UNSEEN:
            return
        if tag:
            stated = ((name, props[prop]) for prop, name in _ATTRIBUTES.items() if props.get(prop))
            attributes = (f' {name}="{escape(str(item))}"' for name, item in stated if isinstance(item, str | int))
            yield f"<{tag}{''.join(attributes)}>"
        if isinstance(raw := props.get("dangerouslySetInnerHTML"), dict) and isinstance(raw.get("__html"), str):
            yield raw["__html"]
        yield from _written(props.get("children"), others)
        if tag and tag not in _VOID:
            yield f"</{tag}>"
    elif isinstance(value, list):
        for item in value:
            yield from _written(item, others)
    elif isinstance(value, dict):
        others.append(value)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield escape(str(value), quote=False)


def _tag_of(kind: object, props: dict[str, Any]) -> str | None:
    if isinstance(kind, str) and _TAG(kind):
        return None if kind in _NO_ELEMENT else kind
    raw = props.get("dangerouslySetInnerHTML")
    content = raw.get("__html") if isinstance(raw, dict) else props.get("children")
    if "strategy" in props or (isinstance(content, str) and "</p>" not in content and _CODE(content[:500])):
        return "script"  # the component that loads one
    return "a" if "href" in props else "img" if "src" in props and "alt" in props else None
