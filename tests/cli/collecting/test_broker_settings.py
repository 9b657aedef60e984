import sys

import pytest

from support import command


@pytest.mark.parametrize("name", ["run", "worker", "collect"])
def test_a_broker_with_an_sqlite_store_is_refused_with_the_reason(newsbeat, name):
    (newsbeat.home / "newsbeat.toml").write_text('broker = "redis://:sesame@127.0.0.1:1/0"')
    error = newsbeat(name, status=2).stderr
    assert "cannot be used with an SQLite store" in error and "sesame" not in error


def test_that_refusal_does_not_lock_the_archive(newsbeat, new_paper):
    newsbeat("collect", new_paper(2).url)
    (newsbeat.home / "newsbeat.toml").write_text('broker = "redis://127.0.0.1:1/0"')
    assert len(newsbeat.export()) == 2
    assert "cannot be used with an SQLite store" in newsbeat("status").stdout
    assert "read on this machine" in newsbeat("reextract").stderr


def test_a_worker_without_a_broker_says_what_to_set(newsbeat):
    assert 'broker = "redis://' in newsbeat("worker", status=2).stderr


@pytest.mark.parametrize("name", ["run", "worker"])
def test_without_celery_it_names_the_extra(newsbeat, monkeypatch, name):
    program = "import sys; sys.modules['celery'] = None; from newsbeat.cli import main; sys.exit(main())"
    monkeypatch.setattr(command, "COMMAND", [sys.executable, "-c", program])
    (newsbeat.home / "newsbeat.toml").write_text('store = "mongodb://127.0.0.1:1/a"\nbroker = "redis://127.0.0.1:1/0"')
    assert "newsbeat[workers]" in newsbeat(name, status=2).stderr
