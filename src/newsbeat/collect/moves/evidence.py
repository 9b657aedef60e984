"""What shows that a site has left its host, and that a page on another is one of its stories. No I/O."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from newsbeat._structs import replace
from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.records import Article, is_from_feed, without_an_update
from newsbeat.store import Hosts, Listing, Move, Role
from newsbeat.text.minhash import containment
from newsbeat.urls.addresses import origin_of
from newsbeat.urls.redaction import MASK, without_keys, without_named_keys
from newsbeat.urls.variants import full_size

_MOST = 2 / 3  # of a site's story links
_MOST_FORMER = 8
_ENOUGH = 3  # stories; the buyer of a domain may carry an agency's story or two that the site had
_SUBSTANTIAL = 40  # runs of words
_RELATED, _RETITLED, _EDITED = 0.3, 0.5, 0.75  # of the shorter text


def host_key(url: str) -> str:
    """Its host and port. The scheme, `www.` and a mobile prefix make no other host."""
    return origin_of(full_size(origin_of(url) + "/")).partition("://")[2].removeprefix("www.")


def path_and_query(url: str) -> str:
    return url[len(origin_of(url)) :]


def same_path_at(origin: str, url: str, keys: Collection[str]) -> str | None:
    """Less the keys of the old host. None if its path holds one."""
    guess = origin + path_and_query(without_named_keys(without_keys(url, keys)))
    return None if MASK in guess else guess


def landing_of(start: str, listings: Mapping[str, Listing], now: datetime) -> str | None:
    """Where a start address led in this round, if the page there showed stories or led to some."""
    if (listing := listings.get(start)) is None:
        return None
    url = next((ref.url for ref in listing.leads if ref.role is Role.START), start)  # a meta refresh
    listing = listings.get(url, listing)
    shown = (listing, *(listings[ref.url] for ref in listing.leads if ref.url in listings))
    is_current = listing.checked == now or (listing.read == now and any(each.checked == now for each in shown))
    return listing.validated_at or url if is_current else None


def main_origin(urls: Sequence[str]) -> str | None:
    """That of most of these addresses."""
    origins = Counter(map(origin_of, urls))
    hosts = Counter[str]()
    for origin, count in origins.items():
        hosts[host_key(origin + "/")] += count
    main = next((host for host, count in hosts.items() if count >= _MOST * len(urls)), None)
    return next((origin for origin, _ in origins.most_common() if host_key(origin + "/") == main), None)


def displacement(before: Hosts, landings: Sequence[str], links: Sequence[str], *, complete: bool) -> str | None:
    """The origin that a site seems to have gone to. `complete`: no unchanged listing shows further `links`."""
    if not before.stories:
        return None
    if complete and (main := main_origin(links)) and before.stories not in map(host_key, links):
        return main
    if before.stories in before.starts and before.stories not in map(host_key, landings):
        return next((origin_of(url) for url in landings if host_key(url) not in before.starts), None)
    return None


def suspected(earlier: Move | None, left: str, origin: str, now: datetime, *, public_only: bool) -> Move:
    """What is still to do after an earlier move is carried on."""
    move, host = earlier or Move(origin=origin, former=(), since=now), host_key(origin + "/")
    former = tuple(each for each in dict.fromkeys((left, *move.former)) if each != host)[:_MOST_FORMER]
    if not is_at(move, origin + "/"):
        move = replace(move, origin=origin, since=now, same_paths=False, other_paths=False)
    return replace(move, former=former, public_only=public_only, next_sweep=now, cursor=None)


def is_at(move: Move, url: str) -> bool:
    return host_key(url) == host_key(move.origin + "/")


def is_proved(move: Move) -> bool:
    return bool(move.proved) and is_at(move, move.proved + "/")


def proves_a_move(known: int, listed: int, stored: int) -> bool:
    """Whether so many `known` stories, of those `listed` on a host that a redirect led to, make it the site's."""
    return known >= max(min(_ENOUGH, listed, stored), 1)


def is_same_story(old: Article, new: Article, *, at_its_address: bool) -> bool:
    """`at_its_address`: a redirect or an unchanged path leads from the one to the other."""
    old, new = map(without_an_update, (old, new))
    before, after = ArticleFeatures(old).runs, ArticleFeatures(new).runs
    shared = 1.0 if old.body and old.body == new.body else containment(before, after)
    is_telling = min(len(before), len(after)) >= _SUBSTANTIAL and not (old.paywalled or new.paywalled)
    if not old.title or old.title != new.title:
        return at_its_address and is_telling and shared >= _RETITLED
    if old.published and new.published and old.published[:10] != new.published[:10]:
        return shared >= _EDITED if at_its_address else is_telling and shared == 1
    if is_from_feed(old) or is_from_feed(new):  # a summary need not be a part of the text
        return at_its_address or bool(old.published and new.published) or shared >= _EDITED
    same_time = bool(old.published and old.published == new.published and (at_its_address or "T" in old.published))
    return same_time or shared >= (_RELATED if at_its_address else _EDITED)
