import threading

import pytest

from newsbeat.errors import ConflictError, UsageError


def until_stopped(task):
    task.done, task.total = 1, 3
    task.stopping.wait()
    return {"kept": task.done}


def ended(served, task):
    served.context.tasks.wait(task, 30)
    return served.call("GET", f"/api/tasks/{task.id}").json()


def test_only_the_owner_sees_a_task_and_may_stop_it(served):
    task = served.context.tasks.start("count", "daily", until_stopped)
    assert served.get(f"/api/tasks/{task.id}").status == 403
    assert served.call("GET", f"/api/tasks/{task.id}").json()["state"] == "running"
    report = served.finished(served.call("POST", f"/api/tasks/{task.id}/stop"))
    assert (report["state"], report["done"], report["total"], report["result"]) == ("stopped", 1, 3, {"kept": 1})
    assert served.call("GET", "/api/tasks/none").status == 404


def test_the_same_work_is_not_begun_twice_nor_too_much_at_once(served):
    tasks = served.context.tasks
    first = tasks.start("count", "a", until_stopped)
    with pytest.raises(ConflictError, match="count of a is still under way"):
        tasks.start("count", "a", until_stopped)
    for name in "bcd":
        tasks.start("count", name, until_stopped)
    with pytest.raises(ConflictError, match="4 tasks"):
        tasks.start("count", "e", until_stopped)
    tasks.close()
    assert ended(served, first)["state"] == "stopped"
    assert tasks.start("count", "a", lambda task: {}) is tasks.latest("count", "a") is not first


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (ExceptionGroup("", [UsageError("https://me:hunter22@example.org/ is wrong")]), "example.org/ is wrong"),
        (KeyError("hunter22"), "a fault in newsbeat"),
    ],
)
def test_a_failure_is_told_without_secrets(served, error, told):
    def fail(task):
        raise error

    report = ended(served, served.context.tasks.start("count", "daily", fail))
    assert report["state"] == "failed" and told in report["error"] and "hunter22" not in report["error"]


def test_old_tasks_are_forgotten_and_never_one_that_runs(served):
    tasks, go_on = served.context.tasks, threading.Event()
    slow, quick = tasks.start("slow", "a", lambda task: go_on.wait() and {}), []
    for _ in range(60):
        quick.append(tasks.start("quick", "a", lambda task: {}))
        tasks.wait(quick[-1], 30)
    assert tasks.get(slow.id) and tasks.get(quick[-1].id) and not tasks.get(quick[0].id)
    go_on.set()
