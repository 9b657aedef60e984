"""Each extra does its job. CI also runs each test against the built wheel with that extra alone."""

import tomllib
from pathlib import Path

import pyarrow.parquet

from support.apps import app
from support.servers import Valkey, require
from support.web import eventually


def test_browser(newsbeat, host):
    require("chromium", "playwright")
    host.pages["/"] = app("show(); document.title = 'Drawn'")
    assert '"title": "Drawn"' in newsbeat("crawl", host.url, "--delay", 0, "--browser", "auto").stdout


def test_mongodb(newsbeat, new_paper, mongodb):
    (newsbeat.home / "newsbeat.toml").write_text(f'store = "{mongodb}"\n[defaults]\ndelay = 0\n')
    newsbeat("collect", new_paper(2).url)
    record, _ = newsbeat.export()
    assert record["id"] in newsbeat("search", f'"{record["title"]}"', "--json").stdout


def test_workers(newsbeat, new_paper, mongodb, tmp_path):
    broker = Valkey(tmp_path)
    try:
        (newsbeat.home / "newsbeat.toml").write_text(f'store = "{mongodb}"\nbroker = "{broker.address}"\n')
        newsbeat.site("daily", new_paper(2).url, "delay = 0")
        services = [newsbeat.start("worker"), newsbeat.start("run")]
        eventually(lambda: any(each.poll() is not None for each in services) or len(newsbeat.export()) == 2, 60)
        for each in services:
            each.terminate()
            newsbeat.finish(each)
        assert len(newsbeat.export()) == 2
    finally:
        broker.kill()


def test_parquet(newsbeat, new_paper, tmp_path):
    newsbeat("collect", new_paper(2).url)
    newsbeat("export", "--format", "parquet", "--output", file := tmp_path / "news.parquet")
    assert pyarrow.parquet.read_table(file).num_rows == 2


def test_every_extra_has_a_test_of_its_name():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert {f"test_{extra}" for extra in project["optional-dependencies"].keys() - {"dev"}} <= globals().keys()
