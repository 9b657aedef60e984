"""`alerts`: lists the latest alerts, or sends a test to each channel."""

import os
from argparse import Namespace

from newsbeat.cli.alerting import as_notice
from newsbeat.cli.opening import home_for_reading, home_for_writing, store_of
from newsbeat.cli.site_names import tagged_sites
from newsbeat.cli.terminal import FAILED, advise, as_text, complain, say, say_json
from newsbeat.errors import UsageError
from newsbeat.health import message_report
from newsbeat.sites import Home, unknown_site
from newsbeat.store import Message


def run(arguments: Namespace) -> int:
    if arguments.action == "test":
        return _test(home_for_writing(arguments))
    home = home_for_reading(arguments)
    sites, messages = {*arguments.site, *tagged_sites(arguments, home)}, list[Message]()
    with store_of(home) as store:
        for site in sorted(sites) or [None]:
            messages += (recent := store.messages.recent(site, min(arguments.limit, 2**31)))
            if not recent and site in arguments.site and site not in (names := list(home.site_files())):
                raise unknown_site(str(site), names)
    messages = sorted(messages, key=lambda each: each.at, reverse=True)[: arguments.limit]
    for message in reversed(messages):
        if arguments.json:
            say_json(message_report(message))
        else:
            advise(f"{as_text(message.at)} {'(waits to be sent) ' * message.waiting}{as_notice(message)}")
    if not messages:
        complain("There have been no alerts.")
    return 0


def _test(home: Home) -> int:
    import asyncio

    from newsbeat.alerts.channels import send_test

    if not (channels := home.channels(os.environ)):
        example = '[alerts]\nnotify = ["mailto://name:${MAIL_PASSWORD}@example.org"]'
        raise UsageError(f"No channel is set. Put Apprise addresses into {home.settings_file}:\n{example}")
    outcomes = asyncio.run(send_test(channels))
    for channel, why in outcomes.items():
        say(f"{channel.label}: {f'failed. {why}' if why else 'sent.'}")
    return FAILED * any(outcomes.values())
