"""What the web interface adds to `run`, and what /metrics costs with many sites. Linux only."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

REPEATS = 5


@contextmanager
def running(home, listen):
    """Gives the process, its address, and the CPU seconds that its start took."""
    command = [sys.executable, "-m", "newsbeat", "--home", home, "run", "--listen", listen]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = "".join(process.stderr.readline() for _ in range(1 if listen == "off" else 2))
            time.sleep(0.5)
            yield process, (found := re.search(r"is at (\S+)", lines)) and found[1], cpu(process)
        finally:
            process.terminate()


def cpu(process):
    return sum(int(each.read_text().split()[0]) for each in Path(f"/proc/{process.pid}/task").glob("*/schedstat")) / 1e9


def megabytes(process):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def seconds_for(url):
    began = time.perf_counter()
    with build_opener(ProxyHandler({})).open(url) as answer:
        answer.read()
    return time.perf_counter() - began


def costs(home):
    rows = {"off": [], "listening": [], "after a request": []}
    for _ in range(REPEATS):
        with running(home, "off") as (process, _, start):
            rows["off"].append((start, megabytes(process)))
        with running(home, "0") as (process, url, start):
            rows["listening"].append((start, megabytes(process)))
            seconds_for(f"{url}api/articles")
            rows["after a request"].append((cpu(process), megabytes(process)))
    return {name: [median(column) for column in zip(*trials, strict=True)] for name, trials in rows.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=5000)
    sites = parser.parse_args().sites
    with tempfile.TemporaryDirectory() as home:
        rows = costs(home)
        for name, (seconds, memory) in rows.items():
            ratios = seconds / rows["off"][0], memory / rows["off"][1]
            print(f"{name:16} {seconds:.2f} CPU s ({ratios[0]:.2f}x)  {memory:.0f} MB ({ratios[1]:.2f}x)")
        (folder := Path(home, "sites")).mkdir(exist_ok=True)
        for number in range(sites):
            (folder / f"s{number}.toml").write_text('start = ["http://127.0.0.1/"]\npaused = true\n')
        with running(home, "0") as (_, url, _):
            seconds_for(f"{url}healthz")
            first, again = (seconds_for(f"{url}metrics") * 1000 for _ in range(2))
        print(f"/metrics with {sites:,} sites: {first:.0f} ms, and {again:.0f} ms while their figures are kept")


if __name__ == "__main__":
    main()
