"""Makes the checkout's own environment, .venv, and keeps it current. Needs the standard library alone.

This file must parse on an old Python too, so that it can say that the Python is too old.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
OLDEST = (3, 11)


def prepare(*, dev: bool) -> None:
    """Installs newsbeat at the tested versions, with `dev` the tools too, unless that is done already."""
    if _is_current(dev):
        return
    try:
        with _alone():
            if not _is_current(dev):
                _install(dev)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Cannot set up {VENV}: {error}")


def become(*arguments: str) -> NoReturn:
    """Runs the environment's Python in place of this one, so that signals and the exit status are its own."""
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def extras() -> list[str]:
    """Those that users install."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [extra for extra in project["optional-dependencies"] if extra != "dev"]


def _stamp() -> str:
    inputs = [str(ROOT).encode(), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))]
    return hashlib.sha256(b"\0".join(inputs)).hexdigest()


def _is_current(dev: bool) -> bool:
    with suppress(OSError):
        return PYTHON.exists() and (VENV / "installed").read_text() in (_stamp() + " dev", _stamp() + " dev" * dev)
    return False


@contextmanager
def _alone() -> Iterator[None]:
    with (ROOT / "pyproject.toml").open("rb") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _install(dev: bool) -> None:
    python = _recent_python()
    print(f"Installing newsbeat into {VENV}. This is done once.", file=sys.stderr, flush=True)
    with suppress(FileNotFoundError):
        (VENV / "installed").unlink()
    pip = [str(PYTHON), "-m", "pip"]
    if not (PYTHON.exists() and _run([*pip, "--version"]).returncode == 0):
        if _run([python, "-m", "venv", "--clear", str(VENV)]).returncode:
            # Debian and Ubuntu ship Python without the part that puts pip into an environment.
            pip = [python, "-m", "pip", "--python", str(PYTHON)]
            if _run([python, "-m", "venv", "--clear", "--without-pip", str(VENV)]).returncode or (
                _run([*pip, "--version"]).returncode
            ):
                sys.exit(f"{python} cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    done = _run([*pip, "install", "--constraint", "constraints.txt", "--editable", ".[dev]" if dev else "."])
    if done.returncode:
        sys.exit(f"{done.stdout[-3000:]}\nThe installation failed, as pip says above. Run the command again to retry.")
    _run([str(PYTHON), "-m", "compileall", "-q", "src"])
    (VENV / "installed").write_text(_stamp() + " dev" * dev)


def _recent_python() -> str:
    if sys.version_info >= OLDEST:
        return sys.executable
    for minor in range(OLDEST[1] + 9, OLDEST[1] - 1, -1):
        found = shutil.which(f"python3.{minor}")
        if found and _run([found, "--version"]).returncode == 0:
            return found
    sys.exit(f"newsbeat needs Python {OLDEST[0]}.{OLDEST[1]} or later, and this is {sys.version.split()[0]}.")


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
