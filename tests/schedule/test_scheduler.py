import asyncio
from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.errors import StoreError
from newsbeat.schedule.intervals import after_round
from newsbeat.schedule.scheduler import Scheduler
from newsbeat.sites import Site
from newsbeat.store import RoundSummary


def site(name="daily", every=100.0, start="https://daily.example/", **settings):
    return Site(name=name, start=(start,), every=every, **settings)


class Desk:
    """A scheduler whose rounds only write their record."""

    def __init__(self, store, clock):
        self.records, self.clock, self.turns, self.troubles = store.sites, clock, [], []
        self.gate, self.broken, self.reads, self.task = asyncio.Event(), set(), 0, None
        self.gate.set()

    def get(self, name):
        self.reads += 1
        if "reading" in self.broken:
            raise StoreError("locked")
        return self.records.get(name)

    def start(self, *sites, **options):
        if self.task:
            self.task.cancel()
        self.scheduler = Scheduler(self, self.perform, self.troubles.append, self.clock, **options)
        self.set(*sites)
        self.task = asyncio.create_task(self.scheduler.run())

    def set(self, *sites):
        self.scheduler.set_sites({each.name: each for each in sites})

    async def perform(self, job):
        self.turns.append((job, round(self.clock.seconds)))
        await self.gate.wait()
        if "writing" in self.broken:
            raise StoreError("full")
        if job.rechecks_only:
            self.records.put(replace(self.records.get(job.site.name), next_recheck=None))
        else:
            self.write_round(job.site)

    def write_round(self, site):
        record, summary = self.records.get(site.name), RoundSummary(started=self.clock.now(), ended=self.clock.now())
        self.records.put(replace(record, last_round=summary, schedule=after_round(record.schedule, site, summary)))

    async def until(self, seconds):
        """Gives the times of all turns so far."""
        while self.clock.seconds < seconds:
            assert not self.task.done(), self.task.exception()
            await asyncio.sleep(0)
        return [moment for _, moment in self.turns]


@pytest.fixture
async def desk(store, clock):
    desk = Desk(store, clock)
    yield desk
    desk.task.cancel()
    await asyncio.wait([desk.task])


async def test_a_new_site_is_due_at_once_and_then_by_its_every(desk):
    desk.start(site())
    assert await desk.until(250) == [0, 100, 200]
    assert desk.scheduler.heartbeat.last_tick >= 249


async def test_a_restart_keeps_the_schedule(desk):
    desk.start(site())
    await desk.until(50)
    desk.start(site())
    assert await desk.until(150) == [0, 100]


async def test_a_changed_every_applies_at_once(desk):
    desk.start(site(every=1000.0))
    await desk.until(10)
    desk.set(site(every=30.0))
    assert await desk.until(70) == [0, 30, 60]


async def test_a_changed_address_is_tried_at_once(desk):
    desk.start(site())
    await desk.until(10)
    desk.set(site(start="https://daily.example/feed"))
    assert await desk.until(50) == [0, 10]


@pytest.mark.parametrize("every", [1000.0, "0 0 1 1 *"])
async def test_a_site_that_is_made_due_has_one_round_at_once(desk, every):
    desk.start(site(every=every))
    await desk.until(10)
    assert not desk.scheduler.has_round("daily")
    desk.scheduler.make_due("daily")
    desk.scheduler.make_due("daily")
    assert desk.scheduler.has_round("daily")
    assert await desk.until(50) == [0, 10] and not desk.scheduler.has_round("daily")


@pytest.mark.parametrize(("delay", "rounds"), [(1.0, 1), (2.0, 2)])
async def test_a_round_under_way_serves_unless_the_settings_have_changed(desk, delay, rounds):
    desk.gate.clear()
    desk.start(site())
    await desk.until(10)
    desk.set(site(delay=delay))
    desk.scheduler.make_due("daily")
    assert await desk.until(20) == [0] and desk.scheduler.has_round("daily")
    desk.gate.set()
    assert len(await desk.until(50)) == rounds


async def test_a_site_that_is_made_due_goes_before_those_that_wait(desk):
    desk.gate.clear()
    desk.start(*map(site, "abcd"), most_jobs=1)
    await desk.until(10)
    desk.scheduler.make_due("d")
    desk.gate.set()
    await desk.until(20)
    assert [job.site.name for job, _ in desk.turns] == list("adbc")


