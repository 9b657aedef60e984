import logging
import os
from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat.cli._listening import web_interface
from newsbeat.cli._log import Log
from newsbeat.cli._notices import unusable
from newsbeat.cli._opening import clock_of, home_for_collecting, store_for_service
from newsbeat.cli._outage import alert_once
from newsbeat.cli._process import hand_back_spare_memory, tune_process
from newsbeat.cli._stopping import serve
from newsbeat.cli._terminal import counted
from newsbeat.errors import StoreError
from newsbeat.service import cluster
from newsbeat.service.collector_service import CollectorService
from newsbeat.sites import LiveHome


def run(arguments: Namespace) -> int:
    tune_process()
    hand_back_spare_memory()
    serve(lambda: _keep_collecting(arguments))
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
        for problem in [*live.roster.broken.values(), *unusable(live.channels)]:
            log.tell(problem)
        log.tell(_opening(live))
        if live.home.broker:
            log.tell(f"Rounds go to the workers, through {live.home.broker.name}.")
        watch = CollectorService(live, store, log, clock_of(live.home, store))
        try:
            with web_interface(arguments, live, log, watch.scheduler.heartbeat):
                await watch.run()
        finally:
            log.tell("Stopped.")


def _opening(live: LiveHome) -> str:
    if not live.roster.names:
        return f"There are no sites in {live.home.path} yet. Waiting for one: newsbeat add https://example.org/"
    paused = sum(site.paused for site in live.roster.sites.values())
    watched = counted(len(live.roster.sites) - paused, "site")
    return f"Watching {watched} in {live.home.path}" + (f", with {paused:,} more paused." if paused else ".")
