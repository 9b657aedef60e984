"""`accept`: ends a trouble that the operator has judged."""

import asyncio
import shlex
from argparse import Namespace
from functools import partial

from newsbeat._clock import Clock
from newsbeat.cli.opening import home_for_writing, store_of
from newsbeat.cli.site_names import SiteFinder, tagged_sites
from newsbeat.cli.terminal import complain, counted
from newsbeat.errors import UsageError
from newsbeat.extraction import RULE_FIELDS
from newsbeat.health import headline
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.accepting import accept_incidents, acceptable_incidents
from newsbeat.sites import closest
from newsbeat.store import Store
from newsbeat.urls.redaction import redacted

_OTHER_WORDS = {"date": "published", "time": "published", "headline": "title", "text": "body", "byline": "authors",
                "tags": "topics", "section": "topics"}  # fmt: skip


def run(arguments: Namespace) -> int:
    home, site, field = home_for_writing(arguments), arguments.site, arguments.field
    if field is not None if arguments.tag else site is None:
        raise UsageError("Name either a site or a tag: newsbeat accept SITE [FIELD], or accept --tag NAME [FIELD]")
    if tagged := tagged_sites(arguments, home):
        field = site
    else:
        site = SiteFinder(home).name_of(site)
    if field is not None and field not in RULE_FIELDS:
        raise _unknown_field(field, ["--tag", arguments.tag[0]] if tagged else [site])
    with store_of(home) as store:
        troubled = [name for name in tagged if acceptable_incidents(field, store.sites.get(name).health)]
        if tagged and not troubled:
            raise UsageError(f"Nothing to accept for {counted(len(tagged), 'site')}. See: newsbeat status")
        for name in troubled or [site]:
            _accept(name, field, store, clock_of(home, store))
    return 0


def _accept(site: str, field: str | None, store: Store, clock: Clock) -> None:
    waiting = partial(complain, "Waiting for a collector that is at work on the site.")
    accepted = asyncio.run(accept_incidents(site, field, store, clock, waiting))
    for each in accepted.ended:
        complain(f"Accepted for {site}: {redacted(each.text)}")
    complain("No article was changed. A new trouble will be raised as before.")
    if accepted.still_open:
        complain(f"Still open: {headline(accepted.still_open)}. See: newsbeat status {shlex.quote(site)}")


def _unknown_field(field: str, sites: list[str]) -> UsageError:
    near = closest(field, [*RULE_FIELDS, *_OTHER_WORDS])
    advice = (
        f'Did you mean "{_OTHER_WORDS.get(near, near)}"?'
        if near
        else f"Name one of {', '.join(RULE_FIELDS)}, or accept all its troubles: newsbeat accept {shlex.join(sites)}"
    )
    return UsageError(f'There is no field "{field}". {advice}')
