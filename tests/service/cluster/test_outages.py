import signal
import time

from support.servers import Mongod
from support.web import eventually


def test_the_sites_of_a_killed_and_of_a_stalled_machine_are_taken_over_politely(cluster, new_paper):
    papers, heir_home = {name: new_paper(6) for name in ("killed", "stalled")}, cluster.new_home()
    workers = {}
    for name, paper in papers.items():
        for each in (cluster.home, heir_home, home := cluster.new_home()):
            each.site(name, paper.url, "delay = 0.5\nevery = 3600")
        workers[name] = cluster.worker(name, home=home, skew=0)
    cluster.home.site("queued", (queued := new_paper(1)).url)
    run = cluster.run()
    eventually(lambda: all(paper.reports_asked for paper in papers.values()))
    time.sleep(0.2)  # into the delay before the next request
    workers["killed"].end(signal.SIGKILL)
    workers["stalled"].process.send_signal(signal.SIGSTOP)
    heir_home.site("queued", queued.url)
    cluster.worker("heir", home=heir_home, skew=-300)
    eventually(lambda: all(cluster.store.sites.get(name).last_round for name in papers), 60)
    assert "Worker killed is lost" in run.log and cluster.stored() == 13
    assert {each["name"]: each["state"] for each in cluster.status()["workers"]}["killed"] == "lost"

    record, asked = cluster.store.sites.get("stalled"), len(papers["stalled"].host.asked)
    workers["stalled"].process.send_signal(signal.SIGCONT)
    workers["stalled"].says("another took the round over")
    eventually(lambda: not cluster.record("stalled").turns)
    assert (cluster.store.sites.get("stalled"), len(papers["stalled"].host.asked)) == (record, asked)
    assert all(min(paper.host.gaps) > 0.49 for paper in papers.values())


def test_rounds_go_on_after_the_broker_was_flushed_and_after_it_was_away(cluster, valkey, new_paper):
    cluster.home.site("daily", (paper := new_paper(1)).url)
    worker, run = cluster.worker("first"), cluster.run()
    eventually(lambda: cluster.stored() == 1 and not cluster.record("first").turns)
    worker.process.send_signal(signal.SIGSTOP)
    time.sleep(1.5)  # the broker gives up the worker's wait for a task, so that one stays in the queue
    with valkey.client() as client:
        cluster.home.site("weekly", new_paper(1).url)
        client.flushall()
    worker.process.send_signal(signal.SIGCONT)
    paper.publish(1)
    eventually(lambda: cluster.stored() == 3)
    valkey.kill()
    worker.says("the broker does not answer")
    run.says("no worker that reaches the broker")
    valkey.start()
    paper.publish(1)
    eventually(lambda: cluster.stored() == 4)
    assert worker.log.count("does not answer") == worker.log.count("The broker works again") == 1
    valkey.kill()
    assert worker.end() == run.end() == 0


def test_rounds_go_on_after_the_store_was_away(new_cluster, valkey, tmp_path, new_paper):
    (tmp_path / "mongo").mkdir()
    mongod = Mongod(tmp_path / "mongo")
    try:
        with new_cluster(mongod.address(), valkey.address) as cluster:
            cluster.home.site("daily", (paper := new_paper(1)).url)
            worker, run = cluster.worker("first"), cluster.run()
            worker.says("daily: 1 new")
            mongod.stop()
            paper.publish(2)
            worker.says("MongoDB"), run.says("MongoDB")
            mongod.start()
            worker.says("daily: 2 new"), run.says("The store works again")
    finally:
        mongod.kill()
