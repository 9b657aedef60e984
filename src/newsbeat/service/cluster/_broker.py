"""The connection to the broker through Celery: sending, listening, and its errors in plain words."""

import asyncio
import json
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import blake2b
from typing import Any

from celery import Celery
from celery.worker import state
from celery.worker.consumer import Consumer
from kombu import Queue
from kombu.exceptions import ChannelError, KombuError
from kombu.utils.url import parse_url
from redis.asyncio import Redis
from redis.exceptions import RedisError

from newsbeat.errors import BrokerError
from newsbeat.sites import BrokerAddress

_TIMEOUT = 4
_ANSWER_KEPT = 120  # seconds, in case nobody comes for it
# Without these, a worker would listen for hours to a broker whose machine has vanished.
_KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 3, "TCP_KEEPCNT": 3}
# Python 3.13 would refuse an authority made with plain openssl, which lacks some X.509 extensions.
_LENIENT_TLS: dict[str, Any] = {"ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT]}
_SETTINGS = {
    "task_serializer": "json",
    "accept_content": ["json"],
    "task_ignore_result": True,
    "task_publish_retry": False,  # whoever sent a task sees from the store that it is still to be done
    "broker_connection_timeout": _TIMEOUT,
    "broker_connection_retry_on_startup": True,
    "broker_channel_error_retry": True,
    "worker_cancel_long_running_tasks_on_connection_loss": True,
    "worker_enable_prefetch_count_reduction": False,
    "worker_prefetch_multiplier": 16,
    "broker_transport_options": {
        "max_retries": 0,
        "priority_steps": [0],
        "socket_timeout": _TIMEOUT,
        "socket_connect_timeout": _TIMEOUT,
        "socket_keepalive": True,
        "socket_keepalive_options": {getattr(socket, key): n for key, n in _KEEPALIVE.items() if hasattr(socket, key)},
    },
}
_REASONS = {
    ("password", "uthenticat", "NOAUTH"): "the broker refused the password, or needs one: redis://:password@host",
    ("SSL", "certificate"): "TLS failed. Check the option ssl_ca_certs.",
    ("DB index",): "the broker has no database of that number.",
    ("maxmemory",): "the broker's memory is full.",
    ("read only", "permissions"): "the broker does not let this user write.",
}

_RETRY_EVERY = 1  # second; Celery's own pauses grow to half a minute
_FAREWELL = 2.0


class Broker:
    """Calls raise BrokerError."""

    def __init__(self, address: BrokerAddress) -> None:
        for name in ("celery", "kombu", "redis"):  # they log tracebacks for what is told here in a line
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        self.name, self._sending = address.name, asyncio.Lock()
        self.app = Celery("newsbeat", set_as_current=False, fixups=[])
        tls = parse_url(address.url).get("ssl", {})
        lenient = _LENIENT_TLS if tls else {}
        url = address.url.partition("?")[0]  # options in the address would replace all of broker_use_ssl
        # These two addresses outrank the variable CELERY_BROKER_URL, which may be meant for another program.
        self.app.conf.update(_SETTINGS, broker_read_url=url, broker_write_url=url, broker_use_ssl=tls | lenient)
        self._answers = Redis.from_url(
            address.url, socket_timeout=_TIMEOUT, socket_connect_timeout=_TIMEOUT, retry=None, **lenient
        )

    async def send(self, worker: str, task: str, body: object) -> None:
        async with self._sending:  # Celery sets much up on first use, without a lock
            with self._explaining():
                await asyncio.to_thread(self.app.send_task, task, [body], queue=Queue(queue_of(worker)), declare=[])

    async def ping(self) -> None:
        with self._explaining():
            await self._answers.ping()

    async def empty_queue(self, worker: str) -> None:
        with self._explaining():
            await self._answers.delete(queue_of(worker))

    async def answer(self, receipt: str, answer: object) -> None:
        with self._explaining():
            key = f"newsbeat.answer.{receipt}"
            together = self._answers.pipeline()
            together.rpush(key, json.dumps(answer))
            together.expire(key, _ANSWER_KEPT)
            await together.execute()

    async def answer_to(self, receipt: str) -> Any:
        """None if it does not come within a second."""
        with self._explaining():
            found = await self._answers.blpop([f"newsbeat.answer.{receipt}"], timeout=1)
        return found and json.loads(found[1])

    async def aclose(self) -> None:
        with suppress(RedisError, OSError):
            await self._answers.aclose()

    def explained(self, error: BaseException) -> BrokerError:
        """In our own words alone, since the client's may quote the address."""
        known = (reason for signs, reason in _REASONS.items() if any(sign in str(error) for sign in signs))
        usual = "the broker does not answer. Check that it runs, and that it can be reached from here."
        return BrokerError(f"{self.name}: {next(known, usual)}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (KombuError, ChannelError, RedisError, OSError) as error:
            raise self.explained(error) from None


def queue_of(worker: str) -> str:
    return f"newsbeat.worker.{blake2b(worker.encode(), digest_size=8).hexdigest()}"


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
