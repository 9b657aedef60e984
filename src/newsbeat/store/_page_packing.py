"""A page's HTML, with that of its later parts, as one compressed value.

Before compression, the first page's HTML is followed by each part's address and HTML, and by nothing more unless a part
is lacking: then an empty field comes last. A separator that UTF-8 cannot hold stands between the fields.
"""

import zstandard

from newsbeat._structs import replace
from newsbeat.errors import DamagedPageError
from newsbeat.records import Page, Part

_SEPARATOR = b"\xff\xfepart\xfe\xff"


class PagePacker:
    def __init__(self) -> None:
        self._compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)

    def pack(self, page: Page) -> bytes:
        parts = (field for part in page.parts for field in (part.url.encode(errors="replace"), part.html))
        return self._compressor.compress(_SEPARATOR.join([page.html, *parts, *[b""] * page.lacks_part]))


def unpacked(page: Page) -> Page:
    """Takes a page whose `html` is as it was packed."""
    html, *rest = _decompress(page.html).split(_SEPARATOR)
    parts = tuple(Part(url.decode(), part) for url, part in zip(rest[::2], rest[1::2], strict=False))
    return replace(page, html=html, parts=parts, lacks_part=len(rest) % 2 == 1)


def _decompress(packed: bytes) -> bytes:
    """As a stream, since a garbled header may promise terabytes."""
    unpacker = zstandard.ZstdDecompressor().decompressobj()
    try:
        data = unpacker.decompress(packed)
    except zstandard.ZstdError as error:
        raise DamagedPageError(str(error)) from error
    if not unpacker.eof:
        raise DamagedPageError("it is cut short")
    return data
