"""When the story was published and last changed, by its metadata, its feed and the dates that its page shows."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta, timezone
from itertools import chain, islice

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.dates._days import completed, completed_by_address, first_after, not_after, overruled
from newsbeat.extraction.dates._moment import Conventions, Guess, Moment
from newsbeat.extraction.dates._parsing import date_in_address, find_dates, parse_date
from newsbeat.extraction.fields._names import ANNOUNCED
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._headline import AT_THE_END, FAR_ABOVE, text_of
from newsbeat.extraction.page._hints import BY_NAMES, BY_TAG
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.extraction.page._outline import HEADINGS, Block, HintedElement
from newsbeat.markup import Node

_PUBLISHED_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date", "published_time",
    "publication_date", "article.published", "cxenseparse:publishtime", "cxenseparse:recs:publishtime",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "citation_publication_date", "citation_date",
)  # fmt: skip
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "dc.date.created", "datecreated")
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
# A date from these may be another's, so it completes a guess that it fits, and overrules none.
_DOUBTFUL_SOURCES = frozenset({"page", "microdata", *(f"meta:{tag}" for tag in (*_VAGUE_TAGS, "last-modified"))})
_CLAIMS_WEIGHED = 3
_CLAIMS_AGAINST_A_GUESS = 40
_SAME_DAY_NEARLY_EVERYWHERE = range(6, 20)

Claim = tuple[Moment, str]

_SAYS_UPDATED = re.compile(
    r"updat|modif|edited|aktualis|aktualiz|geändert|mis à jour|mise à jour|actualiz|atualiz|aggiorn|bijgewerkt|"
    r"frissít|ενημερώθηκε|עודכן|cập nhật|diperbarui|ažuriran|अपडेट|bearbeitet|\bmaj ?:|\bmaj le|zaktualiz|"
    r"oppdat|uppdat|opdat|päivit|güncel|обновл|оновл|изменен|更新|修改|수정|تحديث",
).search
_SAYS_PUBLISHED = re.compile(r"publi|posted|dat(?:e|um) ?:|veröffentl|erstellt|опублик|发布|公開|입력", re.I).search
_SAYS_TODAY = re.compile(r"today is|heute ist|сегодня\W*$|©|copyright", re.I).search
_SET_OFF = re.compile(r"\d\s*[-–—|:.]\s").search
_LIST_OF_TAGS = re.compile(r", .*, |^(?:posted|filed|tags?|categor|veröffentl|abgelegt)", re.I).search
_DATELINE = re.compile(r"\(|(?:[A-ZА-Я][\w./-]+ ?){1,3}(?:, (?:den |le )?|\()").fullmatch
_ONE_WORD = re.compile(r"[a-zà-ÿа-я'’іїє-]+,? ", re.I).fullmatch  # such as a long name of a weekday
_VALUE_ATTRIBUTES = ("datetime", "content", "data-datetime", "data-timestamp", "data-date", "data-time", "title")
_ELEMENTS_READ = 8
_OPENING = 4  # blocks


def published(document: Document) -> Found[str] | None:
    claims = _claims_of_publication(document)
    if (first := next(claims, None)) is None:
        return None
    if first[0].guess:
        others = list(islice(claims, _CLAIMS_AGAINST_A_GUESS))
        first, claims = _as_published(first, others, document), iter(others)
    moment, source = _fullest(first, claims)
    return Found(_in_local_time(moment, document).iso, source)


def modified(document: Document) -> Found[str] | None:
    claims = _claims_of_change(document)
    if (first := next(claims, None)) is None:
        return None
    if first[0].guess:
        others = list(islice(claims, _CLAIMS_AGAINST_A_GUESS))
        first, claims = _by_what_is_stated(first, others) or (_as_modified(first[0], document), first[1]), iter(others)
    moment, source = _fullest(first, claims)
    return Found(moment.iso, source)


def with_stated_parts(moment: Moment, document: Document) -> Moment:
    """For the date that a rule points to. The rule overrules other dates, but what it leaves out is taken from them."""
    if moment.guess is None:
        return moment
    claims = islice(_claims_of_publication(document), _CLAIMS_AGAINST_A_GUESS)
    fitting = [claim for claim in claims if claim[1] == "address" or completed(moment, claim[0])]
    return _as_published((moment, "rule"), fitting, document)[0]


def _as_published(guessed: Claim, others: list[Claim], document: Document) -> Claim:
    moment, source = guessed
    if found := _by_what_is_stated(guessed, others):
        return found
    if whole := completed_by_address(moment, document.url, document.conventions):
        return whole, source
    change = next(_stated(islice(_claims_of_change(document), _CLAIMS_WEIGHED)), None)
    return (not_after(moment, change[0].value.date()), source) if change else guessed


def _as_modified(guessed: Moment, document: Document) -> Moment:
    """A page that shows no year for the story's day either means the year of that day, or the next."""
    shown = next(_shown(document, range(FAR_ABOVE), updates=False), None)
    has_year = shown is not None and shown[0].guess is not Guess.YEAR
    if guessed.guess is not Guess.YEAR or has_year or (start := published(document)) is None:
        return guessed
    return first_after(guessed, datetime.fromisoformat(start.value).date())


