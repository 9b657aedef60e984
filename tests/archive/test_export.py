import json
import os
import pty
import resource
import signal
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from newsbeat._structs import replace
from newsbeat.search.engine import Searcher
from newsbeat.store import Fingerprint

from support.archive import PAGE, add, story
from support.command import COMMAND

CURSOR = ("--cursor", "place")


@pytest.fixture(autouse=True)
def in_the_command_s_folder(newsbeat, monkeypatch):
    monkeypatch.chdir(newsbeat.home.parent)
    monkeypatch.setenv("NEWSBEAT_HOME", str(newsbeat.home))


def ids(records):
    return [each["id"] for each in records]


def export(*arguments, **options):
    return subprocess.run([*COMMAND, "export", *arguments], stderr=subprocess.PIPE, text=True, check=False, **options)


def files(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


def test_it_takes_the_query_and_filters_of_a_search(newsbeat, either_store):
    add(either_store, story("a", "Ferry fares"), story("b", "Ferry sport"), story("c", "Ferry", site="weekly"))
    assert ids(newsbeat.export("ferry", "-sport")) == ["a", "c"]
    assert newsbeat.export("--site", "weekly", "ferry", "--fields", "Title, id") == [{"title": "Ferry", "id": "c"}]
    assert "No article matches" in newsbeat("export", "tram").stderr


def test_a_plain_export_leaves_the_index_alone(newsbeat, store):
    add(store, story("a"), story("b", site="weekly"))
    assert ids(newsbeat.export()) == ids(newsbeat.export("--site", "daily", "--site", "weekly")) == ["a", "b"]
    assert Searcher(store).behind() == 2


def test_the_format_follows_from_the_name(newsbeat, store, tmp_path):
    add(store, story("a", "Ferry"))
    for name in ("a.CSV", "a.tsv", "new/a.jsonl", "a.md", "a.parquet"):
        assert f"Wrote 1 article to {name}" in newsbeat("export", "-o", name, "--fields", "id,title").stderr
    assert (tmp_path / "a.CSV").read_bytes() == b'\xef\xbb\xbf"id","title"\r\n"a","Ferry"\r\n'
    assert (tmp_path / "a.tsv").read_bytes().endswith(b'"a"\t"Ferry"\r\n')
    assert (tmp_path / "a.md").read_text() == "# Ferry\n\n- id: a\n"
    record = json.loads((tmp_path / "new/a.jsonl").read_text())
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [record] == [{"id": "a", "title": "Ferry"}]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--fields titel", 'Did you mean "title"'),
        ("--output a.xls", "gives no format"),
        ("--output home --format csv", "is a folder"),
        ("--output home/newsbeat.db --format csv", "holds the store"),
        ("--output a.csv --cursor a.csv", "holds the cursor"),
        ("--delimiter ;", "for CSV"),
        ("--format csv --delimiter x", "semicolon"),
        ("--cursor home", "not a file"),
        ("--cursor=", "needs a name"),
        ("--cursor place --until 7d", "for good"),
    ],
)
def test_wrong_flags_are_explained_and_write_nothing(newsbeat, store, tmp_path, flags, said):
    add(store, story("a"))
    result = newsbeat("export", *flags.split(), status=2)
    assert said in result.stderr and not result.stdout and not files(tmp_path)


@pytest.mark.parametrize("form", ["parquet", "xlsx"])
def test_what_is_not_text_is_not_written_to_a_terminal(store, form):
    ours, theirs = pty.openpty()
    assert f"terminal. Add: --output articles.{form}" in export("--format", form, stdout=theirs).stderr
    assert "terminal" in export("--format", form, "--output", os.ttyname(theirs)).stderr
    os.close(ours), os.close(theirs)


def test_parquet_needs_its_extra(store):
    program = (
        "import sys; sys.modules['pyarrow'] = None; from newsbeat.cli import main; main(['export', '-o', 'a.parquet'])"
    )
    assert "newsbeat[parquet]" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr


def test_a_cursor_gives_what_is_new_or_changed(newsbeat, either_store):
    add(either_store, first := story("a"), story("b"))
    assert [ids(newsbeat.export(*CURSOR)) for _ in range(2)] == [["a", "b"], []]
    either_store.articles.revise(replace(first, title="Corrected", revision=2), PAGE, Fingerprint())
    add(either_store, story("c"))
    assert sorted(ids(newsbeat.export(*CURSOR))) == ["a", "c"]