async def test_a_paused_or_removed_site_rests_until_it_is_back(desk):
    desk.start(site(paused=True), site("gone"))
    await desk.until(10)
    desk.set(site(paused=True))
    await desk.until(300)
    desk.set(site())
    await desk.until(310)
    assert [(job.site.name, moment) for job, moment in desk.turns] == [("gone", 0), ("daily", 300)]


async def test_rounds_of_one_site_never_overlap_even_if_it_is_removed_and_added(desk):
    desk.gate.clear()
    desk.start(site(every=1.0))
    await desk.until(5)
    desk.set()
    desk.set(site(every=2.0))
    assert await desk.until(10) == [0]
    desk.gate.set()
    assert await desk.until(13) == [0, 12]


async def test_only_so_many_rounds_are_in_flight_and_the_others_follow(desk):
    desk.gate.clear()
    desk.start(*map(site, "abcde"), most_jobs=2)
    assert len(await desk.until(5)) == 2
    desk.gate.set()
    assert len(await desk.until(10)) == 5


@pytest.mark.parametrize("jump", [-400 * 86400, -3600, 3600, 400 * 86400])
async def test_a_jump_of_the_clock_costs_one_round(desk, clock, jump):
    desk.start(site())
    await desk.until(50)
    clock.seconds += jump
    times = await desk.until(jump + 200)
    assert times == pytest.approx([0, jump + 50, jump + 150], abs=1)


async def test_a_round_of_another_process_counts(desk):
    desk.start(site())
    await desk.until(60)
    desk.write_round(site())
    assert await desk.until(200) == pytest.approx([0, 160], abs=1)


async def test_a_site_is_woken_for_its_rechecks(desk, store, clock):
    desk.write_round(site())
    store.sites.put(replace(store.sites.get("daily"), next_recheck=clock.now() + timedelta(seconds=40)))
    desk.start(site())
    assert await desk.until(150) == [40, 100]
    assert [job.rechecks_only for job, _ in desk.turns] == [True, False]


async def test_a_full_disk_is_told_and_waited_out(desk):
    desk.broken = {"writing"}
    desk.start(site(every=10.0))
    assert await desk.until(100) == pytest.approx([0, 10, 30, 70], abs=1)
    desk.broken = set()
    assert (await desk.until(145))[4:] == pytest.approx([130, 140], abs=1)
    assert len(desk.troubles) == 4


async def test_a_store_that_cannot_be_read_loses_no_site(desk):
    desk.broken = {"reading"}
    desk.start(site("a"), site("b"))
    assert not await desk.until(20) and desk.troubles
    desk.broken = set()
    assert len(await desk.until(25)) == 2


async def test_waiting_does_not_read_the_store(desk):
    desk.start(*(site(str(number), every=5000.0) for number in range(50)))
    await desk.until(5)
    desk.reads = 0
    await desk.until(600)
    assert desk.reads == 0


def stall(desk):
    return desk.scheduler.heartbeat.why_stalled(desk.clock.seconds)


async def test_a_schedule_with_nothing_due_has_not_stalled(desk):
    desk.start(site(every=5000.0), tick=30)
    await desk.until(4000)
    assert stall(desk) is None


async def test_a_round_that_never_ends_is_a_stall_once_its_time_is_long_past(desk):
    desk.gate.clear()
    desk.start(site(max_time=100.0))
    await desk.until(700)
    assert stall(desk) is None
    await desk.until(850)
    assert stall(desk) == "Rounds are due, and none has ended for 14 minutes. 1 in flight."
    desk.gate.set()
    await desk.until(860)
    assert stall(desk) is None


@pytest.mark.parametrize(("broken", "cause"), [("writing", "full"), ("reading", "locked")])
async def test_a_store_that_fails_every_round_is_a_stall_with_its_reason(desk, broken, cause):
    desk.broken.add(broken)
    desk.start(site(max_time=1.0))
    await desk.until(700)
    assert stall(desk).endswith(cause)
    desk.broken.clear()
    await desk.until(1100)
    assert stall(desk) is None


async def test_rounds_that_nobody_takes_are_a_stall(desk):
    desk.start(site(), most_jobs=0)
    await desk.until(700)
    assert stall(desk).endswith("No worker takes them.") and desk.scheduler.heartbeat.lag > 690
