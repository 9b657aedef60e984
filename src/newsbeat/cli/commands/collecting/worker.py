"""`worker`: takes rounds from the broker, until stopped."""

import logging
import os
import socket
from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat.cli.commands.collecting.process_setup import hand_back_spare_memory, run_service, tune_process
from newsbeat.cli.commands.collecting.service_log import Log
from newsbeat.cli.opening import home_for_collecting, store_for_service
from newsbeat.cli.terminal import counted
from newsbeat.errors import SettingsError, UsageError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service import cluster
from newsbeat.sites import LiveHome


def run(arguments: Namespace) -> int:
    tune_process()
    hand_back_spare_memory()
    run_service(lambda: _keep_working(arguments))
    return 0


async def _keep_working(arguments: Namespace) -> None:
    home, name = home_for_collecting(arguments), arguments.name or f"{socket.gethostname()}-{os.getpid()}"
    if home.broker is None:
        raise SettingsError(
            f"A worker takes its rounds from a broker, and none is set. In {home.settings_file}, write:\n"
            'store = "mongodb://host/news"\nbroker = "redis://host/0"\nOn one machine, "newsbeat run" needs no worker.'
        )
    if not name.isprintable() or {"@", " "} & set(name):
        raise UsageError("--name must be one word, with no @.")
    cluster.require_celery()
    live, log = LiveHome(home, os.environ), Log(Clock())
    logging.getLogger().addHandler(log)
    with store_for_service(live.home) as store:
        for problem in live.roster.broken.values():
            log.tell(problem)
        worker = cluster.Worker(live, store, log, clock_of(home, store), name, arguments.rounds)
        sites = counted(len(live.roster.sites), "site")
        log.tell(f"Worker {name} has {sites} in {home.path}, and takes rounds from {home.broker.name}.")
        try:
            await worker.run(home.broker)
        finally:
            log.tell("Stopped.")
