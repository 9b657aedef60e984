"""Which certificate authorities are trusted: those that Python trusts on this system, and those of a `ca_file`."""

import os
import re
import ssl
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import pycurl

# pycurl's Windows wheel uses the system's TLS. A library in parentheses is built in, but not in use.
USES_SCHANNEL = "Schannel" in pycurl.version.split()

_CERTIFICATES = re.compile(rb"-----BEGIN (?:TRUSTED )?CERTIFICATE-----[^-]+-----END [A-Z ]+-----").findall
_HASHED_NAME = re.compile(r"[0-9a-f]{8}\.\d+").fullmatch


class CaBundles:
    """libcurl parses its authorities anew for each connection, unless they are all in one file."""

    def __init__(self) -> None:
        self._paths: dict[str | None, str] = {}
        self._files = ExitStack()

    def path_for(self, ca_file: str | None) -> str:
        """Raises OSError for a file without a certificate."""
        if ca_file not in self._paths:
            own = _CERTIFICATES(Path(ca_file).read_bytes()) if ca_file else []
            if ca_file and not own:
                raise OSError(f"{ca_file} holds no certificate")
            self._paths[ca_file] = self._write(b"\n".join(dict.fromkeys([*_of_the_system(), *own])))
        return self._paths[ca_file]

    def close(self) -> None:
        self._paths.clear()
        self._files.close()

    def _write(self, bundle: bytes) -> str:
        if sys.platform == "linux" and hasattr(os, "memfd_create"):  # a server's /tmp may be full, or swept
            self._files.callback(os.close, descriptor := os.memfd_create("ca-bundle"))
            path = Path(f"/proc/self/fd/{descriptor}")
        else:
            path = Path(self._files.enter_context(tempfile.TemporaryDirectory()), "ca-bundle.pem")
        path.write_bytes(bundle)
        return str(path)


def trust_only(curl: pycurl.Curl, bundle: str) -> None:
    """For the site and for the proxy."""
    curl.setopt(pycurl.CAINFO, path := os.fsencode(bundle))  # as text, pycurl takes only ASCII
    curl.setopt(pycurl.PROXY_CAINFO, path)
    if USES_SCHANNEL:  # it would fetch revocation lists by itself, and refuse an authority that has none
        curl.setopt(pycurl.SSL_OPTIONS, pycurl.SSLOPT_NO_REVOKE)
        curl.setopt(pycurl.PROXY_SSL_OPTIONS, pycurl.SSLOPT_NO_REVOKE)
    else:  # with Schannel, even this is an error
        curl.setopt(pycurl.CAPATH, None)
        curl.setopt(pycurl.PROXY_CAPATH, None)


def _of_the_system() -> Iterator[bytes]:
    paths = ssl.get_default_verify_paths()
    files = [Path(paths.cafile)] if paths.cafile else []
    with suppress(OSError):
        files += [each for each in Path(paths.capath).iterdir() if _HASHED_NAME(each.name)] if paths.capath else []
    for file in files:
        with suppress(OSError):
            yield from _CERTIFICATES(file.read_bytes())
    if sys.platform == "win32":  # its store is in no file
        for each in ssl.create_default_context().get_ca_certs(binary_form=True):
            yield ssl.DER_cert_to_PEM_cert(each).encode()
