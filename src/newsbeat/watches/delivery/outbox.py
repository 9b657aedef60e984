"""The matches that some channel is still to get, and the record of those that were told.

A match is never rewritten, and each channel has a record of its own. So processes that send to different channels
need no lock between them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from newsbeat._structs import replace
from newsbeat.sites import Channel
from newsbeat.store import WATCH_CHANNELS, WATCH_DELIVERIES, WATCH_OUTBOX, Delivery, Match, Store, delivery_key
from newsbeat.watches.delivery.cursors import KEPT
from newsbeat.watches.watch import Watch, Webhook

_WEBHOOK = "webhook"  # in place of its key, so that what waits follows it to a new address
_TIDIED_AT_ONCE = 500


class Owed(NamedTuple):
    match: Match
    delivery: Delivery  # to one channel, and not done


def destinations(watch: Watch) -> tuple[Channel, ...]:
    return (*watch.channels, watch.webhook) if watch.webhook else watch.channels


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._matches, self._deliveries = store.records(WATCH_OUTBOX), store.records(WATCH_DELIVERIES)
        self._unwritten: list[Delivery] = []

    def add(self, matches: Sequence[Match]) -> list[Match]:
        """Gives those that wait now. One that waited already stays as it is, and one that was told is left out."""
        if not matches:
            return []
        keys = {key for each in matches for key in (each.key, *_keys_of_story(each))}
        waiting = self._matches.get(keys)  # first, since a match moves from here to there
        known, new = {*waiting, *self._deliveries.get(keys)}, list[Match]()
        for match in matches:
            if match.key not in known:
                new.append(replace(match, repeats_story=not known.isdisjoint(_keys_of_story(match))))
                known.update((match.key, *_keys_of_story(match)[1:]))
        self._matches.put(new)
        copies = (each for each in new if _keys_of_story(each))
        self._deliveries.put([Delivery(watch=each.watch, article=_copies_of(each), at=each.found) for each in copies])
        return [*new, *(waiting[each.key] for each in matches if each.key in waiting)]

    def waiting(self, began: Mapping[str, datetime]) -> Iterator[Match]:
        """A copy may have brought those of an earlier watch of the same name."""
        return (each for each in self._matches.each() if _is_current(each, began))

    def owed(self, watch: Watch, channel: Channel, matches: Sequence[Match]) -> list[Owed]:
        """Those of the matches that the channel is still to get, as the store has it now."""
        own, deliveries = _name_of(channel), self._read(watch, matches)
        there = self._matches.get([each.key for each in matches])  # last, since its deliveries go after it
        wanted = (each for each in matches if each.key in there and own in _lacking(watch, each, deliveries))
        blank = (
            Owed(
                each, Delivery(watch=watch.name, article=each.article.id or "", channel=own, at=each.found, done=False)
            )
            for each in wanted
        )
        return [Owed(match, deliveries.get(delivery.key, delivery)) for match, delivery in blank]

    def record(self, deliveries: Iterable[Delivery] = ()) -> None:
        """If the store fails, they are written before anything more is read."""
        self._unwritten += deliveries
        self._deliveries.put(self._unwritten)
        self._unwritten = []

    def settle(self, watch: Watch, matches: Sequence[Match], now: datetime) -> list[Match]:
        """Takes out those that no channel lacks. Gives all that no longer wait."""
        deliveries = self._read(watch, matches)
        there = self._matches.get([each.key for each in matches])
        told = [each for each in there.values() if not _lacking(watch, each, deliveries)]
        if told:
            with self._store.together():
                self._deliveries.put([Delivery(watch=watch.name, article=m.article.id or "", at=now) for m in told])
                self._matches.forget([each.key for each in told])
                self._deliveries.forget([key for each in told for key in _keys_of_channels(watch, each)])
        return [*told, *(each for each in matches if each.key not in there)]

    def tidying(self, began: Mapping[str, datetime], now: datetime) -> Iterator[None]:
        """Forgets what is of no more use, with a step for each batch."""
        self._matches.forget([each.key for each in self._matches.each() if not _is_current(each, began)])
        channels = self._store.records(WATCH_CHANNELS)
        channels.forget([each.key for each in channels.each() if each.watch not in began or now - each.at > 4 * KEPT])
        deliveries = self._deliveries.each()
        while batch := list(islice(deliveries, _TIDIED_AT_ONCE)):
            spent = {e.key: delivery_key(e.watch, e.article) for e in batch if e.channel or now - e.at > KEPT}
            waiting = self._matches.get(set(spent.values()))
            self._deliveries.forget([key for key, match in spent.items() if match not in waiting])
            yield

    def _read(self, watch: Watch, matches: Sequence[Match]) -> dict[str, Delivery]:
        self.record()
        return self._deliveries.get([key for each in matches for key in (each.key, *_keys_of_channels(watch, each))])


def _lacking(watch: Watch, match: Match, deliveries: Mapping[str, Delivery]) -> set[str]:
    """A channel that was added since gets it in place of one that went without it, or if none has it yet."""

    def has(name: str) -> bool:
        delivery = deliveries.get(delivery_key(match.watch, match.article.id or "", name))
        return delivery is not None and delivery.done

    if has(""):
        return set()
    now, unreached = {each.key for each in watch.channels}, {key for key in match.channels if not has(key)}
    takes_new = bool(unreached - now) or 0 < len(unreached) == len(match.channels)
    names = (now if takes_new else now & unreached) | ({_WEBHOOK} if match.webhook and watch.webhook else set())
    return {name for name in names if not has(name)}


def _name_of(channel: Channel) -> str:
    return _WEBHOOK if isinstance(channel, Webhook) else channel.key


def _keys_of_channels(watch: Watch, match: Match) -> list[str]:
    names = {*match.channels, *(each.key for each in watch.channels), *[_WEBHOOK] * match.webhook}
    return [delivery_key(match.watch, match.article.id or "", name) for name in names]


def _keys_of_story(match: Match) -> list[str]:
    """For a copy: under which the story's first article would be known, and under which any other copy would."""
    if not (story := match.article.story) or story == match.article.id:
        return []
    return [delivery_key(match.watch, story), delivery_key(match.watch, _copies_of(match))]


def _copies_of(match: Match) -> str:
    return f"copies of {match.article.story}"


def _is_current(match: Match, began: Mapping[str, datetime]) -> bool:
    return match.watch in began and match.found >= began[match.watch]
