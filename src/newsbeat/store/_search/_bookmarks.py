"""Page tokens and cursors: opaque text that is safe in an address, a file or JSON."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import blake2b

from newsbeat.errors import UsageError
from newsbeat.store._search._matching import Rank

_SEAL = 6  # bytes
_LARGEST = 2**48
_WRONG_TOKEN = "This page token is damaged or belongs to another search. Begin again at the first page."


def page_token(search: str, rank: Rank, weights: list[int]) -> str:
    """It carries the weights, so that articles which arrive meanwhile do not change the order."""
    return _packed(search, [rank.id, rank.score, rank.moment, *weights])


def read_page_token(search: str, token: str, terms: int) -> tuple[Rank, list[int]]:
    if (read := _unpacked(search, token, 2 + terms)) is None:
        raise UsageError(_WRONG_TOKEN)
    article_id, (score, moment, *weights) = read
    return Rank(score, moment, article_id), weights


def arrival_token(search: str, number: int) -> str:
    return _packed(search, ["arrival", number])


def read_arrival_token(search: str, token: str | None) -> int:
    """With no token, a number beyond every article's."""
    if token is None:
        return _LARGEST
    if (read := _unpacked(search, token, 1)) is None:
        raise UsageError(_WRONG_TOKEN)
    return read[1][0]


def cursor_at(identity: str, position: int) -> str:
    return _packed("cursor", [identity, position])


def read_cursor(cursor: str, identity: str, head: int) -> int:
    advice = "Begin again without it, which gives every article."
    if (read := _unpacked("cursor", cursor, 1)) is None:
        raise UsageError(f"This cursor is damaged, or is not a cursor. {advice}")
    owner, (position,) = read
    if position and owner != identity:  # at the very beginning, all stores are alike
        raise UsageError(f"This cursor belongs to another store. {advice}")
    if position > head:
        raise UsageError(f"This cursor is ahead of the store, which may have been restored from a backup. {advice}")
    return position


def _packed(purpose: str, values: list[str | int]) -> str:
    data = json.dumps(values, separators=(",", ":")).encode()
    return urlsafe_b64encode(data + _seal(purpose, data)).decode().rstrip("=")


def _unpacked(purpose: str, text: str, numbers: int) -> tuple[str, list[int]] | None:
    try:
        data = urlsafe_b64decode(text.strip() + "==")
        if data[-_SEAL:] != _seal(purpose, data[:-_SEAL]):
            return None
        name, *rest = json.loads(data[:-_SEAL])
    except (ValueError, TypeError):
        return None
    sound = len(rest) == numbers and all(isinstance(each, int) and abs(each) < _LARGEST for each in rest)
    return (name, rest) if sound and isinstance(name, str) and name.isprintable() else None


def _seal(purpose: str, data: bytes) -> bytes:
    """Against accidents. It is no secret."""
    return blake2b(purpose.encode(errors="replace") + data, digest_size=_SEAL).digest()
