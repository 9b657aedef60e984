import threading

from support.served import Running


def test_a_round_that_is_asked_for_waits_for_a_worker_and_is_followed(cluster, new_paper):
    cluster.home.site("daily", (paper := new_paper(2)).url, 'every = "0 0 1 1 *"\n')
    cluster.home("collect")
    released, (report, _) = threading.Event(), paper.publish(2)
    page = paper.host.pages[report.path]
    paper.host.pages[report.path] = lambda asked: released.wait(60) and page
    running = Running(cluster.home)
    try:
        assert "A round waits for a worker" in running.submit("/sites/daily/collect").text
        cluster.worker("first")
        running.until("/api/sites/daily/round", lambda now: now["stage"] == "on_worker")
        released.set()
        running.until("/api/sites/daily/round", lambda now: now["stage"] is None)
        assert running.get("/api/sites/daily").json()["last_round"]["stored"] == 2
    finally:
        running.stop()
