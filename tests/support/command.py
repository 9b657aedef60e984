"""Runs the real command in a home folder of its own."""

import json
import os
import subprocess
import sys

COMMAND = [os.environ["NEWSBEAT_COMMAND"]] if "NEWSBEAT_COMMAND" in os.environ else [sys.executable, "-m", "newsbeat"]


def patch_commands(monkeypatch, target, value):
    """Commands that start from now on have `target` replaced, and fail if there is no such name.

    `value` is Python source, in which `real` is what it replaces.
    """
    program = (
        "import pkgutil, sys, time, unittest.mock\n"
        f"real = pkgutil.resolve_name({target!r})\n"
        f"unittest.mock.patch({target!r}, {value}).start()\n"
        "from newsbeat.cli import main\n"
        "sys.exit(main())"
    )
    monkeypatch.setattr(sys.modules[__name__], "COMMAND", [sys.executable, "-c", program])


class Command:
    def __init__(self, home):
        self.home, self.started = home, []
        (home / "sites").mkdir(parents=True)
        (home / "newsbeat.toml").write_text("[defaults]\ndelay = 0\n")

    def site(self, name, url, rules=""):
        (self.home / "sites" / f"{name}.toml").write_text(f'start = ["{url}"]\n{rules}', encoding="utf-8")

    def start(self, *arguments, within=()):
        """`within` is a command that runs it, such as nsenter."""
        process = subprocess.Popen(
            [*within, *COMMAND, *map(str, arguments)],
            cwd=self.home.parent,
            env=os.environ | {"NEWSBEAT_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.started.append(process)
        return process

    def finish(self, process, status=0):
        out, err = process.communicate(timeout=90)
        assert "Traceback" not in err, err
        assert process.returncode == status, err
        return subprocess.CompletedProcess(process.args, status, out, err)

    def __call__(self, *arguments, status=0):
        return self.finish(self.start(*arguments), status)

    def export(self, *arguments):
        return [json.loads(line) for line in self("export", *arguments).stdout.splitlines()]

    def stop(self):
        for process in self.started:
            if process.returncode is None:
                process.kill()
                process.communicate()
