"""Sends what one channel or webhook is owed, and records each message as soon as it is taken."""

from bisect import bisect_left
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.alerts.channels import Connection, connect, send
from newsbeat.alerts.digest import Notification
from newsbeat.crawl import Fetcher
from newsbeat.records import Article
from newsbeat.sites import Channel
from newsbeat.store import Match
from newsbeat.watches.delivery.messages import body_of, in_stories, story_of, title_of
from newsbeat.watches.delivery.outbox import Outbox, Owed
from newsbeat.watches.delivery.webhooks import Event, Refusal, post
from newsbeat.watches.watch import Watch, Webhook

_MOST_REFUSED = 5  # in a row. Then the fault is more likely the receiver's than theirs

Work: TypeAlias = Sequence[tuple[Watch, Channel, list[Owed]]]  # the channels have one key


@dataclass(slots=True)
class Outcome:
    sent: list[Match] = field(default_factory=list)
    refused: list[Owed] = field(default_factory=list)
    why: dict[str, str] = field(default_factory=dict)  # by watch
    down: Refusal | None = None  # what ended it early


class Route:
    """For one pass. `proceed` waits for the channel's lease, and is False once the process is to stop."""

    def __init__(
        self,
        outbox: Outbox,
        clock: Clock,
        proceed: Callable[[], Awaitable[bool]],
        record_of: Callable[[Match], Article],
    ) -> None:
        self._outbox, self._clock, self._proceed, self._record_of = outbox, clock, proceed, record_of
        self.outcome = Outcome()
        self._refused_in_a_row = 0

    async def send(self, work: Work) -> None:
        if isinstance(work[0][1], Webhook):
            await self._post(work)
        elif isinstance(connection := await connect(work[0][1]), str):
            self.outcome.down = Refusal(connection, is_down=True)
        else:
            # What was refused before comes last and apart, so that it holds up nothing else.
            for were_refused in (False, True):
                for watch, channel, owed in work:
                    chosen = [self._as_now(each) for each in owed if bool(each.delivery.tries) is were_refused]
                    await self._notify(connection, watch, channel, _in_order(chosen))

    def _as_now(self, owed: Owed) -> Owed:
        """While a match waits, its site may be renamed, and a completion may show it to be a copy of another story."""
        now = self._record_of(owed.match)
        article = replace(owed.match.article, site=now.site, story=now.story, url=now.url)
        return Owed(replace(owed.match, article=article), owed.delivery)

    async def _post(self, work: Work) -> None:
        queue = [(each, watch, hook) for watch, hook, owed in work for each in owed]
        queue.sort(key=lambda each: (each[0].delivery.tries, each[0].match.found))
        async with Fetcher() as fetcher:
            for owed, watch, hook in queue:
                assert isinstance(hook, Webhook)
                if self.outcome.down or not await self._proceed():
                    return
                if self._outbox.owed(watch, hook, [match := owed.match]):
                    record = self._record_of(match).to_dict()
                    event = Event(watch.name, match.article.id or "", "article.new", match.found, record)
                    self._note([owed], await post(fetcher, hook, event, self._clock.now()))

    async def _notify(self, connection: Connection, watch: Watch, channel: Channel, queue: list[Owed]) -> None:
        most = len(queue)
        while queue and not self.outcome.down and await self._proceed():
            count = 0 if queue[0].delivery.part else fitting(connection, watch, [each.match for each in queue[:most]])
            count = _whole_stories(queue, count)
            batch, rest = queue[: count or 1], queue[count or 1 :]
            # The watch may have been removed, or another process may have sent them while this one stood still.
            if (owed := self._outbox.owed(watch, channel, matches := [each.match for each in batch])) != batch:
                queue = owed + rest
                continue
            why = None
            if count:
                title = title_of(watch, matches, connection.title_room)
                why = await connection.send(title, body_of(watch, matches, connection.form))
            if count > 1 and why and connection.blames_text(why):
                most = count // 2
                continue
            if not count or (why and connection.blames_text(why)):
                why, batch = await self._in_parts(watch, channel, batch[0])
                most = len(queue)
            if why and not connection.blames_text(why):
                self.outcome.down = Refusal(why, is_down=True)
            else:
                self._note(batch, Refusal(why) if why else None)
            queue = rest

    async def _in_parts(self, watch: Watch, channel: Channel, owed: Owed) -> tuple[str | None, list[Owed]]:
        """For a match that is too long for one message. Also gives it with the parts that were taken."""
        notification = Notification(title_of(watch, [owed.match]), body_of(watch, [owed.match], "text"))

        def taken(offset: int) -> None:
            nonlocal owed
            delivery = replace(owed.delivery, at=self._clock.now(), part=f"{notification.key}:{offset}")
            self._outbox.record([delivery])
            owed = Owed(owed.match, delivery)

        key, _, start = owed.delivery.part.partition(":")
        why = await send(channel, notification, int(start) if key == notification.key else 0, taken)
        return why, [owed]

    def _note(self, batch: list[Owed], refusal: Refusal | None) -> None:
        now, outcome = self._clock.now(), self.outcome
        if refusal is None:
            self._refused_in_a_row = 0
            outcome.sent += (each.match for each in batch)
            self._outbox.record(replace(each.delivery, at=now, done=True, part="") for each in batch)
            return
        refused = [Owed(match, replace(delivery, at=now, tries=delivery.tries + 1)) for match, delivery in batch]
        self._refused_in_a_row += 1
        outcome.refused += refused
        outcome.why[batch[0].match.watch] = refusal.why
        if refusal.is_down or self._refused_in_a_row >= _MOST_REFUSED:
            outcome.down = refusal
        self._outbox.record(each.delivery for each in refused)


def _in_order(owed: list[Owed]) -> list[Owed]:
    """The oldest first, each with its copies. One of which the channel has a part is finished before them."""
    by_key = {each.match.key: each for each in owed}
    oldest_first = sorted(
        (each.match for each in owed),
        key=lambda each: (by_key[each.key].delivery.tries, each.found, each.repeats_story, str(each.article.fetched)),
    )
    grouped = (by_key[each.key] for first, others in in_stories(oldest_first) for each in (first, *others))
    return sorted(grouped, key=lambda each: not each.delivery.part)


def _whole_stories(queue: list[Owed], count: int) -> int:
    """Fewer than `count`, if the message would end among the copies of a story that is not its first."""
    if not 0 < count < len(queue):
        return count
    following = story_of(queue[count].match)
    return next((at for at in range(count) if story_of(queue[at].match) == following), count) or count


def fitting(connection: Connection, watch: Watch, matches: Sequence[Match]) -> int:
    """How many of the first fit into one message."""

    def is_too_long(count: int) -> bool:
        some = matches[:count]
        return not connection.fits(title_of(watch, some, connection.title_room), body_of(watch, some, connection.form))

    low, high = 0, min(16, len(matches))
    while not is_too_long(high):
        if high == len(matches):
            return high
        low, high = high, min(4 * high, len(matches))
    return low + bisect_left(range(low + 1, high), True, key=is_too_long)
