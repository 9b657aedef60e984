"""Takes back a learnt rule."""

from collections.abc import Callable

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.records import LearntRule
from newsbeat.reextract.archive_job import check_archive
from newsbeat.reextract.site_job import Reextraction, Selection, reextract
from newsbeat.runtime.services import open_services
from newsbeat.sites import Site
from newsbeat.store import Store


async def undo_learnt_rule(
    site: Site, field: str, store: Store, clock: Clock, on_article: Callable[[], None] = lambda: None
) -> tuple[LearntRule, Reextraction]:
    """The field's latest. It waits for a round of the site to end, which would otherwise write the rule back."""
    async with open_services(store, {site.name}, clock) as services:
        await services.leases.hold_site(site.name)
        record = store.sites.get(site.name)
        if (rule := next((each for each in reversed(record.learnt) if each.field == field), None)) is None:
            raise UsageError(f'{site.name} has no learnt rule for "{field}". See: newsbeat rules {site.name}')
        learnt = tuple(each for each in record.learnt if each is not rule)
        repairs = replace(record.repairs, undone=(*record.repairs.undone, rule))
        store.sites.put(replace(record, learnt=learnt, repairs=repairs))
        result = await reextract(
            site, store, services.scripts, Selection(fetched_since=rule.since), on_article=on_article
        )
        check_archive(site, store, clock.now())
    return rule, result
