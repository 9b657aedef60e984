"""Changes to a list of channels, as they come from a browser or the API.

A channel is kept whole, removed or added. No part of one can be changed, so no saved secret can go to another host.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, urlencode

from newsbeat.alerts.screening import why_refused
from newsbeat.errors import UsageError
from newsbeat.sites import is_loopback, literal

Encryption = Literal["auto", "starttls", "ssl", "none"]

MOST_CHANNELS = 20
_PORTS = {"starttls": 587, "ssl": 465, "none": 25}
_HOST = re.compile(r"(?:[a-z\d_-]{1,63}\.)*[a-z\d_-]{1,63}|\[[\da-f:]+\]").fullmatch
_MAILBOX = re.compile(r"[\w.+'=&!#$*/?^`{|}~-]+@[\w-]+(?:\.[\w-]+)*").fullmatch
_NAMED_MAILBOX = re.compile(r'(?:"[^"]*"|[^,;<>@"]*)\s*<([^<>]*)>')
_DISCORD = re.compile(r"^https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api/(?:v\d+/)?webhooks/", re.I)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail:
    server: str
    to: str  # several are parted by commas
    port: int | None = None
    user: str = ""
    password: str = field(default="", repr=False)
    sender: str = ""
    encryption: Encryption = "auto"

    def address(self) -> str:
        """For Apprise. Raises UsageError."""
        (host, port), user = self._host_and_port(), self.user.strip()
        if not (recipients := _mailboxes(self.to, "To")):
            raise UsageError("E-mail: give the address that it goes to.")
        if bool(user) != bool(self.password):
            raise UsageError("E-mail: give both the user and the password, or neither.")
        if not (user + self.password).isascii():  # smtplib cannot send them
            raise UsageError("E-mail: the user and the password can have only ASCII characters.")
        if len(senders := _mailboxes(self.sender, "From")) > 1:
            raise UsageError("E-mail: From takes one address.")
        encryption = self.encryption
        if encryption == "auto":  # nothing that goes to loopback leaves this machine
            encryption = "ssl" if port == _PORTS["ssl"] else "none" if is_loopback(host.strip("[]")) else "starttls"
        options = {
            "smtp": host.strip("[]"),  # or Apprise would put its own knowledge of a provider in its place
            "mode": "insecure" if encryption == "none" else encryption,
            "from": senders[0] if senders else user if _MAILBOX(user) else recipients[0],
            "to": ",".join(recipients),
        }
        login = f"{quote(user, safe='')}:{quote(self.password, safe='')}@" if user else ""
        scheme = "mailto" if encryption == "none" else "mailtos"
        return f"{scheme}://{login}{host}:{port or _PORTS[encryption]}?{urlencode(options, safe='@,', quote_via=quote)}"

    def _host_and_port(self) -> tuple[str, int | None]:
        """People paste "smtp://mail.example.org:587" too."""
        host, port = re.sub(r"^[a-z]+://", "", self.server.strip().lower()).rstrip("/."), self.port
        if found := re.fullmatch(r"([^:]+|\[.*\]):([0-9]{1,5})", host):
            host, port = found[1], int(found[2])
            if self.port not in (None, port):
                raise UsageError("E-mail: the server has one port after its colon, and Port has another. Give one.")
        if not _HOST(host):
            raise UsageError("E-mail: give the server's name, such as smtp.example.org.")
        if port is not None and not 0 < port < 65536:
            raise UsageError("E-mail: the port is a number from 1 to 65535, most often 587.")
        return host, port


def _mailboxes(text: str, label: str) -> list[str]:
    """Also as a mail program copies them, with names."""
    if len(text) > 2000:
        raise UsageError(f"E-mail: {label} is longer than 2,000 characters.")
    found = _NAMED_MAILBOX.sub(r" \1 ", text).replace(",", " ").replace(";", " ").split()
    if wrong := next((each for each in found if not _MAILBOX(each)), None):
        raise UsageError(f'E-mail: "{wrong}" under {label} is not an address such as name@example.org.')
    return list(dict.fromkeys(found))


@dataclass(frozen=True, slots=True)
class ChannelEdit:
    added: Sequence[str | Mail] = field(default=(), repr=False)  # a text is an address
    removed: Sequence[int] = ()  # by their places in the file, from 1

    def applied_to(self, written: Sequence[str]) -> list[str]:
        """What the file is to hold. Raises UsageError."""
        if unknown := [number for number in self.removed if not 0 < number <= len(written)]:
            raise UsageError(f"There is no channel {unknown[0]} to remove.")
        gone = {written[number - 1] for number in self.removed}
        kept = [each for each in written if each not in gone]
        if self.added and len(kept) + len(self.added) > MOST_CHANNELS:
            raise UsageError(f"There can be {MOST_CHANNELS} channels at most.")
        return kept + [each for each in dict.fromkeys(map(_as_written, self.added)) if each not in kept]


def written_channels(value: object) -> list[str]:
    """Of a file's `notify`, which is one text or a list. Raises UsageError."""
    values = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise UsageError('"notify" in the file is not a list of addresses, so it cannot be changed from here.')
    return list(map(str, values))


def _as_written(channel: str | Mail) -> str:
    if isinstance(channel, Mail):
        if why := why_refused(address := channel.address()):
            raise UsageError(f"E-mail: these settings cannot be used. {why}")
    elif why := why_refused(address := _DISCORD.sub("https://discord.com/api/webhooks/", channel.strip())):
        raise UsageError(f"The channel's address cannot be used: {why}")
    return literal(address)
