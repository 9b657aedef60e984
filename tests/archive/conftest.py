from contextlib import closing

import pytest

from newsbeat.store import open_store


@pytest.fixture
def store(newsbeat):
    """That of the command's home."""
    with closing(open_store(newsbeat.home / "newsbeat.db")) as opened:
        yield opened


@pytest.fixture
def either_store(newsbeat, address):
    """Gives the command's home a store of each kind."""
    written = address if isinstance(address, str) else f"sqlite:///{address}"
    (newsbeat.home / "newsbeat.toml").write_text(f'store = "{written}"\n[defaults]\ndelay = 0\n')
    with closing(open_store(address)) as opened:
        yield opened
