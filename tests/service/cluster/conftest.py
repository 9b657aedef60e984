import json
import signal
import sys
import threading
from contextlib import closing

import pytest

from newsbeat.store import open_store

from support import command
from support.servers import Valkey
from support.web import eventually

# What a process on another machine differs in: its death cannot be seen from here, and its clock is its own.
ELSEWHERE = """import datetime, sys
from newsbeat import _clock
from newsbeat.runtime import leases
leases._process_table = lambda: "{name}"
_clock.Clock.now = lambda _: datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds={skew})
from newsbeat.cli import main
sys.exit(main())
"""


class Service:
    def __init__(self, process):
        self.process, self.log = process, ""
        self._reading = threading.Thread(target=self._read, daemon=True)
        self._reading.start()

    def _read(self):
        for line in self.process.stderr:
            self.log += line

    def says(self, text, seconds=30):
        eventually(lambda: text in self.log or not self._reading.is_alive(), seconds)
        assert text in self.log, self.log

    def end(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        status = self.process.wait(10)
        self._reading.join()
        return status


class Cluster:
    """`home` is the scheduler's, and that of every worker that is not given another."""

    def __init__(self, folder, store, broker):
        self._folder, self._homes, self.services = folder, [], []
        self.settings = f'store = "{store}"\nbroker = "{broker}"\n[defaults]\ndelay = 0\nevery = 0.3\n'
        self.home, self.store = self.new_home(), open_store(store)

    def new_home(self):
        self._homes.append(home := command.Command(self._folder / f"home{len(self._homes)}"))
        (home.home / "newsbeat.toml").write_text(self.settings)
        return home

    def run(self):
        self.services.append(Service(self.home.start("run")))
        return self.services[-1]

    def worker(self, name, *flags, home=None, skew=None):
        with pytest.MonkeyPatch.context() as patch:
            if skew is not None:
                patch.setattr(command, "COMMAND", [sys.executable, "-c", ELSEWHERE.format(name=name, skew=skew)])
            self.services.append(Service((home or self.home).start("worker", "--name", name, *flags)))
        eventually(lambda: (record := self.record(name)) and record.listening)
        return self.services[-1]

    def record(self, name):
        return next((each for each in self.store.workers.each() if each.name == name), None)

    def status(self):
        return json.loads(self.home("status", "--json").stdout)

    def stored(self):
        return sum(self.store.articles.count().values())

    def close(self):
        for service in self.services:
            service.end(signal.SIGKILL)
            service.process.stdout.close()
            service.process.stderr.close()
            print(service.process.args[-3:], service.log)
        for home in self._homes:
            home.stop()
        self.store.close()
        assert not any("Traceback" in each.log or "Please report" in each.log for each in self.services)


@pytest.fixture
def valkey(tmp_path):
    server = Valkey(tmp_path)
    yield server
    server.kill()


@pytest.fixture
def new_cluster(tmp_path):
    return lambda store, broker: closing(Cluster(tmp_path, store, broker))


@pytest.fixture
def cluster(new_cluster, mongodb, valkey):
    with new_cluster(mongodb, valkey.address) as made:
        yield made
