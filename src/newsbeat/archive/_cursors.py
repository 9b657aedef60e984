"""Follows the changes of a search from a cursor on, and keeps the cursor in a file."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.search.engine import Changes, Searcher
from newsbeat.search.filters import Filters
from newsbeat.sites import tag_key

Choice = Mapping[str, object]  # the query and the filters, as they were typed

_LARGEST_CURSOR_FILE = 1 << 20
_HASH = 7  # characters
_BEGIN_AGAIN = "Begin again without it, which gives every article."


def changes_since(
    searcher: Searcher, cursor: str | None, query: str, filters: Filters, tags: Sequence[str], most: int | None = None
) -> Changes:
    """As `Searcher.changes`. With `tags`, a site that has gained one of them gives its earlier articles too.

    For that, the cursor of a tag is the hash of the tags, and then, between dots, each place in the store with the
    hashes of the sites that have come so far.
    """
    if not tags:
        if cursor and "." in cursor and len(cursor.partition(".")[0]) == _HASH:
            raise UsageError(f"This cursor was made for a tag. Give the same tags. Or: {_BEGIN_AGAIN}")
        return searcher.changes(cursor, query, filters, most=most)
    owner = _hash("\n".join(sorted(set(map(tag_key, tags)))))
    found, reached, more = list[Iterable[Article]](), dict[str | None, list[str]](), False
    for place, sites in _places(cursor, owner, filters.sites or ()).items():
        more = more or most == 0
        if not more:
            changes = searcher.changes(place, query, replace(filters, sites=tuple(sites)), most=most)
            place, more = changes.cursor, changes.more
            if most is None:
                found.append(changes.articles)
            else:
                found.append(articles := list(changes.articles))
                most -= len(articles)
        reached.setdefault(place, []).extend(sites)
    parts = (f"{place}.{''.join(map(_hash, sites))}" for place, sites in reached.items() if place)
    return Changes(chain.from_iterable(found), ".".join([owner, *parts]), more)


def _places(cursor: str | None, owner: str, sites: Sequence[str]) -> dict[str | None, list[str]]:
    """The sites by how far they have come. Those that the cursor does not know begin at None, and come last."""
    made_for, *parts = (cursor or owner).strip().split(".")
    if made_for != owner:
        raise UsageError(f"This cursor was not made for these tags. {_BEGIN_AGAIN}")
    if len(parts) % 2 or not all(parts) or any(len(hashes) % _HASH for hashes in parts[1::2]):
        raise UsageError(f"This cursor is damaged. {_BEGIN_AGAIN}")
    known = {
        hashes[at : at + _HASH]: place
        for place, hashes in zip(parts[::2], parts[1::2], strict=True)
        for at in range(0, len(hashes), _HASH)
    }
    places: dict[str | None, list[str]] = {place: [] for place in (*known.values(), None)}
    for site in sites:
        places[known.get(_hash(site))].append(site)
    return {place: sites for place, sites in places.items() if sites}


def _hash(name: str) -> str:
    return urlsafe_b64encode(blake2b(name.encode(errors="backslashreplace")).digest()).decode()[:_HASH]


def kept_cursor(path: Path, choice: Choice) -> str | None:
    """From the file of `export --cursor`, which also holds the choice that it was made for. None if there is none."""
    if not path.exists():
        return None
    if not path.is_file():
        raise UsageError(f"{path} is not a file. --cursor names the file that keeps the place, such as export.cursor.")
    with path.open("rb") as stream:
        if not (data := stream.read(_LARGEST_CURSOR_FILE)):
            return None
    try:
        kept = json.loads(data)
    except (ValueError, RecursionError):
        kept = None
    if not (isinstance(kept, dict) and isinstance(kept.get("cursor"), str) and isinstance(kept.get("for"), dict)):
        raise UsageError(
            f"{path} is damaged, or is not a cursor file. Nothing was exported. Name another file, or delete this one "
            "to begin again with every article."
        )
    if kept["for"] != choice:
        raise UsageError(
            f"{path} was made for {_described(kept['for'])}, and would skip articles for {_described(choice)}. "
            "Give the same query and filters, or name another cursor file."
        )
    return str(kept["cursor"])


def write_cursor(stream: BinaryIO, cursor: str, choice: Choice) -> None:
    stream.write(json.dumps({"cursor": cursor, "for": choice}).encode() + b"\n")


def _described(choice: Choice) -> str:
    parts = (f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in choice.items())
    return ", ".join(parts) or "all articles"
