"""Collects the same sites into SQLite and into MongoDB, and compares articles per CPU-second. Linux only.

    python benchmarks/stores.py [--sites 50] [--stories 40] [--runs 3] [--pages FOLDER]

It needs `mongod` on PATH. The invented pages are small, so the store's share of the work is larger than on real sites.
`--pages` serves a folder's *.html and *.html.gz in their place; do that in a network with no way out. The exit status
is 1 if the collector's process gets less than half as far on MongoDB.
"""

import argparse
import asyncio
import gzip
import multiprocessing
import os
import random
import resource
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median

from aiohttp import web
from pymongo import MongoClient

from newsbeat.sites import Home
from newsbeat.store import open_store

WORDS = [a + b + c for a in "bdfgklmnprst" for b in ("an", "el", "io", "ur") for c in "adekmost"]
MENU = "".join(f'<li><a href="/category/{word}/">{word}</a></li>' for word in WORDS[:60])


def prose(seed: str, words: int) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def story(url: str) -> str:
    text = "".join(f"<p>The {prose(f'{url}{number}', 45)} was agreed.</p>" for number in range(12))
    top = f'<h1>{prose(url, 7)}</h1><p class="byline">By Wren Quill</p><time datetime="2026-03-04T09:30Z">today</time>'
    return f"<header><nav><ul>{MENU}</ul></nav></header><article>{top}{text}</article><footer>{MENU}</footer>"


def serve(parent: Connection, sites: int, stories: int, saved: list[Path]) -> None:
    given: dict[str, bytes] = {}

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path.startswith("/news/") and (saved or given):
            if (url := str(request.url)) not in given and saved:
                data = (file := saved.pop()).read_bytes()
                given[url] = gzip.decompress(data) if file.suffix == ".gz" else data
            return web.Response(body=given.get(url), content_type="text/html", status=200 if url in given else 404)
        if request.path.startswith("/news/"):
            return web.Response(text=story(str(request.url)), content_type="text/html")
        links = (
            f'<h2><a href="/news/{10_000 + n}.html">{prose(f"{request.host}{n}", 7)}</a></h2>' for n in range(stories)
        )
        return web.Response(text="".join(links), content_type="text/html", status=200 if request.path == "/" else 404)

    async def listen() -> None:
        sockets = [socket.create_server((f"127.22.{n // 250}.{n % 250 + 1}", 0)) for n in range(sites)]
        server, loop = web.Server(answer), asyncio.get_running_loop()
        servers = [await loop.create_server(server, sock=each) for each in sockets]
        parent.send(["http://{}:{}/".format(*each.getsockname()) for each in sockets])
        await servers[0].serve_forever()

    asyncio.run(listen())


@contextmanager
def mongod(folder: Path) -> Iterator[tuple[int, str]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = ["--dbpath", str(folder), "--bind_ip", "127.0.0.1", "--port", str(port), "--nounixsocket"]
    with subprocess.Popen(["mongod", *flags, "--wiredTigerCacheSizeGB", "0.5"], stdout=subprocess.DEVNULL) as process:
        try:
            yield process.pid, f"mongodb://127.0.0.1:{port}"
        finally:
            process.kill()


def server_seconds(pid: int, address: str) -> float:
    """With all that it still had to write."""
    with MongoClient(address) as client:
        client.admin.command("fsync")
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def command_seconds(home: Path, *arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "newsbeat", "--home", home, *arguments]
    if (done := subprocess.run(command, check=False, capture_output=True, text=True)).returncode:
        sys.exit(done.stderr)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def collect(home: Path, store: str, urls: list[str]) -> tuple[float, int]:
    """The CPU-seconds that it took, and the articles that it stored."""
    (home / "sites").mkdir(parents=True)
    (home / "newsbeat.toml").write_text(f'store = "{store}"\n[defaults]\ndelay = 0\n')
    for number, url in enumerate(urls):
        (home / "sites" / f"site{number}.toml").write_text(f'start = ["{url}"]\n')
    seconds = command_seconds(home, "collect")
    with closing(open_store(Home(home).store_address)) as opened:
        return seconds, sum(opened.articles.count().values())


def main() -> int:
    parser = argparse.ArgumentParser()
    for name, default in {"--sites": 50, "--stories": 40, "--runs": 3}.items():
        parser.add_argument(name, type=int, default=default)
    parser.add_argument("--pages", type=Path)
    arguments = parser.parse_args()
    saved = sorted(arguments.pages.rglob("*.html*")) if arguments.pages else []
    (ours, theirs), alone, both = multiprocessing.Pipe(), [], []
    multiprocessing.Process(target=serve, args=(theirs, arguments.sites, arguments.stories, saved), daemon=True).start()
    urls = ours.recv()
    with tempfile.TemporaryDirectory() as folder, mongod(Path(folder)) as (pid, address):
        for run in range(arguments.runs):
            sqlite, total = collect(Path(folder, f"sqlite{run}"), "sqlite:///newsbeat.db", urls)
            before = server_seconds(pid, address)
            client, stored = collect(Path(folder, f"mongodb{run}"), f"{address}/news{run}", urls)
            server = server_seconds(pid, address) - before
            if not total or stored != total:
                sys.exit(f"SQLite holds {total} articles, and MongoDB {stored}.")
            alone.append(sqlite / client)
            both.append(sqlite / (client + server))
            print(
                f"{total} articles; per CPU-second: SQLite {total / sqlite:.0f}, MongoDB {total / client:.0f} "
                f"({alone[-1]:.2f}), with mongod {total / (client + server):.0f} ({both[-1]:.2f})"
            )
    print(f"median share of SQLite's: {median(alone):.2f} for the collector, {median(both):.2f} with mongod")
    return int(median(alone) < 0.5)


if __name__ == "__main__":
    sys.exit(main())
