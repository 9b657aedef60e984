from contextlib import closing
from datetime import UTC, datetime, timedelta

from newsbeat._structs import replace
from newsbeat.store import WorkerRecord, open_store

from support.clock import START


def test_a_worker_is_known_with_its_sites_from_enrolling_until_it_is_forgotten(address):
    record = WorkerRecord(id="a/1", name="a", release="1", seen=START, capacity=2, rules="first")
    with closing(open_store(address)) as store:
        workers = store.workers
        assert not workers.update(record) and workers.each() == []
        workers.enrol(record, {"zürich.daily": "1f"})
        assert workers.update(busy := replace(record, turns=("zürich.daily",), listening=False))
        assert (workers.each(), workers.sites("a/1", "first")) == ([busy], {"zürich.daily": "1f"})
        workers.enrol(replace(record, rules="second"), {})
        assert (workers.sites("a/1", "first"), workers.sites("a/1", "second")) == (None, {})
        workers.forget("a/1")
        assert (workers.each(), workers.sites("a/1", "second")) == ([], None)
        assert abs(workers.time() - datetime.now(UTC)) < timedelta(minutes=1)