def _by_what_is_stated(guessed: Claim, others: list[Claim]) -> Claim | None:
    """A guessed part of a date never beats a stated one."""
    moment, source = guessed
    stated = list(_stated(others))
    sure = [claim for claim in stated if claim[1] not in _DOUBTFUL_SOURCES]
    fitting = ((whole, claim) for claim in sure or stated if (whole := completed(moment, claim[0])))
    for result, claim in chain(fitting, ((overruled(moment, claim[0]), claim) for claim in sure)):
        return claim if result is claim[0] else (result, source)
    return None


def _stated(claims: Iterable[Claim]) -> Iterator[Claim]:
    return (claim for claim in claims if claim[0].guess is None)


def _fullest(best: Claim, claims: Iterator[Claim]) -> Claim:
    """The first claim settles the day. A later one for that day may add the time, or the zone."""
    for _ in range(_CLAIMS_WEIGHED):
        if (best[0].has_time and best[0].value.tzinfo) or (other := next(claims, None)) is None:
            break
        if _refines(other[0], best[0]):
            best = other
    return best


def _in_local_time(moment: Moment, document: Document) -> Moment:
    """Near midnight, UTC may name another day than the page does. The time shown then gives the offset."""
    value = moment.value
    if not moment.has_time or value.utcoffset() != timedelta(0) or value.hour in _SAME_DAY_NEARLY_EVERYWHERE:
        return moment
    for shown, _ in islice(_shown(document, range(10), updates=False), 2):
        apart = shown.value.replace(tzinfo=UTC) - value.replace(second=0)
        an_offset = abs(apart) <= timedelta(hours=14) and apart.seconds % 1800 == 0
        if an_offset and shown.has_time and not shown.value.tzinfo:
            return Moment(value.astimezone(timezone(apart)), has_time=True)
    return moment


def _refines(new: Moment, old: Moment) -> bool:
    if not old.has_time:
        return new.has_time and new.value.date() == old.value.date()
    if new.guess is Guess.DAY:
        return False
    apart = abs(new.aware - old.aware)  # one moment seen from two zones is whole quarters of an hour apart
    return bool(new.value.tzinfo) and apart <= timedelta(hours=14) and (apart.seconds + 60) % 900 <= 120


def _claims_of_publication(document: Document) -> Iterator[Claim]:
    data, entry = document.data, document.entry
    yield from _parsed(document, [(name_of(value), "json-ld") for value in data.values("datePublished")[:1]])
    yield from _parsed(document, list(document.meta.each(*_PUBLISHED_TAGS)))
    yield from _parsed(document, [(data.text("datePublished", pages=True) or data.text("dateCreated"), "json-ld")])
    yield from _shown(document, range(AT_THE_END), updates=False)
    if entry and entry.published:
        yield _from_feed(entry.published, document), "feed"
    in_address = date_in_address(document.url, document.conventions)
    for moment, source in _shown(document, range(AT_THE_END, FAR_ABOVE), updates=False):
        if not in_address or in_address.value.date() == moment.value.date():
            yield moment, source
    yield from _parsed(document, list(document.meta.each(*_VAGUE_TAGS)))
    if in_address:
        yield in_address, "address"
    yield from _parsed(document, [(_sole_marked_date(document), "microdata")])
    yield from ((moment, "page") for moment in _opening_date(document))
    others = [value for item in data.items if not data.articles for value in data.within(item, "datePublished")]
    yield from _parsed(document, [(name_of(value), "json-ld") for value in others if len(others) == 1])


def _claims_of_change(document: Document) -> Iterator[Claim]:
    yield from _parsed(document, [(document.data.text("dateModified", pages=True), "json-ld")])
    yield from _parsed(document, list(document.meta.each(*_MODIFIED_TAGS)))
    yield from _shown(document, range(FAR_ABOVE), updates=True)
    if document.entry and document.entry.modified:
        yield _from_feed(document.entry.modified, document), "feed"


def _from_feed(value: datetime, document: Document) -> Moment:
    if value.tzinfo is None and value.time() == time.min:
        return Moment(value, has_time=False)
    return Moment(value.replace(tzinfo=value.tzinfo or document.rules.timezone), has_time=True)


def _parsed(document: Document, values: list[tuple[str, str]]) -> Iterator[Claim]:
    return ((moment, source) for text, source in values if text and (moment := parse_date(text, document.conventions)))


def _shown(document: Document, ranks: range, *, updates: bool) -> Iterator[Claim]:
    return ((moment, "page") for moment in _shown_dates(document, ranks, updates=updates))


def moment_in(node: Node, conventions: Conventions) -> Moment | None:
    """The date that an element holds for machines, else the one that it shows."""
    attributes = node.attributes
    values = (parse_date(value, conventions) for name in _VALUE_ATTRIBUTES if (value := attributes.get(name)))
    return next(filter(None, values), None)


