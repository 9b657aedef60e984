"""From an address as it was typed or listed to the start address of a site, with its password and tags apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from newsbeat._structs import replace
from newsbeat.errors import AddressError
from newsbeat.sites.config._tags import tag_list, tags_in
from newsbeat.sites.lists._entries import ListedSite, Unreadable, no_address
from newsbeat.urls.addresses import address_id, has_scheme, host_of, origin_of, redact, typed
from newsbeat.urls.redaction import userinfo_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Start:
    line: int
    url: str
    userinfo: tuple[str, str] | None = field(default=None, repr=False)
    has_scheme: bool = True  # as it was written
    title: str = ""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Starts:
    """A site that is listed twice is there twice, and each time has the tags of both places."""

    found: list[Start]
    left_out: list[Unreadable]
    bad_tags: list[Unreadable]


def start_address(text: str) -> str:
    """A typed address in full, less its name and password."""
    url = typed(text)
    if not has_scheme(text) and not any(mark in origin_of(url)[8:] for mark in ".:") and host_of(url) != "localhost":
        raise AddressError(f'"{redact(text)}" is not a web address. It should look like https://example.org/')
    return url


def typed_userinfo(text: str) -> tuple[str, str] | None:
    return userinfo_of(text if has_scheme(text.strip().strip("<>")) else f"http://{text.strip()}")


def starts_of(listed: Iterable[ListedSite | Unreadable], tags: Sequence[str] = ()) -> Starts:
    """Every site gets `tags` after its own."""
    found, left_out, bad_tags = list[Start](), list[Unreadable](), list[Unreadable]()
    by_site: dict[str, list[str]] = {}
    for entry in listed:
        if isinstance(start := _start_of(entry) if isinstance(entry, ListedSite) else entry, Unreadable):
            left_out.append(start)
            continue
        found.append(start)
        own = by_site.setdefault(address_id(start.url), [])
        for text in start.tags:
            try:
                own += tags_in(text)
            except ValueError as error:
                bad_tags.append(Unreadable(start.line, f"{error} The site is added without it."))
    checked = {site: tag_list([*own, *tags]) for site, own in by_site.items()}
    return Starts([replace(each, tags=checked[address_id(each.url)]) for each in found], left_out, bad_tags)


def _start_of(entry: ListedSite) -> Start | Unreadable:
    try:
        url = start_address(text := entry.address)
    except AddressError:
        return no_address(entry.line, entry.address)
    userinfo = typed_userinfo(text)
    return Start(
        line=entry.line, url=url, userinfo=userinfo, has_scheme=has_scheme(text), title=entry.title, tags=entry.tags
    )
