import re
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import pandas
import pytest

from newsbeat import NewsbeatError
from newsbeat import open as open_archive
from newsbeat._structs import replace
from newsbeat.store import Fingerprint

from support.archive import PAGE, add, ids, story


@pytest.fixture
def archive(newsbeat, either_store):
    add(
        either_store,
        story("aa", "Tram", "A ferry.", published="2026-01-05T09:30:00+03:00", authors=["Wren Quill"]),
        story("ab", "Ferry", published="2026-01-01"),
        story("c", "Ferry", site="weekly", published="2025-12-01"),
    )
    with open_archive(newsbeat.home) as opened:
        yield opened


def test_it_is_gone_through_and_searched(archive):
    assert ids(archive) == ["aa", "ab", "c"] and len(archive) == 3 and archive.sites() == {"daily": 2, "weekly": 1}
    matches = archive.search("ferry", site="daily")
    assert ids(matches) == ids(matches) == ["ab", "aa"]
    assert ids(archive.search("ferry", order="newest", limit=2)) == ["aa", "ab"] and not ids(archive.search(limit=0))
    assert ids(archive.search(author="wren quill", site=["daily", "weekly"], order="arrival")) == ["aa"]
    for day in ("2026-01-01", date(2026, 1, 1), datetime(2026, 1, 1, 23), pandas.Timestamp("2026-01-01")):
        assert ids(archive.search(since=day, until=day)) == ["ab"]
    for wrong, said in (({"site": "dayly"}, '"daily"'), ({"since": "1/2/26"}, "^since"), ({"order": "x"}, "newest")):
        with pytest.raises(NewsbeatError, match=said):
            archive.search(**wrong)


def test_a_search_goes_on_past_a_page(newsbeat, store):
    add(store, *(story(f"n{number}", "Ferry") for number in range(501)))
    with open_archive(newsbeat.home) as archive:
        assert len(set(ids(archive.search("ferry")))) == 501


def test_it_gives_revisions_pages_and_changes(archive, either_store):
    changes = archive.changes(site="daily")
    assert sorted(ids(changes)) == ["aa", "ab"] and archive.get("zz") is archive.get("https://example.org/z") is None
    either_store.articles.revise(replace(archive.get("ab"), revision=2), replace(PAGE, html=b"2"), Fingerprint())
    assert ids(archive.changes(changes.cursor, site="daily")) == ["ab"]
    assert [archive.page(each).html for each in archive.revisions("ab")] == [PAGE.html, b"2"]


def test_a_frame_has_the_same_sound_dtypes_with_any_rows(archive):
    frame = archive.to_pandas()
    assert frame.dtypes.equals(archive.search("nothing").to_pandas().dtypes)
    assert str(frame.published[0]) == "2026-01-05 06:30:00+00:00" and frame.published_text[1] == "2026-01-01"
    assert pandas.isna(frame.published[1]) and frame.published_day[1] == pandas.Timestamp("2026-01-01")
    assert frame.authors[0] == ["Wren Quill"] and frame.taken_down.isna().all() and frame.body.isna().sum() == 2
    kinds = archive.to_pandas("title, revision, paywalled, modified").dtypes.astype(str).tolist()
    assert kinds == ["string", "int64", "bool", "datetime64[us, UTC]", "string", "datetime64[s]"]


def test_a_missing_home_is_a_clear_error_and_is_not_made(tmp_path):
    with pytest.raises(NewsbeatError, match="nowhere does not exist"):
        open_archive(tmp_path / "nowhere")
    with pytest.raises(NewsbeatError, match="Nothing has been collected"):
        open_archive(tmp_path)
    assert not list(tmp_path.iterdir())


def test_importing_costs_nothing_and_opening_loads_no_heavy_library():
    program = (
        "import sys, newsbeat; print('sqlite3' in sys.modules); newsbeat.open\n"
        "print({'pycurl', 'pandas', 'pyarrow', 'pymongo'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\nset()\n"


def test_the_manual_s_examples_run(newsbeat, store, monkeypatch, capsys):
    add(store, story("a", "Ferry fares rise", "The ferry costs more.", published="2026-02-03", topics=["Ports"]))
    monkeypatch.setenv("NEWSBEAT_HOME", str(newsbeat.home))
    manual = (Path(__file__).parents[2] / "docs/exporting.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.S)
    assert examples
    for example in examples:
        exec(example, {})
        assert re.search("Ferry fares rise|Ports", capsys.readouterr().out)
