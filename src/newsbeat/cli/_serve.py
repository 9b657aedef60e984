import logging
from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat.cli._listening import web_interface
from newsbeat.cli._log import Log
from newsbeat.cli._opening import home_for_writing
from newsbeat.cli._stopping import serve
from newsbeat.sites import LiveHome


def run(arguments: Namespace) -> int:
    serve(lambda: _keep_serving(arguments))
    return 0


async def _keep_serving(arguments: Namespace) -> None:
    clock = Clock()
    live, log = LiveHome(home_for_writing(arguments), None, clock), Log(clock)
    logging.getLogger().addHandler(log)
    with web_interface(arguments, live, log):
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
