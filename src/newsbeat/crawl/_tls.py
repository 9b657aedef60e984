"""Whom a secure connection trusts."""

import ssl


def trusting() -> ssl.SSLContext:
    """The system's authorities. Loading them takes a while, so it waits for the first https address."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    return context
