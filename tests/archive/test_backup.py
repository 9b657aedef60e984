import json
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
import trustme

from newsbeat.sites import Home, settings_without_store
from newsbeat.store import LinkState, open_store

from support.archive import add, story
from support.command import COMMAND
from support.stored import contents, fill


def test_a_backup_holds_everything_and_is_a_home_of_its_own(newsbeat, either_store, tmp_path):
    fill(either_store)
    newsbeat.site("daily", "https://example.org/")
    (newsbeat.home / "sites" / ".#daily.toml").symlink_to("nowhere")
    assert "3 articles and 5 pages" in newsbeat("backup", "safe/monday").stdout
    backup = tmp_path / "safe/monday"
    assert sorted(each.name for each in backup.rglob("*")) == ["daily.toml", "newsbeat.db", "newsbeat.toml", "sites"]
    with closing(open_store(backup / "newsbeat.db")) as copy:
        assert contents(copy) == contents(either_store)
    add(either_store, story("later", "Ferry"))
    assert len(newsbeat.export("ferry", "--home", backup)) == 3


def test_one_made_beside_a_collector_is_restored_and_collects_the_rest(newsbeat, either_store, new_paper, tmp_path):
    paper = new_paper(50)
    newsbeat.site("daily", paper.url, "delay = 0.04")
    collector = newsbeat.start("collect")
    while not either_store.articles.count() and collector.poll() is None:
        time.sleep(0.02)
    newsbeat("backup", "backup")
    newsbeat.finish(collector)
    with closing(open_store(tmp_path / "backup/newsbeat.db")) as copy:
        articles = list(copy.articles.each())
        assert articles and all(copy.articles.page(each.id, 1) for each in articles)
        assert sum(copy.links.count("daily", LinkState.STORED).values()) <= len(articles)
    shutil.rmtree(newsbeat.home)
    shutil.copytree(tmp_path / "backup", newsbeat.home)
    newsbeat("collect")
    assert sorted(each["title"] for each in newsbeat.export()) == sorted(each.title for each in paper.reports)


def test_a_cursor_of_the_original_cannot_skip_what_the_restored_store_collects(newsbeat, store, tmp_path):
    add(store, story("a"))
    newsbeat("backup", "backup")
    add(store, story("b"))
    newsbeat.export("--cursor", "place")
    with closing(open_store(tmp_path / "backup/newsbeat.db")) as copy:
        add(copy, story("c"), story("d"))
    assert "another store" in newsbeat("export", "--home", "backup", "--cursor", "place", status=2).stderr


def test_it_replaces_nothing(newsbeat, store, tmp_path):
    (tmp_path / "empty").mkdir()
    newsbeat("backup", "empty")
    for path in ("empty", "home", "home/newsbeat.db", "home/sites/copy"):
        assert "Name a" in newsbeat("backup", path, status=2).stderr
    assert "nothing to back up" in newsbeat("backup", "new", "--home", "nowhere", status=2).stderr


def test_a_full_disk_leaves_nothing(newsbeat, store, tmp_path):
    add(store, story("a", body="x" * 500_000))
    result = subprocess.run(
        [*COMMAND, "backup", tmp_path / "backup", "--home", newsbeat.home],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and result.stderr.startswith("No backup was made")
    assert list(tmp_path.iterdir()) == [newsbeat.home]


def test_a_damaged_page_is_reported_and_the_rest_is_saved(newsbeat, store):
    add(store, story("a"), story("b"))
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as database, database:
        database.execute("UPDATE pages SET html = x'00' WHERE article = 'a'")
    assert "damaged page for 1 article" in newsbeat("backup", "backup", status=1).stderr
    assert json.loads(newsbeat("show", "a", "--json", "--home", "backup").stdout)["id"] == "a"


@pytest.mark.parametrize("line", ['store = "sqlite:////a.db" # x', 'Store = "a"', '"store" = """\nsqlite:///a.db"""'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_settings_lose_only_their_store(tmp_path, line, encoding):
    (file := tmp_path / "newsbeat.toml").write_text(f"# Ours\n{line}\n[defaults]\ndelay = 2\n", encoding=encoding)
    commented = "# " + line.replace("\n", "\n# ")
    assert settings_without_store(file).decode() == f"# Ours\n{commented}\n[defaults]\ndelay = 2\n"


@pytest.mark.parametrize("in_defaults", [True, False])
@pytest.mark.parametrize(
    "name", ["ca.pem", "certs/ca.pem", "../ca.pem", "../../outside/ca.pem", "{}/ca.pem", "~/ca.pem"]
)
def test_a_backup_trusts_the_same_authorities_once_the_original_is_gone(
    newsbeat, store, tmp_path, monkeypatch, name, in_defaults
):
    monkeypatch.setenv("HOME", str(tmp_path / "outside"))
    name = name.format(tmp_path / "outside").replace("../../", "../" if in_defaults else "../../")
    file = (newsbeat.home / ("" if in_defaults else "sites") / Path(name).expanduser()).resolve()
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(certificate := trustme.CA().cert_pem.bytes())
    line = f"# ca_file = 'old.pem'\nca_file = '{name}'  # the office's\n"
    (newsbeat.home / "newsbeat.toml").write_text(f"[defaults]\n{line * in_defaults}")
    newsbeat.site("daily", "https://example.org/", line * (not in_defaults))
    add(store, story("a"))
    newsbeat("backup", "backup")
    file.unlink()
    restored = (tmp_path / "backup").rename(tmp_path / "restored")
    assert Path(Home(restored).load_sites({}).sites["daily"].access.ca_file).read_bytes() == certificate


def test_a_missing_ca_file_is_told_and_a_broken_site_file_is_saved(newsbeat, store, tmp_path):
    newsbeat.site("daily", "https://example.org/", "ca_file = 'gone.pem'")
    newsbeat.site("broken", "https://example.org/", "ca_file = ")
    add(store, story("a"))
    assert "gone.pem is missing" in newsbeat("backup", "backup").stderr
    assert (tmp_path / "backup/sites/broken.toml").read_text().endswith("ca_file = ")


def test_nothing_in_a_backup_is_open_to_other_users(newsbeat, store, tmp_path):
    newsbeat.site("daily", "https://example.org/")
    (newsbeat.home / "sites/daily.toml").chmod(0o644)
    (backup := tmp_path / "backup").mkdir(mode=0o755)
    add(store, story("a"))
    newsbeat("backup", backup)
    assert {each.stat().st_mode & 0o777 for each in (backup, *backup.rglob("*"))} == {0o600, 0o700}
