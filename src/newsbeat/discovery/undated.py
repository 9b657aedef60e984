"""Tells what is new among a sitemap's undated entries, from short hashes of those that it had before. No I/O."""

from collections.abc import Iterable, Sequence

MOST_ADDED = 5000  # more at once is a site that changed its addresses, or put its archive in

_SIZE = 5  # bytes; among 50,000 entries, one new story in 20 million is taken for an old one
_MOST_KEPT = 60_000


def hashes_after(ids: Sequence[str], before: bytes | None, most: int = _MOST_KEPT) -> bytes:
    """Entries that have gone are remembered too, or a sitemap that was once cut short would then seem to grow."""
    kept = dict.fromkeys([*map(_hash, ids), *_split(before or b"")])
    return b"".join(list(kept)[: max(most, len(ids))])


def added_since(before: Iterable[bytes], ids: Sequence[str]) -> list[str]:
    """`before` has the hashes of all of a site's sitemaps, since entries move from one part to the next."""
    known = {each for packed in before for each in _split(packed)}
    return [key for key in ids if _hash(key) not in known]


def hashes_between(ends: Sequence[str], ids: Sequence[str]) -> bytes:
    """Migrates `Listing.ends`: what lies between a sitemap's old beginning and its old end was there before."""
    if not ends:
        return b""
    half = len(ends) // 2
    heads, tails = ([at for at, key in enumerate(ids) if key in anchors] for anchors in (ends[:half], ends[half:]))
    return b"".join(map(_hash, ids[heads[0] if heads else 0 : tails[-1] + 1 if tails else len(ids)]))


def _hash(key: str) -> bytes:
    return bytes.fromhex(key[: 2 * _SIZE])


def _split(packed: bytes) -> list[bytes]:
    return [packed[at : at + _SIZE] for at in range(0, len(packed), _SIZE)]
