import sqlite3
from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families

from newsbeat.schedule.heartbeat import Heartbeat
from newsbeat.store import WorkerRecord
from newsbeat.web import _monitoring

from support.archive import add, story
from support.clock import START
from support.served import ill_site


def metrics(served):
    samples = [
        each for family in text_string_to_metric_families(served.get("/metrics").text) for each in family.samples
    ]
    assert all(each.name.startswith("newsbeat_") for each in samples)
    return {" ".join([each.name.removeprefix("newsbeat_"), *each.labels.values()]): each.value for each in samples}


def test_health_fails_while_the_schedule_does_not_tick(serve, clock):
    served = serve(schedule=(heartbeat := Heartbeat(0)))
    assert served.get("/healthz").json() == {"status": "ok", "problems": []}
    clock.seconds = 90
    answer = served.get("/healthz")
    assert answer.status == 503 and "for 90 seconds" in answer.json()["problems"][0]
    assert metrics(served)["schedule_stalled"] == 1
    heartbeat.tick(90, 0, 0)
    assert served.get("/healthz").status == 200


def test_only_a_caller_with_the_token_is_told_why(serve):
    served = serve(token="t" * 16)
    (served.home / "newsbeat.db").write_text("not a database" * 100)
    assert served.get("/healthz").json() == {"status": "failing", "problems": []}
    assert "is damaged" in served.get("/healthz", {"Authorization": f"Bearer {'t' * 16}"}).text


def test_health_does_not_wait_for_a_locked_store(served, monkeypatch):
    monkeypatch.setattr(_monitoring, "_STORE_TIMEOUT", 0.1)
    with closing(sqlite3.connect(served.home / "newsbeat.db", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "has not answered" in served.get("/healthz").json()["problems"][0]


def test_metrics_tell_of_sites_and_articles(served):
    ill_site(served, "daily")
    served.site("weekly", rules="paused = true")
    add(served.store, story("a"), story("b"))
    expected = {"sites ok": 1, "sites degraded": 1, "sites failing": 0, "sites_paused": 1, "articles": 2, "store_up": 1}
    expected |= {"site_troubles daily": 1, "site_last_success_timestamp_seconds daily": START.timestamp()}
    assert metrics(served).items() >= expected.items()


def test_the_records_of_many_sites_are_read_only_now_and_then(served, clock):
    for number in range(100):
        (served.home / "sites" / f"s{number}.toml").write_text('start = ["https://example.org/"]')
    served.site("daily")
    metrics(served)
    ill_site(served, "daily")
    assert metrics(served)["sites degraded"] == 0
    clock.seconds += 2
    assert metrics(served)["sites degraded"] == 1


def test_the_schedule_s_metrics_outlast_the_store(serve):
    served = serve(schedule=Heartbeat(0))
    (served.home / "newsbeat.db").write_text("not a database" * 100)
    assert metrics(served).items() >= {"store_up": 0, "rounds_total ok": 0}.items()


def test_workers_are_counted_by_state(serve, mongodb):
    served = serve(f'store = "{mongodb}"\nbroker = "redis://127.0.0.1/0"')
    workers = served.store.workers
    for name, seen in (("here", workers.time()), ("gone", workers.time().replace(year=2020, day=1))):
        workers.enrol(WorkerRecord(id=name, name=name, release="1", seen=seen, capacity=1, rules=""), {})
    assert metrics(served).items() >= {"workers ok": 1, "workers lost": 1, "workers no_broker": 0}.items()
