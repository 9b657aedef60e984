"""Starts the web interface for `run` and `serve`."""

import os
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext

from newsbeat._clock import Clock
from newsbeat.cli._log import Log
from newsbeat.errors import UsageError
from newsbeat.schedule.heartbeat import Heartbeat
from newsbeat.sites import LiveHome, read_listening
from newsbeat.web import CannotListenError, Context, Server


def web_interface(
    arguments: Namespace, live: LiveHome, log: Log, schedule: Heartbeat | None = None
) -> AbstractContextManager[object]:
    """With a schedule there is other work to do, so it may be off, and the default port may be taken."""
    if (listening := read_listening(arguments.listen, live.home.settings.keys.get("web", {}), os.environ)) is None:
        if schedule is None:
            raise UsageError('The address to listen on is "off". Give one: newsbeat serve --listen 8477')
        return nullcontext()
    try:
        server = Server(Context(live, Clock(), listening, schedule))
    except CannotListenError as error:
        if listening.asked_for or schedule is None:
            raise
        log.tell(f"{error} Collecting goes on without the dashboard.")
        return nullcontext()
    log.tell(f"The dashboard is at {server.url}" + (" (the token is its password)" if listening.token else ""))
    return server
