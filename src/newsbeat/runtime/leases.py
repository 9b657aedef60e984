"""Holds sites and hosts through the store, so that collectors in other processes keep off them."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat.errors import StoreError
from newsbeat.store import Claim, Lease, Leases

OUTBOX = "outbox"  # the lease of whoever sends alerts
TERM = timedelta(seconds=15)
_HALF_TERM = TERM / 2
_RENEW_EVERY = 4.0
_POLL_EVERY = 0.1
_LONGEST_JOB = timedelta(seconds=4)
_LONGEST_REST = 24 * 3600.0


def new_holder() -> str:
    return f"{_process_table()}/{os.getpid()}/{secrets.token_hex(4)}"


def is_dead(holder: str) -> bool:
    """False where it cannot be known. The lease then simply expires."""
    table, _, rest = holder.partition("/")
    process = rest.partition("/")[0]
    if not table or table != _process_table() or not process.isdigit():
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _process_table() -> str:
    """The same for processes that can see each other's ids: one boot of one Linux machine, and one container."""
    try:
        return (
            f"{Path('/proc/sys/kernel/random/boot_id').read_text().strip()}:{Path('/proc/self/ns/pid').stat().st_ino}"
        )
    except OSError:
        return ""


class SiteLostError(Exception):
    """This process stood still for so long that another took the site."""