def test_a_cursor_misses_and_doubles_nothing_beside_a_collector(newsbeat, either_store, new_paper):
    paper = new_paper(60)
    newsbeat.site("daily", paper.url, "delay = 0.04")
    collector, batches = newsbeat.start("collect"), []
    while collector.poll() is None:
        batches.append(newsbeat.export(*CURSOR))
    newsbeat.finish(collector)
    batches.append(newsbeat.export(*CURSOR))
    assert sorted((each for batch in batches for each in batch), key=str) == sorted(newsbeat.export(), key=str)
    assert sum(map(len, batches)) == 60


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet", "a.md"])
def test_a_full_disk_leaves_the_output_and_the_cursor_as_they_were(newsbeat, store, tmp_path, name):
    add(store, story("a"))
    newsbeat("export", *CURSOR, "--output", name)
    add(store, story("b", os.urandom(200_000).hex(), os.urandom(200_000).hex()))
    before = files(tmp_path)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))  # noqa: E731
    result = export(*CURSOR, "--output", name, "--overwrite", preexec_fn=limit)
    assert (result.returncode, result.stderr) == (1, f"{name}: File too large.\n") and files(tmp_path) == before


def test_nor_does_the_cursor_move_if_standard_output_is_full(store, tmp_path):
    add(store, story("a"))
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        result = export(*CURSOR, stdout=full)
    assert result.stderr == "Cannot write the output: No space left on device.\n" and not files(tmp_path)


@pytest.mark.parametrize("size", [1, 500_000])
def test_nor_if_the_reader_ends_without_reading(newsbeat, store, tmp_path, size):
    add(store, story("a", body="x" * size))
    process = newsbeat.start("export", *CURSOR)
    os.read(process.stdout.fileno(), 1)
    process.stdout.close()
    assert process.wait() == 1 and "has not moved" in process.stderr.read() and not files(tmp_path)
    process.stderr.close()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_nor_if_it_is_stopped(newsbeat, store, tmp_path, stop):
    add(store, story("a", body="x" * 500_000))
    process = newsbeat.start("export", *CURSOR)
    os.read(process.stdout.fileno(), 1)
    process.send_signal(stop)
    newsbeat.finish(process, 128 + stop)
    assert not files(tmp_path)


def test_earlier_output_is_replaced_by_a_part_or_by_nothing_only_when_asked(newsbeat, store, tmp_path):
    add(store, story("a"))
    newsbeat(*(command := ("export", *CURSOR, "--output", "a.jsonl")))
    before = files(tmp_path)
    assert "Nothing is new" in newsbeat(*command).stderr
    assert "left as it is" in newsbeat("export", "tram", "--output", "a.jsonl", status=2).stderr
    add(store, story("b"))
    assert "--overwrite" in newsbeat(*command, status=2).stderr and files(tmp_path) == before
    newsbeat(*command, "--overwrite")
    assert json.loads((tmp_path / "a.jsonl").read_text())["id"] == "b"


def test_a_cursor_that_does_not_fit_is_refused_and_kept(newsbeat, store, tmp_path):
    add(store, story("a"))
    newsbeat("export", *CURSOR, "--site", "daily")
    sound = (file := tmp_path / "place").read_bytes()
    assert 'made for site ["daily"]' in newsbeat("export", *CURSOR, status=2).stderr
    for data in (sound[:30], sound[:20] + b"AAAA" + sound[24:], b"[]", b"\xff\x00", b"[" * 9000):
        file.write_bytes(data)
        result = newsbeat("export", *CURSOR, "--site", "daily", status=2)
        assert result.stderr.startswith("place") and "damaged" in result.stderr and file.read_bytes() == data
    file.write_bytes(b"")
    assert "place is empty" in newsbeat("export", *CURSOR).stderr
    file.write_bytes(sound.decode().replace("\n", "\r\n").encode("utf-16"))
    assert newsbeat.export(*CURSOR, "--site", "daily") == []


def test_a_cursor_that_cannot_be_kept_stops_the_export_before_it_begins(newsbeat, store):
    add(store, story("a"))
    assert not newsbeat("export", "--cursor", "home/newsbeat.toml/place", status=1).stdout
