"""Keeps whole what a document cannot hold: a value that is too large, a lone surrogate, a key with a NUL or a dollar.

Such a field gets the nearest value that fits, for queries, and the exact one is kept under `whole.FIELD`: packed in
place, or as the ids of its pieces in `parts`. The pieces are written before the document that names them.
"""

import json
from hashlib import blake2b
from typing import Any

import bson
import zstandard
from bson.errors import InvalidDocument

from newsbeat.store._mongo._database import Database, Document

_MOST_FOR_A_DOCUMENT = 4 * 2**20  # of MongoDB's 16 MB; a document's fields may be written in several goes
_MOST_FOR_A_FIELD = 2**18
_PIECE = 2**22


class MissingPartError(Exception):
    """The document was replaced while it was read, or is damaged."""


def fitted(database: Database, owner: str, fields: Document) -> Document:
    if _fits(fields, _MOST_FOR_A_DOCUMENT):
        return fields
    odd = {name: value for name, value in fields.items() if not _fits({name: value}, _MOST_FOR_A_FIELD)}
    whole = {name: _put_away(database, f"{owner}/{name}", value) for name, value in odd.items()}
    return fields | {name: _nearest(value) for name, value in odd.items()} | {"whole": whole}


def restored(database: Database, document: Document) -> Document:
    for name, kept in document.pop("whole", {}).items():
        packed = kept if isinstance(kept, bytes) else b"".join(_piece(database, key) for key in kept)
        data = zstandard.decompress(packed)
        document[name] = data[1:] if data[:1] == b"b" else json.loads(data[1:].decode(errors="surrogatepass"))
    return document


def parts_of(document: Document | None) -> set[str]:
    return {key for kept in (document or {}).get("whole", {}).values() if isinstance(kept, list) for key in kept}


def _fits(fields: Document, most: int) -> bool:
    for value in fields.values():
        if type(value) is dict and any(key.startswith("$") for key in value):  # some would be read as a reference
            return False
    try:
        return len(bson.encode(fields)) <= most
    except (UnicodeEncodeError, InvalidDocument):
        return False


def _put_away(database: Database, owner: str, value: object) -> bytes | list[str]:
    if isinstance(value, bytes):
        data = b"b" + value
    else:
        data = b"j" + json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass")
    if len(packed := zstandard.ZstdCompressor(level=1, write_checksum=True).compress(data)) <= _MOST_FOR_A_FIELD:
        return packed
    digest, keys = blake2b(packed, digest_size=12).hexdigest(), list[str]()
    for start in range(0, len(packed), _PIECE):
        keys.append(f"{owner}/{digest}/{len(keys)}")
        database["parts"].replace_one({"_id": keys[-1]}, {"data": packed[start : start + _PIECE]}, upsert=True)
    return keys


def _piece(database: Database, key: str) -> bytes:
    if (found := database["parts"].find_one({"_id": key})) is None:
        raise MissingPartError
    return bytes(found["data"])


def _nearest(value: Any, most: int = _MOST_FOR_A_FIELD) -> object:
    if isinstance(value, str):
        return value[:most].encode(errors="replace")[:most].decode(errors="ignore")
    if isinstance(value, list | tuple):
        return [_nearest(each, most // 256) for each in value[:256]]
    return {} if isinstance(value, dict) else None
