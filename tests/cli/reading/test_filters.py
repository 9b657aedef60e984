import csv
import json
from contextlib import closing

import pytest

from newsbeat.cli import main
from newsbeat.store import open_store

from support.archive import add, story
from support.tagged import fill, tag


@pytest.fixture
def run(tmp_path, capfd):
    with closing(open_store(tmp_path / "newsbeat.db")) as store:
        fill(tmp_path, store)

    def run(*words, status=0):
        try:
            ended = main(["--home", str(tmp_path), *map(str, words)])
        except SystemExit as stop:
            ended = stop.code
        printed = capfd.readouterr()
        assert ended == status, printed.err
        return printed

    return run


def records(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def ids(printed):
    return " ".join(sorted(each["id"] for each in records(printed)))


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("--tag COAST", "c1 h1 h2"),
        ("--tag daily --tag inland", "c1 p1"),
        ("--tag daily --site post", "c1 p1"),
        ("--language de --language es", "h2 p1"),
        ("--language de,es --topic city --topic sport", "p1"),
        ("--author ann --author bob", "c1 h1"),
        ("--since 2025 --until 2025", "c1 h1"),
        ("--until 2024 --until 2023", "h2"),
        ("--missing author", "h2 p1"),
        ("--missing published --missing body", "c1 h1 p1"),
        ("-title:ferry", "h2 p1"),
        ("-(strike OR tram) --tag=coast", "h2"),
        ("who -{WHO}", "p1"),
        ("-- --ferry", "p1"),
    ],
)
def test_search_and_export_take_the_same_words(run, words, found):
    assert ids(run("search", "--json", *words.split())) == ids(run("export", *words.split())) == found


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["search", "--tag", "cost"], 'Did you mean "coast"?'),
        (["prune", "--articles", "--older-than", "1d", "--tag", ""], "No site has the tag"),
        (["prune", "--articles", "--older-than", "1d", "--tag", "coast", "--site", "herald"], "all 2 would be pruned"),
        (["search", "--missing", "autors"], 'Did you mean "authors"?'),
        (["prune", "--pages", "--older-than", "9d", "--older-than", "1d"], "--older-than is given twice"),
        (["watch", "add", "w", "x", "--webhook", "http://a.example", "--webhook=http://b.example"], "is given twice"),
        (["search", "ferry", "--format", "csv"], "newsbeat export"),
        (["search", "--lang", "en"], "Did you mean --language?"),
        (["export", "--csv"], "--format csv"),
        (["coverage", "--collapse"], "Each site's copy"),
        (["export", "--fields", "copies"], "Only a collapsed search"),
        (["export", "--collapse", "--cursor", "place"], "cannot go with --cursor"),
        (["export", "--until", "today", "--cursor", "place"], "would skip newer articles"),
    ],
)
def test_a_mistake_is_named(run, words, message):
    assert message in run(*words, status=2).err


def test_a_later_flag_overrides_that_of_an_alias(run, tmp_path):
    assert len(records(run("--home", "nowhere", "--home", tmp_path, "search", "--json", "--limit=1", "--limit=2"))) == 2
    alias = ["export", "--format", "csv", "--fields", "url", "-o", tmp_path / "unused"]
    printed = run(*alias, "--format", "jsonl", "--fields", "id", "--output", "-", "--site", "post")
    assert records(printed) == [{"id": "p1"}] and not (tmp_path / "unused").exists()


def test_every_list_of_sites_is_added(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"https://{name}.example/")
    run("add", "--from", tmp_path / "a.txt", "--from", tmp_path / "b.txt", "--tag", "new")
    assert [each["name"] for each in records(run("list", "--tag", "new", "--json"))] == ["a.example", "b.example"]


def test_a_filter_that_narrows_nothing_is_pointed_out(run):
    assert ids(printed := run("export", "--tag", "coast", "--site", "herald")) == "c1 h1 h2"
    assert "For herald alone, give no tag" in printed.err
    assert run("export", "--tag", "coast", "--site", "post").err == ""
    assert "--author is empty" in run("export", "--author", "").err
    assert " export QUERY -o FILE" in run("search", "ferry", "-o", "out.csv").err


