"""Hands one notification to one channel through Apprise, in parts if it is too long for the service."""

import asyncio
import logging
import re
import sys
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct

from newsbeat.alerts.digest import Notification
from newsbeat.sites import Channel
from newsbeat.text.lazy_patterns import compile_lazily

if TYPE_CHECKING:
    from apprise import Apprise, NotifyBase

T = TypeVar("T")
Format = Literal["text", "markdown", "html", "mail"]  # the last is HTML with room for a page, and with styles

_CONTINUED = " (continued)"
_TITLE_MARKUP = 24  # characters, at most, that Apprise puts around a title that it sets above the text
_SEPARATORS = ("\n\n", "\n", " ")

_TIME_LIMIT = 30.0  # for each part
_TOO_LONG = compile_lazily(r"\b(?:400|413|414|422)\b")  # the statuses with which servers refuse a long text
# Or one that they dislike, such as spam.
_OF_THE_TEXT = compile_lazily(rf"{_TOO_LONG.pattern}|^the mail server refused the message")
_MAIL_ROOM = 90_000  # characters. Gmail folds away what comes after 102 KB
_MENTION = compile_lazily(r"(?P<address>https?://[^\s<>]+)|(?<![^\W_])@(?=\w)|@(?=everyone|here)|<(?=[!@#])")
_MENTION_IN_ADDRESS = compile_lazily(r"@(?=everyone|here|(?:channel|room|all)\b)")
_ALWAYS_FITS = 140  # characters
_NOT_AN_ADDRESS = "Apprise does not know its service, or a part of the address is missing or wrong."
# Their hosts are fixed, so what they answer is their own, and it says more than a status does.
_QUOTED_SERVICES = ("NotifySlack", "NotifyTelegram", "NotifyPushover")
_loading = threading.Lock()  # Apprise finds its services at the first use


class Part(Struct, frozen=True):
    title: str
    text: str
    end: int  # where the next part begins
    last: bool