class Leaseholder:
    """Also the fetcher's HostGate.

    A host is let go as soon as it lies unused, even in mid-round, and now and then while in use. So no process
    waits for one host while it keeps another idle, and two can never wait for each other.
    """

    def __init__(self, leases: Leases, clock: Clock) -> None:
        self._leases, self._clock, self._holder = leases, clock, new_holder()
        self._held: dict[str, datetime] = {}  # with the time at which each was taken
        self._idle: dict[str, datetime] = {}  # held and unused, with the time at which each may next be asked
        self._wanted: set[str] = set()
        self._claims: dict[str, Claim] = {}  # made for tasks that have not yet woken
        self._keepers: dict[str, asyncio.Task[object]] = {}  # the tasks to stop if these sites are lost
        self._releasing: asyncio.Handle | None = None
        self._renewed = clock.now()

    async def hold_site(self, name: str) -> None:
        """Returns once the site is ours: at once, if it still is."""
        self._idle.pop(f"site:{name}", None)  # left there if the store failed as it was let go
        await self._hold(f"site:{name}")

    @contextmanager
    def until_lost(self, name: str) -> Iterator[None]:
        """If another process takes the site, the block is cancelled and raises SiteLostError.

        `hold_site` and `enter` do not return inside it once that has happened.
        """
        key, task = f"site:{name}", asyncio.current_task()
        assert task is not None
        self._keepers[key] = task
        try:
            yield
        except BaseException as error:
            if key not in self._keepers and task.uncancel() == 0:
                raise SiteLostError from error
            raise
        finally:
            self._keepers.pop(key, None)

    def release_site(self, name: str) -> None:
        self._idle[f"site:{name}"] = self._clock.now()
        self._releasing = self._releasing or asyncio.get_running_loop().call_soon(self._release_together)

    async def hold(self, key: str) -> None:
        """Returns once the lease is ours: at once, if it still is."""
        self._idle.pop(key, None)
        await self._hold(key)

    def release(self, key: str) -> None:
        self._idle[key] = self._clock.now()
        self._release_idle()

    @asynccontextmanager
    async def holding(self, key: str) -> AsyncIterator[None]:
        """For one task of this process at a time."""
        await self.hold(key)
        try:
            yield
        finally:
            self.release(key)

    async def enter(self, host: str, delay: float) -> float:
        key = f"host:{host}"
        if key in self._idle and (now := self._clock.now()) - self._held.get(key, now) > _LONGEST_JOB:
            self._release_idle()
            await self._clock.sleep(2 * _POLL_EVERY)  # another collector may be waiting for it
        self._idle.pop(key, None)
        before = await self._hold(key)
        if before is None or before.holder == self._holder:
            return 0.0
        if before.holder is not None:
            return delay  # it expired, so nobody knows when the last request was
        return min((before.until - self._clock.now()).total_seconds(), _LONGEST_REST)

    def leave(self, host: str, rest: float) -> None:
        key = f"host:{host}"
        self._idle[key] = self._clock.now() + timedelta(seconds=min(rest, _LONGEST_REST))

    async def keep_renewing(self) -> None:
        while True:
            await self._clock.sleep(_RENEW_EVERY)
            self._release_idle()
            self._renew()

    def release_all(self) -> None:
        if self._releasing:
            self._releasing.cancel()
        self._idle = dict.fromkeys(self._held, self._clock.now()) | self._idle
        self._release_idle()

    def _release_together(self) -> None:
        self._releasing = None
        with suppress(StoreError):  # they go with the next release, or expire
            self._release_idle()

    def _release_idle(self) -> None:
        self._leases.release(self._holder, self._idle)
        for key in self._idle:
            self._held.pop(key, None)
        self._idle = {}

    def _renew(self) -> None:
        now = self._clock.now()
        kept = self._leases.renew(self._holder, now + TERM) if self._held else set()
        for key in self._held.keys() - kept:
            del self._held[key]
            if keeper := self._keepers.pop(key, None):
                keeper.cancel()
        # The store may have granted a claim whose answer never arrived.
        self._idle |= dict.fromkeys(kept - self._held.keys(), now)
        self._renewed = now

    async def _hold(self, key: str) -> Lease | None:
        """Waits for the lease. Gives it as it stood before, unless it was ours already."""
        if abs(self._clock.now() - self._renewed) > _HALF_TERM:
            self._renew()  # this process was suspended or cut off from the store, and may have lost what it held
            await asyncio.sleep(0)  # if so, its round ends here
        while key not in self._held:
            if (claim := await self._claim(key)) is None:
                continue
            if claim.won:
                return claim.before
            now = self._clock.now()
            assert claim.before is not None and claim.before.holder is not None
            if is_dead(claim.before.holder):
                self._leases.renew(claim.before.holder, now)
            elif claim.before.until > now + 2 * TERM:  # the clock was set back
                self._leases.renew(claim.before.holder, now + TERM)
            else:
                await self._clock.sleep(_POLL_EVERY)
        return None

    async def _claim(self, key: str) -> Claim | None:
        """The claims of one turn of the loop are made together. None if another task wanted the same lease."""
        self._wanted.add(key)
        try:
            await asyncio.sleep(0)
        except asyncio.CancelledError:
            self._wanted.discard(key)
            if (claim := self._claims.pop(key, None)) and claim.won:
                self._idle[key] = claim.before.until if claim.before else self._clock.now()
            raise
        if key in self._wanted:
            keys, self._wanted, now = self._wanted, set(), self._clock.now()
            self._claims |= (claims := self._leases.claim(keys, self._holder, now, now + TERM))
            self._held |= {each: now for each, claim in claims.items() if claim.won}
            for each in keys:
                self._idle.pop(each, None)
        return self._claims.pop(key, None)


@asynccontextmanager
async def open_leases(leases: Leases, clock: Clock) -> AsyncIterator[Leaseholder]:
    """What it holds is renewed meanwhile, and let go at the end."""
    holder = Leaseholder(leases, clock)
    renewing = asyncio.create_task(_keep_renewing(holder))
    try:
        yield holder
    finally:
        renewing.cancel()
        with suppress(StoreError):  # they expire by themselves
            holder.release_all()
        await asyncio.wait([renewing])


async def _keep_renewing(holder: Leaseholder) -> None:
    while True:
        with suppress(StoreError):  # its users meet the same error, and tell of it
            await holder.keep_renewing()
