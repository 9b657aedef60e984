"""Gives each entry of a feed its address. One with no page of its own gets a fragment, which tells it apart. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from newsbeat._structs import replace
from newsbeat.discovery.findings import Found
from newsbeat.discovery.link_filter import LinkContext, why_not_story_link
from newsbeat.records import Entry
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.minhash import containment, runs_in, words_in
from newsbeat.urls.addresses import address_id, without_tracking

INVENTED = "entry-"  # begins a fragment that names no place on the page

_FRONT_PAGE = compile_lazily(r"https?://[^/]+/(?:(?:index|default)\.\w+)?")
_TAG = compile_lazily(r"<[^<>]*>")
_ALIKE = 0.5  # of the shorter title's words, or of the shorter text
_COMPARED = 3  # stories, which show beyond doubt that a page is shared


def stories_of(entries: Iterable[Entry], feed: str) -> Iterator[tuple[str, Found]]:
    """With their ids, in the feed's order."""
    keyed = [(address_id(entry.url) if entry.url else "", entry) for entry in entries]
    by_page: defaultdict[str, list[Entry]] = defaultdict(list)
    for key, entry in keyed:
        by_page[key].append(entry)
    shared = {key: Counter(each.anchor for each in group) for key, group in by_page.items() if _is_shared(group)}
    for key, entry in keyed:
        url = without_tracking(entry.url or feed)
        if key in shared and (entry.has_text or entry.anchor):
            is_its_own = entry.anchor and (shared[key][entry.anchor] == 1 or not entry.has_text)
            url = f"{url}#{entry.anchor if is_its_own else invented_anchor(entry)}"
            yield address_id(url), Found(url, entry.text, entry if entry.url else replace(entry, url=url))
        else:
            yield key, Found(url, entry.text, entry)


def invented_anchor(entry: Entry) -> str:
    name = entry.guid or f"{entry.text or entry.summary or entry.content} {entry.published}"
    return INVENTED + blake2b(name.encode(errors="replace"), digest_size=6).hexdigest()


def runs_of(entry: Entry) -> set[int]:
    """The runs of words in its text."""
    return runs_in(_TAG.sub(" ", entry.content or entry.summary))


def _is_shared(entries: list[Entry]) -> bool:
    """Whether the page that all of them lead to may be the page of none. A feed may also list one story twice."""
    first = entries[0]
    if not first.url or _FRONT_PAGE.fullmatch(first.url):
        return True
    if len(entries) == 1:  # the others may have left the feed, or are still to come
        return bool(first.anchor)
    distinct: list[Entry] = []
    for entry in entries:
        if len(distinct) < _COMPARED and not any(_is_one_story(each, entry) for each in distinct):
            distinct.append(entry)
    if len(distinct) == 2 and not any(each.anchor or each.content for each in distinct):  # it may have been rewritten
        return why_not_story_link(LinkContext(first.url)) is not None
    return len(distinct) > 1


def _is_one_story(one: Entry, other: Entry) -> bool:
    if one.anchor == other.anchor and one.guid and one.guid == other.guid and one.published == other.published:
        return one.text == other.text
    if one.text == other.text and one.published == other.published and not (one.content or other.content):
        return bool(one.text)
    titles = (set(words_in(each.text)) for each in (one, other))
    texts = map(runs_of, (one, other))
    is_retitled = one.text == other.text or (one.anchor == other.anchor and containment(*titles) >= _ALIKE)
    return is_retitled and containment(*texts) >= _ALIKE
