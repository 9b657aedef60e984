"""Hands jobs to workers, and sees from their reports which are over. It reads one record a worker, none a job."""

import asyncio
import math
import secrets
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass
from hashlib import blake2b

from newsbeat._clock import Clock
from newsbeat.errors import BrokerError, StoreError
from newsbeat.runtime.progress import Progress
from newsbeat.schedule.due_queue import Job
from newsbeat.service.cluster._broker import Broker
from newsbeat.service.cluster._registry import ConfigHashes, Member, WorkerRegistry, is_collected
from newsbeat.service.cluster._report import WorkerChanges
from newsbeat.service.cluster._tasks import JOBS_TASK, jobs_task
from newsbeat.service.journal import Journal
from newsbeat.sites import BrokerAddress, Site
from newsbeat.store import Workers
from newsbeat.urls.addresses import host_of

_SLACK = 1.25  # times its fair part, up to which a worker gets the sites that are usually its own

_TICK = 0.1
_BUSY_LOOK, _IDLE_LOOK = 0.2, 1.0
_RECEIPT_DUE = 10.0  # seconds, after which a task counts as lost
_DOUBT = 60.0  # for which others are then preferred to its worker
_CATCHING_UP = 15.0  # after an edit here, for which that site waits for a worker that has it too
_PARKED_A_SECOND = 5000  # that are tried again


class Placing:
    """A host keeps to one worker, which then has its robots.txt, cookies and pace at hand.

    `given` has the sites that were sent to each worker, which its report may not show yet. `doubted` are the ids of
    workers that let a task lie.
    """

    def __init__(self, members: Iterable[Member], given: Mapping[str, set[str]], doubted: Collection[str]) -> None:
        self._members, self._doubted = [each for each in members if each.is_ready], doubted
        hands = {each.record.id: {*each.record.turns, *given.get(each.record.id, ())} for each in self._members}
        self._holders = {site: each for each in self._members for site in hands[each.record.id]}
        self._loads = {key: len(sites) for key, sites in hands.items()}
        self.capacity = sum(each.record.capacity for each in self._members)

    @property
    def has_room(self) -> bool:
        return any(map(self._has_room, self._members))

    def anyone_can_collect(self, site: str) -> bool:
        return any(each.can_collect(site) for each in self._members)

    def place(self, site: Site, *, same_rules_only: bool) -> Member | None:
        """None if no worker that could take it has room."""
        name = site.name
        if (holder := self._holders.get(name)) and holder.can_collect(name) and holder.record.id not in self._doubted:
            return holder  # another would only wait for its lease
        able = [each for each in self._members if each.can_collect(name) and self._has_room(each)]
        able = [each for each in able if each.record.id not in self._doubted] or able
        able = [each for each in able if name not in each.differences] or ([] if same_rules_only else able)
        if not able:
            return None
        fullness = (sum(self._loads[each.record.id] for each in able) + 1) / sum(each.record.capacity for each in able)
        light = (each for each in able if self._loads[each.record.id] < _SLACK * fullness * each.record.capacity)
        host = host_of(site.start[0])
        chosen = max(light, key=lambda each: blake2b(f"{host} {each.record.name}".encode(), digest_size=8).digest())
        self._loads[chosen.record.id] += 1
        return chosen

    def _has_room(self, member: Member) -> bool:
        return self._loads[member.record.id] < member.record.capacity


@dataclass(slots=True, eq=False)
class _Assignment:
    job: Job
    over: asyncio.Event
    progress: Progress


@dataclass(slots=True)
class _Task:
    worker: str
    assignments: list[_Assignment]
    sent: float
    arrived: bool = False


