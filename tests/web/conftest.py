import pytest

from support.served import Served


@pytest.fixture
def serve(tmp_path, clock):
    """Takes the text of newsbeat.toml, a `schedule`, a `token` and further `hosts`."""
    started = []

    def start(settings="", **options):
        home = tmp_path / f"served{len(started)}"
        home.mkdir()
        (home / "newsbeat.toml").write_text(settings)
        started.append(Served(home, clock, **options))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def served(serve):
    return serve()
