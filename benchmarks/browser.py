"""What the browser costs a collector that does not need it, and one that does. Linux only.

    python benchmarks/browser.py plain [--sites 1000]
    python benchmarks/browser.py rendered [--pages 200] [--sites 4] [--bundle FILE]

`plain` collects the same sites with Playwright installed and with it hidden, in turns. `rendered` collects stories
that a script draws, and adds up the memory of newsbeat, its driver and every process of Chromium. PSS shares out the
pages that processes have in common, and is the measure. RSS counts Chromium's code again for each process.
The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from aiohttp import web

MOST_MB, MOST_GROWTH, MOST_EXTRA_COST = 700, 1.1, 1.05
WORDS = "the a of and ferry orchard council tunnel harvest library glacier market festival bridge museum".split()
SHELL = "<!doctype html><html lang=en><title>Post</title><div id=root></div><script src=/app.js></script>"
APP = """;fetch("/api" + location.pathname).then(reply => reply.json()).then(page => {
  document.getElementById("root").innerHTML = page.markup })"""
COLLECT = "import sys; {}from newsbeat.cli import main; sys.exit(main())"
WITHOUT_THE_EXTRA = "sys.modules['playwright'] = None; "


def prose(seed: str, words: int) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=words)).capitalize()


def markup(host: str, path: str, stories: int) -> str:
    if path == "/":
        numbers = range(10_000, 10_000 + stories)
        return "".join(f'<h2><a href="/news/{n}.html">{prose(f"{host}/news/{n}.html", 7)}</a></h2>' for n in numbers)
    paragraphs = "".join(f"<p>{prose(f'{host}{path}{n}', 60)}.</p>" for n in range(12))
    return f"<article><h1>{prose(host + path, 7)}</h1><img src=/photo.jpg>{paragraphs}</article>"


def serve(parent: Connection, sites: int, stories: int, script: str | None) -> None:
    async def answer(request: web.Request) -> web.Response:
        path = request.path.removeprefix("/api")
        if path == "/app.js":
            return web.Response(text=script, content_type="text/javascript")
        if path != "/" and not path.startswith("/news/"):
            return web.Response(status=404)
        if path != request.path:
            return web.json_response({"markup": markup(request.host, path, stories)})
        return web.Response(text=SHELL if script else markup(request.host, path, stories), content_type="text/html")

    async def listen() -> None:
        sockets = [socket.create_server((f"127.23.{n // 250}.{n % 250 + 1}", 0)) for n in range(sites)]
        server, loop = web.Server(answer), asyncio.get_running_loop()
        servers = [await loop.create_server(server, sock=each) for each in sockets]
        parent.send(["http://{}:{}/".format(*each.getsockname()) for each in sockets])
        await servers[0].serve_forever()

    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    asyncio.run(listen())


def start_server(sites: int, stories: int, script: str | None = None) -> list[str]:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs, sites, stories, script), daemon=True).start()
    return ours.recv()


def start_collect(home: Path, urls: list[str], preamble: str = "") -> subprocess.Popen[bytes]:
    (home / "sites").mkdir()
    (home / "newsbeat.toml").write_text("[defaults]\ndelay = 0\n")
    for number, url in enumerate(urls):
        (home / "sites" / f"site{number}.toml").write_text(f'start = ["{url}"]\n')
    command = [sys.executable, "-c", COLLECT.format(preamble), "--home", home, "collect"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def articles(home: Path) -> int:
    export = subprocess.check_output(
        [sys.executable, "-m", "newsbeat", "--home", home, "export"], stderr=subprocess.DEVNULL
    )
    return sum(bool(json.loads(line)["body"]) for line in export.splitlines())


def plain(sites: int, runs: int) -> bool:
    urls, costs = start_server(sites, 2), {"": [], WITHOUT_THE_EXTRA: []}
    for _ in range(runs):
        for preamble, measured in costs.items():
            with tempfile.TemporaryDirectory() as home:
                process = start_collect(Path(home), urls, preamble)
                _, process.returncode, usage = os.wait4(process.pid, 0)
                assert articles(Path(home)) == 2 * sites
                measured.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    (cpu, memory), (bare_cpu, bare_memory) = (
        map(statistics.median, zip(*each, strict=True)) for each in costs.values()
    )
    print(f"with the extra: {cpu:.2f} s of CPU, {memory:.0f} MB. Without: {bare_cpu:.2f} s, {bare_memory:.0f} MB")
    return max(cpu / bare_cpu, memory / bare_memory) <= MOST_EXTRA_COST


def processes_marked(mark: bytes) -> list[Path]:
    """Those with `mark` in their environment, and all that they have started. Some leave their parent."""
    parents, found = {}, []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parents[folder.name] = (folder / "stat").read_text().rpartition(")")[2].split()[1]
            if mark in (folder / "environ").read_bytes():
                found.append(folder.name)
    for each in found:
        found += [child for child, parent in parents.items() if parent == each and child not in found]
    return [Path("/proc", each) for each in found]


def memory_of(processes: list[Path]) -> tuple[float, float]:
    """PSS and RSS in MB."""
    total = {"Pss:": 0, "Rss:": 0}
    for folder in processes:
        with suppress(OSError):
            for name, size, *_ in map(str.split, (folder / "smaps_rollup").read_text().splitlines()):
                if name in total:
                    total[name] += int(size)
    return total["Pss:"] / 1024, total["Rss:"] / 1024


def rendered(pages: int, sites: int, bundle: Path | None) -> bool:
    library = bundle.read_text() if bundle else "".join(f"function f{n}(a) {{ return a + {n} }}" for n in range(8000))
    urls, samples, most = start_server(sites, pages // sites, library + APP), [], 0
    own = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEWSBEAT_BENCHMARK"], began = home, time.monotonic()
        process = start_collect(Path(home), urls)
        while process.poll() is None:
            processes = [each for each in processes_marked(home.encode()) if each.name != str(os.getpid())]
            samples.append(memory_of(processes))
            most = max(most, len(processes))
            own.append(memory_of([Path(f"/proc/{process.pid}")])[0])
            time.sleep(0.5)
        seconds, stored = time.monotonic() - began, articles(Path(home))
    print(f"{stored} stories in {seconds:.0f} s, with at most {most} processes")
    if not stored:
        return False
    fifths = [samples[len(samples) * n // 5 : len(samples) * (n + 1) // 5] for n in range(5)]
    medians = [statistics.median(pss for pss, _ in part) for part in fifths]
    peak, peak_rss = map(max, zip(*samples, strict=True))
    print("median PSS in each fifth of the run:", ", ".join(f"{each:.0f}" for each in medians), "MB")
    print(f"peak: {peak:.0f} MB PSS, {peak_rss:.0f} MB RSS; newsbeat itself {max(own):.0f} MB PSS")
    return stored == pages // sites * sites and peak < MOST_MB and max(medians[2:]) <= MOST_GROWTH * medians[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=["plain", "rendered"])
    parser.add_argument("--sites", type=int)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3, help="of `plain`, each way")
    parser.add_argument("--bundle", type=Path, help="a script for each page to load; default: 300 KB of functions")
    given = parser.parse_args()
    if given.trial == "plain":
        return int(not plain(given.sites or 1000, given.runs))
    return int(not rendered(given.pages, given.sites or 4, given.bundle))


if __name__ == "__main__":
    sys.exit(main())
