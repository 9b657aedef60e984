"""`serve`: the web interface alone. `run` starts it in the same way."""

import logging
import os
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from newsbeat._clock import Clock
from newsbeat.cli.commands.collecting.process_setup import run_service
from newsbeat.cli.commands.collecting.service_log import Log
from newsbeat.cli.opening import home_for_writing
from newsbeat.errors import UsageError
from newsbeat.service.indexing import BackgroundIndexer
from newsbeat.sites import LiveHome, read_listening
from newsbeat.store import IndexOptions
from newsbeat.web import CannotListenError, Context, Server

if TYPE_CHECKING:
    from newsbeat.service.collector_service import CollectorService


def run(arguments: Namespace) -> int:
    run_service(lambda: _keep_serving(arguments))
    return 0


async def _keep_serving(arguments: Namespace) -> None:
    clock = Clock()
    live, log = LiveHome(home_for_writing(arguments), None, clock), Log(clock)
    logging.getLogger().addHandler(log)
    with BackgroundIndexer(live.home, log.tell) as indexer, web_interface(arguments, live, log, indexer.options):
        for problem in live.roster.broken.values():
            log.tell(problem)
        log.tell(f"Showing {live.home.path}, and collecting nothing.")
        try:
            while True:
                await clock.sleep(2)
                for message in live.refresh():
                    log.tell(message)
        finally:
            log.tell("Stopped.")


def web_interface(
    arguments: Namespace,
    live: LiveHome,
    log: Log,
    index: IndexOptions,
    service: "CollectorService | None" = None,
) -> AbstractContextManager[object]:
    """With a collector there is other work to do, so it may be off, and the default port may be taken."""
    if (listening := read_listening(arguments.listen, live.home.settings.keys.get("web", {}), os.environ)) is None:
        if service is None:
            raise UsageError('The address to listen on is "off". Give one: newsbeat serve --listen 8477')
        return nullcontext()
    schedule, watches, control = (
        (service.scheduler.heartbeat, service.watches, service.control) if service else (None, None, None)
    )
    try:
        server = Server(Context(live, Clock(), listening, schedule, index, watches, control, log.tell))
    except CannotListenError as error:
        if listening.asked_for or service is None:
            raise
        log.tell(f"{error} Collecting goes on without the dashboard.")
        return nullcontext()
    log.tell(f"The dashboard is at {server.url}" + (" (the token is its password)" if listening.token else ""))
    log.tell("To change things there, sign in with: newsbeat open")
    return server
