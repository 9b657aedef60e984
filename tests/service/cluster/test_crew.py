from newsbeat.service.cluster import Checkout, Crew
from newsbeat.store import WorkerRecord


def enrol(store, clock, key, name):
    store.workers.enrol(WorkerRecord(id=key, name=name, release="1", seen=clock.now(), capacity=8, rules="r"), {})


def alive(crew):
    return {each.record.id: each.alive for each in crew.look()}


def test_silence_while_the_store_was_away_does_not_count(store, clock):
    crew = Crew(store.workers, Checkout({}), clock)
    enrol(store, clock, "lost before", "south")
    clock.seconds += 60
    enrol(store, clock, "working", "north")
    before = crew.look()
    clock.seconds += 600
    crew.excuse(before)
    assert alive(crew) == {"lost before": False, "working": True}
    clock.seconds += 21
    assert not alive(crew)["working"]


def test_a_lost_worker_is_forgotten_once_another_has_its_name(store, clock):
    crew = Crew(store.workers, Checkout({}), clock)
    enrol(store, clock, "first", "north")
    enrol(store, clock, "other", "south")
    clock.seconds += 60
    enrol(store, clock, "second", "north")
    crew.forget_the_long_lost(crew.look())
    assert alive(crew) == {"second": True, "other": False}
