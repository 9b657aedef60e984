"""Turns pasted addresses and an uploaded list into the sites that they would add. Nothing is written."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from newsbeat._structs import replace
from newsbeat.errors import ConflictError, UsageError
from newsbeat.sites import SiteAdder, tag_list
from newsbeat.sites.lists import ListedSite, Start, Unreadable, read_list, read_pasted, starts_of
from newsbeat.text.sanitize import why_unprintable
from newsbeat.urls.addresses import address_id, without_tracking
from newsbeat.urls.redaction import MASK, redacted_start
from newsbeat.web._context import Context

MOST_SITES = 10_000
MOST_PASTED = 2_000_000  # characters
MOST_UPLOADED = 10_000_000  # bytes
_MOST_LINES = 100_000
_LONGEST_ADDRESS = 2_000

Kind = Literal["wrong", "doubled", "known", "wrong_tag"]


@dataclass(frozen=True, slots=True)
class Remark:
    """On a line that adds no site, or not as it was written."""

    kind: Kind
    in_file: bool
    line: int | None  # None for the whole text or file, and 0 for what was put on the list later
    text: str
    site: str | None = None


@dataclass(slots=True, eq=False)
class NewSite:
    start: Start
    in_file: bool
    offered_name: str
    name: str
    was_removed: bool  # and is offered its old name
    is_chosen: bool = True
    problem: str | None = None  # with its name

    @property
    def address(self) -> str:
        """As it may be shown."""
        return redacted_start(without_tracking(self.start.url))


@dataclass(slots=True)
class SiteList:
    new: list[NewSite] = field(default_factory=list)
    known: dict[str, tuple[str, ...]] = field(default_factory=dict)  # sites that are there, with the list's tags
    remarks: list[Remark] = field(default_factory=list)


def read_site_list(context: Context, pasted: str = "", upload: bytes | None = None) -> SiteList:
    """Raises UsageError only if there is nothing to read, or too much."""
    if not pasted.strip() and upload is None:
        raise UsageError("Give at least one address, such as example.org, or a file that lists some.")
    found, sources = SiteList(), {False: _read_pasted(pasted)}
    if upload is not None:
        try:
            sources[True] = _read_upload(upload)
        except ValueError as error:
            found.remarks.append(Remark("wrong", True, None, f"It was not read: {error}"))
    _check_length(sum(map(len, sources.values())))
    reader = _Reader(context, found)
    for in_file, listed in sources.items():
        reader.take(listed, in_file=in_file)
    found.remarks.sort(key=lambda each: (each.in_file, each.line or 0))
    return found


def extend_site_list(context: Context, listed: SiteList, pasted: str) -> None:
    """What is added so has no line numbers, since those of the first text are in use. Raises UsageError."""
    entries = [replace(each, line=0) for each in _read_pasted(pasted)]
    _check_length(len(listed.new) + len(entries))
    _Reader(context, listed).take(entries, in_file=False)


def checked_tags(texts: Sequence[str]) -> tuple[str, ...]:
    """Raises UsageError."""
    try:
        return tag_list([text for text in texts if text.strip()])
    except ValueError as error:
        raise UsageError(f"The tags cannot be used: {error}") from None


def _check_length(count: int) -> None:
    if count > MOST_SITES:
        raise UsageError(f"That is a list of {count:,} entries. Add up to {MOST_SITES:,} at a time.")


def _read_pasted(text: str) -> list[ListedSite | Unreadable]:
    if len(text) > MOST_PASTED or text.count("\n") > _MOST_LINES:
        raise UsageError(f"That is too much text. Add up to {MOST_SITES:,} sites at a time.")
    return read_pasted(text)


def _read_upload(data: bytes) -> list[ListedSite | Unreadable]:
    if len(data) > MOST_UPLOADED:
        raise ValueError(f"it is over {MOST_UPLOADED // 10**6} MB. If it is a list of sites, split it.")
    if max(data.count(b"\n"), data.count(b"\r")) > _MOST_LINES:
        raise ValueError(f"it has over {_MOST_LINES:,} lines. If it is a list of sites, split it.")
    if not (listed := read_list(data)):
        raise ValueError("it holds no addresses. Give OPML, .xlsx, CSV or one address a line.")
    return listed


class _Reader:
    def __init__(self, context: Context, found: SiteList) -> None:
        self._found, self._adder = found, SiteAdder(context.home, from_web=True)
        self._by_start = {address_id(each.start.url): each for each in found.new}
        for each in found.new:
            with suppress(ConflictError):  # that is told when it is added
                self._adder.plan(each.start.url, each.name)

    def take(self, listed: list[ListedSite | Unreadable], *, in_file: bool) -> None:
        starts, remarks = starts_of(map(_unless_too_long, listed)), self._found.remarks
        remarks += (Remark("wrong", in_file, each.line, each.problem) for each in starts.left_out)
        remarks += (Remark("wrong_tag", in_file, each.line, each.problem) for each in starts.bad_tags)
        remarks += filter(None, [self._take(start, in_file) for start in starts.found])

    def _take(self, start: Start, in_file: bool) -> Remark | None:
        shown, key = redacted_start(start.url), address_id(start.url)
        if problem := _why_unfit(start):
            return Remark("wrong", in_file, start.line, f"{shown} {problem}.")
        if name := self._adder.name_of(start.url):
            self._found.known[name] = tag_list([*self._found.known.get(name, ()), *start.tags])
            kept = " Its own name and password stay as they are." * bool(start.userinfo)
            return Remark("known", in_file, start.line, f"{shown} is there already.{kept}", name)
        if first := self._by_start.get(key):
            userinfo, tags = first.start.userinfo or start.userinfo, tag_list([*first.start.tags, *start.tags])
            if start.url == first.start.url:  # a password is not handed to another spelling, such as plain http
                first.start = replace(first.start, userinfo=userinfo)
            first.start = replace(first.start, tags=tags)
            where = f"line {first.start.line}" + " of the pasted text" * (first.in_file != in_file)
            where = where if first.start.line and start.line else "the list"
            lost = " Its name and password are not used." * (start.userinfo not in (None, first.start.userinfo))
            return Remark("doubled", in_file, start.line, f"{shown} is on {where} already.{lost}")
        name = self._adder.plan(start.url, title=start.title)
        self._by_start[key] = NewSite(start, in_file, name, name, name == self._adder.former_name(start.url))
        self._found.new.append(self._by_start[key])
        return None


def _unless_too_long(entry: ListedSite | Unreadable) -> ListedSite | Unreadable:
    if isinstance(entry, ListedSite) and len(entry.address) > _LONGEST_ADDRESS:
        return Unreadable(entry.line, f"an address may have up to {_LONGEST_ADDRESS:,} characters.")
    return entry


def _why_unfit(start: Start) -> str | None:
    if MASK in start.url or start.userinfo in ((MASK, ""), ("...", "")):
        return "lacks its key or password, which newsbeat never shows. Put it in again"
    if problem := why_unprintable("".join(start.userinfo or ())):
        return f"has a name or password that {problem}"
    return None