class Splitter:
    """Apprise can split too, but it sends on past a part that failed, and does not say which parts arrived."""

    def __init__(self, service: "NotifyBase", title: str, text: str) -> None:
        self._service, self._room, self._lines = service, int(service.body_maxlen), int(service.body_max_line_count)
        self._title, self._text = title, text
        inline = service.title_maxlen <= 0 or service.overflow_amalgamate_title
        taken = self._size(title + _CONTINUED) + _TITLE_MARKUP if inline else 0
        if 0 < service.title_maxlen < len(title + _CONTINUED) or 3 * taken > self._room or (inline and self._lines):
            self._title, self._text = "", f"{title}\n{text}"
        else:
            self._room -= taken

    def part(self, start: int, most: int | None = None) -> Part:
        """The longest from `start` on that fits, and has at `most` so many characters. It ends between words."""
        rest = self._text[start:]
        window = rest[: min(self._room, most or self._room)]
        if self._lines:
            window = "\n".join(window.split("\n")[: self._lines])
        length = max(1, bisect_right(range(1, len(window) + 1), self._room, key=lambda at: self._size(window[:at])))
        if length < len(rest):
            cuts = (rest.rfind(each, at, length + 1) for at in (length // 2, 1) for each in _SEPARATORS)
            length = next((cut for cut in cuts if cut > 0), length)
        left = rest[length:].lstrip()
        title = self._title and self._title + _CONTINUED * bool(start)
        return Part(title, rest[:length], len(self._text) - len(left), last=not left)

    def _size(self, text: str) -> int:
        """As it is sent: escaping makes it longer."""
        from apprise import NotifyFormat
        from apprise.conversion import convert_between

        target = self._service.resolve_format(NotifyFormat.TEXT)
        escaped = convert_between(NotifyFormat.TEXT, target, text)  # type: ignore[no-untyped-call]
        return max(len(escaped), len(self._service.dialect_convert(escaped, target)))


async def send(
    channel: Channel, notification: Notification, start: int = 0, on_part: Callable[[int], None] = lambda _: None
) -> str | None:
    """None if all of it was taken, else why not.

    A long notification goes in parts. After each but the last, `on_part` gets the `start` from which to resume.
    """
    if channel.problem:
        return channel.problem
    sending = _Sending(channel, notification)
    while isinstance(part := await _in_a_thread(partial(sending.send_part, start)), Part):
        if part.last:
            return None
        on_part(start := part.end)
    return part


async def send_test(channels: Sequence[Channel]) -> dict[Channel, str | None]:
    """For the channels that get the alerts. Why each failed, or None."""
    notification = Notification("newsbeat: test", "This is a test. newsbeat's alerts will arrive here.")
    return dict(zip(channels, await asyncio.gather(*(send(each, notification) for each in channels)), strict=True))


class Connection:
    """A channel, for a sender that words and sizes each message for it."""

    def __init__(self, channel: Channel, apprise: "Apprise") -> None:
        from apprise import NotifyBase

        self.channel, self._apprise, self._service = channel, apprise, apprise[0]
        self._format, self._room = self._service.resolve_format(), int(self._service.body_maxlen)
        self.title_room = max(0, int(self._service.title_maxlen))
        self.form: Format = self._format.value
        if self.form == "html" and self.title_room and self._room >= NotifyBase.body_maxlen:
            self.form = "mail"
            if self._room == NotifyBase.body_maxlen and self._service.overflow_mode == "upstream":  # it names no limit
                self._room = _MAIL_ROOM

    def fits(self, title: str, body: str) -> bool:
        service = self._service
        size = max(len(body), len(service.dialect_convert(body, self._format)))
        if not self.title_room or service.overflow_amalgamate_title:
            size += len(title) + _TITLE_MARKUP
        lines = body.count("\n") + 1 + (not self.title_room)
        return size <= self._room and not 0 < service.body_max_line_count < lines

    async def send(self, title: str, body: str) -> str | None:
        """`body` is in this channel's `form`, and fits. None if it was taken, else why not."""
        return await _in_a_thread(partial(self._send, title, body))

    def blames_text(self, why: str) -> bool:
        """Whether a shorter message, or another, may be taken. With several recipients, some may have this one."""
        return bool(_OF_THE_TEXT.search(why)) and len(self._service) <= 1 + self._service.retry

    def _send(self, title: str, body: str) -> str | None:
        from apprise.conversion import convert_between

        try:
            if not self.title_room:  # it is set above the body, and read as that is
                title = convert_between("text", self._format, title)  # type: ignore[no-untyped-call]
            return _notify(self.channel, self._apprise, Part(title, body, 0, last=True), form=self._format)
        except Exception as error:  # any of a hundred services' code
            return f"Apprise failed with {type(error).__name__}."


async def connect(channel: Channel) -> Connection | str:
    """Or why the channel cannot be used. Sends nothing."""

    def connected() -> Connection | str:
        try:
            return Connection(channel, service) if (service := _service(channel)) else _NOT_AN_ADDRESS
        except Exception:  # any of a hundred services' code
            return _NOT_AN_ADDRESS

    return channel.problem or await _in_a_thread(connected)


async def _in_a_thread(act: Callable[[], T]) -> T | str:
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()
    # Not in a pool: the process would wait at its end for a channel that hangs.
    threading.Thread(target=lambda: outcome.set_result(act()), name="alerts", daemon=True).start()
    try:
        async with asyncio.timeout(_TIME_LIMIT):
            return await asyncio.wrap_future(outcome)
    except TimeoutError:
        return f"it did not answer within {_TIME_LIMIT:g} s."


class _Sending:
    """One Apprise object serves all parts, since it keeps to the service's rate limit."""

    def __init__(self, channel: Channel, notification: Notification) -> None:
        self._channel, self._notification = channel, notification
        self._apprise: Apprise | None = None
        self._most: int | None = None  # characters, once the service has refused more

    def send_part(self, start: int) -> Part | str:
        """The part that was taken, or why none was."""
        try:
            self._apprise = self._apprise or _service(self._channel)
            if self._apprise is None:
                return _NOT_AN_ADDRESS
            return self._send_what_fits(self._apprise, start)
        except Exception as error:  # any of a hundred services' code
            return f"Apprise failed with {type(error).__name__}."

    def _send_what_fits(self, apprise: "Apprise", start: int) -> Part | str:
        """A server may take less than Apprise knows of. With several recipients, a retry would repeat it for some."""
        service, notification = apprise[0], self._notification
        notify = partial(_notify, self._channel, apprise, alarming=notification.alarming)
        if service.overflow_mode == "truncate":  # its address asks for one message, as where each is paid for
            whole = Part(notification.title, unpinging(notification.text), 0, last=True)
            return notify(whole) or whole
        splitter = Splitter(service, notification.title, unpinging(notification.text))
        while why := notify(part := splitter.part(start, self._most)):
            if not _TOO_LONG.search(why) or len(part.text) <= _ALWAYS_FITS or len(service) > 1 + service.retry:
                return why
            self._most = len(part.text) // 2
        return part


def why_unusable(channel: Channel) -> str | None:
    """Sends nothing."""
    try:
        return channel.problem or (None if _service(channel) else _NOT_AN_ADDRESS)
    except Exception:  # any of a hundred services' code
        return _NOT_AN_ADDRESS


@contextmanager
def loaded_apprise() -> Iterator[None]:
    """For whatever has Apprise read an address."""
    with _loading:
        import apprise

        # Or a login in ~/.netrc would go to any address. Only Apprise uses requests here, and it has no such option.
        vars(import_module("requests.sessions"))["get_netrc_auth"] = lambda *_: None
        logger = logging.getLogger(apprise.LOGGER_NAME)
        logger.propagate = False  # it logs addresses in full
        logger.setLevel(logging.DEBUG)  # for `_notify`
        yield


def _service(channel: Channel) -> "Apprise | None":
    with loaded_apprise():
        import apprise

        service = apprise.Apprise(asset=apprise.AppriseAsset(app_id="newsbeat", async_mode=False, service_timeout=0))
        return service if service.add([channel.address]) else None


def _notify(
    channel: Channel, service: "Apprise", part: Part, *, alarming: bool = False, form: str = "text"
) -> str | None:
    import apprise

    from newsbeat.alerts.causes import cause_of

    errors: list[BaseException] = []
    result = service.notify(
        part.text,
        part.title,
        apprise.NotifyType.WARNING if alarming else apprise.NotifyType.INFO,
        body_format=apprise.NotifyFormat(form),  # as text, it is escaped for the services that read HTML or Markdown
        # Apprise keeps no exception, but it logs while it handles one.
        log_callback=lambda *_: errors.extend(filter(None, [sys.exception()])),
        log_level=logging.DEBUG,
    )
    if result:
        return None
    warnings = [str(entry.message) for entry in result.logs() if entry.level not in ("DEBUG", "INFO")]
    if warnings and not errors and type(service[0]).__name__ in _QUOTED_SERVICES:
        return channel.without_secrets(" ".join(warnings[0].split()))
    return cause_of(warnings, errors)


def unpinging(text: str) -> str:
    """A headline must call nobody in a chat, and an address must still lead to its story."""

    def broken(found: re.Match[str]) -> str:
        return _MENTION_IN_ADDRESS.sub("%40", found[0]) if found["address"] else found[0] + "\N{ZERO WIDTH SPACE}"

    return _MENTION.sub(broken, text)
