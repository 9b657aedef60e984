"""Real servers for the tests, each on a free loopback port."""

import os
import shutil
import socket
import subprocess
import time
from importlib.util import find_spec

import pytest

from support.certificates import home_made


def why_not(program, module=None):
    """What is missing for the tests that need this server and its client, if anything."""
    if module and find_spec(module) is None:
        return f"the Python package {module} is not installed"
    return None if shutil.which(program) else f"{program} is not on PATH (see docs/development.md)"


def require(program, module=None):
    if reason := why_not(program, module):
        cannot_run(reason)


def cannot_run(reason):
    """Skips the test, or fails it where nothing may be skipped."""
    (pytest.fail if os.environ.get("NEWSBEAT_NEED_SERVERS") else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """Keeps its port and its folder from one start to the next."""

    def __init__(self, folder, *command):
        self.folder, self.port, self._command = folder, free_port(), command
        self.start()

    def start(self):
        with (log := self.folder / "server.log").open("a") as output:
            command = self._command_line()
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
            except OSError:
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-3000:]}")

    def _command_line(self):
        return [*map(str, self._command), "--port", str(self.port)]

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Mongod(Server):
    def __init__(self, folder, *flags):
        require("mongod", "pymongo")
        super().__init__(
            folder, "mongod", "--dbpath", folder, "--bind_ip", "127.0.0.1", "--nounixsocket", "--quiet",
            "--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false", *flags,
        )  # fmt: skip

    def address(self, database="news"):
        return f"mongodb://127.0.0.1:{self.port}/{database}"


class Nginx(Server):
    """Speaks TLS, and has `location` for every path."""

    def __init__(self, folder, location):
        require("nginx")
        self.authority, certificate, key = home_made(folder, "127.0.0.1")
        self._server = f"ssl_certificate {certificate}; ssl_certificate_key {key}; location / {{ {location} }}"
        super().__init__(folder)

    def _command_line(self):
        drafts = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        server = f"server {{ listen 127.0.0.1:{self.port} ssl; {self._server} }}"
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {drafts} {server} }}"
        )
        return ["nginx", "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr"]


def driver(address):
    """A client of the test's own, to be used in a `with`."""
    from pymongo import MongoClient

    return MongoClient(address)


class Valkey(Server):
    def __init__(self, folder, *flags):
        require("valkey-server", "celery")
        super().__init__(folder, "valkey-server", "--bind", "127.0.0.1", "--save", "", *flags)
        self.address = f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        from redis import Redis

        return Redis.from_url(self.address)
