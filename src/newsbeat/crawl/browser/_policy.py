"""Which requests of a page are made, and which headers pass between the browser and a server."""

import re
from collections.abc import Mapping

from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl.browser._challenges import serves_challenges
from newsbeat.urls.addresses import path_of

# By Chromium's names. It calls a preflight "Preflight" or "Other", and a worker's script "Other".
_KINDS = frozenset(
    {"Document", "Script", "Stylesheet", "XHR", "Fetch", "EventSource", "Preflight", "Other", "WebSocket"}
)
_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_MAX_UPLOAD = 1 << 20  # bytes
_FILE = re.compile(
    r"\.(?:jpe?g|a?png|gif|webp|avif|heic|jxl|svg|ico|bmp|tiff?|mp[34]|m4[asv]|m3u8|mpd|webm|og[agv]|opus|wav|flac|aac|"
    r"mov|avi|mkv|flv|woff2?|[ot]tf|eot|pdf|zip|rar|7z|tar|tgz|exe|msi|dmg|apk|iso|epub|docx?|xlsx?|pptx?)$",
    re.I,
).search

_NOT_SENT = ("user-agent", "sec-ch-", "accept-encoding", "host", "content-length", "connection", "proxy-")
_NOT_GIVEN = frozenset(
    "content-encoding content-length transfer-encoding connection content-disposition alt-svc nel report-to "
    "reporting-endpoints".split()
)
_NOT_OF_THE_RESULT = _NOT_GIVEN | frozenset(
    "content-type etag last-modified content-range accept-ranges content-md5 digest content-digest repr-digest "
    "refresh".split()
)


def is_file(url: str) -> bool:
    """Whether it names a picture, a film, a sound, a font or a download."""
    return bool(_FILE(path_of(url)))


def why_refuse(kind: str, method: str, url: str, headers: Mapping[str, str], upload: int) -> str | None:
    """`headers` have their names in lower case."""
    if kind not in _KINDS or "prefetch" in headers.get("sec-purpose", ""):
        return "no text depends on it"
    if headers.get("accept", "").startswith(("image/", "audio/", "video/", "font/")):
        return "it is a picture, media or a font"
    if is_file(url) and kind != "Script":  # a bundler's server makes a module of a picture
        return "it is a picture, media, a font or a download"
    if method not in _METHODS or upload > _MAX_UPLOAD:
        return "it would change something on the server"
    return "it belongs to a check for robots" if serves_challenges(url) else None


def headers_for_server(headers: Mapping[str, str], options: Options) -> dict[str, str]:
    ours = {name.lower() for name in options.headers} - {"accept"}
    return {name: value for name, value in headers.items() if not name.startswith(_NOT_SENT) and name not in ours}


def headers_for_browser(response: Response) -> list[tuple[str, str]]:
    return [(name, value) for name, value in response.headers.items() if name.lower() not in _NOT_GIVEN]


def headers_of_result(document: Response) -> list[tuple[str, str]]:
    kept = [(name, value) for name, value in document.headers.items() if name.lower() not in _NOT_OF_THE_RESULT]
    return [*kept, ("Content-Type", "text/html; charset=utf-8")]
