from contextlib import closing

import pytest

from newsbeat.store import open_store


@pytest.fixture
def store(address):
    """Here every test of a store runs on both back ends."""
    with closing(open_store(address)) as opened:
        yield opened