def _shown_dates(document: Document, ranks: range, *, updates: bool) -> Iterator[Moment]:
    """The dates of updates, or the others, in these places near the story: first those marked as dates."""
    around, blocks = document.text.survey.around, document.outline.blocks
    for rank, element in document.nearby.hinted(hint.DATE | hint.UPDATED)[:_ELEMENTS_READ]:
        line = blocks[element.index] if element.index < len(blocks) else None
        if (
            rank in ranks
            and not around.get(element.box, 0) & hint.CAPTION
            and not (line and _dates_a_link(rank, line, document))
        ):
            yield from _in_element(element, line.text if line else "", document.conventions, updates=updates)
    for rank, line in document.nearby.lines:
        caption = around[line.box] & hint.CAPTION and not (rank <= 2 and line.text[0].isdigit())
        if rank in ranks and not caption and not _dates_a_link(rank, line, document):
            yield from _in_line(line, document, updates=updates)


def _opening_date(document: Document) -> Iterator[Moment]:
    """A date that opens the text, as in a press release: "Berlin, 25 January 2022 – ..."."""
    for block in document.text.blocks[:_OPENING]:
        for moment, lead in find_dates(block.text[:50], document.conventions)[:1]:
            if _DATELINE(lead) or (not lead and _SET_OFF(block.text, 0, 40)):
                yield moment


def _sole_marked_date(document: Document) -> str:
    """If the page marks just one date of publication, that is the story's, however far from it."""
    nodes = document.tree.css("[itemprop~=datePublished],time[pubdate]")[:5]
    values = {node.attrs.get("datetime") or node.attrs.get("content") or text_of(node) for node in nodes}
    return values.pop() if len(values) == 1 and not any(map(_is_another_date, lineage(nodes[0])[:-3])) else ""


def _in_element(element: HintedElement, line: str, conventions: Conventions, *, updates: bool) -> Iterator[Moment]:
    named = bool(element.hints & hint.UPDATED) and "publish" not in (element.node.attrs.get("class") or "")
    if updates and not named and not _SAYS_UPDATED(line[:200].lower()):
        return
    text = text_of(element.node)
    if moment := moment_in(element.node, conventions):
        lead = line.partition(text)[0][-30:] + text if text and text in line else text
        if (named or is_update(lead)) == updates:
            yield moment
    elif len(text) < 160 and element.node.css_first("time[datetime]") is None:
        yield from (moment for moment, lead in find_dates(text, conventions) if (named or is_update(lead)) == updates)


def _in_line(line: Block, document: Document, *, updates: bool) -> Iterator[Moment]:
    sentence, label = line.text[-1] in ".!?。", _label_before(line, document)
    if (sentence and line.size > 70) or (updates and not _SAYS_UPDATED((label + line.text).lower())):
        return
    # A subheading or a standfirst may tell of a day without a full stop.
    display = line.box.tag in HEADINGS or line.box.hints & hint.LEAD or line is document.text.standfirst
    for moment, before in find_dates(line.text, document.conventions):
        lead = before or label
        labelled = _SAYS_PUBLISHED(lead) or is_update(lead) or ANNOUNCED.match(lead)
        wordy = len(lead) > 12 and not _ONE_WORD(lead)
        told_of = wordy and not labelled and (sentence or (display and not moment.has_time))
        if is_update(lead) == updates and not told_of and not _SAYS_TODAY(lead):
            yield moment


def _label_before(line: Block, document: Document) -> str:
    """In a list of facts, "Updated" stands in a line of its own."""
    before = document.outline.blocks[line.index - 1] if line.index else line
    return before.text if before is not line and before.size < 25 and not any(map(str.isdigit, before.text)) else ""


def _dates_a_link(rank: int, line: Block, document: Document) -> bool:
    """After the story, a date beside a headline that is a link belongs to that link."""
    if rank < AT_THE_END or _SAYS_PUBLISHED(line.text, 0, 20):
        return False
    before = document.outline.blocks[line.index - 1]
    together = line.box.parent in (before.box, before.box.parent) or line.box is before.box.parent
    lines = (line, before) if together else (line,)
    return any(each.linked > 0.5 and each.size * each.linked > 18 and not _LIST_OF_TAGS(each.text) for each in lines)


def _is_another_date(holder: Node) -> bool:
    attributes = holder.attributes
    names = BY_NAMES[attributes.get("class") or ""] | BY_NAMES[attributes.get("id") or ""]
    beside = (names | BY_TAG.get(holder.tag or "", 0)) & (hint.COMMENTS | hint.RELATED | hint.SIDEBAR)
    return bool(beside) or "Comment" in (attributes.get("itemtype") or "")


def has_an_update(text: str) -> bool:
    return bool(_SAYS_UPDATED(text.lower()))


def is_update(lead: str) -> bool:
    lead = lead.lower()
    if (said := _SAYS_UPDATED(lead)) is None:
        return False
    return not _SAYS_PUBLISHED(lead, said.end()) and not _SAYS_PUBLISHED(lead[: said.start()][-12:])
