import json
import os
import signal
import subprocess
import sys
import threading

from support.servers import Valkey
from support.web import Answer, eventually


def test_the_scheduler_fetches_nothing_and_says_so_until_a_worker_comes(cluster, valkey, new_paper):
    cluster.home.site("daily", (paper := new_paper(3)).url)
    run = cluster.run()
    run.says("There is no worker")
    assert "There is no worker" in cluster.home("status").stdout
    with valkey.client() as client:
        assert not paper.host.asked and not client.keys()
    worker = cluster.worker("first")
    worker.says("daily: 3 new")
    (report,) = cluster.status()["workers"]
    assert (report["name"], report["state"], report["rules_differ"]) == ("first", "ok", {})
    assert (worker.end(), cluster.status()["workers"]) == (0, [])
    run.says("Worker first has stopped")
    assert run.end() == 0


def test_it_is_a_celery_worker_that_takes_json_alone(cluster, valkey, new_paper):
    from celery import Celery

    from newsbeat.service.cluster._broker import queue_of

    cluster.home.site("daily", (paper := new_paper(2)).url)
    worker, queue = cluster.worker("first"), queue_of(cluster.record("first").id)
    celery = [sys.executable, "-m", "celery", "-b", valkey.address]
    ping = subprocess.run([*celery, "inspect", "ping", "-t", "3"], capture_output=True, text=True)
    assert "newsbeat@first: OK" in ping.stdout
    with Celery(broker=valkey.address, set_as_current=False) as app:
        jobs = [["daily", False, None, None], ["unknown", False, None, None]]
        app.send_task("newsbeat.turns", [{"receipt": "pickled", "turns": jobs}], queue=queue, serializer="pickle")
        app.send_task("newsbeat.turns", [{"turns": 7}], queue=queue)
        for receipt in ("once", "twice", "late"):
            app.send_task("newsbeat.turns", [{"receipt": receipt, "turns": jobs}], queue=queue)
            worker.says("daily: 2 new")
    eventually(lambda: (record := cluster.record("first")).receipts == ("once", "twice", "late") and not record.turns)
    assert paper.host.paths.count("/") == 1 and "could not be read" in worker.log
    subprocess.run([*celery, "control", "shutdown"], capture_output=True)
    assert worker.process.wait(10) == 0


def test_a_worker_takes_no_more_than_its_rounds_and_a_new_one_gets_the_rest(cluster, new_host):
    hosts, released = [new_host() for _ in range(10)], threading.Event()
    for number, host in enumerate(hosts):
        host.pages["/"] = lambda asked: released.wait(60) and "<p>Nothing yet"
        cluster.home.site(f"site{number}", host.url)
    cluster.worker("small", "--rounds", 3)
    cluster.run()
    eventually(lambda: len(cluster.record("small").turns) == 3)
    large = cluster.worker("large")
    eventually(lambda: all("/" in host.paths for host in hosts))
    eventually(lambda: [len(cluster.record(name).turns) for name in ("small", "large")] == [3, 7])
    assert large.end() == 0
    released.set()
    eventually(lambda: all(cluster.store.sites.get(f"site{number}").last_round for number in range(10)))


def test_a_site_goes_to_a_worker_that_has_it_and_status_names_the_differences(cluster, new_paper):
    papers, stale = {name: new_paper(1) for name in ("daily", "weekly", "monthly", "yearly")}, cluster.new_home()
    for name, paper in papers.items():
        cluster.home.site(name, paper.url)
    stale.site("daily", papers["daily"].url, '[fields]\ntopics = ".who"')
    stale.site("weekly", papers["weekly"].url, "paused = true")
    stale.site("monthly", papers["monthly"].url, "every = ")
    stale.site("retired", papers["yearly"].url)
    worker, run = cluster.worker("stale", "--rounds", 1, home=stale), cluster.run()
    worker.says("daily: 1 new")
    run.says("missing, paused or broken on every worker")
    differing = {"other": ["daily", "weekly"], "lacking": ["monthly", "yearly"], "extra": ["retired"]}
    assert cluster.status()["workers"][0]["rules_differ"] == differing
    assert (
        "stale has other rules for daily, weekly; no usable file for monthly, yearly" in cluster.home("status").stdout
    )
    assert cluster.stored() == 1
    stale.site("yearly", papers["yearly"].url)
    worker.says("yearly: 1 new")
    cluster.worker("fresh")
    eventually(lambda: cluster.stored() == 4)


