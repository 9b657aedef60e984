import json
import signal

import pytest

from support.paper import story
from support.web import linking

# Stands in for a fault of the native parser, in the collector and in any child of it.
CRASHING = """
import os, signal
import selectolax.lexbor as lexbor
class Parser(lexbor.LexborHTMLParser):
    def __init__(self, html, **options):
        if b"poison" in html and not os.path.exists(os.environ["ANTIDOTE"]):
            os.kill(os.getpid(), signal.SIGKILL)
        super().__init__(html, **options)
lexbor.LexborHTMLParser = Parser
"""


@pytest.fixture
def antidote(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(CRASHING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("ANTIDOTE", str(tmp_path / "antidote"))
    return tmp_path / "antidote"


@pytest.fixture
def killed(newsbeat, host, antidote):
    pages = {f"/news/5550{n}": story(title=f"Report on {word}") for n, word in enumerate(("tea", "poison", "milk"))}
    host.pages |= {"/": linking(*pages), **pages}
    newsbeat("collect", host.url, status=-signal.SIGKILL)


def test_a_page_that_killed_the_process_does_not_do_so_again(newsbeat, killed):
    newsbeat("collect")
    assert [each["title"] for each in newsbeat.export()] == ["Report on tea", "Report on milk"]
    assert json.loads(newsbeat("status", "--json").stdout)["sites"][0]["dropped"] == {"kills_the_process": 1}


def test_a_page_that_was_merely_in_hand_at_a_kill_is_stored(newsbeat, killed, antidote):
    antidote.touch()
    newsbeat("collect")
    assert len(newsbeat.export()) == 3 and not (newsbeat.home / ".reading").exists()


def test_a_start_page_that_kills_costs_its_site_alone(newsbeat, host, new_paper, antidote):
    host.pages["/"] = "<p>poison</p>"
    newsbeat("collect", host.url, status=-signal.SIGKILL)
    for _ in range(2):
        assert "kills the process" in newsbeat("collect", host.url, new_paper(1).url, status=1).stderr
    assert len(newsbeat.export()) == 2
