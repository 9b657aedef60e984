import asyncio
from collections import Counter
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.schedule.due_queue import Job
from newsbeat.service import cluster
from newsbeat.service.cluster import ConfigHashes, Member
from newsbeat.service.cluster._dispatcher import Placing
from newsbeat.sites import BrokerAddress, Site
from newsbeat.store import WorkerRecord

from support.clock import START

SITES = {f"site{n}": Site(name=f"site{n}", start=(f"http://site{n}.example/",)) for n in range(60)}


def record_of(name, capacity=100):
    return WorkerRecord(
        id=name, name=name, release="1", seen=START, capacity=capacity, rules=ConfigHashes(SITES).of_all
    )


def placed(members, sites=SITES):
    placing = Placing(members, {}, ())
    return [(each := placing.place(site, same_rules_only=False)) and each.record.id for site in sites.values()]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=5))
def test_every_turn_is_placed_while_there_is_room_and_none_beyond(capacities):
    loads = Counter(placed([Member(record_of(str(n), each), True, {}) for n, each in enumerate(capacities)]))
    assert all(loads[str(n)] <= each for n, each in enumerate(capacities))
    assert loads[None] == max(0, len(SITES) - sum(capacities))


def test_sites_spread_evenly_and_a_new_worker_moves_only_those_that_it_takes():
    members = [Member(record_of(name), True, {}) for name in "abc"]
    assert max(Counter(placed(members)).values()) <= 25
    homes = [(placed(members[:2], {name: site}), placed(members, {name: site})) for name, site in SITES.items()]
    assert all(after in (before, ["c"]) for before, after in homes)


def test_a_site_goes_to_the_worker_that_has_it_in_hand_else_to_one_with_its_rules():
    stale, fresh = Member(record_of("stale"), True, dict.fromkeys(SITES, "other")), Member(record_of("fresh"), True, {})
    stale = replace(stale, record=replace(stale.record, turns=("site0",)))
    assert placed([stale, fresh]) == ["stale"] + ["fresh"] * 59


async def test_a_task_that_the_broker_lost_is_sent_again_and_queues_never_pile_up(store, clock, valkey):
    from newsbeat.service.cluster._broker import queue_of

    async def pass_time(seconds):
        until, lengths = clock.seconds + seconds, []
        while clock.seconds < until:
            store.workers.update(replace(record, seen=clock.now()))
            lengths.append(client.llen(queue_of("deaf")))
            await asyncio.sleep(0)
        return lengths

    told, record = [], record_of("deaf")
    store.workers.enrol(record, {})
    dispatcher = cluster.Dispatcher(
        BrokerAddress("broker", valkey.address), store.workers, SimpleNamespace(tell=told.append), clock
    )
    dispatcher.set_sites(SITES)
    tasks = [asyncio.create_task(dispatcher.perform(Job(site, False, (None, None)))) for site in SITES.values()]
    tasks.append(asyncio.create_task(dispatcher.run(lambda room: None)))
    with valkey.client() as client:
        await pass_time(1)
        client.flushall()
        lengths = await pass_time(65)
    assert not any(each.done() for each in tasks)
    for each in tasks:
        each.cancel()
    await asyncio.wait(tasks)
    assert (lengths[0], lengths[-1], max(lengths)) == (0, 1, 1)
    assert sum("sent again" in line for line in told) == 1
