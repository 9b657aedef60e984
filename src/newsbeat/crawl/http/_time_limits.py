"""Time limits that work as `asyncio.timeout` does, but share one timer: nearly all requests end long before theirs."""

import asyncio


class TimeLimits:
    def __init__(self) -> None:
        self.running: set[_Limit] = set()
        self._timer: asyncio.TimerHandle | None = None

    def of(self, seconds: float) -> "_Limit":
        """For a `with` in a task. It begins now."""
        task = asyncio.current_task()
        assert task is not None
        limit = _Limit(self, task, task.get_loop().time() + seconds)
        if self._timer is None or limit.deadline < self._timer.when():
            self._set_timer(limit.deadline)
        return limit

    def close(self) -> None:
        if self._timer is not None and not self.running:
            self._timer.cancel()
            self._timer = None

    def _set_timer(self, deadline: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_at(deadline, self._expire, deadline)

    def _expire(self, deadline: float) -> None:
        self._timer = None
        for limit in [each for each in self.running if each.deadline <= deadline]:
            self.running.remove(limit)
            limit.task.cancel()
        if self.running:
            self._set_timer(min(each.deadline for each in self.running))


class _Limit:
    __slots__ = ("_cancelling", "_limits", "deadline", "task")

    def __init__(self, limits: TimeLimits, task: "asyncio.Task[object]", deadline: float) -> None:
        self._limits, self.task, self.deadline, self._cancelling = limits, task, deadline, task.cancelling()

    def __enter__(self) -> None:
        self._limits.running.add(self)

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: object) -> None:
        if self in self._limits.running:
            self._limits.running.remove(self)
        elif self.task.uncancel() <= self._cancelling and kind is asyncio.CancelledError:  # and by nobody else
            raise TimeoutError from error
