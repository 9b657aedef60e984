"""`open`: signs a browser in as the owner, with a link that works once."""

import os
import sys
import time
import webbrowser
from argparse import Namespace
from urllib.parse import urlsplit

from newsbeat._clock import Clock
from newsbeat.cli.terminal import complain
from newsbeat.errors import NewsbeatError, UsageError
from newsbeat.sites import Home
from newsbeat.web import LINK_LASTS, Owner, running_server

_WAIT = 5.0  # seconds for a server that was started just now


def run(arguments: Namespace) -> int:
    home = Home.locate(arguments.home)
    url = _origin(arguments.url) if arguments.url else _server_of(home)
    if not home.path.is_dir():
        raise UsageError(f"There is no home folder at {home.path}. Name it with --home.")
    owner = Owner(home.path)
    owner.make_key()
    link = f"{url}sign-in/{owner.new_link_code(Clock().now())}"
    print(link, flush=True)
    opened = not arguments.no_browser and _has_screen() and webbrowser.open(link)
    lead = "Your browser is opening this link" if opened else "Open this link in a browser"
    complain(f"{lead}. It signs in as the owner of {home.path}, once, within {LINK_LASTS.seconds // 60} minutes.")
    if not (opened or arguments.url):
        complain("If the browser is on another machine, give the address by which it reaches this one with --url.")
    return 0


def _server_of(home: Home) -> str:
    deadline = time.monotonic() + _WAIT
    while not (url := running_server(home.path)):
        if time.monotonic() > deadline:
            raise NewsbeatError(
                f"No dashboard is running for {home.path}. Start it with newsbeat run and leave that running, "
                "or name another home folder with --home."
            )
        time.sleep(0.1)
    return url


def _origin(given: str) -> str:
    try:
        parts = urlsplit(given.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}/"
    except ValueError:
        pass
    raise UsageError("--url takes the dashboard's address with no path, such as https://news.example.org/")


def _has_screen() -> bool:
    """Without one, Python would start a browser in the terminal, which would use the link up."""
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
