"""Finds the days on which a site failed, lost stories or had no round, and keeps them in its record."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import groupby, pairwise

from newsbeat._structs import replace
from newsbeat.health._messages import symptoms_in
from newsbeat.store import (
    MESSAGES_KEPT,
    Cause,
    Gap,
    Interruption,
    LoggedRounds,
    Message,
    MessageKind,
    SiteRecord,
    Store,
    Symptom,
    interruption_log,
    logged_interruptions,
    logged_rounds,
    merged,
    reaches_first_round,
    with_round,
)

_DAY = timedelta(days=1)
_BRIEF, _BRIEF_ROUNDS = timedelta(hours=1), 2
# A silence may be a true gap in the news, and a broken field loses no story.
_CAUSES = dict.fromkeys((Symptom.DOWN, Symptom.BLOCKED), Cause.FAILING) | dict.fromkeys(
    (Symptom.NO_STORIES, Symptom.EMPTY, Symptom.INCOMPLETE, Symptom.NO_LINKS, Symptom.LINK_RULE), Cause.LOSING_STORIES
)


def with_interruptions(before: SiteRecord, after: SiteRecord, store: Store, filled: Collection[Gap] = ()) -> SiteRecord:
    """`after`, with what its last round has shown. `before` is the record that this round began with.

    A gap is written down only when health forgets it, since until then a round may yet fill it, as it did `filled`.
    """
    last, this = before.last_round, after.last_round
    assert this is not None
    is_usual = last and not (last.error or this.error) and abs(this.started - last.ended) < _DAY
    if is_usual and not (after.health.troubles or before.health.gaps) and reaches_first_round(after.interruptions):
        return after
    known = {(gap.url, gap.start) for gap in (*after.health.gaps, *filled)}
    found = [
        *(_lasting(before, store) if last else [_before(this.started)]),
        *_last_failure(before, this.started),
        *_last_failure(after, this.ended),
        *_of_incidents(after, this.ended),
        *(_of_gap(gap) for gap in before.health.gaps if (gap.url, gap.start) not in known),
    ]
    if last and this.started - (before.schedule.next_round or last.ended) > _DAY / 2:  # so not by the site's own plan
        times = (time for each in _rounds(before) for time in (each.started, each.ended))
        found.append(_between(max(times), this.started))  # the last round's own clock may have been behind
    return replace(after, interruptions=interruption_log(_corrected_for_round_on(_day(this.started), found)))


def interruptions_of(record: SiteRecord, store: Store, now: datetime, *, is_due: bool = True) -> list[Interruption]:
    """Oldest first, up to today, with those that still go on. A site that was removed is not `is_due` any round."""
    today = _day(now)
    if (last := record.last_round) is None:
        return [Interruption(date.min, today, Cause.NO_ROUND)] * is_due
    is_recent = now - last.ended < _DAY
    until = max(now, last.ended) if is_recent and is_due else last.ended
    found = [*_lasting(record, store), *_of_incidents(record, until), *map(_of_gap, record.health.gaps)]
    found += [Interruption(each.first, _day(until), Cause.FAILING) for each in _last_failure(record, now)]
    if is_due and not is_recent:
        found.append(Interruption(_day(last.ended) + _DAY, today, Cause.NO_ROUND))
    return merged(each._replace(last=min(each.last, today)) for each in found)


def _corrected_for_round_on(day: date, interruptions: list[Interruption]) -> Iterator[Interruption]:
    """A clock that was ahead has left days without a round that were still to come."""
    for each in interruptions:
        is_wrong = each.cause is Cause.NO_ROUND and date.min < each.first <= day <= each.last
        yield each._replace(last=day - _DAY) if is_wrong else each


def _lasting(record: SiteRecord, store: Store) -> list[Interruption]:
    """With what the store still knows of the rounds that an older release made."""
    logged = logged_interruptions(record.interruptions)
    if reaches_first_round(record.interruptions):
        return logged
    rounds = _rounds(record)[::-1]
    first = [each.first_seen for _, each in store.changes.arrived(0, [record.name], 1) if not each.imported]
    return [
        *logged,
        _before(min(filter(None, [rounds[0].started, *first]))),
        *(_between(earlier.ended, later.started) for earlier, later in pairwise(rounds)),
        *(_between(each.started, each.ended) for each in rounds if each.rounds == 2),
        *_failures(rounds, rounds[-1].ended),
        *_of_incidents(record, rounds[-1].ended),
        *_of_messages(store.messages.recent(record.name, MESSAGES_KEPT)[::-1]),
    ]


def _rounds(record: SiteRecord) -> list[LoggedRounds]:
    """Newest first."""
    return logged_rounds(record.rounds or (with_round("", record.last_round) if record.last_round else ""))


def _last_failure(record: SiteRecord, now: datetime) -> list[Interruption]:
    """Of the failed rounds that the record ends with. No good one came until `now`."""
    has_failed = record.last_round and record.last_round.error
    return list(_failures(_rounds(record)[::-1], now))[-1:] if has_failed else []


def _failures(rounds: Sequence[LoggedRounds], now: datetime) -> Iterator[Interruption]:
    """`rounds`: oldest first."""
    runs = [list(run) for _, run in groupby(rounds, lambda each: bool(each.error))]
    for run, ended in zip(runs, [*(run[0].started for run in runs[1:]), now], strict=True):
        if run[0].error:
            is_brief = sum(each.rounds for each in run) <= _BRIEF_ROUNDS and ended - run[0].started < _BRIEF
            cause = Cause.FAILED_BRIEFLY if is_brief else Cause.FAILING
            yield Interruption(_day(run[0].started), _day(run[-1].ended), cause)


def _of_incidents(record: SiteRecord, until: datetime) -> list[Interruption]:
    troubles = (each for each in record.health.troubles if each.symptom in _CAUSES)
    return [Interruption(_day(each.since), _day(until), _CAUSES[each.symptom]) for each in troubles]


def _of_messages(messages: Sequence[Message]) -> Iterator[Interruption]:
    """From each alert to its all-clear. `messages` come oldest first, and name incidents only by their headlines."""
    began: dict[Symptom, date] = {}
    for message in messages:
        day, told = _day(message.at), symptoms_in(message.title)
        if message.kind is MessageKind.ALL_CLEAR:
            over = began.keys() - symptoms_in(message.text.partition("Still open:")[2])
        elif message.kind is MessageKind.REPAIRED:
            over = began.keys() & {Symptom.NO_STORIES}
        else:  # an incident that gives way to another has no all-clear, and a silence is told only in want of others
            over = set(began) if Symptom.SILENT in told else set()
            began |= {symptom: began.get(symptom, day) for symptom in told & _CAUSES.keys()}
        yield from (Interruption(began.pop(symptom), day, _CAUSES[symptom]) for symptom in over)
    yield from (Interruption(day, day, _CAUSES[symptom]) for symptom, day in began.items())


def _of_gap(gap: Gap) -> Interruption:
    return Interruption(_day(gap.start), _day(gap.end), Cause.LOSING_STORIES)


def _before(first_round: datetime) -> Interruption:
    return Interruption(date.min, _day(first_round) - _DAY, Cause.NO_ROUND)


def _between(one_round: datetime, the_next: datetime) -> Interruption:
    return Interruption(_day(one_round) + _DAY, _day(the_next) - _DAY, Cause.NO_ROUND)


def _day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()
