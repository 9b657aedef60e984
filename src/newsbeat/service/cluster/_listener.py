"""A Celery worker in a thread. Its tasks only hand their messages to the loop, so none of them ever waits."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from celery.worker import state
from celery.worker.consumer import Consumer

from newsbeat.errors import BrokerError
from newsbeat.service.cluster._broker import Broker, queue_of

_RETRY_EVERY = 1  # second; Celery's own pauses grow to half a minute
_FAREWELL = 2.0


class Listener:
    """`on_connection` gets the reason for which the broker cannot be reached, or None once it can."""

    def __init__(
        self,
        broker: Broker,
        tasks: Mapping[str, Callable[[Any], None]],
        on_connection: Callable[[BrokerError | None], None],
    ) -> None:
        self._broker, self._on_connection, self._loop = broker, on_connection, asyncio.get_running_loop()
        self._ended = asyncio.Event()
        for name, take in tasks.items():
            self._register(name, take)

    async def run(self, worker: str, name: str) -> None:
        """Until it is cancelled, or `celery control shutdown` says so. Raises BrokerError if Celery gives up."""
        controller = self._broker.app.WorkController(
            hostname=f"newsbeat@{name}",
            queues=[queue_of(worker)],
            pool_cls="solo",
            concurrency=1,
            consumer_cls=self._consumer_class(),
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        threading.Thread(target=self._listen, args=[controller], name="celery", daemon=True).start()
        try:
            await self._ended.wait()
        finally:
            state.should_stop = 0  # the status with which it is to end
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _FAREWELL)
        if controller.exitcode:
            raise BrokerError(f"{self._broker.name}: Celery stopped listening after an error. Start the worker again.")

    def _listen(self, controller: Any) -> None:
        self._broker.app.set_current()  # for this thread, where Celery looks its tasks up
        try:
            controller.start()
        finally:
            self._on_the_loop(self._ended.set)

    def _register(self, name: str, take: Callable[[Any], None]) -> None:
        def hand_over(body: object) -> None:
            self._on_the_loop(take, body)

        self._broker.app.task(hand_over, name=name, shared=False, lazy=False)

    def _on_the_loop(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # it has closed
            self._loop.call_soon_threadsafe(function, *arguments)

    def _consumer_class(self) -> type:
        def connect(connection: Any) -> Any:
            connection.ensure_connection(
                lambda error, _: self._on_the_loop(self._on_connection, self._broker.explained(error)),
                max_retries=None,
                interval_start=_RETRY_EVERY,
                interval_max=_RETRY_EVERY,
                callback=state.maybe_shutdown,
            )
            self._on_the_loop(self._on_connection, None)
            return connection

        class PatientConsumer(Consumer):  # type: ignore[misc]
            ensure_connected = staticmethod(connect)

        return PatientConsumer
