"""Hands one letter to one channel, through Apprise."""

import asyncio
import logging
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from newsbeat.collect._splitting import Part, Splitter
from newsbeat.health import Letter
from newsbeat.sites import Channel

if TYPE_CHECKING:
    from apprise import Apprise

_TIME_LIMIT = 30.0  # for each part
_TOO_LONG = re.compile(r"\b(?:400|413|414|422)\b")  # the statuses with which servers refuse a long text
_ALWAYS_FITS = 140  # characters
_NOT_AN_ADDRESS = "Apprise does not know its service, or a part of the address is missing or wrong."
_loading = threading.Lock()  # Apprise finds its services at the first use


async def send(
    channel: Channel, letter: Letter, start: int = 0, on_part: Callable[[int], None] = lambda _: None
) -> str | None:
    """None if all of it was taken, else why not.

    A long letter goes in parts. After each but the last, `on_part` gets the `start` from which to resume.
    """
    if channel.problem:
        return channel.problem
    sending = _Sending(channel, letter)
    while isinstance(part := await _in_a_thread(partial(sending.send_part, start)), Part):
        if part.last:
            return None
        on_part(start := part.end)
    return part


async def _in_a_thread(act: Callable[[], Part | str]) -> Part | str:
    outcome: Future[Part | str] = Future()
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

    def __init__(self, channel: Channel, letter: Letter) -> None:
        self._channel, self._letter = channel, letter
        self._apprise: Apprise | None = None
        self._most: int | None = None  # characters, once the service has refused more

    def send_part(self, start: int) -> Part | str:
        """The part that was taken, or why none was."""
        try:
            self._apprise = self._apprise or _service(self._channel)
            if self._apprise is None:
                return _NOT_AN_ADDRESS
            outcome = self._send_what_fits(self._apprise, start)
        except Exception as error:  # any of a hundred services' code
            outcome = f"Apprise failed with {error!r}."
        return outcome if isinstance(outcome, Part) else self._channel.without_secrets(" ".join(outcome.split()))

    def _send_what_fits(self, apprise: "Apprise", start: int) -> Part | str:
        """A server may take less than Apprise knows of. With several recipients, a retry would repeat it for some."""
        service, letter = apprise[0], self._letter
        if service.overflow_mode == "truncate":  # its address asks for one message, as where each is paid for
            whole = Part(letter.title, _unpinging(letter.text), 0, last=True)
            return _notify(apprise, whole, alarming=letter.alarming) or whole
        splitter = Splitter(service, letter.title, _unpinging(letter.text))
        while why := _notify(apprise, part := splitter.part(start, self._most), alarming=letter.alarming):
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


def _service(channel: Channel) -> "Apprise | None":
    with _loading:
        import apprise

        logging.getLogger(apprise.LOGGER_NAME).propagate = False  # it logs addresses in full
        service = apprise.Apprise(asset=apprise.AppriseAsset(app_id="newsbeat", async_mode=False, service_timeout=0))
        return service if service.add([channel.address]) else None


def _notify(service: "Apprise", part: Part, *, alarming: bool) -> str | None:
    import apprise

    kind = apprise.NotifyType.WARNING if alarming else apprise.NotifyType.INFO
    # Declared as text, it is escaped for the services that read HTML or Markdown.
    result = service.notify(part.text, part.title, kind, body_format=apprise.NotifyFormat.TEXT)
    return None if result else next((str(entry.message) for entry in result.logs()), "it refused the message.")


def _unpinging(text: str) -> str:
    """A headline must not call everyone in a chat."""
    for call in ("@everyone", "@here", "@channel", "@room", "@all", "<!", "<@"):
        text = text.replace(call, f"{call[0]}\N{ZERO WIDTH SPACE}{call[1:]}")
    return text
