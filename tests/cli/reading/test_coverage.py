import csv
import io
import json
import os
import sys
from contextlib import closing
from datetime import date

import openpyxl
import pytest
from rich.cells import cell_len

import newsbeat as package
from newsbeat.cli.commands.reading.coverage_chart import say_chart
from newsbeat.coverage.report import Coverage, Row, SharedInterruption
from newsbeat.errors import SearchWarning
from newsbeat.store import open_store

from support.archive import add, story
from support.coverage import fill, with_rounds

DAYS = ("--since", "2026-03-03", "--until", "2026-03-08")


@pytest.fixture
def store(newsbeat):
    newsbeat.site("daily", "https://example.org/", 'tags = ["coast"]')
    newsbeat.site("herald", "https://example.com/")
    with closing(open_store(newsbeat.home / "newsbeat.db")) as opened:
        fill(opened)
        yield opened


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    def draw(rows, by="author", columns=80, encoding="utf-8", colour=False, by_share=False, interruptions=()):
        matches = {row.query: row.matches for row in rows}
        coverage = Coverage(by=by, matches=matches, total=9, rows=rows, shared=list(interruptions), keys=len(rows))
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", terminal := Terminal(io.BytesIO(), encoding, write_through=True))
            patch.setattr(os, "environ", {"COLUMNS": f"{columns}", "LINES": "24", "NO_COLOR": "1" * (not colour)})
            say_chart(coverage, by_share=by_share)
        return terminal.buffer.getvalue().decode(encoding).splitlines()

    return draw


def test_the_chart_has_counts_shares_bars_and_marks(newsbeat, store):
    bar = "█" * 40
    assert newsbeat("coverage", "ferry", *DAYS).stdout.splitlines() == [
        "day         matches  total   share",
        "2026-03-03        0      0       - <",
        f"2026-03-04        1      2   50.0%   {bar}",
        f"2026-03-05        1      1  100.0%   {bar}",
        f"2026-03-06        0      0       - ! {'':40}  failing: herald",
        f"2026-03-07        0      0       - ! {'':40}  failing: herald",
        "2026-03-08        0      1    0.0%",
        "",
        "ferry: 2 of 4 stories (50.0%)",
        "",
        "Stories may be missing from these days:",
        "  ! failing from 2026-03-06 to 2026-03-07: herald",
        "  < not yet collected up to 2026-03-03: daily, herald",
    ]


def test_json_has_a_line_for_each_key_and_query(newsbeat, store):
    lines = newsbeat("coverage", "ferry fares", "tram", "--by", "tag", "--json", *DAYS[2:]).stdout.splitlines()
    rows = [json.loads(line) for line in lines]
    assert [list(row.values())[:6] for row in rows] == [
        ["coast", "ferry fares", 1, 2, 0.5, []],
        ["coast", "tram", 1, 2, 0.5, []],
        [None, "ferry fares", 0, 2, 0, ["herald"]],
        [None, "tram", 0, 2, 0, ["herald"]],
    ]
    assert list(rows[0])[:6] == ["key", "query", "matches", "total", "share", "failing"]


def test_csv_runs_no_formula(newsbeat, store):
    out = newsbeat("coverage", "-tram", "--by", "topic", "--csv", "--delimiter", "semicolon").stdout
    assert list(csv.reader(io.StringIO(out.removeprefix("\ufeff")), delimiter=";")) == [
        ["key", "query", "matches", "total", "share"],
        ["", "'-tram", "2", "3", "0,666667"],
        ["'=Ports", "'-tram", "1", "1", "1,000000"],
    ]


def test_the_flags_of_export_choose_the_form_and_the_file(newsbeat, store, tmp_path):
    for switch, form, file in (("--csv", "csv", tmp_path / "c.csv"), ("--json", "json", tmp_path / "c.jsonl")):
        printed = newsbeat("coverage", "ferry", switch, *DAYS).stdout
        assert newsbeat("coverage", "ferry", "--format", form, *DAYS).stdout == printed
        assert "Wrote 6 rows" in newsbeat("coverage", "ferry", "-o", file, *DAYS).stderr
        assert file.read_text("utf-8").splitlines() == printed.splitlines()


