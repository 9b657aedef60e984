from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.store import Listing, RoundSummary, SiteRecord
from newsbeat.store._json_records import from_json, to_json

TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.just("half \ud83d a pair")
MOMENTS = st.datetimes(datetime(2000, 1, 1), timezones=st.just(UTC))
RECORDS = st.builds(
    SiteRecord,
    name=TEXT,
    listings=st.dictionaries(TEXT, st.builds(Listing, etag=TEXT, read=MOMENTS), max_size=2),
    last_round=st.builds(RoundSummary, started=MOMENTS, ended=MOMENTS, notes=st.tuples(TEXT)),
    furniture=st.frozensets(st.integers(0, 2**64 - 1), max_size=3),
)


@given(RECORDS)
def test_a_record_comes_back_as_it_went_in(record):
    assert from_json(SiteRecord, to_json(record).encode().decode()) == record


def test_a_field_that_the_text_lacks_takes_its_default():
    assert from_json(SiteRecord, '{"name":"a","listings":{"u":{}}}') == SiteRecord(name="a", listings={"u": Listing()})


@pytest.mark.parametrize("text", ["", "{}", '{"name":1}', '{"name":"a","last_success":"soon"}', '{"name":"a"'])
def test_garbled_text_is_no_record(text):
    with pytest.raises(ValueError):
        from_json(SiteRecord, text)
