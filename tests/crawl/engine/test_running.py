import asyncio
import threading

import pytest

from newsbeat.crawl import Response

from support.crawling import Notes
from support.web import Answer, eventually, linking


def stall(host, path="/"):
    host.pages[path] = lambda asked: host.stopped.wait(30) and "too late"


async def until(condition):
    await asyncio.to_thread(eventually, condition)


def test_a_started_crawl_stays_alive_takes_more_and_tells_its_status(host, new_crawler):
    host.otherwise = "page"
    crawler = new_crawler(keep_alive=True)
    assert (crawler.status().reason, crawler.status().visits) == (None, 0)
    ending = crawler.start(host.url)
    eventually(lambda: crawler.status().visits == 1)
    threads = [threading.Thread(target=crawler.enqueue, args=[f"{host.url}/{n % 5}"]) for n in range(10)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    eventually(lambda: crawler.status().counts == {"visited": 6, "seen": 5})
    assert crawler.status().reason is None and not ending.done()
    with pytest.raises(RuntimeError, match="running already"):
        crawler.run()
    crawler.stop()
    assert ending.result(20) == crawler.status() == crawler.extender.report
    assert crawler.status().reason == "stopped"
    eventually(lambda: "newsbeat.crawl" not in [thread.name for thread in threading.enumerate()])
    eventually(lambda: not host.connections)


def test_hooks_may_enqueue_and_stop(host, new_crawler):
    host.otherwise = "page"

    def visit(ctx, page):
        return crawler.stop() if ctx.state else crawler.enqueue({host.url + "/last": True, host.url + "/never": True})

    crawler = new_crawler(Notes(visit=visit))
    report = crawler.run(host.url)
    assert (report.reason, report.queued, host.paths) == ("stopped", 1, ["/robots.txt", "/", "/last"])


def test_stop_abandons_a_request_in_flight(host, new_crawler):
    stall(host)
    crawler = new_crawler()
    ending = crawler.start(host.url)
    eventually(lambda: "/" in host.paths)
    crawler.stop()
    report = ending.result(20)
    assert (report.reason, report.errors, report.queued) == ("stopped", 0, 1)


@pytest.mark.parametrize("name", ["start", "filter", "fetch", "visit"])
def test_stop_ends_a_hook_that_waits_for_ever(host, new_crawler, monkeypatch, name):
    monkeypatch.setattr("newsbeat.crawl.engine._run._GRACE", 0.01)
    host.pages["/"] = "page"

    async def hang(*_):
        crawler.stop()
        await asyncio.Event().wait()

    crawler = new_crawler(Notes(**{name: hang}))
    assert crawler.run(host.url).reason == "stopped"


@pytest.mark.parametrize("cancel", [True, False])
async def test_no_task_or_socket_outlives_arun_even_when_it_is_cancelled(host, new_host, new_crawler, cancel):
    slow, crawler, before = new_host(), new_crawler(), asyncio.all_tasks()
    host.pages["/"] = "page"
    if cancel:
        stall(slow)
    task = asyncio.create_task(crawler.arun([host.url, slow.url]))
    if cancel:
        await until(lambda: "/" in slow.paths and crawler.status().visits)
        task.cancel()
    await asyncio.wait([task])
    assert (task.cancelled(), crawler.extender.report.reason) == (cancel, "stopped" if cancel else "done")
    assert asyncio.all_tasks() == before
    eventually(lambda: not host.connections)


async def test_run_works_inside_a_running_loop(host, new_crawler):
    host.pages["/"] = "page"
    assert new_crawler().run(host.url).visits == 1


def test_a_second_run_begins_afresh_with_what_was_enqueued_and_ignores_a_late_stop(host, new_crawler):
    host.otherwise = "page"
    crawler = new_crawler()
    crawler.run(host.url)
    crawler.stop()
    crawler.enqueue(host.url + "/a")
    report = crawler.run(host.url)
    assert (report.reason, report.visits, crawler.extender.paths) == ("done", 2, ["/", "/", "/a"])


def test_an_error_in_the_caller_s_seeds_reaches_the_caller(new_crawler):
    crawler = new_crawler()
    with pytest.raises(ZeroDivisionError):
        crawler.run(1 / n for n in [0])
    assert crawler.run().reason == "done"


def test_an_idle_worker_retires_but_its_host_s_pace_and_robots_txt_are_kept(host, new_crawler):
    host.pages = {"/": "page", "/a": "page"}
    crawler = new_crawler(keep_alive=True, worker_idle_ttl=0.01, crawl_delay=50)
    ending = crawler.start(host.url)
    eventually(lambda: (crawler.status().visits, crawler.status().hosts) == (1, 0))
    crawler.enqueue(host.url + "/a")
    eventually(lambda: crawler.status().visits == 2)
    crawler.stop()
    ending.result(20)
    assert (host.paths, host.gaps) == (["/robots.txt", "/", "/a"], [50, 50])


def test_max_hosts_bounds_the_workers_and_every_host_gets_its_turn(new_crawler):
    inside, busy, alive = set(), [], []

    async def fetch(ctx, method):
        inside.add(ctx.url)
        busy.append(len(inside))
        alive.append(crawler.status().hosts)
        await asyncio.sleep(0)
        inside.remove(ctx.url)
        return Response(body=linking(*(f"http://h{n}.test/from-{ctx.url[7:].split('.')[0]}" for n in range(12))))

    crawler = new_crawler(Notes(fetch=fetch), max_hosts=3, same_host_only=False)
    assert crawler.run("http://h0.test/").visits == 1 + 12 * 12
    assert max(busy) == 3 and max(alive) <= 7


def test_among_very_many_hosts_only_idle_ones_are_forgotten(host, new_crawler, monkeypatch):
    monkeypatch.setattr("newsbeat.crawl.fetch._requester._MANY_HOSTS", 4)
    host.otherwise = "page"

    def visit(ctx, page):
        crawler.enqueue(following.pop(0) if following else [])

    def fetch(ctx, method):
        return None if ctx.url.startswith(host.url) else Response()

    following = [*(f"http://h{n}.test/" for n in range(20)), host.url + "/again"]
    notes = Notes(visit=visit, fetch=fetch, compute_delay=lambda name, info: 500 if name == host.name else 3)
    crawler = new_crawler(notes)
    crawler.run(host.url)
    assert host.gaps == [500, 500]


@pytest.mark.parametrize("nudge", ["/", "/new", "/gone"])
def test_what_an_unreadable_robots_txt_held_back_is_fetched_once_it_is_readable(host, new_crawler, clock, nudge):
    host.pages = {"/robots.txt": Answer(status=503), "/": "page", "/a": "page", "/new": "page"}
    crawler = new_crawler(keep_alive=True)
    ending = crawler.start([host.url, host.url + "/a"])
    eventually(lambda: len(crawler.extender.errors) == 2)
    assert set(host.paths) == {"/robots.txt"}
    del host.pages["/robots.txt"]
    clock.seconds += 61
    crawler.enqueue(host.url + nudge)
    eventually(lambda: {"/", "/a"} <= set(crawler.extender.paths))
    crawler.stop()
    ending.result(20)


def test_what_is_remembered_of_a_dead_host_holds_no_traceback(crawl):
    (error,) = crawl("http://nowhere.test/").errors
    remembered = error.cause
    assert (remembered.__traceback__, remembered.cause.__traceback__, remembered.cause.__cause__) == (None,) * 3
