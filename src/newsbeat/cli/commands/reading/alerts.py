"""`alerts`: lists the latest alerts, or sends a test to each channel."""

import os
from argparse import Namespace

from newsbeat.alerts.digest import Notification
from newsbeat.cli.alerting import as_notice
from newsbeat.cli.opening import home_for_reading, home_for_writing, store_of
from newsbeat.cli.terminal import FAILED, complain, say, say_json
from newsbeat.errors import UsageError
from newsbeat.health import message_report
from newsbeat.sites import Home, unknown_site


def run(arguments: Namespace) -> int:
    if arguments.action == "test":
        return _test(home_for_writing(arguments))
    home = home_for_reading(arguments)
    with store_of(home) as store:
        messages = store.messages.recent(arguments.site, min(arguments.limit, 2**31))
    if not messages and arguments.site not in (None, *home.site_files()):
        raise unknown_site(arguments.site, list(home.site_files()))
    for message in reversed(messages):
        if arguments.json:
            say_json(message_report(message))
        else:
            stamp = message.at.astimezone().isoformat(" ", timespec="minutes")[:16]
            say(f"{stamp} {'(waits to be sent) ' * message.waiting}{as_notice(message)}")
    if not messages:
        complain("There have been no alerts.")
    return 0


def _test(home: Home) -> int:
    import asyncio

    from newsbeat.alerts.channels import send

    if not (channels := home.channels(os.environ)):
        example = '[alerts]\nnotify = ["mailto://name:${MAIL_PASSWORD}@example.org"]'
        raise UsageError(f"No channel is set. Put Apprise addresses into {home.settings_file}:\n{example}")
    notification = Notification("newsbeat: test", "This is a test. newsbeat's alerts will arrive here.")

    async def try_all() -> list[str | None]:
        return await asyncio.gather(*(send(channel, notification) for channel in channels))

    outcomes = asyncio.run(try_all())
    for channel, why in zip(channels, outcomes, strict=True):
        say(f"{channel.label}: {f'failed. {why}' if why else 'sent.'}")
    return FAILED * any(outcomes)
