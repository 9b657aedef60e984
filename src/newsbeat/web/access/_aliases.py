"""Keeps the key of a private feed out of answers, where it is part of a site's name."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote_plus

from anyio.to_thread import run_sync
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsbeat.web._context import Context

_SITE_IN_PATH = re.compile(r"(?<=/sites/)[^/]+")
_SITE_IN_QUERY = re.compile(r"(?:(?<=&site=)|(?<=&of=))[^&]+")


class Aliases:
    """Shows a site that is named after its key under an alias, in every answer, and takes the alias in requests."""

    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app, self._context = app, context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A health check shows no site, and must not wait for a thread.
        shows_sites = scope["type"] == "http" and scope["path"] != "/healthz"
        if not shows_sites or not (aliases := await run_sync(lambda: self._context.aliases)):
            await self._app(scope, receive, send)
            return
        # Longest first, as one name may begin another.
        names = sorted(aliases, key=len, reverse=True)
        pairs = [(spell(name), spell(aliases[name])) for name in names for spell in (str, quote)]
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

        await self._app(
            _with_names(scope, {alias: name for name, alias in aliases.items()}), receive, send_with_aliases
        )


def _with_names(scope: Scope, names: Mapping[str, str]) -> Scope:
    """Only where a site is named. An answer may repeat a part of any other text, and that would get no alias."""

    def in_parameter(found: re.Match[str]) -> str:
        parts = re.split(r"([,:\s])", unquote_plus(found[0], errors="surrogateescape"))
        named = "".join(names.get(each, each) for each in parts)
        return found[0] if named == "".join(parts) else quote(named, errors="surrogateescape")

    path = _SITE_IN_PATH.sub(lambda found: names.get(found[0], found[0]), scope["path"])
    query = _SITE_IN_QUERY.sub(in_parameter, "&" + scope["query_string"].decode("latin-1"))[1:]
    return {**scope, "path": path, "query_string": query.encode("latin-1")}


def _is_download(start: Message) -> bool:
    """It may be packed and of any size, so its route puts the aliases in."""
    return "content-disposition" in MutableHeaders(scope=start)
