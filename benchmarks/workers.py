"""A worker's pace against the single process's, and what a cluster costs. Linux only.

    python benchmarks/workers.py [pace] [costs] [size] [--delay 4] [--pages FOLDER] [--many 100000]

It needs `mongod` and `valkey-server` on PATH. `--pages` serves a folder's *.html and *.html.gz as the stories of
`costs`; do that in a network with no way out. The exit status is 1 if the worker's pace is more than 20% lower.
"""

import argparse
import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pymongo import MongoClient
from stores import command_seconds, mongod, serve

from newsbeat.sites import Home
from newsbeat.store import Store, open_store

SLOW_SITES, SLOW_STORIES = 200, 6
BUSY_SITES, BUSY_STORIES = 50, 40
QUIET_SECONDS = 20
INDEXING_SECONDS = 35  # within which `run` brings the search index up to date


@dataclass
class Servers:
    folder: Path
    store: str
    broker: str
    mongod: int  # process ids
    valkey: int

    def home(self, name: str, urls: list[str], defaults: str, *, cluster: bool = True) -> Path:
        (sites := self.folder / name / "sites").mkdir(parents=True, exist_ok=True)
        addresses = f'store = "{self.store}/{name}"\nbroker = "{self.broker}"\n' if cluster else ""
        (sites.parent / "newsbeat.toml").write_text(f"{addresses}[defaults]\n{defaults}\n")
        for number, url in enumerate(urls):
            (sites / f"site{number}.toml").write_text(f'start = ["{url}"]\n')
        return sites.parent


@contextmanager
def running(*command: object) -> Iterator[int]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def service(home: Path, name: str) -> Iterator[int]:
    with running(sys.executable, "-m", "newsbeat", "--home", home, name) as pid, store_of(home) as store:
        wait_for(lambda: name != "worker" or any(each.listening for each in store.workers.each()))
        yield pid


def store_of(home: Path) -> "closing[Store]":
    return closing(open_store(Home(home).store_address))


def sites_served(sites: int, stories: int, saved: list[Path]) -> list[str]:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(
        target=serve, args=(theirs, sites, stories, saved), daemon=True
    ).start()
    return ours.recv()


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("Nothing came of it in ten minutes.")
        time.sleep(0.5)


def first_rounds(home: Path, sites: int) -> tuple[float, int]:
    """When the last one ended, and the articles that they stored."""
    with store_of(home) as store:
        for number in range(sites):
            wait_for(lambda name=f"site{number}": store.sites.get(name).last_round)
        ended = max(store.sites.get(f"site{number}").last_round.ended for number in range(sites))
        return ended.timestamp(), sum(store.articles.count().values())


