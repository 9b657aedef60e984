"""Reads a page that says that the site has moved, and only links to where."""

import re
from collections import Counter

from newsbeat.collect.moves.evidence import host_key
from newsbeat.crawl import Response
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import host_of, origin_of

_LONGEST = 1500  # characters of text
_MOVED = compile_lazily(
    r"\bmov(?:ed|ing)\b|relocated|new (?:home|address|domain|(?:web ?)?site)|find us at|umgezogen|neue[nr]? adresse"
    r"|déménag|nouvelle adresse|mudado|mudamos|trasladado|nueva direcci|novo endere|trasferit|nuovo indirizzo"
    r"|verhuisd|flytt(?:at|et)|przenie[sś]|переехал|новый адрес|移転|迁移",
    re.I,
)
_PLATFORMS = compile_lazily(
    r"(?:^|\.)(?:facebook|twitter|x|instagram|youtube|linkedin|tiktok|bsky|wordpress)\.\w+$"
)  # what a footer links to


def announced_origin(page: Response) -> str | None:
    """For a start page without stories."""
    links = [each for each in page.links if each.tag == "a" and host_key(each.url) != host_key(page.url)]
    if not (links := [each for each in links if not _PLATFORMS.search(host_of(each.url))]):
        return None
    text = " ".join(re.sub(r"<[^<>]*>", " ", _without_code(page.text)).split())
    if len(text) > _LONGEST or not _MOVED.search(text):
        return None
    named = [each for each in links if host_of(each.url).removeprefix("www.") in text.lower()]
    return Counter(origin_of(each.url) + "/" for each in named or links).most_common(1)[0][0]


def _without_code(html: str) -> str:
    return re.sub(r"<(script|style)\b.*?(?:</\1|\Z)", "<", html, flags=re.I | re.S)
