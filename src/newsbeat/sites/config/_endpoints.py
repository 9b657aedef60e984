"""The endpoints that newsbeat.toml names: the store, the broker, the web interface's address and alert channels."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from ipaddress import IPv6Address, ip_address
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from newsbeat.errors import SettingsError
from newsbeat.sites.config._credentials import filled_in
from newsbeat.sites.config._toml import Problem
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import redact

DEFAULT_STORE = "sqlite:///newsbeat.db"

_SQLITE = "sqlite:///"
_MONGODB = ("mongodb://", "mongodb+srv://")
_STORE_FORMS = (
    'Write "mongodb://host/database", "sqlite:///name.db" for a file in the home folder, or "sqlite:////full/path.db".'
)

_BROKER_SCHEMES = {"redis": "redis", "valkey": "redis", "rediss": "rediss", "valkeys": "rediss"}
_TLS_OPTIONS = {"ssl_cert_reqs", "ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}
_BROKER_FORM = (
    '"broker" must look like "redis://host:6379/0" or "redis://:password@host:6379/0". In a password, write / ? # @ '
    f"as %2F %3F %23 %40. For TLS write rediss://, which takes the options {', '.join(sorted(_TLS_OPTIONS))}."
)

_LOOPBACK, _DEFAULT_PORT = "127.0.0.1", 8477
_SHORTEST_TOKEN = 16
_LISTEN_ADDRESS = compile_lazily(r"(?:(?:\[(?P<v6>[^\]]+)\]|(?P<name>[\w.-]*)):)?(?P<port>\d{1,5})", re.ASCII)
_HOST_NAME = compile_lazily(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", re.ASCII)
_TOKEN = compile_lazily(r"[!-~]+")
_MAKE_TOKEN = "Make one with: python3 -c 'import secrets; print(secrets.token_urlsafe())'"

_SERVICE = compile_lazily(r"([a-zA-Z][a-zA-Z0-9]{1,15})://")
# The chats whose webhooks are pasted as they are.
_CHAT = compile_lazily(
    r"https://(?:(?P<slack>hooks\.slack(?:-gov)?\.com)|(?P<discord>discord(?:app)?\.com)"
    r"|(?P<teams>[\w.-]+\.(?:logic\.azure|(?:power|apps)platform)\.[\w.]+))[:/]",
    re.I,
)
_PIECES = compile_lazily(r"[^/:@?&=#,]{3,}")


def read_store(written: object, key: str, home: Path, environment: Mapping[str, str]) -> Path | str:
    """An SQLite file, or the address of a MongoDB database. Raises ValueError."""
    if not isinstance(written, str):
        raise ValueError(f'"{key}" is not text. {_STORE_FORMS}')
    problems: list[Problem] = []
    address = filled_in(written, (key,), environment, problems).strip()
    if problems:
        raise ValueError(problems[0].text)
    address = re.sub(r"^[\w+]+(?=://)", lambda scheme: scheme[0].lower(), address)
    if address.startswith(_MONGODB):
        return address
    if not address.startswith(_SQLITE) or address == _SQLITE:
        raise ValueError(f'"{key}": {_quoted_store(written)} is not a store that this release can open. {_STORE_FORMS}')
    return home / Path(address.removeprefix(_SQLITE)).expanduser()


def _quoted_store(address: str) -> str:
    """An option may be a secret too."""
    before, mark, options = address.partition("?")
    return "it" if "@" in options else redact(before) + mark


def store_as_shown(written: str) -> str:
    """A sound MongoDB address, with a variable in place of each secret that is not one already."""
    shown = re.sub(r"(?<=://)([^:@/]*):(?!\$\{\w+\}@)[^@/]+@", r"\1:${MONGODB_PASSWORD}@", written)
    return re.sub(r"(?i)(\w*password|authMechanismProperties)=(?!\$\{)[^&;]*", r"\1=${MONGODB_SECRET}", shown)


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
        scheme, _ = _BROKER_SCHEMES[parts.scheme], parts.port
        options = parse_qs(parts.query, strict_parsing=True)
    except (ValueError, KeyError):
        raise ValueError(_BROKER_FORM) from None
    known = _TLS_OPTIONS if scheme == "rediss" else set()
    if not parts.hostname or not re.fullmatch(r"(/[0-9]*)?", parts.path) or "#" in text or options.keys() - known:
        raise ValueError(_BROKER_FORM)
    if ";" in text or parts.netloc.count("@") > 1:  # to Celery, a semicolon begins a second address
        parts = parts._replace(netloc=parts.netloc.replace(";", "%3B").replace("@", "%40", parts.netloc.count("@") - 1))
    if scheme == "rediss" and "ssl_cert_reqs" not in options:  # Celery would accept any certificate
        parts = parts._replace(query=f"{parts.query}&ssl_cert_reqs=required".lstrip("&"))
    name = f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return BrokerAddress(name, parts._replace(scheme=scheme).geturl())


@dataclass(frozen=True, slots=True)
class Listening:
    host: str = _LOOPBACK
    port: int = _DEFAULT_PORT
    asked_for: bool = False
    token: str | None = field(default=None, repr=False)
    hosts: tuple[str, ...] = ()  # further names under which it is reached


def read_listening(flag: str | None, web: Mapping[str, Any], environment: Mapping[str, str]) -> Listening | None:
    """`web` is the checked table of the settings. None means "off"."""
    source, given = "--listen", flag
    if given is None:
        source, given = "$NEWSBEAT_LISTEN", environment.get("NEWSBEAT_LISTEN") or None
    try:
        address = web.get("listen", (_LOOPBACK, _DEFAULT_PORT)) if given is None else listen_address(given)
    except ValueError as error:
        raise SettingsError(f"{source}: {error}") from None
    if address is None:
        return None
    (host, port), token = address, _token(web, environment)
    if token is None and not is_loopback(host):
        raise SettingsError(
            f"Other machines may reach {host}, so listening there needs a token. "
            f'Set $NEWSBEAT_TOKEN, or "token" under [web] in newsbeat.toml. {_MAKE_TOKEN}'
        )
    return Listening(host, port, given is not None or "listen" in web, token, tuple(web.get("hosts", ())))


def listen_address(value: object) -> tuple[str, int] | None:
    text = str(value).strip().lower().removeprefix("http://").removesuffix("/")
    if text == "off":
        return None
    if found := _LISTEN_ADDRESS.fullmatch(text):
        host, port = found["v6"] or found["name"] or _LOOPBACK, int(found["port"])
        if port <= 65535 and (_is_v6(host) if found["v6"] else _HOST_NAME.fullmatch(host)):
            return host, port
    raise ValueError(f'"{value}" is not an address to listen on. Write one like 8477, 127.0.0.1:8477 or [::1]:8477.')


def host_name(value: object) -> str:
    if not isinstance(value, str) or not _HOST_NAME.fullmatch(value):
        raise ValueError(f'"{value}" is not a host name. Write one like "news.example.org", with no scheme or port.')
    return value.lower().removesuffix(".")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_v6(host: str) -> bool:
    try:
        IPv6Address(host)
    except ValueError:
        return False
    return True


def _token(web: Mapping[str, Any], environment: Mapping[str, str]) -> str | None:
    source, token = "$NEWSBEAT_TOKEN", environment.get("NEWSBEAT_TOKEN") or None
    if token is None and "token" in web:
        problems: list[Problem] = []
        source, token = '"token" under [web]', filled_in(web["token"], ("web", "token"), environment, problems)
        if problems:
            raise SettingsError(f"newsbeat.toml: {problems[0].text}")
    if token is None:
        return None
    if len(token := token.strip()) < _SHORTEST_TOKEN or not _TOKEN.fullmatch(token):
        raise SettingsError(
            f"{source} must have at least {_SHORTEST_TOKEN} ASCII characters, and no spaces. {_MAKE_TOKEN}"
        )
    return token


@dataclass(frozen=True, slots=True)
class Channel:
    key: str  # the same for as long as it is written the same
    label: str
    address: str = field(repr=False)
    problem: str | None = None  # why it cannot be used

    def without_secrets(self, text: str) -> str:
        pieces = _PIECES.findall(self.address.partition("://")[2] or self.address)
        for piece in sorted({*pieces, *map(unquote, pieces)}, key=len, reverse=True):
            text = re.sub(rf"(?<![^\W_]){re.escape(piece)}(?![^\W_])", "…", text)
        return text


def read_channels(
    written: Iterable[str], environment: Mapping[str, str], place: tuple[str, ...] = ("alerts", "notify")
) -> tuple[Channel, ...]:
    channels: dict[str, Channel] = {}
    for number, text in enumerate(written, 1):
        problems: list[Problem] = []
        address = filled_in(text, place, environment, problems).strip()
        service = chat.lastgroup if (chat := _CHAT.match(address)) else (found := _SERVICE.match(address)) and found[1]
        label = f"channel {number}" + (f" ({service})" if service else "")
        key = blake2b(text.encode(), digest_size=6).hexdigest()
        channels.setdefault(key, Channel(key, label, address, problems[0].text if problems else None))
    return tuple(channels.values())
