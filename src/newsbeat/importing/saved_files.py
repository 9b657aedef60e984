"""Where a saved page came from and when, by what browsers and mirroring tools leave in it and around it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path, PurePath
from urllib.parse import quote, unquote

from newsbeat import extraction
from newsbeat.errors import AddressError
from newsbeat.importing.captures import NO_ADDRESS, Capture, digest_of, short_hash
from newsbeat.importing.saved_page import SavedPage, read_saved_page
from newsbeat.markup import unescape
from newsbeat.sites.lists import is_address
from newsbeat.urls.addresses import absolute, address_id, host_of, path_of, resolve, route_of, same_domain, typed

_OPENING, _HEAD = 4000, 1_000_000  # bytes
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+)|Page saved with SingleFile\s+url: (\S+)").search
_MIRRORED_FROM = re.compile(rb"<!-- Mirrored from (\S+) by HTTrack[^>]*?\], ([^>]*?) -->").search
_SINGLE_FILE_DATE = re.compile(rb"saved date: (\w+ \w+ \d+ \d+ [\d:]+ GMT[+-]\d{4})").search
_AS_JAVASCRIPT = "%a %b %d %Y %H:%M:%S GMT%z"
_WAYBACK = re.compile(
    r"https?://[^/]+/(?:[\w-]+/)*?(\d{14})(?:[a-z]{2}_)?/(https?://.+)"
).fullmatch  # as Memento has it
_TAGS = re.compile(rb"<(?:link|meta)\s[^<>]{0,2000}?(?:canonical|og:url)[^<>]{0,2000}>", re.I).finditer
_ATTRIBUTES = re.compile(rb"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""").findall
_INLINED = re.compile(rb"(?<=;base64,)[\w+/=]{200,}")
_INDEX = re.compile(r"(?<=/)index\.html(?=$|\?)")
_UTF8 = (("content-type", "text/html; charset=utf-8"),)
_MUCH = 500_000  # bytes


def saved_capture(data: bytes, path: PurePath, modified: datetime, *, named: str, url: str | None = None) -> Capture:
    """Raises UsageError for a file that holds neither a page nor a PDF."""
    is_pdf = extraction.is_pdf(data)
    page = SavedPage(b"") if is_pdf else read_saved_page(data, named or str(path))
    body = data if is_pdf else _INLINED.sub(b"", page.utf8) if len(page.utf8) > _MUCH else page.utf8
    noted, time = _noted_in(page.utf8[:_OPENING])
    url = url or page.url or noted or _chosen(_claimed_by(page.utf8), list(_mirrored_at(path)))
    if url and (archived := _WAYBACK(url)) and (original := absolute(archived[2])):
        with suppress(ValueError):
            url, time = original, datetime.strptime(archived[1], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    time = time or page.saved
    return Capture(
        url=url or f"{NO_ADDRESS}{short_hash(data)}/{quote(path.name, errors='replace')}",
        time=time or modified,
        is_dated=time is not None,
        digest=digest_of(body),
        headers=(("content-type", "application/pdf"),) if is_pdf else _UTF8,
        body=body,
        named=named,
    )


def _noted_in(opening: bytes) -> tuple[str | None, datetime | None]:
    """By Chrome, Edge, SingleFile or HTTrack, in a comment."""
    url, time = None, None
    with suppress(ValueError, OverflowError):
        if found := _SAVED_FROM(opening):
            text = (found[1] or found[2]).decode(errors="replace")
            url = (url := absolute(text)) and url + route_of(text)
            time = (date := _SINGLE_FILE_DATE(opening)) and datetime.strptime(date[1].decode(), _AS_JAVASCRIPT)
        elif found := _MIRRORED_FROM(opening):
            text = found[1].decode(errors="replace")
            url, time = absolute(text) or absolute(f"https://{text}"), parsedate_to_datetime(found[2].decode())
        time = time and time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    return url, time or None


def _claimed_by(html: bytes) -> str | None:
    """Its canonical address. Some sites give every page that of their front page."""
    claims: dict[bytes, str] = {}
    for tag in _TAGS(html, 0, _HEAD):
        said = {name.lower(): b"".join(values) for name, *values in _ATTRIBUTES(tag[0])}
        kind = (said.get(b"rel") or said.get(b"property") or said.get(b"name") or b"").lower()
        text = unescape((said.get(b"href") or said.get(b"content") or b"").decode(errors="replace"))
        url = resolve(NO_ADDRESS, text)
        if url and not url.startswith(NO_ADDRESS) and (path_of(url) != "/" or "?" in url):
            claims.setdefault(kind, url)
    return claims.get(b"canonical") or claims.get(b"og:url")


def _mirrored_at(path: PurePath) -> Iterator[str]:
    """wget puts a site under a folder that is named after its host. A user's name may look like one too."""
    own = Path(os.path.expanduser("~"))  # noqa: PTH111 (it does not raise)
    path = path.relative_to(own) if path.is_relative_to(own) else path
    for at, folder in enumerate(path.parts[:-1]):
        if "@" not in folder and " " not in folder and is_address(host := folder.replace("+", ":")):
            rest = quote("/".join(path.parts[at + 1 :]), safe="/?&=%;:,+@", errors="replace")
            rest = rest.removesuffix(".html") if "?" in rest else rest  # --adjust-extension
            with suppress(AddressError):
                yield _INDEX.sub("", typed(f"{host}/{rest}"))


def _chosen(claimed: str | None, places: list[str]) -> str | None:
    """A page knows its scheme and its ending, which a mirror loses. But a later page may claim the first's address."""
    if claimed is None:
        return places[-1] if places else None
    mirrored = next((each for each in reversed(places) if same_domain(host_of(claimed), host_of(each))), None)
    if mirrored is None:
        return claimed
    spellings = {address_id(unquote(each)) for each in (mirrored, mirrored.removesuffix(".html"))}
    is_alike = address_id(unquote(_INDEX.sub("", claimed))) in spellings
    is_a_name = " " in unquote(mirrored)  # of a page that a browser saved into such a folder
    return claimed if is_alike or is_a_name else claimed.partition(":")[0] + mirrored[mirrored.index(":") :]
