"""Which broker an address names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from newsbeat.sites._access import filled_in
from newsbeat.sites._toml import Problem

_SCHEMES = {"redis": "redis", "valkey": "redis", "rediss": "rediss", "valkeys": "rediss"}
_TLS_OPTIONS = {"ssl_cert_reqs", "ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}
_FORM = (
    '"broker" must look like "redis://host:6379/0" or "redis://:password@host:6379/0". In a password, write / ? # @ '
    f"as %2F %3F %23 %40. For TLS write rediss://, which takes the options {', '.join(sorted(_TLS_OPTIONS))}."
)


@dataclass(frozen=True, slots=True)
class BrokerAddress:
    name: str  # for messages
    url: str = field(repr=False)


def read_broker(written: object, environment: Mapping[str, str]) -> BrokerAddress:
    """Raises ValueError, which quotes nothing: in an address that is malformed, any part may be the password."""
    problems: list[Problem] = []
    text = filled_in(written, ("broker",), environment, problems).strip() if isinstance(written, str) else ""
    if problems:
        raise ValueError(problems[0].text)
    try:
        parts = urlsplit(text)
        scheme, _ = _SCHEMES[parts.scheme], parts.port
        options = parse_qs(parts.query, strict_parsing=True)
    except (ValueError, KeyError):
        raise ValueError(_FORM) from None
    known = _TLS_OPTIONS if scheme == "rediss" else set()
    if not parts.hostname or not re.fullmatch(r"(/[0-9]*)?", parts.path) or "#" in text or options.keys() - known:
        raise ValueError(_FORM)
    if ";" in text or parts.netloc.count("@") > 1:  # to Celery, a semicolon begins a second address
        parts = parts._replace(netloc=parts.netloc.replace(";", "%3B").replace("@", "%40", parts.netloc.count("@") - 1))
    if scheme == "rediss" and "ssl_cert_reqs" not in options:  # Celery would accept any certificate
        parts = parts._replace(query=f"{parts.query}&ssl_cert_reqs=required".lstrip("&"))
    name = f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return BrokerAddress(name, parts._replace(scheme=scheme).geturl())
