from newsbeat.service.cluster import ConfigHashes, WorkerRegistry
from newsbeat.store import WorkerRecord


def enrol(store, clock, key, name):
    store.workers.enrol(WorkerRecord(id=key, name=name, release="1", seen=clock.now(), capacity=8, rules="r"), {})


def alive(registry):
    return {each.record.id: each.alive for each in registry.look()}


def test_silence_while_the_store_was_away_does_not_count(store, clock):
    registry = WorkerRegistry(store.workers, ConfigHashes({}), clock)
    enrol(store, clock, "lost before", "south")
    clock.seconds += 60
    enrol(store, clock, "working", "north")
    before = registry.look()
    clock.seconds += 600
    registry.excuse(before)
    assert alive(registry) == {"lost before": False, "working": True}
    clock.seconds += 21
    assert not alive(registry)["working"]


def test_a_lost_worker_is_forgotten_once_another_has_its_name(store, clock):
    registry = WorkerRegistry(store.workers, ConfigHashes({}), clock)
    enrol(store, clock, "first", "north")
    enrol(store, clock, "other", "south")
    clock.seconds += 60
    enrol(store, clock, "second", "north")
    registry.forget_the_long_lost(registry.look())
    assert alive(registry) == {"second": True, "other": False}
