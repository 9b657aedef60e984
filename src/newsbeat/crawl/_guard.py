"""Keeps links on public pages away from private addresses."""

import socket
from typing import Any

from newsbeat.urls.addresses import is_private

REFUSAL = "a public page may not lead to a private address"


class PrivateAddressError(OSError):
    pass


def public_socket(target: tuple[Any, ...]) -> socket.socket:
    """A socket for one `getaddrinfo` result.

    The check sits here because this is the address that will be connected to, whether it was written as a number or
    came from a name, and whatever the name resolves to next time.
    """
    family, kind, protocol, _, address = target
    if is_private(address[0]):
        raise PrivateAddressError(REFUSAL)
    return socket.socket(family, kind, protocol)
