"""The commands on other systems and Pythons. What those lack or add is imitated in each process as it starts."""

import signal
import ssl

import pytest

from support.certificates import home_made
from support.paper import Paper
from support.servers import Valkey, free_port
from support.web import eventually

WINDOWS = """
import os, signal
for name in "O_DIRECTORY O_NONBLOCK killpg setsid getpgid chown fchown statvfs getuid geteuid".split():
    delattr(os, name)
for name in "SIGKILL SIGHUP SIGPIPE SIGALRM SIGUSR1".split():
    delattr(signal, name)
"""
STRICT_TLS = """
import ssl
usual = ssl.create_default_context
def strict(*arguments, **options):
    context = usual(*arguments, **options)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context
ssl.create_default_context = strict
"""
OLD_SQLITE = "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1)"
NO_FTS5 = """
import functools, sqlite3
class Without(sqlite3.Connection):
    def execute(self, statement, *values):
        return super().execute(statement.replace("fts5", "absent"), *values)
sqlite3.connect = functools.partial(sqlite3.connect, factory=Without)
"""


@pytest.fixture
def imitate(tmp_path, monkeypatch):
    def at_start(code):
        (folder := tmp_path / "start").mkdir()
        (folder / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(folder))

    return at_start


def test_run_follows_new_sites_and_their_scripts_on_windows(newsbeat, new_paper, imitate):
    imitate(WINDOWS)
    process = newsbeat.start("run")
    (newsbeat.home / "sites" / "daily.py").write_text("def extract(page, article):\n    article.title = 'Scripted'\n")
    newsbeat.site("daily", new_paper(2).url)
    eventually(lambda: process.poll() is not None or len(newsbeat.export()) == 2, 60)
    process.send_signal(signal.SIGTERM)
    newsbeat.finish(process)
    assert [record["title"] for record in newsbeat.export()] == ["Scripted"] * 2


def test_the_other_commands_work_on_windows(newsbeat, new_paper, imitate):
    imitate(WINDOWS)
    newsbeat.site("daily", new_paper(2).url)
    (newsbeat.home / "sites" / "daily.py").write_text("def should_visit(link):\n    return True\n")
    for command in ("collect", "reextract --jobs 2", "status", "backup saved", "pause daily", "remove daily"):
        newsbeat(*command.split())
    assert len(newsbeat.export()) == 2


@pytest.mark.parametrize(("lack", "cause"), [(OLD_SQLITE, "SQLite 3.35 or later"), (NO_FTS5, "needs FTS5")])
def test_an_sqlite_that_will_not_do_is_named_before_a_file_is_made(newsbeat, new_paper, imitate, lack, cause):
    imitate(lack)
    assert cause in newsbeat("collect", new_paper(1).url, status=1).stderr
    assert not list(newsbeat.home.glob("*.db*"))


def test_a_home_made_authority_is_trusted_where_it_is_named(newsbeat, new_host, imitate, tmp_path):
    imitate(STRICT_TLS)
    paper = Paper(new_host(tls=(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))), 1)
    authority, *server = home_made(tmp_path, paper.host.name)
    tls.load_cert_chain(*server)
    newsbeat.site("daily", paper.url)
    assert '"ca_file"' in newsbeat("collect", status=1).stderr
    newsbeat.site("daily", paper.url, f"ca_file = '{authority}'")
    assert "1 new story" in newsbeat("collect").stderr


def test_a_broker_may_have_a_home_made_authority(newsbeat, new_paper, mongodb, imitate, tmp_path):
    imitate(STRICT_TLS)
    (authority, certificate, key), port = home_made(tmp_path, "127.0.0.1"), free_port()
    flags = ("--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no")
    broker, settings = Valkey(tmp_path, *flags), newsbeat.home / "newsbeat.toml"
    try:
        address = f"rediss://127.0.0.1:{port}/0"
        newsbeat.site("daily", new_paper(1).url, "delay = 0")
        settings.write_text(f'store = "{mongodb}"\nbroker = "{address}"\n')
        refused = newsbeat.start("worker")
        assert any("TLS failed" in line for line in refused.stderr)
        refused.kill()
        settings.write_text(f'store = "{mongodb}"\nbroker = "{address}?ssl_ca_certs={authority}"\n')
        newsbeat.start("worker")
        newsbeat.start("run")
        eventually(newsbeat.export, 60)
    finally:
        broker.kill()
