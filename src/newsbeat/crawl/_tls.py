"""Whom a secure connection trusts."""

import ssl


def trusting(ca_file: str | None) -> ssl.SSLContext:
    """Raises OSError for a file without a certificate. Loading takes a while, so it waits for an https address."""
    context = ssl.create_default_context()
    # Python 3.13 asks for X.509 extensions that browsers do not, and that an authority made with plain openssl lacks.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if ca_file is not None:
        context.load_verify_locations(ca_file)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the file may hold just the intermediate that is missing
    context.set_alpn_protocols(["http/1.1"])
    return context