def test_a_workbook_has_text_numbers_days_and_marks(newsbeat, store, tmp_path):
    newsbeat("coverage", "=ferry", "--by", "month", "--output", file := tmp_path / "c.xlsx", *DAYS)
    header, row = openpyxl.load_workbook(file)["coverage"]
    cells = {name.value: cell.value for name, cell in zip(header, row, strict=True)}
    assert [cells[name] for name in ("key", "query", "share", "failing")] == ["2026-03", "=ferry", 0.5, "herald"]
    assert cells["since"].date() == date(2026, 3, 3) and row[1].data_type == "s"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o {home}/c.png", "End it in .csv, .xlsx or .jsonl"),
        ("-o {home}", "is a folder"),
        ("--csv -o {home}/newsbeat.db", "holds the store"),
        ("--format chart -o {home}/c.txt", "> chart.txt"),
        ("--delimiter tab", "--format csv"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused(newsbeat, store, words, message):
    assert (
        message in newsbeat("coverage", *(each.format(home=newsbeat.home) for each in words.split()), status=2).stderr
    )


def test_rows_without_marks_come_with_a_word_on_failures(newsbeat, store):
    assert "Stories may be missing" in newsbeat("coverage", "--by", "author", "--csv", *DAYS).stderr
    assert not newsbeat("coverage", "--by", "author", "--csv", "--until", "2026-03-05").stderr


def test_words_without_quotes_are_not_silently_compared(newsbeat, store):
    assert "newsbeat coverage 'ferry fares'" in newsbeat("coverage", "ferry", "fares", "--json").stderr


@pytest.mark.parametrize("words", ["ferry OR tram", "ferry -strike", "ferry NEAR/3 fares", "(ferry tram)"])
def test_a_query_in_pieces_is_refused(newsbeat, words):
    assert f"newsbeat coverage '{words}'" in newsbeat("coverage", *words.split(), status=2).stderr


def test_an_ambiguous_query_says_how_it_was_read(newsbeat, store):
    assert "Read as: ferry OR tram" in newsbeat("coverage", "(ferry OR tram", "--by", "site").stderr


def test_a_list_is_cut_only_with_a_word(newsbeat, store):
    add(store, story("e", "Ferry", authors=[f"Writer {n}" for n in range(40)]))
    result = newsbeat("coverage", "--by", "author")
    assert result.stdout.count("%") == 30 and "Not shown: 13 more authors. See all with --limit 0." in result.stderr
    result = newsbeat("coverage", "--limit", 1, "--json", *DAYS)
    assert json.loads(result.stdout)["key"] == "2026-03-08" and "5 earlier days" in result.stderr


def test_long_times_without_stories_take_one_line(newsbeat, store):
    add(store, story("e", "Ferry", published="1970-01-01"), story("f", "Ferry", published="2026-01-01"))
    lines = newsbeat("coverage", *DAYS[2:]).stdout.splitlines()
    assert [line[:36] for line in lines if "no stories" in line] == [
        "1970-01-02 to 2025-12-31: no stories",
        "2026-01-02 to 2026-03-03: no stories",
    ]


def test_an_empty_home_says_how_to_begin(newsbeat):
    result = newsbeat("coverage", "ferry")
    assert not result.stdout and "newsbeat collect" in result.stderr


def test_a_site_that_is_named_after_its_key_is_shown_under_its_alias(newsbeat, store):
    name = "example.net-k3y9x7q2w8e4r6t1"
    newsbeat.site(name, "https://example.net/feed?token=k3y9x7q2w8e4r6t1")
    add(store, story("e", "Ferry", site=name))
    store.sites.put(with_rounds(0, failed=[0], name=name))
    for form in ((), ("--csv",), ("--json",)):
        out = newsbeat("coverage", "--by", "site", *form).stdout
        assert "example.net" in out and "k3y9" not in out


@pytest.mark.parametrize("columns", [50, 60, 80, 200])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp932"])
def test_the_chart_fits_the_terminal_and_its_columns_are_aligned(drawn, columns, encoding):
    names = ["李明" * 30, "Zoe\u0308 \x1b[2J\nOak", "A very long name " * 9]
    rows = [
        Row(key=name, query=query, matches=5, total=1234, failing=("herald",) * 5)
        for name in names
        for query in ("港 OR ferry " * 9, "tram")
    ]
    lines = drawn(rows, columns=columns, encoding=encoding)
    assert max(map(cell_len, lines)) < columns and "\x1b" not in "".join(lines)
    assert len({cell_len(line.partition("0.4%")[0]) for line in lines[1:7]}) == 1
    assert all(("█" if encoding == "utf-8" else "#") in line for line in lines[1:7])
    assert all("0.4% !" in line for line in lines[1:7:2])


def test_one_match_among_many_shows_and_bars_may_be_shares(drawn):
    rows = [Row(key="a", query="q", matches=9000, total=90_000), Row(key="b", query="q", matches=1, total=5)]
    assert drawn(rows)[2].endswith("20.0%   ▏")
    assert [line.count("█") for line in drawn(rows, by_share=True)[1:3]] == [20, 40]
    assert "<0.1%" in drawn([Row(key="a", query="q", matches=1, total=90_000)])[1]
    assert "\x1b[" in drawn(rows, colour=True)[1]


def test_many_interruptions_are_cut_with_a_word(drawn):
    days = [date(2026, 1, day) for day in range(1, 14)]
    found = [SharedInterruption("no_round", day, day, frozenset(f"site{n}" for n in range(5))) for day in days]
    found.append(SharedInterruption("not_yet_collected", None, days[0], frozenset({"late"})))
    lines = drawn([Row(key="a", query="q", matches=1, total=1)], interruptions=found)
    assert lines[-3] == "  ? no round on 2026-01-09: site0, site1, site2 and 2 more"
    assert lines[-2] == "  < not yet collected up to 2026-01-01: late" and "And 4 more" in lines[-1]


def test_python_gives_the_same_rows_and_a_frame(newsbeat, store):
    printed = newsbeat("coverage", "ferry", "tram", "--json", *DAYS).stdout.splitlines()
    with package.open(newsbeat.home) as archive:
        coverage = archive.coverage(["ferry", "tram"], since=date(2026, 3, 3), until="2026-03-08")
        assert list(coverage.records()) == list(map(json.loads, printed))
        assert [(row.key, row.matches) for row in archive.coverage("ferry", by="site", tag="coast")] == [("daily", 1)]
        with pytest.warns(SearchWarning, match="Read as"):
            archive.coverage("(ferry")
        assert archive.coverage(query="ferry").matches == {"ferry": 2}
        with pytest.warns(SearchWarning, match='by="site"'):
            archive.coverage("ferry", "site")
    frame = coverage.to_pandas()
    assert frame.groupby("query").matches.sum().to_dict() == {"ferry": 2, "tram": 1}
    assert (frame.since.dt.day.max(), frame.share.isna().sum()) == (8, 6)
