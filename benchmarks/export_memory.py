"""Shows that the peak memory of `export` is the same for an archive ten times as large.

python benchmarks/export_memory.py SMALL.db LARGE.db [ARTICLES]

They are filled to ARTICLES (20,000) and ten times that, and are kept.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

MOST = 1.25
CASES = {
    "JSON Lines": ["--format", "jsonl"],
    "with a new cursor": ["--cursor", "cursor"],
    "CSV": ["--format", "csv"],
    "Parquet": ["--format", "parquet"],
    "Markdown": ["--format", "markdown"],
}


def cost(store: Path, flags: list[str]) -> tuple[float, float]:
    """The peak of resident megabytes, and seconds of CPU."""
    with TemporaryDirectory() as home:
        Path(home, "newsbeat.db").symlink_to(store)
        command = [sys.executable, "-m", "newsbeat", "export", "--home", home, *flags]
        with subprocess.Popen(command, cwd=home, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The export failed: {' '.join(flags)}")
    return usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime


def main(small: str, large: str, articles: str = "20000") -> int:
    stores = {Path(small).absolute(): int(articles), Path(large).absolute(): 10 * int(articles)}
    for store, size in stores.items():  # in a process of its own, since a child's peak begins at its parent's
        subprocess.run([sys.executable, Path(__file__).with_name("invented_archive.py"), store, str(size)], check=True)
    ratios = []
    for name, flags in CASES.items():
        (less, _), (more, seconds) = (cost(store, flags) for store in stores)
        ratios.append(more / less)
        print(f"{name:<18} {less:6.1f} MB {more:6.1f} MB  x{ratios[-1]:.2f}  {seconds:.1f} s of CPU", flush=True)
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
