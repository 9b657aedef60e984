"""Imports a WARC of saved pages, and compares its CPU time with bare extraction, and its memory with a tenth's. Linux.

    python benchmarks/importing.py FOLDER [--pages 500] [--jobs 2]

FOLDER holds *.html and *.html.gz, at any depth. The large WARC has each page ten times, on ten hosts, so that every
story is stored, and nine in ten are found to be copies. The cost of a page is the difference between the two imports,
which leaves out the processes' start. It counts the CPU time of all processes. The exit status is 1 if an import
reaches under 80% of the pages a second that extraction does, or if the large one takes a fifth more memory.
"""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import newsbeat
from newsbeat.extraction import Rules, read_page, slim_page

TIMES = 10


class Run(NamedTuple):
    cpu: float  # seconds, of all its processes
    own_cpu: float  # of the one that unpacks and writes
    wall: float
    memory: float  # MB; the peak of the sum of their proportional sizes
    new: int


def content(file: Path) -> bytes:
    return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()


def address(number: int, copy: int) -> str:
    return f"https://paper-{copy}-{number % 20}.example/news/{100_000 + number}"


def write_warc(path: Path, files: list[Path], copies: int) -> None:
    with path.open("wb") as out:
        writer, head = WARCWriter(out), StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        for copy in range(copies):
            for number, file in enumerate(files):
                body = BytesIO(content(file))
                writer.write_record(
                    writer.create_warc_record(address(number, copy), "response", body, http_headers=head)
                )


def extract(html: bytes, url: str) -> None:
    newsbeat.extract(html, url).to_dict()


def slim_and_read(html: bytes, url: str) -> None:
    """What any stored page costs: its fields are read from the slim page, so that `reextract` agrees."""
    utf8, rules = html_to_unicode(None, html, url=url)[1].encode(errors="replace"), Rules()
    read_page(slim_page(utf8, url, datetime.now(UTC), None, rules), rules)


def cost_of(step: Callable[[bytes, str], None], files: list[Path]) -> float:
    """CPU seconds for a page."""
    spent = 0.0
    for number, file in enumerate(files):
        html, began = content(file), time.process_time()
        with suppress(newsbeat.NewsbeatError):
            step(html, address(number, 0))
        spent += time.process_time() - began
    return spent / len(files)


def memory_of(process: int) -> float:
    total = 0.0
    with suppress(OSError, IndexError):
        total += int(Path(f"/proc/{process}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]) / 1000
        for thread in Path(f"/proc/{process}/task").iterdir():
            total += sum(memory_of(int(child)) for child in (thread / "children").read_text().split())
    return total


def imported(warc: Path, home: Path, jobs: int) -> Run:
    command = [sys.executable, "-m", "newsbeat", "import", warc, "--home", home, "--jobs", str(jobs), "--json"]
    began, peak = time.monotonic(), 0.0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            peak = max(peak, memory_of(process.pid))
            time.sleep(0.1)
        stat = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        ticks = [int(each) / os.sysconf("SC_CLK_TCK") for each in stat[11:15]]
        return Run(sum(ticks), sum(ticks[:2]), time.monotonic() - began, peak, json.load(process.stdout)["new"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    files = sorted(each for pattern in ("*.html", "*.html.gz") for each in arguments.folder.rglob(pattern))
    files = random.Random(1).sample(files, min(arguments.pages, len(files)))
    with tempfile.TemporaryDirectory() as scratch:
        folder, runs = Path(scratch), {}
        cost_of(slim_and_read, files)  # its patterns are compiled at their first use
        costs, floors = [cost_of(extract, files)], [cost_of(slim_and_read, files)]
        for name, copies in (("small", 1), ("large", TIMES)):
            write_warc(folder / f"{name}.warc.gz", files, copies)
            runs[name] = imported(folder / f"{name}.warc.gz", folder / name, arguments.jobs)
            costs.append(cost_of(extract, files))
            floors.append(cost_of(slim_and_read, files))
        runs["repeat"] = imported(folder / "large.warc.gz", folder / "large", arguments.jobs)
    for name, run in runs.items():
        print(f"{name:7}{run.new:6} new  {run.cpu:6.1f} s of CPU  {run.wall:6.1f} s  {run.memory:4.0f} MB")
    small, large, more = runs["small"], runs["large"], (TIMES - 1) * len(files)
    bare, cost, own = sum(costs) / len(costs), (large.cpu - small.cpu) / more, (large.own_cpu - small.own_cpu) / more
    print(
        f"extraction {1000 * bare:.2f} ms a page; import {1000 * cost:.2f} ms, {1000 * own:.2f} of them in the writer"
    )
    print(f"import reaches {bare / cost:.0%} of extraction's pages a second on each core")
    floor = sum(floors) / len(floors)
    print(f"slimming and reading alone take {1000 * floor:.2f} ms, so no import can pass {bare / floor:.0%}")
    print(f"{TIMES} times the pages take {large.memory / small.memory:.0%} of the memory")
    return int(bare / cost < 0.8 or large.memory > 1.2 * small.memory)


if __name__ == "__main__":
    sys.exit(main())
