"""What a page asks of robots in its meta tags and its X-Robots-Tag headers."""

import re
from collections.abc import Iterable

_ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([a-z][\w.-]*)(?:/[^\s:]*)?\s*:(.*)", re.S)


def directives_for(agent: str, headers: Iterable[str], tags: Iterable[tuple[str, str]]) -> frozenset[str]:
    """The words, such as "noindex", that are meant for `agent` or for all. `tags` are names with their contents."""
    ours = ("robots", agent.lower())
    said = [content.lower() for name, content in tags if name.partition("/")[0].strip().lower() in ours]
    for header in headers:
        addressee = "robots"
        for part in header.lower().split(","):
            if named := _ADDRESSEE.match(part):
                addressee, part = named.groups()
            if addressee in ours:
                said.append(part)
    words = {
        word for text in said for part in text.split(",") if ":" not in part for word in part.replace(";", " ").split()
    }
    return frozenset(words | {"noindex", "nofollow"} if "none" in words else words)
