"""Gives each entry of a feed its address. One with no page of its own gets a fragment, which tells it apart. No I/O."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from newsbeat.discovery.findings import Found
from newsbeat.discovery.link_filter import LinkContext, why_not_story_link
from newsbeat.records import INVENTED_ANCHOR, Entry
from newsbeat.text.minhash import containment, words_in
from newsbeat.urls.addresses import address_id, origin_of, without_tracking

_RETITLED = 0.5  # of the shorter title's words


def stories_of(entries: Iterable[Entry], feed: str) -> Iterator[tuple[str, Found]]:
    """With their ids, in the feed's order."""
    keyed = [(address_id(entry.url) if entry.url else "", entry) for entry in entries]
    by_page: defaultdict[str, list[Entry]] = defaultdict(list)
    for key, entry in keyed:
        by_page[key].append(entry)
    shared = {key for key, each in by_page.items() if _is_shared(each)}
    for key, entry in keyed:
        url = without_tracking(entry.url or feed)
        if key in shared and (entry.has_text or _points_into(entry)):
            url = f"{url}#{entry.anchor}"
            yield address_id(url), Found(url, entry.text, entry if entry.url else replace(entry, url=url))
        else:
            yield key, Found(url, entry.text, entry)


def _is_shared(entries: list[Entry]) -> bool:
    """Whether the page that all of them lead to is the page of none. A feed may also list one story twice."""
    first = entries[0]
    if not first.url or (first.url.endswith("/") and first.url == origin_of(first.url) + "/"):
        return True
    if len(entries) == 1:  # the others may have left the feed, or are still to come
        return _points_into(first) and why_not_story_link(LinkContext(first.url)) is not None
    others = [each for each in entries[1:] if not _is_one_story(first, each)]
    if len({each.anchor for each in entries if _points_into(each)}) > 1:
        return any(each.text != first.text or not each.text for each in entries[1:])
    return len(others) > 1 or (bool(others) and why_not_story_link(LinkContext(first.url)) is not None)


def _points_into(entry: Entry) -> bool:
    return bool(entry.anchor) and not entry.anchor.startswith(INVENTED_ANCHOR)


def _is_one_story(one: Entry, other: Entry) -> bool:
    if one.anchor == other.anchor or (one.summary and one.summary == other.summary):
        return True
    is_retitled = containment(set(words_in(one.text)), set(words_in(other.text))) >= _RETITLED
    return is_retitled and (one.published == other.published or why_not_story_link(LinkContext(one.url)) is None)