def test_a_host_that_two_workers_share_keeps_its_delay_whatever_their_clocks_say(cluster, new_paper):
    paper = new_paper(12)
    paper.host.pages["/other/"] = "".join(f'<h2><a href="{r.path}">{r.title}</a></h2>' for r in paper.reports[6:])
    del paper.reports[6:]
    for name, url, skew in (("slow", paper.url, -600), ("fast", paper.url + "other/", 600)):
        for each in (cluster.home, home := cluster.new_home()):
            each.site(name, url, "delay = 0.4")
        cluster.worker(name, home=home, skew=skew)
    cluster.run()
    eventually(lambda: cluster.stored() == 12, 60)
    assert cluster.store.articles.count() == {"slow": 6, "fast": 6}
    assert min(paper.host.gaps) > 0.39


def test_two_schedulers_fetch_each_story_once_and_send_an_alert_once(cluster, new_paper, new_host):
    papers, hook = [new_paper(4) for _ in range(4)], new_host()
    hook.otherwise = Answer("")
    settings = f'{cluster.settings}[alerts]\nafter = 2\nnotify = ["json://{hook.name}:{hook.port}/"]\n'
    (cluster.home.home / "newsbeat.toml").write_text(settings)
    for number, paper in enumerate(papers):
        cluster.home.site(f"site{number}", paper.url, "" if number else 'repair = "off"\n[fields]\ntopics = ".none"')
    cluster.worker("first"), cluster.worker("second"), cluster.run(), cluster.run()
    eventually(lambda: cluster.stored() == 16 and hook.asked and not cluster.store.messages.waiting())
    assert [len(paper.reports_asked) for paper in papers] == [4] * 4
    assert ["site0" in json.loads(asked.body)["message"] for asked in hook.asked] == [True]


def test_a_password_comes_from_the_environment_and_is_never_shown(
    new_cluster, mongodb, tmp_path, new_paper, monkeypatch
):
    valkey = Valkey(tmp_path, "--requirepass", "ses;a@me")
    try:
        with new_cluster(mongodb, f"redis://:${{WORD}}@127.0.0.1:{valkey.port}/1") as cluster:
            cluster.home.site("daily", new_paper(1).url)
            monkeypatch.setenv("WORD", "ses;a@me")
            worker = cluster.worker("first")
            monkeypatch.setenv("WORD", "sesame")
            cluster.run().says(f"redis://127.0.0.1:{valkey.port}/1: the broker refused the password")
            monkeypatch.setenv("WORD", "ses;a@me")
            cluster.run()
            worker.says("daily: 1 new")
            assert not any("ses" in line for each in cluster.services for line in each.log.split() if "//" in line)
    finally:
        valkey.kill()


def test_reextract_uses_the_workers_whose_rules_match_and_outlives_one(cluster, new_paper):
    cluster.home.site("daily", new_paper(70).url)
    cluster.home("collect")
    assert "No worker of this release is alive" in cluster.home("reextract").stderr
    cluster.worker("stale", home=cluster.new_home())
    assert "No worker has this checkout's rules for daily" in cluster.home("reextract").stderr
    notes = cluster.home.home / "readers"
    notes.touch()
    (cluster.home.home / "sites/daily.py").write_text(
        "import os, time\ndef extract(page, article):\n    time.sleep(0.03)\n    article.topics = [str(os.getppid())]\n"
        f"    with open({str(notes)!r}, 'a') as file:\n        print(os.getppid(), file=file)\n"
    )
    doomed, other = (cluster.worker(name).process.pid for name in ("doomed", "other"))
    process = cluster.home.start("reextract")
    eventually(lambda: str(doomed) in notes.read_text().split())
    os.kill(doomed, signal.SIGKILL)
    cluster.services[-2].process.wait()
    assert "Reading on 2 workers" in cluster.home.finish(process).stderr
    assert [each["topics"] for each in cluster.home.export()] == [[str(other)]] * 70
