import math

import pytest

from newsbeat.runtime import leases

from support.mail import MailServer
from support.watching import Newsroom, Receiver


@pytest.fixture(autouse=True)
def no_renewals(monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_EVERY", math.inf)  # or its sleeps would race the fake clock ahead


@pytest.fixture
def room(served):
    """Rounds for the home that is served. Its environment is the web interface's too, as under `run`."""
    room = Newsroom(served.home, served.store, served.clock)
    room.secrets = served.live.secrets = {"KEY": "from-the-environment", "SIGNING": "whsec_c2VjcmV0c2VjcmV0"}
    return room


@pytest.fixture
def chat(host):
    return Receiver(host, "/chat/hunter2")


@pytest.fixture
def other(new_host):
    return Receiver(new_host(), "/other")


@pytest.fixture
def mail():
    yield (server := MailServer())
    server.close()
