import shlex
import sys

from newsbeat._imports import install_command


def test_the_command_installs_for_the_running_interpreter(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my clone/.venv/bin/python")
    words = shlex.split(install_command("newsbeat[parquet]"))
    assert sys.executable in words and words[-2:] == ["install", "newsbeat[parquet]"]
