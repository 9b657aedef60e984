"""Judges a listing's links by one another: a site's stories have addresses of few shapes. No I/O."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from newsbeat._structs import replace
from newsbeat.discovery.link_addresses import Address, address_of
from newsbeat.discovery.link_filter import (
    LONG_SLUG,
    LinkContext,
    Skip,
    has_section_name,
    is_headline,
    is_side_listing,
    why_not_story_link,
)
from newsbeat.discovery.link_words import STORY_FOLDERS
from newsbeat.records import Entry
from newsbeat.text.unspaced import count_dense
from newsbeat.urls.addresses import without_tracking
from newsbeat.urls.traps import family_of

_TELLING = 5  # sure stories, from which a page shows what the site's stories look like
_ALIKE = 2  # sure stories that make a shape or a folder one of stories
_PROOFS = 3
_SENTENCE = 7  # words; the name of a section or a standing page is shorter


class Unsure(Struct, frozen=True):
    """A link that neither looks like a story nor is known to be anything else, such as /schneechaos/."""

    link: LinkContext
    shape: str
    rank: int  # the greater, the likelier it is a story
    likely: bool  # it looks like the page's sure stories
    has_usual_name: bool  # of a section
    like_a_section: bool  # it has such a name, or a label such as a menu's
    entry: Entry | None = None  # of a sitemap


def shape_of(address: Address) -> str:
    """Such as "/*/*" for /local/ferry. A "#" stands for an id or a date."""
    keys = "&".join(pair.partition("=")[0] for pair in address.query.split("&")) if address.query else ""
    return "/*" * len(address.segments) + "#" * address.marked + (keys and f"?{keys}")


def judge_links(links: Mapping[str, LinkContext]) -> tuple[dict[str, Skip], dict[str, Unsure]]:
    """The links that are not taken for stories, and those of them that are worth a look. Both are by id."""
    skips: dict[str, Skip] = {}
    sure, doubted = [], {}
    for key, link in links.items():
        address = address_of(link.url)
        if skip := why_not_story_link(link, address):
            skips[key] = skip
            if skip is Skip.UNLIKELY and not link.in_menu:
                doubted[key] = address
        elif link.pdf:  # a file's address says nothing of the site's pages
            continue
        elif address.marked or (address.words >= LONG_SLUG and (not link.text or is_headline(link))):
            sure.append(address)
        else:  # it has a headline or a long slug, and no second sign
            doubted[key] = address
    if not doubted:
        return skips, {}
    stories, unsure = _SureStories(sure), {}
    mixed = len(doubted) < len(links) or any(map(has_section_name, doubted.values()))
    for key, address in doubted.items():
        link = links[key]
        if stories.lie_below(address):
            skips[key] = Skip.LISTING
        elif key in skips or stories.speak_against(link, address):
            skips[key] = Skip.UNLIKELY
            if _may_be_asked_for(link.url, address):
                unsure[key] = stories.weigh(link, address, mixed=mixed)
    return skips, unsure


def unsure_entry(entry: Entry) -> Unsure | None:
    """For an entry of a sitemap whose address is unlike a story's."""
    link = LinkContext(without_tracking(entry.url), entry.text)
    address = address_of(link.url)
    return (
        replace(_NO_STORIES.weigh(link, address, mixed=False), entry=entry)
        if _may_be_asked_for(link.url, address)
        else None
    )


def in_order_of_trial(links: Mapping[str, Unsure]) -> list[tuple[str, Unsure]]:
    """The likeliest first, and among equals from the middle outwards, since menus stand at a page's ends."""
    order = sorted(enumerate(links.items()), key=lambda each: (-each[1][1].rank, abs(2 * each[0] - len(links))))
    return [pair for _, pair in order]


def is_learnt(stories: int, others: int) -> bool:
    """Whether unsure links of one shape may be taken for stories, after so many of them were tried."""
    return stories >= _PROOFS * max(others, 1)


def _may_be_asked_for(url: str, address: Address) -> bool:
    """Filters and calendars make addresses without end."""
    return "&" not in address.query and not is_side_listing(url) and family_of(url) is None


class _SureStories:
    def __init__(self, addresses: list[Address]) -> None:
        self._count = len(addresses)
        self._shapes = Counter(map(shape_of, addresses))
        self._folders = Counter([each.path.rpartition("/")[0] for each in addresses])
        self._unmarked = Counter([each.path.rpartition("/")[0] for each in addresses if not each.marked])

    def lie_below(self, address: Address) -> bool:
        return not address.query and self._folders[address.path] >= _ALIKE

    def speak_against(self, link: LinkContext, address: Address) -> bool:
        """For a link with one sign of a story."""
        if link.text.count(" ") + 1 >= _SENTENCE or count_dense(link.text) >= _SENTENCE:
            return False
        if has_section_name(address):
            return True
        if link.in_heading or self._shapes[shape_of(address)]:
            return False
        words = link.text.lower().split()
        return self._count >= _TELLING or (len(words) < LONG_SLUG and all(word in address.path for word in words[:1]))

    def weigh(self, link: LinkContext, address: Address, *, mixed: bool) -> Unsure:
        """`mixed`: the page has links of other kinds, so that this one may well be part of a menu."""
        shape, usual = shape_of(address), has_section_name(address)
        folder = address.path.rpartition("/")[0]
        beside = bool(folder) and self._unmarked[folder] >= _ALIKE
        beside |= any(map(STORY_FOLDERS.fullmatch, address.segments[:-1]))
        likely = not usual and (beside or link.in_heading or is_headline(link))
        rank = -1 if usual else 3 * beside + 3 * link.in_heading + (shape in self._shapes) + min(address.words, 3)
        return Unsure(link, shape, rank, likely, usual, usual or (mixed and bool(link.text) and not likely))


_NO_STORIES = _SureStories([])
