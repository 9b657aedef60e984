"""Chooses between https and http for a start address that was typed with neither."""

import socket

from newsbeat.urls.addresses import host_of, origin_of

_CONNECT_TIMEOUT = 3.0


def working_address(url: str, ports: tuple[int, int] = (443, 80)) -> str:
    """`url` as it is, unless it is https and its host listens only for http. Connects, but sends no request."""
    host, (secure, plain) = host_of(url), ports
    if origin_of(url) == f"https://{host}" and not _listens(host, secure) and _listens(host, plain):
        return "http" + url.removeprefix("https")
    return url


def _listens(host: str, port: int) -> bool:
    try:
        socket.create_connection((host.strip("[]"), port), _CONNECT_TIMEOUT).close()
    except (OSError, UnicodeError):
        return False
    return True
