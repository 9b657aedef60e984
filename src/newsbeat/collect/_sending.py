"""Hands one letter to one channel, through Apprise."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from newsbeat.health import Letter
from newsbeat.sites import Channel

if TYPE_CHECKING:
    from apprise import Apprise

_TIME_LIMIT = 30.0
_NOT_AN_ADDRESS = "Apprise does not know its service, or a part of the address is missing or wrong."
_loading = threading.Lock()  # Apprise finds its services at the first use


async def send(channel: Channel, letter: Letter) -> str | None:
    """None if it was taken, else why not."""
    if channel.problem:
        return channel.problem
    outcome: Future[str | None] = Future()
    outcome.set_running_or_notify_cancel()
    # Not in a pool: the process would wait at its end for a channel that hangs.
    threading.Thread(target=lambda: outcome.set_result(_try(channel, letter)), name="alerts", daemon=True).start()
    try:
        async with asyncio.timeout(_TIME_LIMIT):
            return await asyncio.wrap_future(outcome)
    except TimeoutError:
        return f"it did not answer within {_TIME_LIMIT:g} s."


def _try(channel: Channel, letter: Letter) -> str | None:
    try:
        why = _notify(channel, letter)
    except Exception as error:  # any of a hundred services' code
        why = f"Apprise failed with {error!r}."
    return why if why in (None, _NOT_AN_ADDRESS) else channel.without_secrets(" ".join(str(why).split()))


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


def _notify(channel: Channel, letter: Letter) -> str | None:
    if (service := _service(channel)) is None:
        return _NOT_AN_ADDRESS
    import apprise

    kind = apprise.NotifyType.WARNING if letter.alarming else apprise.NotifyType.INFO
    # Declared as text, it is escaped for the services that read HTML or Markdown.
    result = service.notify(_unpinging(letter.text), letter.title, kind, body_format=apprise.NotifyFormat.TEXT)
    return None if result else next((entry.message for entry in result.logs()), "it refused the message.")


def _unpinging(text: str) -> str:
    """A headline must not call everyone in a chat."""
    for call in ("@everyone", "@here", "@channel", "@room", "@all", "<!", "<@"):
        text = text.replace(call, f"{call[0]}\N{ZERO WIDTH SPACE}{call[1:]}")
    return text
