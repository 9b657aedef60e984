"""Decides on the captures that had to wait: revisits, and pages that are judged by their site's other stories."""

from datetime import UTC, datetime
from itertools import islice

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import context_for
from newsbeat.collect.page_reading import Slimmed, read_slimmed
from newsbeat.collect.stories.comparison import Comparison
from newsbeat.dedup.notices import notice_hash, with_notices_among
from newsbeat.health import fetch_time
from newsbeat.importing.captures import Doubts, Item, LeftOut, Outcome
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.sites import Site
from newsbeat.store import CAPTURES, PRUNED, CaptureLog, LinkRecord, LoggedCapture, Store
from newsbeat.urls.addresses import address_id

_COMPARED = 10  # of a site's latest stories, with a page that may be a notice
_AT_FIRST = datetime.fromtimestamp(0, UTC)


def needs_comparison(item: Item) -> bool:
    if item.fetched is None:
        return False
    reading = item.fetched.reading
    return bool((reading.doubt and not item.capture.named) or notice_hash(reading.article))


def compare(
    items: list[Item], site: Site, services: Services, notices: tuple[str, ...], doubts: Doubts
) -> tuple[str, ...]:
    """Refuses the notices and standing pages among them, as a first round would. Gives the site's notices."""
    store, record = services.store, services.store.sites.get(site.name)
    pages = [(item, item.fetched) for item in items if item.fetched]
    latest = islice(store.articles.latest(site.name, with_imported=True), _COMPARED)
    notices = with_notices_among(notices or record.notices, [*(page.reading.article for _, page in pages), *latest])
    doubtful = [
        (LinkRecord(id=item.capture.id, site=site.name, url=page.page.url, found=_AT_FIRST), page)
        for item, page in pages
        if page.reading.doubt and not (item.capture.named or store.articles.ids_beginning(item.capture.id, 1))
    ]
    context = context_for(site, record, services, Progress(site.name)) if doubtful else None
    refusals = Comparison(context, doubts).refusals(doubtful) if context else {}
    for item, page in pages:
        if notice_hash(page.reading.article) in notices:
            item.refused(extraction.NotStory.ERROR)
        elif reason := refusals.get(item.capture.id):
            item.refused(reason)
    return notices


def resolve_revisit(item: Item, site: Site, store: Store) -> None:
    """It says that the page was as in an earlier capture. So it may also take an edit back."""
    capture = item.capture
    assert capture.original is not None
    known = store.records(CAPTURES).get([key := address_id(capture.original.url)]).get(key)
    if known is None or (original := _original(item, known)) is None:
        item.refused(LeftOut.NO_ORIGINAL, is_final=False)
    elif known.article is None or (original.reason and original.rules):
        item.refused(original.reason, is_final=False)
    elif (current := store.articles.get(known.article)) is None:
        item.refused(PRUNED)
    elif known.is_part or key != capture.id or address_id(current.url) != key or original.reason:
        item.refused(Outcome.PART if known.is_part else Outcome.DUPLICATE).article = current.id
    else:
        revisions = [*store.articles.earlier(known.article), current] if current.revision > 1 else [current]
        then, now = (
            next((each for each in reversed(revisions) if fetch_time(each).timestamp() <= time), None)
            for time in (original.time, capture.time.timestamp())
        )
        if then and then is now:
            item.refused(Outcome.UNCHANGED).article = current.id
        elif then and (page := store.articles.page(known.article, then.revision)):
            reservations = dict.fromkeys(then.reservations, True)
            slimmed = Slimmed(replace(page, fetched=capture.time), None, reservations, False, extraction.PartLinks())
            item.fetched, item.boilerplate = read_slimmed(slimmed, site), hash(site.rules.furniture)
        else:
            item.refused(LeftOut.NO_ORIGINAL, is_final=False)


def _original(item: Item, known: CaptureLog) -> LoggedCapture | None:
    """By its digest or its date. A "not modified" may give neither, and then speaks of the capture before it."""
    capture, date = item.capture, item.capture.original and item.capture.original.time
    earlier = [each for each in known.captures if each.reason != LeftOut.NO_ORIGINAL]
    alike = [each for each in earlier if each.digest == capture.digest and capture.digest]
    dated = [each for each in earlier if date and int(each.time) == int(date.timestamp())]
    before = [each for each in earlier if not (capture.digest or date) and each.time < capture.time.timestamp()]
    return next(iter(alike or dated or before[::-1]), None)
