"""Empties the watches' outbox. Each channel has a task and a lease of its own, so one that hangs delays no other."""

import asyncio
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import partial

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.records import Article
from newsbeat.runtime.leases import Leaseholder
from newsbeat.sites import Channel
from newsbeat.store import ChannelState, Match, Store
from newsbeat.watches.delivery.cursors import beginnings, read_log
from newsbeat.watches.delivery.failures import ChannelStates
from newsbeat.watches.delivery.finder import Look
from newsbeat.watches.delivery.outbox import Outbox, destinations
from newsbeat.watches.delivery.routes import Outcome, Route, Work
from newsbeat.watches.delivery.timetable import Timetable
from newsbeat.watches.watch import Watch, Webhook

_GRACE = 2.5  # seconds for which a process that is to stop waits for the answer to a message


class Sender:
    def __init__(
        self,
        store: Store,
        leases: Leaseholder,
        clock: Clock,
        tell: Callable[[str], None],
        shown: Callable[[Article], Article],
    ) -> None:
        self._store, self._leases, self._clock, self._tell, self._shown = store, leases, clock, tell, shown
        self._outbox, self._timetable, self._states = Outbox(store), Timetable(), ChannelStates(store, tell)
        self._watches: Mapping[str, Watch] = {}
        self._tasks: dict[str, asyncio.Task[Outcome]] = {}  # by the channel's key
        self._looked = clock.now()
        self._is_stopping = False

    def take(self, look: Look, watches: Mapping[str, Watch]) -> None:
        timetable, now = self._timetable, self._clock.now()
        if look.at < self._looked:  # the clock was set back
            timetable = self._timetable = Timetable()
        timetable.set_watches(watches)
        if look.is_whole and look.at >= self._looked:
            timetable.add(look.found, now)
        else:
            timetable.replace_all(self._outbox.waiting(beginnings(read_log(self._store))), now)
        self._watches, self._looked = watches, look.at
        for name in [name for name in timetable.waiting if name in watches and not destinations(watches[name])]:
            self._settle(watches[name], list(timetable.waiting[name].values()))

    def send_due(self, *, gathering: bool) -> None:
        """Only begins it. Raises what has ended a channel's task since the last call."""
        for key in [key for key, task in self._tasks.items() if task.done()]:
            self._tasks.pop(key).result()
        for key, users in self._timetable.due(self._now(), gathering=gathering).items():
            if key not in self._tasks:
                self._tasks[key] = asyncio.create_task(self._send(key, users, self._now(), forced=False))

    def send_all(self, watch: Watch) -> None:
        """Due or not."""
        for each in destinations(watch) if watch.name in self._timetable.waiting else ():
            self._tasks[each.key] = asyncio.create_task(self._send(each.key, [(watch, each)], self._now(), forced=True))

    async def finish(self) -> list[Outcome]:
        if self._tasks:
            await asyncio.wait(self._tasks.values())
        return [self._tasks.pop(key).result() for key in list(self._tasks)]

    async def stop(self) -> None:
        """A message that was taken, and not recorded, would be sent again."""
        self._is_stopping = True
        if tasks := list(self._tasks.values()):
            await asyncio.wait(tasks, timeout=_GRACE)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _now(self) -> datetime:
        """Within the minute of the last look, so that a digest has all that was collected before its time."""
        return min(self._clock.now(), self._looked.replace(second=59, microsecond=999_999))

    async def _send(self, key: str, users: list[tuple[Watch, Channel]], now: datetime, *, forced: bool) -> Outcome:
        lease = f"watch channel:{key}"
        route = Route(self._outbox, self._clock, partial(self._proceed, lease), self._record_of)
        work: Work = []
        try:
            async with self._leases.holding(lease):
                if work := self._work(users, now, forced=forced):
                    await route.send(work)
                    self._conclude(key, work, route.outcome)
        except Exception:
            self._timetable.rest(key, self._clock.now(), longer=True)
            for user in users:
                self._timetable.wake(*user)
            raise
        for watch, channel, _ in work:
            self._timetable.wake(watch, channel)
        return route.outcome

    def _work(self, users: list[tuple[Watch, Channel]], now: datetime, *, forced: bool) -> Work:
        work = []
        for watch, channel in users:
            waiting = list(self._timetable.waiting.get(watch.name, {}).values())
            owed = self._outbox.owed(watch, channel, waiting)
            keys = {each.match.key for each in owed}
            self._settle(watch, [each for each in waiting if each.key not in keys])
            state = self._states.of(watch, channel, now)
            if not forced and state.not_before and now < state.not_before <= now + timedelta(days=1):
                self._timetable.sleep(watch, channel, state.not_before)
            elif ready := owed if forced else self._timetable.ready(watch, channel, owed, now):
                work.append((watch, channel, ready))
        return work

    def _conclude(self, key: str, work: Work, outcome: Outcome) -> None:
        now, down, states, why = self._clock.now(), outcome.down, list[tuple[Channel, ChannelState]](), dict[str, str]()
        self._timetable.refused(outcome.refused, now)
        if outcome.sent:
            self._timetable.works(key)
        if down:
            # A record that always fails has its own back-off, and must not lengthen the wait of those to come.
            is_old = isinstance(work[0][1], Webhook) and all(each.delivery.tries > 1 for each in outcome.refused)
            self._timetable.rest(key, now, longer=not is_old, at_least=down.wait)
        reached = {each.watch for each in outcome.sent}
        for watch, channel, _ in work:
            state = self._states.of(watch, channel, now)
            waiting = list(self._timetable.waiting.get(watch.name, {}).values())
            left = self._outbox.owed(watch, channel, waiting)
            if left and (down or any(each.delivery.tries for each in left)):
                why[watch.name] = down.why if down else outcome.why.get(watch.name, state.why)
            not_before = now + timedelta(seconds=down.wait) if down and down.wait else None
            states.append(
                (channel, replace(state, sent=now if watch.name in reached else state.sent, not_before=not_before))
            )
            self._settle(watch, waiting)
        self._states.save(states, why, now)

    def _settle(self, watch: Watch, matches: list[Match]) -> None:
        """By the watch as it is now: a channel may have been added while a message was on its way."""
        if matches and (current := self._watches.get(watch.name)):
            self._timetable.remove(watch.name, self._outbox.settle(current, matches, self._clock.now()))

    async def _proceed(self, lease: str) -> bool:
        await self._leases.hold(lease)
        return not self._is_stopping

    def _record_of(self, match: Match) -> Article:
        """What is left of it, if the article was pruned meanwhile."""
        article = self._store.articles.get(match.article.id or "")
        return self._shown(article) if article else match.article