class Dispatcher:
    def __init__(self, address: BrokerAddress, workers: Workers, journal: Journal, clock: Clock) -> None:
        self._broker, self._journal, self._clock = Broker(address), journal, clock
        self._hashes = ConfigHashes({})
        self._registry, self._roll = (
            WorkerRegistry(workers, self._hashes, clock),
            WorkerChanges(journal.tell, clock.monotonic()),
        )
        self._members: list[Member] = []
        self._waiting = deque[_Assignment]()
        self._parked: list[_Assignment] = []  # no worker could take these, and they must not keep others waiting
        self._out: dict[str, _Task] = {}  # by receipt
        self._doubted: dict[str, float] = {}  # workers, and until when
        self._edited: dict[str, float] = {}  # sites, and when
        self._unwanted: set[str] = set()  # sites of which it was told that no worker has them
        self._looked = self._unparked = -math.inf
        self._store_failed, self._broker_fault = False, ""

    def set_sites(self, sites: Mapping[str, Site]) -> None:
        before, now = self._hashes.by_site, self._clock.monotonic()
        self._hashes.take(sites)
        self._edited = {name: at for name, at in self._edited.items() if now - at < _CATCHING_UP}
        self._edited |= {name: now for name, _ in self._hashes.by_site.items() - before.items() if before}
        self._looked = -math.inf

    async def perform(self, job: Job, progress: Progress | None = None) -> None:
        """Returns when a worker has seen the job through, however many it takes."""
        self._waiting.append(assignment := _Assignment(job, asyncio.Event(), progress or Progress(job.site.name)))
        await assignment.over.wait()

    async def run(self, set_room: Callable[[int], None]) -> None:
        """Until it is cancelled. `set_room` is told how many jobs should be under way at most."""
        async with aclosing(self._broker):
            while True:
                pause = _TICK if await self._step() else _IDLE_LOOK
                set_room(sum(each.record.capacity for each in self._members if each.is_ready) + len(self._parked))
                await self._clock.sleep(pause)

    async def _step(self) -> bool:
        try:
            if self._clock.monotonic() - self._looked >= (_BUSY_LOOK if self._out else _IDLE_LOOK):
                await self._look()
            await self._hand_out()
        except StoreError as error:
            self._store_failed = True
            self._journal.store_failed(error)
        except BrokerError as error:
            if str(error) != self._broker_fault:
                self._journal.tell(f"{error}\nRounds wait until the broker works.")
            self._broker_fault = str(error)
        else:
            return True
        return False

    async def _look(self) -> None:
        if self._store_failed:
            self._registry.excuse(self._members)
        now, self._members = self._clock.monotonic(), self._registry.look()
        self._looked = now
        self._registry.forget_the_long_lost(self._members)
        if self._store_failed:
            self._store_failed = False
            self._journal.store_works()
        alive = {each.record.id: each for each in self._members if each.alive}
        self._doubted = {key: until for key, until in self._doubted.items() if key in alive}
        for worker in {*self._roll.note(self._members, now), *self._settle(alive, now)}:
            with suppress(BrokerError):  # so that no queue ever holds more than its worker has room for
                await self._broker.empty_queue(worker)

    def _settle(self, alive: Mapping[str, Member], now: float) -> set[str]:
        """Ends the jobs that are over, and takes back those that are lost. Gives the workers that lost any."""
        hands, losers = {key: set(each.record.turns) for key, each in alive.items()}, set()
        for receipt, task in list(self._out.items()):
            member = alive.get(task.worker)
            if member and not task.arrived and receipt in member.record.receipts:
                task.arrived = True
                self._doubted.pop(task.worker, None)
            if member and task.arrived:
                task.assignments = [
                    each for each in task.assignments if self._goes_on(each, member, hands[task.worker])
                ]
            elif member is None or now - task.sent > _RECEIPT_DUE:
                self._waiting.extendleft(reversed(task.assignments))
                task.assignments = []
                losers.add(task.worker)
                if member:
                    self._doubt(member, now)
            if not task.assignments:
                del self._out[receipt]
        return losers

    def _goes_on(self, assignment: _Assignment, member: Member, in_hand: set[str]) -> bool:
        if (name := assignment.job.site.name) in in_hand:
            assignment.progress.stage = "on_worker"
            return True
        if member.can_collect(name):
            assignment.over.set()
        else:
            self._waiting.appendleft(assignment)
        return False

    def _doubt(self, member: Member, now: float) -> None:
        if member.record.id not in self._doubted:
            advice = f"If that goes on, check that its broker is {self._broker.name}"
            self._journal.tell(f"Worker {member.record.name} did not take its rounds, so they are sent again. {advice}")
        self._doubted[member.record.id] = now + _DOUBT

    async def _hand_out(self) -> None:
        now = self._clock.monotonic()
        if now - self._unparked > max(_IDLE_LOOK, len(self._parked) / _PARKED_A_SECOND):
            self._waiting.extendleft(reversed(self._parked))
            self._parked, self._unparked = [], now
        batches = self._batches(now) if self._waiting else {}
        try:
            for worker, assignments in list(batches.items()):
                receipt = secrets.token_hex(5)
                await self._broker.send(worker, JOBS_TASK, jobs_task(receipt, (each.job for each in assignments)))
                self._out[receipt] = _Task(worker, batches.pop(worker), self._clock.monotonic())
                if self._broker_fault:
                    self._broker_fault = ""
                    self._journal.tell("The broker works again.")
        finally:
            self._waiting.extendleft(each for assignments in batches.values() for each in reversed(assignments))

    def _batches(self, now: float) -> dict[str, list[_Assignment]]:
        given, batches, unwanted = defaultdict[str, set[str]](set), defaultdict[str, list[_Assignment]](list), []
        for task in self._out.values():
            given[task.worker].update(each.job.site.name for each in task.assignments)
        placing = Placing(self._members, given, [key for key, until in self._doubted.items() if until > now])
        while self._waiting and placing.has_room:
            assignment = self._waiting.popleft()
            name, assignment.progress.stage = assignment.job.site.name, "queued"
            fresh = now - self._edited.get(name, -math.inf) < _CATCHING_UP
            if not is_collected(self._hashes.by_site.get(name)):  # removed or paused while it waited
                assignment.over.set()
            elif member := placing.place(assignment.job.site, same_rules_only=fresh):
                batches[member.record.id].append(assignment)
                self._unwanted.discard(name)
            else:
                self._parked.append(assignment)
                if not (fresh or name in self._unwanted or placing.anyone_can_collect(name)):
                    unwanted.append(name)
        self._tell_of_unwanted(unwanted)
        return batches

    def _tell_of_unwanted(self, names: list[str]) -> None:
        if names:
            self._unwanted.update(names)
            which = names[0] + (f" and {len(names) - 1:,} more" if names[1:] else "")
            self._journal.tell(f"{which}: missing, paused or broken on every worker. Update their sites/ folders.")
