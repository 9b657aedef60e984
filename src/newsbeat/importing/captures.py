"""What an import reads, and what it makes of each."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from isal import isal_zlib

from newsbeat import extraction
from newsbeat.collect.page_reading import Fetched
from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.urls.addresses import address_id

NO_ADDRESS = "https://saved.invalid/"  # RFC 6761: it stands for that of a file that tells none
Doubts = dict[str, "extraction.Doubt | None"]  # about the latest stories, by id


class Outcome(StrEnum):
    """What came of a capture of a story."""

    NEW = "new"
    REVISED = "revised"
    COMPLETED = "completed"
    UNCHANGED = "unchanged"
    PART = "part"
    DUPLICATE = "duplicate"
    KNOWN = "imported_before"


class LeftOut(StrEnum):
    """The reasons that only an import has."""

    REDIRECT = "redirect"
    NO_ORIGINAL = "revisit_without_original"
    DAMAGED = "damaged_record"
    NOT_RENDERED = "not_rendered"
    SITE_BROKEN = "site_file_broken"
    SCRIPT_FAILED = "script_failed"


class Original(NamedTuple):
    """The capture that a revisit record stands for."""

    url: str
    time: datetime | None


@dataclass(frozen=True, kw_only=True)
class Capture:
    """One response, as some tool recorded it."""

    url: str
    time: datetime
    digest: str = ""  # of its payload
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""  # in the codings that the headers name, unless the tool has undone them
    is_cut: bool = False
    is_dated: bool = True  # otherwise `time` is a file's, which a copy changes
    named: str = ""  # as the user gave it, who so vouches for it
    refusal: str = ""  # if it is plain without a look at the body
    redirect: str | None = None
    original: Original | None = None

    @cached_property
    def id(self) -> str:
        return address_id(self.url)


@dataclass(slots=True)
class Item:
    """A capture on its way into the store. It ends with a `reason`, or with a story in `fetched`."""

    capture: Capture
    site: str = ""
    reason: str = ""
    fetched: Fetched | None = None
    features: ArticleFeatures | None = None
    boilerplate: int = 0  # the hash of its site's, when it was read
    rules: str = ""  # see LoggedCapture, and so for the next
    is_final: bool = True
    is_logged: bool = False  # by an earlier import
    article: str | None = None  # the id of the one that it is a capture of
    story_id: str | None = None  # for its article, if that is not its page's

    def refused(self, reason: str, *, is_final: bool = True) -> "Item":
        self.reason, self.is_final, self.fetched, self.features = reason, is_final, None, None
        return self


@dataclass(slots=True)
class Tally:
    """How far an import has come. A display may read it at any time."""

    read: int = 0  # bytes of the files
    size: int = 0  # of all of them, as far as it is known
    outcomes: Counter[str] = field(default_factory=Counter)  # and reasons
    new: Counter[str] = field(default_factory=Counter)  # stories, by site
    waiting_for: set[str] = field(default_factory=set)  # sites that a round holds
    failures: int = 0  # files that were damaged, and addresses that could not be fetched
    mistakes: int = 0  # in what the user gave


def digest_of(body: bytes) -> str:
    """It need only tell apart the captures of one address."""
    return f"{len(body):x}-{isal_zlib.crc32(body):x}"


def short_hash(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
