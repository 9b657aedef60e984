"""The links that a site's listings showed: where, when, and what came of each."""

from collections.abc import Mapping

from msgspec import Struct, field

SHARDS = "0123456789abcdef"  # the first digit of a link's id


class Sighting(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A site has thousands, so they are stored as arrays."""

    seen: int  # milliseconds since 1970
    listing: int  # a place in `SeenLinks.listings`
    dated: int = 0  # by its listing, if it was skipped
    state: str = ""  # of a story, when it was last counted
    reason: str = ""  # why that is not whole
    url: str = ""  # of a story that has no LinkRecord
    article: str = ""  # the id of its article, if that is not the link's own


class SeenLinks(Struct, frozen=True, kw_only=True):
    """A sixteenth of a site's links, so that one new link costs a small write."""

    site: str
    shard: str
    listings: tuple[str, ...] = ()
    groups: Mapping[str, dict[str, Sighting]] = field(default_factory=dict)  # each by id, the first to go first
    overflowed: bool = False  # some were forgotten for want of room
    written: int = 0


def seen_key(site: str, shard: str) -> str:
    return f"{site}/{shard}"
