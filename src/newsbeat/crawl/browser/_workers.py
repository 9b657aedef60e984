"""Chromium lets us intercept neither a worker's WebSocket nor a shared worker, so a prelude stands in for both."""

import json
import re
from importlib.resources import files

from newsbeat.crawl._response import Response

_MARK = "#newsbeat-worker"  # the page adds it to the address of a worker's script
_PRELUDE, _IN_PAGE = ((files(__package__) / name).read_text("utf-8") for name in ("in_worker.js", "workers.js"))
_IS_STRICT = re.compile(rb"""\s*["']use strict["']""").match

PAGE_SCRIPT = f"{{const MARK = {json.dumps(_MARK)}, PRELUDE = {json.dumps(_PRELUDE)};\n{_IN_PAGE}}}"


def prepared(response: Response, fragment: str) -> Response:
    """With the prelude, if it is a worker's script."""
    if fragment != _MARK or not response.ok:
        return response
    directive = b'"use strict";' if _IS_STRICT(response.body) else b""
    return Response(response.status, response.headers, directive + _PRELUDE.encode() + response.body)
