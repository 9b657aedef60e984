"""`accept`: ends a trouble that the operator has judged."""

import asyncio
import shlex
from argparse import Namespace
from functools import partial

from newsbeat.cli.opening import clock_of, home_for_writing, store_of
from newsbeat.cli.site_names import SiteFinder
from newsbeat.cli.terminal import complain
from newsbeat.errors import UsageError
from newsbeat.extraction import RULE_FIELDS
from newsbeat.health import headline
from newsbeat.service.accepting import accept_incidents
from newsbeat.sites import closest
from newsbeat.urls.redaction import redacted

_OTHER_WORDS = {"date": "published", "time": "published", "headline": "title", "text": "body", "byline": "authors",
                "tags": "topics", "section": "topics"}  # fmt: skip


def run(arguments: Namespace) -> int:
    home = home_for_writing(arguments)
    site, field = SiteFinder(home).name_of(arguments.site), arguments.field
    if field is not None and field not in RULE_FIELDS:
        raise _unknown_field(field, site)
    waiting = partial(complain, "Waiting for a collector that is at work on the site.")
    with store_of(home) as store:
        accepted = asyncio.run(accept_incidents(site, field, store, clock_of(home, store), waiting))
    for each in accepted.ended:
        complain(f"Accepted for {site}: {redacted(each.text)}")
    complain("No article was changed. A new trouble will be raised as before.")
    if accepted.still_open:
        complain(f"Still open: {headline(accepted.still_open)}. See: newsbeat status {shlex.quote(site)}")
    return 0


def _unknown_field(field: str, site: str) -> UsageError:
    near = closest(field, [*RULE_FIELDS, *_OTHER_WORDS])
    advice = (
        f'Did you mean "{_OTHER_WORDS.get(near, near)}"?'
        if near
        else f"Name one of {', '.join(RULE_FIELDS)}, or accept all its troubles: newsbeat accept {shlex.quote(site)}"
    )
    return UsageError(f'There is no field "{field}". {advice}')
