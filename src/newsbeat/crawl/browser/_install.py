"""Finds Playwright and a Chromium on this machine, without importing or starting either."""

import json
import os
import shlex
import shutil
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

from newsbeat._imports import install_command

VARIABLE = "NEWSBEAT_CHROMIUM"

# The headless shell comes first, as it takes a third less memory and time.
_COMMANDS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
_ON_MACOS = ("Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium")
_ON_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe")


def browser_problem() -> str | None:
    """What is missing for pages to be rendered, with the command that gets it. None if nothing is."""
    if (named := os.environ.get(VARIABLE)) and not shutil.which(named):
        return f"${VARIABLE} names {named}, which is no program. Correct it or unset it"
    if _playwright() is None:
        command = install_command("newsbeat[browser]")
        if executables():
            return f"the browser extra is not installed. Get it: {command}"
        return f"the browser extra and Chromium are not installed. Get both: {command} && {chromium_command()}"
    return None if executables() else f"no Chrome or Chromium is installed. Get one: {chromium_command()}"


def chromium_command(*flags: str) -> str:
    python = f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
    return " ".join([python, "-m playwright install", *flags, "--only-shell chromium"])


def executables() -> list[str | None]:
    """The browsers to try, the machine's own first. None stands for the one that Playwright installed."""
    named = os.environ.get(VARIABLE)
    found = filter(None, map(shutil.which, [named] if named else [*_COMMANDS, *map(str, _usual_places())]))
    own: list[str | None] = list({os.path.realpath(path): path for path in found}.values())
    return [*own, None] if not named and _playwright_has_one() else own


def _usual_places() -> list[Path]:
    if sys.platform == "win32":
        folders = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
        return [Path(folder, path) for folder in folders for path in _ON_WINDOWS]
    if sys.platform == "darwin":
        return [Path(root, "Applications", path) for root in ("/", _home()) for path in _ON_MACOS]
    return [Path("/opt/google/chrome/chrome")]


def _playwright() -> Path | None:
    if find_spec("playwright") is None:
        invalidate_caches()  # it may have been installed since this process began
    spec = find_spec("playwright")
    return Path(spec.origin).parent if spec and spec.origin else None


def _playwright_has_one() -> bool:
    if (folder := _playwright()) is None:
        return False
    package = folder / "driver" / "package"
    try:
        listed = json.loads((package / "browsers.json").read_bytes())["browsers"]
        revision = next(each["revision"] for each in listed if each["name"] == "chromium-headless-shell")
        return (_downloads(package) / f"chromium_headless_shell-{revision}" / "INSTALLATION_COMPLETE").exists()
    except (OSError, ValueError, KeyError, StopIteration):
        return False


def _downloads(package: Path) -> Path:
    if given := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return package / ".local-browsers" if given == "0" else Path(given)
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or _home() / "AppData" / "Local", "ms-playwright")
    if sys.platform == "darwin":
        return _home() / "Library" / "Caches" / "ms-playwright"
    return Path(os.environ.get("XDG_CACHE_HOME") or _home() / ".cache", "ms-playwright")


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111  # Path.home() raises for an account that has none
