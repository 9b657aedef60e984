import os
import shutil
import signal
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from newsbeat.store import open_store

from support.web import eventually

NOTES_ITS_READER = """import os, time
def extract(page, article):
    with open(__file__ + ".readers", "a") as file:
        print(os.getppid(), file=file)
    time.sleep({pause})
    article.topics = ["seen"]
"""


@pytest.fixture
def archive(newsbeat, new_paper):
    papers = {"daily": new_paper(70), "weekly": new_paper(5)}
    for name, paper in papers.items():
        newsbeat.site(name, paper.url)
    newsbeat("collect")
    return papers


def readers_noted(newsbeat, pause=0):
    (newsbeat.home / "sites/daily.py").write_text(NOTES_ITS_READER.format(pause=pause))
    (file := newsbeat.home / "sites/daily.py.readers").touch()
    return lambda: set(map(int, file.read_text().split()))


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_several_processes_give_the_same_archive_and_report_as_one(newsbeat, archive, tmp_path):
    for name, paper in archive.items():
        newsbeat.site(name, paper.url, '[fields]\nbody = "article"\ntopics = ".who"\nauthors = ".none"')
    shutil.copytree(newsbeat.home, other := tmp_path / "other")
    one, three = newsbeat("reextract", "--jobs", 1), newsbeat("reextract", "--jobs", 3, "--home", other)
    assert "75 articles changed" in one.stdout
    assert (one.stdout, one.stderr) == (three.stdout, three.stderr.replace(f" --home {other}", ""))
    assert newsbeat.export() == newsbeat.export("--home", other)


def test_one_site_is_spread_over_the_processes_unless_the_job_is_small(newsbeat, archive):
    readers, process = readers_noted(newsbeat), newsbeat.start("reextract", "--dry-run")
    newsbeat.finish(process)
    assert readers() == {process.pid}
    newsbeat("reextract", "--jobs", 2)
    assert len(readers()) == 3


def test_a_killed_reader_s_batch_is_read_all_the_same(newsbeat, archive):
    readers, process = readers_noted(newsbeat, 0.02), newsbeat.start("reextract", "--jobs", 2)
    eventually(readers)
    os.kill(readers().pop(), signal.SIGKILL)
    newsbeat.finish(process)
    assert [each["topics"] for each in newsbeat.export("--site", "daily")] == [["seen"]] * 70


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_no_reader_outlives_the_command(newsbeat, archive, number, status):
    readers, process = readers_noted(newsbeat, 0.05), newsbeat.start("reextract", "--jobs", 2)
    eventually(readers)
    process.send_signal(number)
    newsbeat.finish(process, status)
    eventually(lambda: not any(map(is_running, readers())))


def test_it_waits_for_a_round_in_flight_before_it_writes_the_site_s_record(newsbeat, archive):
    with closing(open_store(newsbeat.home / "newsbeat.db")) as store:
        now = datetime.now(UTC)
        store.leases.claim(["site:daily"], "a round", now, now + timedelta(seconds=25))
        process = newsbeat.start("reextract")
        assert "daily: waiting for its round" in process.stderr.readline()
        store.leases.release("a round", {"site:daily": now})
    assert "Read 75" in newsbeat.finish(process).stdout
