import asyncio
import subprocess
import sys
from datetime import timedelta

import pytest

from newsbeat.runtime.leases import Leaseholder, SiteLostError, is_dead, new_holder


async def test_the_next_holder_waits_out_what_is_left_of_the_delay(store, clock):
    first, second = Leaseholder(store.leases, clock), Leaseholder(store.leases, clock)
    assert await first.enter("example.org", 5) == 0
    first.leave("example.org", 5)
    clock.seconds += 2
    first.release_all()
    assert await second.enter("example.org", 1) == 3


async def test_a_silent_holder_s_host_is_taken_after_fifteen_seconds_and_one_delay(store, clock):
    await Leaseholder(store.leases, clock).enter("example.org", 1)
    assert await Leaseholder(store.leases, clock).enter("example.org", 2) == 2
    assert clock.seconds == pytest.approx(15, abs=0.2)


async def test_a_holder_that_was_suspended_finds_that_it_must_wait_again(store, clock):
    sleeper, other = Leaseholder(store.leases, clock), Leaseholder(store.leases, clock)
    await sleeper.hold_site("daily")
    await other.hold_site("daily")
    taken = clock.seconds
    await sleeper.hold_site("daily")
    assert clock.seconds - taken == pytest.approx(15, abs=0.2)


async def test_renewing_keeps_a_site_and_lets_an_unused_host_go(store, clock):
    holder = Leaseholder(store.leases, clock)
    await holder.hold_site("daily")
    await holder.enter("example.org", 1)
    holder.leave("example.org", 1)
    renewing = asyncio.create_task(holder.keep_renewing())
    for _ in range(20):
        await asyncio.sleep(0)
    renewing.cancel()
    won = [
        each.won
        for each in store.leases.claim(["site:daily", "host:example.org"], "other", clock.now(), clock.now()).values()
    ]
    assert clock.seconds > 60 and won == [False, True]


async def test_a_lease_from_before_the_clock_was_set_back_still_ends(store, clock):
    store.leases.claim(["site:daily"], "other", clock.now(), clock.now() + timedelta(days=1))
    await Leaseholder(store.leases, clock).hold_site("daily")
    assert clock.seconds < 16


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a dead holder's lease just expires")
def test_a_holder_on_this_machine_is_known_to_have_died():
    program = "from newsbeat.runtime.leases import new_holder; print(new_holder())"
    gone = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.strip()
    assert is_dead(gone) and not is_dead(new_holder()) and not is_dead("another-machine" + gone)


async def test_a_host_in_steady_use_is_offered_to_others_now_and_then(store, clock):
    busy = Leaseholder(store.leases, clock)
    await busy.enter("example.org", 1)
    clock.seconds += 5
    busy.leave("example.org", 1)
    again = asyncio.create_task(busy.enter("example.org", 1))
    await asyncio.sleep(0)
    assert store.leases.claim(["host:example.org"], "other", clock.now(), clock.now())["host:example.org"].won
    await again


async def test_work_on_a_site_ends_as_soon_as_another_is_found_to_have_taken_it(store, clock):
    sleeper, other = Leaseholder(store.leases, clock), Leaseholder(store.leases, clock)
    with pytest.raises(SiteLostError), sleeper.until_lost("daily"):
        await sleeper.hold_site("daily")
        await other.hold_site("daily")
        other.release_all()
        await sleeper.enter("example.org", 1)
    assert not asyncio.current_task().cancelling()


async def test_a_long_stop_costs_nothing_if_nobody_took_the_site(store, clock):
    sleeper = Leaseholder(store.leases, clock)
    with sleeper.until_lost("daily"):
        await sleeper.hold_site("daily")
        clock.seconds += 3600
        await sleeper.hold_site("daily")
    assert not store.leases.claim(["site:daily"], "other", clock.now(), clock.now())["site:daily"].won


async def test_a_lease_that_was_granted_without_an_answer_is_given_back(store, clock):
    holder = Leaseholder(store.leases, clock)
    await holder.hold_site("daily")
    store.leases.claim(["site:weekly"], holder._holder, clock.now(), clock.now() + timedelta(seconds=15))
    renewing = asyncio.create_task(holder.keep_renewing())
    for _ in range(5):
        await asyncio.sleep(0)
    renewing.cancel()
    assert store.leases.claim(["site:weekly"], "other", clock.now(), clock.now())["site:weekly"].won
