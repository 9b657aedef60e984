"""Fuzzes one of newsbeat's readers with atheris, which must be installed for it.

python tools/fuzz/run.py TARGET [FOLDER OF MORE SEEDS] [libFuzzer's options]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["newsbeat"], exclude=["newsbeat.store", "newsbeat.health"]):
    import targets

import samples
from mutation import mutated

DEFAULTS = ["-max_total_time=60", "-max_len=20000", "-rss_limit_mb=1000", "-timeout=60", "-print_final_stats=1"]


def main() -> None:
    if len(sys.argv) < 2 or (name := sys.argv[1]) not in targets.TARGETS:
        sys.exit(f"{__doc__}\nThe targets: {', '.join(targets.TARGETS)}")
    with tempfile.TemporaryDirectory(prefix="fuzz-") as corpus:
        for number, seed in enumerate(samples.SEEDS[name]):
            Path(corpus, str(number)).write_bytes(seed.encode())
        atheris.Setup(
            [sys.argv[0], corpus, *DEFAULTS, *sys.argv[2:]],
            targets.timed(targets.TARGETS[name]),
            custom_mutator=lambda data, size, seed: mutated(data, name, seed, atheris.Mutate)[:size],
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
