from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Site
from newsbeat.store import RoundSummary, logged_rounds, with_round

from support.clock import START


def log_of(outcomes):
    log = ""
    for number, (stored, error) in enumerate(outcomes):
        started = START + timedelta(minutes=number)
        log = with_round(
            log, RoundSummary(started=started, ended=started + timedelta(seconds=2), stored=stored, error=error)
        )
    return logged_rounds(log)


def test_rounds_that_store_nothing_and_end_alike_are_one_entry():
    entries = log_of([(3, None), (3, None), *[(0, None)] * 500, (0, "no\nanswer"), (0, "no\nanswer"), (0, "HTTP 503")])
    assert [(each.rounds, each.stored, each.error) for each in entries] == [
        (1, 0, "HTTP 503"), (2, 0, "no answer"), (500, 0, None), (1, 3, None), (1, 3, None),
    ]  # fmt: skip
    assert (entries[2].started, entries[2].ended) == (
        START + timedelta(minutes=2),
        START + timedelta(minutes=501, seconds=2),
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.none() | st.text()), min_size=1, max_size=60))
def test_the_log_is_bounded_and_accounts_for_the_latest_rounds(outcomes):
    entries = log_of(outcomes)
    rounds = sum(each.rounds for each in entries)
    assert len(entries) == 12 or (len(entries) < 12 and rounds == len(outcomes))
    assert sum(each.stored for each in entries) == sum(stored for stored, _ in outcomes[-rounds:])


async def test_each_round_is_logged(new_paper, store):
    site = Site(name="daily", start=(new_paper(2).url,), delay=0)
    for _ in range(3):
        await collect([(site, Progress("daily"))], store, ["daily"])
    assert [(each.rounds, each.stored) for each in logged_rounds(store.sites.get("daily").rounds)] == [(2, 0), (1, 2)]
