"""Real rounds over loopback under the real scheduler, to show that nothing leaks. Linux only.

    python benchmarks/soak.py [--rounds 2000]

Sites publish, edit and fail, and their rules and scripts are rewritten all the while. The server has a process of its
own. The exit status is 1 if memory, open files, tasks or threads grow after the first part, in which caches fill.
"""

import argparse
import asyncio
import gc
import multiprocessing
import os
import random
import resource
import socket
import sys
import tempfile
import threading
from collections import Counter
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path

from aiohttp import web

from newsbeat._clock import Clock
from newsbeat.cli.commands.collecting.process_setup import hand_back_spare_memory, tune_process
from newsbeat.cli.commands.collecting.service_log import Log
from newsbeat.runtime.progress import Progress
from newsbeat.schedule.due_queue import Job
from newsbeat.service.collector_service import CollectorService
from newsbeat.sites import Home, LiveHome
from newsbeat.store import open_store

SITES, SCRIPTED, LISTED = 20, 3, 10
SAMPLES, WARM_UP = 10, 4
ROUNDS_BETWEEN_EDITS = 40
SLACK = {"MB": 3, "objects": 2000, "files": 4, "tasks": 4, "threads": 2}
WORDS = "ferry orchard council tunnel harvest library glacier market festival bridge vaccine museum quarry".split()


def prose(seed: str, words: int) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def serve(parent: Connection) -> None:
    chance, published, asked = random.Random(1), Counter[str](), Counter[str]()

    async def answer(request: web.Request) -> web.Response:
        host, luck = request.host, chance.random()
        if request.path != "/" and not request.path.startswith("/news/"):
            return web.Response(status=404)
        if luck < 0.02 and request.transport:
            request.transport.abort()
        elif luck < 0.03:
            await asyncio.sleep(1)  # longer than the sites' timeout
        elif luck < 0.08:
            return web.Response(status=chance.choice((403, 404, 500)))
        if request.path == "/":
            published[host] += chance.choice((0, 0, 1, 2))
            if request.headers.get("If-None-Match") == (tag := f'"{published[host]}"'):
                return web.Response(status=304)
            numbers = range(10_000 + published[host], 10_000 + published[host] - LISTED, -1)
            links = "".join(f'<h2><a href="/news/{n}.html">{prose(f"{host}{n}", 7)}</a></h2>' for n in numbers)
            return web.Response(text=links, content_type="text/html", headers={"ETag": tag})
        url = str(request.url)
        asked[url] += luck > 0.8  # an edit
        seeds = [f"{url}{n}" for n in range(8)] + [f"{url} edit {asked[url]}"]
        body = "".join(f"<p>The {prose(seed, 30)} was agreed.</p>" for seed in seeds)
        return web.Response(text=f"<article><h1>{prose(url, 7)}</h1>{body}</article>", content_type="text/html")

    async def listen() -> None:
        sockets = [socket.create_server((f"127.21.0.{number + 1}", 0)) for number in range(SITES)]
        server, loop = web.Server(answer), asyncio.get_running_loop()
        servers = [await loop.create_server(server, sock=each) for each in sockets]
        parent.send(["http://{}:{}/".format(*each.getsockname()) for each in sockets])
        await servers[0].serve_forever()

    asyncio.run(listen())


class Tally(Log):
    """The real log, kept quiet."""

    def __init__(self) -> None:
        super().__init__(Clock())
        self.counts = Counter[str]()

    def tell(self, message: str) -> None:
        self.counts["reloads"] += "reloaded" in message
        self.counts["faults"] += "Please report" in message

    def job_ended(self, turn: Job, progress: Progress) -> None:
        super().job_ended(turn, progress)
        self.counts.update(rounds=not turn.rechecks_only, failed=bool(progress.errors))
        self.counts.update(stories=len(progress.headlines), revisions=len(progress.revised))


def write_site(folder: Path, number: int, url: str, version: int) -> None:
    rules = f"[links]\nignore = ['/v{version}/']\n[fields]\ntitle = ['.v{version}', 'h1']\n"
    broken = "every = \n" if version % 7 == 6 else ""
    (folder / f"{number}.toml").write_text(f'start = ["{url}"]\n{broken}{rules}')
    if number < SCRIPTED:
        (folder / f"{number}.py").write_text(f"def extract(page, article):\n    article.topics = ['v{version}']\n")


def gauges() -> dict[str, float]:
    return {
        "MB": int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6,
        "files": len(os.listdir("/proc/self/fd")),  # noqa: PTH208
        "tasks": len(asyncio.all_tasks()),
        "threads": threading.active_count(),
    }


async def soak(home: Path, urls: list[str], rounds: int) -> tuple[list[dict[str, float]], Counter[str]]:
    """A sample is the least that was seen in its part of the run, which leaves out the rounds in flight."""
    (folder := home / "sites").mkdir()
    defaults = 'delay = 0\nevery = 0.5\ntimeout = 0.5\nrecheck = [3]\nproxy = ""'
    (home / "newsbeat.toml").write_text(f"[defaults]\n{defaults}\n")
    for number, url in enumerate(urls):
        write_site(folder, number, url, 0)
    live, tally, samples, edits = LiveHome(Home(home), {}), Tally(), list[dict[str, float]](), 0
    with closing(open_store(live.home.store_address)) as store:
        async with asyncio.TaskGroup() as tasks:
            running = tasks.create_task(CollectorService(live, store, tally, Clock()).run())
            for part in range(1, SAMPLES + 1):
                seen = [gauges()]
                while tally.counts["rounds"] < rounds * part / SAMPLES:
                    await asyncio.sleep(0.05)
                    seen.append(gauges())
                    if tally.counts["rounds"] // ROUNDS_BETWEEN_EDITS > edits:
                        edits += 1
                        write_site(folder, edits % SITES, urls[edits % SITES], edits)
                gc.collect()
                least = {name: min(each[name] for each in seen) for name in seen[0]}
                samples.append(least | {"objects": len(gc.get_objects())})
                print(f"{tally.counts['rounds']:>8}" + "".join(f"{samples[-1][name]:>9.0f}" for name in SLACK))
            running.cancel()
    return samples, tally.counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=2000)
    rounds, spawn = parser.parse_args().rounds, multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    server = spawn.Process(target=serve, args=[theirs], daemon=True)
    server.start()
    theirs.close()
    tune_process()
    hand_back_spare_memory()
    print(f"{'rounds':>8}" + "".join(f"{name:>9}" for name in SLACK))
    try:
        with tempfile.TemporaryDirectory() as home:
            samples, counts = asyncio.run(soak(Path(home), ours.recv(), rounds))
    finally:
        server.kill()
        server.join()
    print(", ".join(f"{number:,} {name}" for name, number in counts.items()))
    early, late = samples[WARM_UP - 1 : WARM_UP + 1], samples[-2:]
    grown = [name for name in SLACK if min(s[name] for s in late) > max(s[name] for s in early) + SLACK[name]]
    print(f"These grew: {', '.join(grown)}." if grown else "Nothing grew.")
    return 1 if grown or counts["faults"] or not counts["stories"] else 0


if __name__ == "__main__":
    sys.exit(main())