def test_a_broken_site_file_stops_nothing_and_keeps_its_tag(run, tmp_path):
    tag(tmp_path, "herald", '"coast"', "oops")
    tag(tmp_path, "post", '"inland"', "oops")
    assert ids(printed := run("export", "--tag", "coast")) == "c1 h1 h2"
    assert "The file of post does not load" in printed.err


def test_a_site_that_is_named_after_its_key_is_spoken_of_by_its_alias(run, tmp_path):
    key = "k7q2v9x4m1z8w5r3"
    (tmp_path / "sites" / f"wire.example-{key}.toml").write_text(f'start = "https://wire.example/{key}"\noops')
    for printed in (run("search", "--tag", "coast"), run("search", "--site", "wire.example-k7q2", status=2)):
        assert "wire.example-REDACTED" in printed.err and key not in printed.err


@pytest.mark.parametrize("command", [["search", "--json"], ["export"]])
def test_an_ambiguous_query_is_answered_and_its_place_is_shown(run, command):
    assert ids(printed := run(*command, "ferry", "(strike")) == "c1 h1"
    assert "  ferry (strike\n        ^\n" in printed.err and "Read as: ferry AND strike" in printed.err
    assert run(*command, "ferry (strike)").err == ""


def test_quotes_that_the_shell_took_are_missed_aloud(run):
    assert '"strike ferry" came without quotes' in run("search", "strike ferry", "OR", "tram").err
    assert run("search", "strike ferry").err == run("search", "ferry OR tram", "-hail").err == ""


def test_agency_copy_is_shown_once_with_its_count_and_first_site(run, tmp_path):
    found = {each["story"]: each for each in records(run("search", "ferry", "--collapse", "--json"))}
    facts = {name: (each["copies"], each["copy_sites"], each["first_site"]) for name, each in found.items()}
    assert facts == {"wire": (2, ["herald", "courier"], "herald"), None: (1, ["herald"], "herald")}
    assert run("search", "ferry", "--collapse").out.count("2 copies, first published by herald") == 1
    run("export", "strike", "--collapse", "-o", file := tmp_path / "out.csv")
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    assert [(row["copies"], row["copy_sites"], row["first_site"]) for row in rows] == [
        ("2", "herald; courier", "herald")
    ]


@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet", "out.md", "notes/"])
def test_every_format_takes_a_collapsed_export(run, tmp_path, name):
    assert "Wrote 3 articles" in run("export", "--collapse", "-o", f"{tmp_path}/{name}").err


def test_times_show_their_zone(run):
    out = run("search").out
    assert all(each in out for each in ("2025-06-01 12:00 UTC+02:00", "2025-06-01 09:00 UTC ", "herald  2024-12-31\n"))


def test_a_cursor_belongs_to_its_tag_and_catches_up_with_a_site_that_gains_it(run, tmp_path):
    export = ["export", "--cursor", tmp_path / "place", "--tag"]
    assert [ids(run(*export, spelling)) for spelling in ("coast", "Coast")] == ["c1 h1 h2", ""]
    tag(tmp_path, "post", '"inland, coast"')
    with closing(open_store(tmp_path / "newsbeat.db")) as store:
        add(store, story("c2", site="courier"), story("p2", site="post"))
    assert [ids(run(*export, "coast")) for _ in range(2)] == ["c2 p1 p2", ""]
    assert 'was made for tag "coast"' in run(*export, "inland", status=2).err


def test_a_cursor_file_of_the_release_goes_on(run, tmp_path):
    run("export", "--cursor", file := tmp_path / "place")
    made_for = {"query": "ferry", "site": ["courier"], "since": "2020-01", "author": "Ann", "language": "en"}
    file.write_text(json.dumps({"cursor": json.loads(file.read_text())["cursor"], "for": made_for}))
    with closing(open_store(tmp_path / "newsbeat.db")) as store:
        add(store, story("c2", "Ferry", site="courier", authors=["Ann"], language="en"))
    words = "ferry --site courier --since 2020-01 --author Ann --language en".split()
    assert ids(run("export", "--cursor", file, *words)) == "c2"