def cpu(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def pace(servers: Servers, delay: float) -> float:
    """Each is timed from the start of `run` to the end of the last round."""
    urls, rates = sites_served(SLOW_SITES, SLOW_STORIES, []), []
    alone, shared = (servers.home(f"pace{each}", urls, f"delay = {delay}", cluster=each) for each in (False, True))
    with service(shared, "worker") as worker:
        for home in (alone, shared):
            began = time.time()
            with service(home, "run"):
                ended, articles = first_rounds(home, len(urls))
            if articles != SLOW_SITES * SLOW_STORIES:
                sys.exit(f"Only {articles} articles were stored.")
            rates.append(articles / (ended - began))
        print(f"pace: {rates[0]:.1f} articles a second alone, {rates[1]:.1f} with a worker ({rates[1] / rates[0]:.2f})")
        waited = int(Path(f"/proc/{worker}/schedstat").read_text().split()[1]) / 1e9
        print(f"  the worker: {megabytes(worker):.0f} MB, {cpu(worker):.0f} s of CPU, {waited:.0f} s waiting for it")
    return rates[1] / rates[0]


def costs(servers: Servers, saved: list[Path]) -> None:
    urls = sites_served(-(-len(saved) // BUSY_STORIES) or BUSY_SITES, BUSY_STORIES, saved)
    home = servers.home("costs", [], "delay = 0\nevery = 3600")
    with service(home, "worker") as worker, MongoClient(servers.store) as client:

        def gauges() -> dict[str, float]:
            client.admin.command("fsync")
            pids = {"worker": worker, "scheduler": scheduler, "mongod": servers.mongod, "valkey": servers.valkey}
            traffic, disk = client.admin.command("serverStatus")["network"], client.costs.command("dbStats")
            return {f"{name} ms": 1000 * cpu(pid) for name, pid in pids.items()} | {
                "KB to and from mongod": (traffic["bytesIn"] + traffic["bytesOut"]) / 1000,
                "KB on disk": (disk["totalSize"]) / 1000,
                "rounds": client.admin.command("top")["totals"]
                .get("costs.sites", {})
                .get("update", {})
                .get("count", 0),
            }

        with service(home, "run") as scheduler, store_of(home) as store:
            time.sleep(5)
            before = gauges()
            servers.home("costs", urls, "delay = 0\nevery = 3600")
            _, articles = first_rounds(home, len(urls))
            time.sleep(INDEXING_SECONDS)
            report("article", articles, before, gauges())
            servers.home("costs", [], f"delay = 0\nevery = {len(urls) / 50}")
            time.sleep(10)
            before = gauges()
            time.sleep(QUIET_SECONDS)
            after = gauges()
            report("quiet round", after["rounds"] - before["rounds"], before, after)
            if sum(store.articles.count().values()) != articles:
                sys.exit("Those rounds were not quiet.")
        alone, spread = (command_seconds(home, "reextract", *flags) for flags in (["--jobs", "1"], []))
        start = command_seconds(home, "reextract", "--outdated")
        print(f"reextract, for each page: {1000 * (alone - start) / articles:.2f} ms alone,", end=" ")
        print(f"{1000 * (spread - start) / articles:.2f} ms in the command while a worker reads")


def report(unit: str, count: float, before: dict[str, float], after: dict[str, float]) -> None:
    each = (f"{(after[name] - before[name]) / count:.2f} {name}" for name in after if name != "rounds")
    print(f"each {unit}, of {count:,}: {', '.join(each)}")


def size(servers: Servers, many: int) -> None:
    """The two never run together, so no round begins."""
    home = servers.home("size", [f"http://127.23.0.1:9/{number}/" for number in range(many)], "")
    for name in ("run", "worker"):
        with service(home, name) as pid:
            start = 0.0
            while cpu(pid) - start > 0.1 or not start:  # it is still loading
                start = cpu(pid)
                time.sleep(3)
            time.sleep(15)  # fresh files are read once more
            before = cpu(pid)
            time.sleep(45)
            idle = f"{megabytes(pid):.0f} MB and {(cpu(pid) - before) / 45:.1%} of a core"
            print(f"{name} with {many:,} sites: {start:.0f} s of CPU to start, then {idle}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["pace", "costs", "size"])
    parser.add_argument("--pages", type=Path)
    parser.add_argument("--delay", type=float, default=4)
    parser.add_argument("--many", type=int, default=100_000)
    arguments, share = parser.parse_args(), 1.0
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        tempfile.TemporaryDirectory() as folder,
        mongod(Path(folder)) as (mongod_pid, store),
        running("valkey-server", "--bind", "127.0.0.1", "--port", port, "--save", "") as valkey_pid,
        MongoClient(store) as client,
    ):
        client.admin.command("ping")
        servers = Servers(Path(folder, "homes"), store, f"redis://127.0.0.1:{port}/0", mongod_pid, valkey_pid)
        if "pace" in arguments.parts:
            share = pace(servers, arguments.delay)
        if "costs" in arguments.parts:
            costs(servers, sorted(arguments.pages.rglob("*.html*")) if arguments.pages else [])
        if "size" in arguments.parts:
            size(servers, arguments.many)
    return int(share < 0.8)


if __name__ == "__main__":
    sys.exit(main())
