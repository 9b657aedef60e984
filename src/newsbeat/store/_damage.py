"""A damaged record costs that record: it is passed over, and named once."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import zstandard

from newsbeat.errors import DamagedPageError, DamagedStoreError

T = TypeVar("T")

DAMAGE_LOG = logging.getLogger("newsbeat.store.damage")
# What turning a garbled row into a record may raise.
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, DamagedStoreError)


def unpacked(page: bytes) -> bytes:
    """As a stream, since a garbled header may promise terabytes."""
    unpacker = zstandard.ZstdDecompressor().decompressobj()
    try:
        html = unpacker.decompress(page)
    except zstandard.ZstdError as error:
        raise DamagedPageError(str(error)) from error
    if not unpacker.eof:
        raise DamagedPageError("it is cut short")
    return html


class Damage:
    def __init__(self, store: str) -> None:
        self._store = store
        self.met: dict[str, None] = {}  # in their order

    def note(self, text: str) -> None:
        if text not in self.met:
            self.met[text] = None
            DAMAGE_LOG.warning("%s: %s", self._store, text)

    def lost(self, kind: str, key: object) -> None:
        self.note(f"{kind} {str(key)[:80]} is damaged, and cannot be read.")

    def or_none(self, kind: str, key: object, read: Callable[..., T], *given: Any) -> T | None:
        try:
            return read(*given)
        except UNREADABLE:
            self.lost(kind, key)
            return None
