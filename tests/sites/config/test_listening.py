from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import SettingsError
from newsbeat.sites import Home, Listening, read_listening

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("80", "127.0.0.1", 80),
        (":0", "127.0.0.1", 0),
        ("localhost:80", "localhost", 80),
        ("[::1]:80", "::1", 80),
        ("http://127.0.0.2:80/", "127.0.0.2", 80),
    ],
)
def test_an_address_may_be_written_in_several_ways(text, host, port):
    assert read_listening(text, {}, {}) == Listening(host, port, asked_for=True)


@pytest.mark.parametrize("text", ["", "localhost", "65536", "::1:80", "[x]:80", "a..b:80", "-1", "٨٠"])
def test_a_wrong_address_is_named(text):
    with pytest.raises(SettingsError, match=r"--listen: .* is not an address to listen on"):
        read_listening(text, {}, {})


def test_the_flag_beats_the_environment_which_beats_the_setting(tmp_path):
    (tmp_path / "newsbeat.toml").write_text('[web]\nlisten = 3\ntoken = "${T}"\nhosts = ["News.Example."]')
    web, environment = Home(tmp_path).settings.keys["web"], {"NEWSBEAT_LISTEN": "2", "T": TOKEN}
    assert [read_listening(flag, web, environment).port for flag in ("1", None)] == [1, 2]
    assert read_listening(None, web, {"T": TOKEN}) == Listening("127.0.0.1", 3, True, TOKEN, ("news.example",))
    assert read_listening("off", web, {}) is None
    assert read_listening(None, {}, {}) == Listening("127.0.0.1", 8477, asked_for=False)


@pytest.mark.parametrize("text", ["0.0.0.0:80", "[::]:80", "news.example:80", "0:80"])
def test_beyond_loopback_a_sound_token_is_needed_and_never_shown(text):
    with pytest.raises(SettingsError, match="needs a token"):
        read_listening(text, {}, {})
    with pytest.raises(SettingsError, match="at least 16") as caught:
        read_listening(text, {}, {"NEWSBEAT_TOKEN": "hunter2"})
    assert "hunter2" not in str(caught.value)
    assert TOKEN not in repr(read_listening(text, {}, {"NEWSBEAT_TOKEN": TOKEN}))


@given(st.text("0123456789.:[]a", max_size=14))
def test_without_a_token_whatever_is_accepted_is_loopback(text):
    with suppress(SettingsError):
        assert read_listening(text, {}, {}).host.startswith(("127.", "::"))
