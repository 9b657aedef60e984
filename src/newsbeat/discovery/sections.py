"""Which links may be a site's sections, and how often each is worth a request. No I/O."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from newsbeat._structs import replace
from newsbeat.discovery.link_filter import LinkContext, is_named_section, is_side_listing
from newsbeat.discovery.pager import page_number
from newsbeat.store import Listing
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import path_of

MOST_SECTIONS = 20
EXPLORED_AT_FIRST = 10  # in a site's first round, and after a gap
EXPLORED = 3  # sections in one round that are not known to be productive

_GRACE = 8  # readings with nothing of its own, for which a section still counts as productive
_LONGEST_WAIT = 64  # rounds
_LONGEST_NEGLECT = timedelta(days=1)
_SECTION_QUERY = compile_lazily(r"(?:cat(?:egory)?|section|rubri[ck]|channel|topic|class|c)(?:_?id)?=[^&]+", re.I)
_INDEX_FILE = compile_lazily(r"(?:index|default|home)(?:\.\w+)?$")


def likeliest_sections(links: Iterable[LinkContext], start: str, *, anywhere: bool) -> list[str]:
    """A start that is itself a section leads only to those below it, unless `anywhere`."""
    folder = "/" if anywhere else _INDEX_FILE.sub("", path_of(start)).rstrip("/") + "/"
    chosen = [link for link in links if path_of(link.url).startswith(folder) and _may_be_section(link)]
    chosen.sort(key=_unlikeliness)
    return [link.url for link in chosen]


def _may_be_section(link: LinkContext) -> bool:
    query = link.url.partition("?")[2]
    if not (_SECTION_QUERY.fullmatch(query) if query else path_of(link.url) != "/"):
        return False
    return page_number(link.url) is None and not is_side_listing(link.url)


def _unlikeliness(link: LinkContext) -> tuple[bool, int]:
    named = is_named_section(link.url)
    return not (link.in_menu or named), path_of(link.url).strip("/").count("/") - named


def is_productive(section: Listing) -> bool:
    return section.read is not None and section.barren <= _GRACE


def place_in_line(section: Listing) -> tuple[bool, int]:
    return not is_productive(section), section.wait


def is_due(section: Listing, now: datetime) -> bool:
    return section.wait <= 0 or section.read is None or now - section.read > _LONGEST_NEGLECT


def after_reading(section: Listing, before: Listing, *, brought: bool, now: datetime) -> Listing:
    """`brought`: it showed a story that no listing had shown before it."""
    barren = 0 if brought else (before.barren if before.read else _GRACE) + 1
    wait = min(2 ** min(barren - _GRACE, 10), _LONGEST_WAIT) if barren > _GRACE else 0
    return replace(section, barren=barren, wait=wait, read=now)


def after_passing_over(section: Listing) -> Listing:
    """The wait goes on below zero, so that the longest overdue is first in line."""
    return replace(section, wait=section.wait - 1)
