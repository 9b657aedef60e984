"""Decides whether an Apprise address that was entered in a browser may be used. Nothing is sent."""

import re
from collections.abc import Iterable

from newsbeat.alerts.channels import loaded_apprise, why_unusable
from newsbeat.alerts.reviewed import OPTIONS, SERVICES
from newsbeat.sites import Channel
from newsbeat.text.sanitize import why_unprintable

_LONGEST = 4000  # characters
_SCHEME = re.compile(r"([a-z][a-z\d]*)://", re.I).match
_SECOND_ADDRESS = re.compile(r"\s[a-z\d]+://|^[^?]*[,;][a-z\d]+://", re.I).search
_SENT_ALONG = ("+", "-", ":")  # before the name of a header, a parameter or a field of the request
_MAY_BE_QUOTED = frozenset("template attach store pgp pgppub pgpprv pgpkey wkd keyfile optional retry wait".split())
_BY_FILE = "Whoever can edit the files in the home may write it there."
_UNKNOWN_WEBHOOK = (
    "it is not the webhook address of a chat that newsbeat knows. Copy all of it from Slack (hooks.slack.com/…), "
    "Discord (discord.com/api/webhooks/…) or a Teams workflow. An address of your own belongs under Webhook."
)
_RETIRED_BY_TEAMS = (
    "it is that of an Office 365 connector, which is not supported. In the Teams channel, choose Workflows, make "
    "one that posts when a webhook request is received, and paste its address."
)


def why_refused(address: str) -> str | None:
    """The end of a sentence. It quotes no part of the address, since any may be a secret."""
    if len(address) > _LONGEST:
        return f"it is longer than {_LONGEST:,} characters."
    if problem := why_unprintable(address):
        return f"it {problem}."
    if not (scheme := _SCHEME(address)):
        return "it does not begin with a service, as https://… or tgram://… do."
    if _SECOND_ADDRESS(address):
        return "it holds several addresses. Add one at a time."
    return _why_unsafe(address, scheme[1].lower()) or why_unusable(Channel("", "", address))


def _why_unsafe(address: str, scheme: str) -> str | None:
    """By Apprise's own reading, so that no spelling means one thing here and another there."""
    with loaded_apprise():
        from apprise.plugins import N_MGR, url_to_dict
        from apprise.utils.parse import parse_qsd

        def why_not(name: str) -> str | None:
            if name not in N_MGR or N_MGR[name].__name__.removeprefix("Notify") in SERVICES:
                return None
            return f"{name}:// may use this machine's files or programs, so it is not taken here. {_BY_FILE}"

        if why := why_not(scheme):  # before its plugin reads the address
            return why
        # From the text too, since a plugin may take options out of those that it gives back.
        of_options = _why_not_options(parse_qsd(address.partition("?")[2])["qsd"])  # type: ignore[no-untyped-call]
        if of_options and scheme in N_MGR:
            return of_options
        try:
            parts = url_to_dict(address)  # type: ignore[no-untyped-call]
        except Exception:  # any of a hundred services' code
            parts = None
        if not parts:
            return _why_unknown(address, scheme)
        return why_not(parts["schema"]) or of_options or _why_not_options(parts.get("qsd", ()))


def _why_not_options(names: Iterable[str]) -> str | None:
    for name in names:
        if name and name not in OPTIONS and not name.startswith(_SENT_ALONG):
            which = f'the option "{name}"' if name in _MAY_BE_QUOTED else "one of its options"
            return f"{which} is not taken here, since some options name files on this machine. {_BY_FILE}"
    return None


def _why_unknown(address: str, scheme: str) -> str:
    if scheme not in ("http", "https"):
        return "Apprise does not know its service, or a part of the address is missing or wrong."
    return _RETIRED_BY_TEAMS if re.match(r"\w+://[^/]*\.office(?:365)?\.com/", address) else _UNKNOWN_WEBHOOK
