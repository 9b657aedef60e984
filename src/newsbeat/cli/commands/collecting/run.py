"""`run`: collects every site on its schedule and serves the web interface, until stopped."""

import logging
import os
from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat.cli.alerting import alert_once, channel_problems
from newsbeat.cli.commands.collecting.process_setup import hand_back_spare_memory, run_service, tune_process
from newsbeat.cli.commands.collecting.serve import web_interface
from newsbeat.cli.commands.collecting.service_log import Log
from newsbeat.cli.opening import home_for_collecting, store_for_service
from newsbeat.cli.terminal import counted
from newsbeat.errors import StoreError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service import cluster
from newsbeat.service.collector_service import CollectorService
from newsbeat.service.indexing import BackgroundIndexer
from newsbeat.sites import LiveHome


def run(arguments: Namespace) -> int:
    tune_process()
    hand_back_spare_memory()
    run_service(lambda: _keep_collecting(arguments))
    return 0


async def _keep_collecting(arguments: Namespace) -> None:
    clock = Clock()
    live, log = LiveHome(home_for_collecting(arguments), os.environ, clock), Log(clock)
    if live.home.broker:
        cluster.require_celery()
    logging.getLogger().addHandler(log)
    try:
        opened = store_for_service(live.home)
    except StoreError as error:
        await alert_once(live.home, error)
        raise
    with opened as store:
        for problem in [*live.roster.broken.values(), *channel_problems(live.channels)]:
            log.tell(problem)
        log.tell(_startup_message(live))
        if live.home.broker:
            log.tell(f"Rounds go to the workers, through {live.home.broker.name}.")
        service = CollectorService(live, store, log, clock_of(live.home, store))
        try:
            with (
                BackgroundIndexer(live.home, log.tell) as indexer,
                web_interface(arguments, live, log, indexer.options, service),
            ):
                await service.run()
        finally:
            log.tell("Stopped.")


def _startup_message(live: LiveHome) -> str:
    if not live.roster.names:
        return f"There are no sites in {live.home.path} yet. Waiting for one: newsbeat add https://example.org/"
    paused = sum(site.paused for site in live.roster.sites.values())
    active = counted(len(live.roster.sites) - paused, "site")
    return f"Watching {active} in {live.home.path}" + (f", with {paused:,} more paused." if paused else ".")
