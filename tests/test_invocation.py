import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from newsbeat import _invocation, cli
from newsbeat._invocation import COMMANDS, Invocation

from support.served import address_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it pastes into a POSIX shell")
ELSEWHERE = Invocation(("/opt/my env/newsbeat",), Path("/srv/news"))


def pasted(command):
    """Into a shell that knows nothing of newsbeat."""
    return subprocess.run(["/bin/sh", "-c", command], env={"PATH": os.defpath}, cwd="/", capture_output=True, text=True)


def test_every_command_is_known():
    assert sorted(COMMANDS) == sorted(["watch", *(name for names in cli._COMMANDS.values() for name in names)])


@pytest.mark.parametrize(
    ("message", "completed"),
    [
        ("See: newsbeat status a", "See: {} --home /srv/news status a"),
        ("(newsbeat copy), `newsbeat prune`", "({0} --home /srv/news copy), `{0} --home /srv/news prune`"),
        ("newsbeat crawl URL, or: newsbeat --home b status", "{0} crawl URL, or: {0} --home b status"),
        ('newsbeat obeys it, newsbeat runs, and there is no site "newsbeat run".', None),
    ],
)  # fmt: skip
def test_commands_are_completed_and_prose_is_not(message, completed):
    assert ELSEWHERE.completed(message) == (completed or message).format("'/opt/my env/newsbeat'")


def test_any_home_and_any_words_reach_the_program_as_they_are():
    chance = random.Random(1)
    for _ in range(300):
        home, word = ("".join(chance.choices(" '\"$`\\;&*(é-a", k=6)) for _ in range(2))
        invocation = Invocation(chance.choice([("newsbeat",), ("/a b/python", "-m", "newsbeat")]), Path("/", home))
        command = invocation.command("why", word, "a newsbeat run")
        assert shlex.split(command) == [*invocation.program, "--home", f"/{home}", "why", word, "a newsbeat run"]


def test_without_a_script_the_interpreter_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", python := str(tmp_path / "python"))
    assert _invocation._program.__wrapped__() == (python, "-m", "newsbeat")


@pytest.mark.parametrize(
    "program", [[sys.executable, "-m", "newsbeat"], [str(Path(sys.executable).with_name("newsbeat"))]]
)
def test_the_hints_of_the_command_line_and_of_its_log_work_in_a_fresh_shell(tmp_path, program):
    start, options = [*program, "--home", "it's $HOME"], {"cwd": tmp_path, "env": {"PATH": os.defpath}, "text": True}
    hint = subprocess.run([*start, "add", "http://127.0.0.1/", "--name", "daily"], capture_output=True, **options)
    paused = subprocess.run([*start, "pause", "daily"], capture_output=True, **options)
    assert hint.returncode == 0 and pasted(paused.stderr.partition("To go on: ")[2]).returncode == 0
    assert "paused" not in (tmp_path / "it's $HOME" / "sites" / "daily.toml").read_text()
    with subprocess.Popen([*start, "serve", "--listen", "0"], stderr=subprocess.PIPE, **options) as server:
        try:
            url, hint = address_of(server), server.stderr.readline().partition("sign in with: ")[2].strip()
            next(line for line in server.stderr if "Showing" in line)
            assert pasted(f"{hint} --no-browser").stdout.startswith(f"{url}sign-in/")
        finally:
            server.terminate()
