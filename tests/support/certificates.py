"""An authority as `openssl req -x509` makes it, without the extensions that Python 3.13 asks for."""

import subprocess


def home_made(folder, address):
    """The files of the authority's certificate, and of a server's certificate and key."""
    authority, certificate, key = (folder / name for name in ("authority.pem", "server.pem", "server.key"))
    new = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    own = ["-subj", "/CN=Newsroom", "-out", authority, "-keyout", folder / "authority.key"]
    issued = ["-subj", "/CN=Server", "-out", certificate, "-keyout", key, "-addext", f"subjectAltName=IP:{address}"]
    for arguments in (own, [*issued, "-CA", authority, "-CAkey", folder / "authority.key"]):
        subprocess.run([*new, *arguments], check=True, capture_output=True)
    return authority, certificate, key
