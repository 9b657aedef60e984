"""Has the workers read the batches of a re-extraction."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from newsbeat._clock import Clock
from newsbeat._version import __version__
from newsbeat.errors import BrokerError
from newsbeat.reextract.rereading import Batch, Readers, Reread
from newsbeat.service.cluster._broker import Broker
from newsbeat.service.cluster._registry import Member, WorkerRegistry
from newsbeat.service.cluster._tasks import BATCH_TASK, MALFORMED, batch_task, read_answer
from newsbeat.sites import BrokerAddress, Site

_BATCHES_EACH = 2  # so that a worker has the next at hand, and its rounds still get their turn
_LOOK_EVERY = 1.0
_ANSWER_DUE = 30.0


class WorkerReaders:
    """What no worker can read goes to `local`."""

    def __init__(
        self,
        address: BrokerAddress,
        registry: WorkerRegistry,
        local: Readers,
        tell: Callable[[str], None],
        clock: Clock,
    ) -> None:
        self._broker, self._registry, self._local, self._tell, self._clock = (
            Broker(address),
            registry,
            local,
            tell,
            clock,
        )
        self._members, self._looked = registry.look(), clock.monotonic()
        self._failed: set[str] = set()  # workers that are asked no more
        self._broker_failed = False
        self._loads = Counter[str]()
        self.workers = len(self._ready())
        self.width = max(self.workers, local.width)
        self._seats = asyncio.Semaphore(_BATCHES_EACH * max(self.workers, 1))

    def able(self, site: str) -> list[Member]:
        return [each for each in self._ready() if site not in each.differences]

    async def read(self, site: Site, batch: Batch) -> list[Reread | None] | None:
        async with self._seats:
            while able := self.able(site.name):
                if results := await self._ask(min(able, key=lambda each: self._loads[each.record.id]), site, batch):
                    return results
        return await self._local.read(site, batch)

    async def aclose(self) -> None:
        await self._broker.aclose()

    def _ready(self) -> list[Member]:
        if self._clock.monotonic() - self._looked > _LOOK_EVERY:
            self._members, self._looked = self._registry.look(), self._clock.monotonic()
        ready = (each for each in self._members if each.is_ready and each.record.release == __version__)
        return [] if self._broker_failed else [each for each in ready if each.record.id not in self._failed]

    async def _ask(self, member: Member, site: Site, batch: Batch) -> list[Reread | None] | None:
        worker, receipt = member.record.id, secrets.token_hex(8)
        self._loads[worker] += 1
        try:
            await self._broker.send(worker, BATCH_TASK, batch_task(receipt, site, batch))
            if (results := await self._answer(worker, receipt)) and len(results) == len(batch):
                return results
            if worker not in self._failed and not self._broker_failed:
                self._failed.add(worker)
                self._tell(f"Worker {member.record.name} does not answer. Its pages are read elsewhere.")
        except BrokerError as error:
            if not self._broker_failed:
                self._broker_failed = True
                self._tell(f"{error}\nThe remaining pages are read on this machine.")
        finally:
            self._loads[worker] -= 1
        return None

    async def _answer(self, worker: str, receipt: str) -> list[Reread | None] | None:
        due = self._clock.monotonic() + _ANSWER_DUE
        while self._clock.monotonic() < due and any(each.record.id == worker for each in self._ready()):
            with suppress(*MALFORMED):
                if answer := await self._broker.answer_to(receipt):
                    return read_answer(answer)
        return None
