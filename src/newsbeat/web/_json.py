import json

from starlette.responses import JSONResponse


class Json(JSONResponse):
    """Takes any text that a store can hold: half of a surrogate pair, which is not UTF-8, becomes an escape."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
