"""Keeps the key of a private feed out of answers, where it is part of a site's name."""

from urllib.parse import quote

from anyio.to_thread import run_sync
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsbeat.web._context import Context


class Aliases:
    """Shows a site that is named after its key under an alias, in every answer, and takes the alias in requests."""

    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app, self._context = app, context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A health check shows no site, and must not wait for a thread.
        shows_sites = scope["type"] == "http" and scope["path"] != "/healthz"
        if not shows_sites or not (aliases := await run_sync(lambda: self._context.masks.aliases)):
            await self._app(scope, receive, send)
            return
        # Longest first, as one name may begin another.
        names = sorted(aliases, key=len, reverse=True)
        pairs = [(spell(name), spell(aliases[name])) for name in names for spell in (str, quote)]
        path, query = scope["path"], scope["query_string"]
        for name, alias in pairs:
            path, query = path.replace(alias, name), query.replace(alias.encode(), name.encode())
        start: Message = {}
        parts: list[bytes] = []

        def aliased(text: bytes) -> bytes:
            for name, alias in pairs:
                text = text.replace(name.encode(), alias.encode())
            return text

        async def send_with_aliases(message: Message) -> None:
            if message["type"] == "http.response.start":
                start.update(message)
                if "location" in (headers := MutableHeaders(scope=start)):
                    headers["location"] = aliased(headers["location"].encode()).decode()
                if _is_download(start):
                    await send(start)
                return
            if _is_download(start):
                await send(message)
                return
            parts.append(message.get("body", b""))
            if not message.get("more_body"):
                body = aliased(b"".join(parts))
                if "content-length" in (headers := MutableHeaders(scope=start)):
                    headers["content-length"] = str(len(body))
                await send(start)
                await send({"type": "http.response.body", "body": body})

        await self._app({**scope, "path": path, "query_string": query}, receive, send_with_aliases)


def _is_download(start: Message) -> bool:
    """It may be packed and of any size, so its route puts the aliases in."""
    return "content-disposition" in MutableHeaders(scope=start)
