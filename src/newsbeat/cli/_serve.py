import logging
import os
from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat.cli._log import Log
from newsbeat.cli._opening import home_for_writing
from newsbeat.cli._stopping import serve
from newsbeat.errors import UsageError
from newsbeat.sites import LiveHome, read_listening
from newsbeat.web import Context, Server


def run(arguments: Namespace) -> int:
    serve(lambda: _keep_serving(arguments))
    return 0


async def _keep_serving(arguments: Namespace) -> None:
    clock = Clock()
    live, log = LiveHome(home_for_writing(arguments), None, clock), Log(clock)
    if (listening := read_listening(arguments.listen, live.home.settings.keys.get("web", {}), os.environ)) is None:
        raise UsageError('The address to listen on is "off". Give one: newsbeat serve --listen 8477')
    logging.getLogger().addHandler(log)
    with Server(Context(live, clock, listening)) as server:
        for problem in live.roster.broken.values():
            log.tell(problem)
        log.tell(f"Serving {live.home.path} at {server.url}")
        try:
            while True:
                await clock.sleep(2)
                for message in live.refresh():
                    log.tell(message)
        finally:
            log.tell("Stopped.")
