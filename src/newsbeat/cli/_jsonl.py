"""A crawl's pages as JSON Lines."""

import json
from collections.abc import Iterator
from contextlib import suppress

from newsbeat._clock import Clock
from newsbeat.crawl import Context, Response
from newsbeat.text.sanitize import as_json

_BEGINNING = b'{"url": '


class JsonLines:
    def opening(self) -> bytes:
        return b""

    def record(self, ctx: Context, page: Response) -> bytes:
        record = {
            "url": ctx.url,
            "status": page.status,
            "title": page.title,
            "content_type": page.content_type or None,
            "size": len(page.body),
            "noindex": page.noindex,
            "depth": ctx.depth,
            "source_url": ctx.source_url,
            "link_text": ctx.text or None,
            "fetched": Clock().now().isoformat(timespec="seconds"),
        }
        return as_json(record).encode(errors="replace") + b"\n"

    def backwards(self, data: bytes) -> Iterator[tuple[int, str | None]]:
        end = data.rfind(b"\n") + 1
        if not _BEGINNING.startswith(data[end : end + len(_BEGINNING)]):
            return
        if not end:
            yield 0, None
        with suppress(ValueError, KeyError, TypeError):
            while end:
                start = data.rfind(b"\n", 0, end - 1) + 1
                yield end, str(json.loads(data[start:end])["url"])
                end = start
