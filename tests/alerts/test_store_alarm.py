import pytest

from newsbeat.alerts.store_alarm import StoreAlarm
from newsbeat.errors import StoreError
from newsbeat.health import faults_of, publish_unloaded, read_outage


@pytest.fixture
def alarm(tmp_path, clock):
    return StoreAlarm(tmp_path, clock)


def test_a_brief_failure_raises_no_alert(alarm, store, clock, tmp_path):
    alarm.failed(StoreError("locked"))
    assert read_outage(tmp_path).cause == "locked"
    clock.seconds += 60
    alarm.check(store, ())
    assert read_outage(tmp_path) is None and not store.messages.waiting()


@pytest.mark.parametrize("removed", [False, True])
def test_an_outage_lasts_until_the_site_that_met_it_is_stored_or_gone(alarm, store, clock, removed):
    for _ in range(2):
        alarm.failed(StoreError("full"), "daily")
        alarm.recorded("quiet")
        clock.seconds += 60
        alarm.check(store, ("daily", "quiet"))
    assert alarm.outage.lasting
    if not removed:
        alarm.recorded("daily")
    alarm.check(store, () if removed else ("daily",))
    assert alarm.outage is None and [each.kind for each in store.messages.waiting()] == ["alert", "all_clear"]


@pytest.mark.parametrize("content", [b"null", b"{", b"[1, 2, 3]", b"[1, 2, 3, 4]", b'{"a": 1}', b"\xff"])
def test_a_garbled_record_is_no_fault(tmp_path, clock, content):
    for name in (".outage", ".unloaded"):
        (tmp_path / name).write_bytes(content)
    faults = faults_of(tmp_path, {}, None, clock.now())
    assert not faults.files and not faults.of_all_sites


def test_what_a_killed_collector_could_not_load_expires(tmp_path, clock):
    publish_unloaded(tmp_path, {"daily": "no secret"}, None, clock.now())
    assert faults_of(tmp_path, {}, None, clock.now()).files == {"daily": "no secret"}
    clock.seconds += 120
    assert not faults_of(tmp_path, {}, None, clock.now()).files
