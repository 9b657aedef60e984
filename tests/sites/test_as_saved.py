"""Files as people type and save them give the same result as clean ones, or a message that names the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.sites import Home, LiveHome, remove_site, set_paused
from newsbeat.sites.config._toml import loads

START = 'start = ["https://example.org/"]\n'
SCRIPT = "def should_visit(link):\n    return True\n"
CLEAN = START + (
    'paused = true\ntimezone = "Europe/Paris"\n[cookies]\nSid = "TRUE"\n'
    '[fields]\npublished = { css = "time", utc = false }\n'
)
SHOUTED = (
    'START = ["https://example.org/"]\nPaused = TRUE\nTimeZone = "EUROPE/PARIS"\n\n\n[COOKIES]\nSid = "TRUE"\n'
    '[Fields]\nPublished = { CSS = "time", UTC = False }\n'
)


def saved(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Home(folder)


def rosters(home):
    return home.load_sites({}), LiveHome(home, {}).roster


def test_letter_case_matters_only_in_what_goes_to_a_server(tmp_path):
    sites = saved(tmp_path, {"sites/a.toml": CLEAN, "sites/b.toml": SHOUTED}).load_sites({}).sites
    assert replace(sites["b"], name="a") == sites["a"]
    assert sites["b"].access.cookies == {"Sid": "TRUE"}


@given(st.randoms(use_true_random=False))
def test_any_letter_case_of_keys_and_flags_reads_the_same(chance):
    text = "a = true\n[links]\nb = [false, true]\nc = { d = true }"
    assert loads("".join(chance.choice((char, char.upper())) for char in text)) == loads(text)


@pytest.mark.parametrize(
    ("settings", "file", "script"),
    [
        ("NEWSBEAT.TOML", "Sites/daily.TOML", "Sites/daily.PY"),
        ("newsbeat.toml.txt", "sites/daily.toml.txt", "sites/daily.py.txt"),
        ("Newsbeat.toml", "sites/daily.toml.toml", "sites/Daily.py"),
    ],
)
def test_files_are_found_however_their_names_were_saved(tmp_path, settings, file, script):
    texts = {settings: 'Store = "SQLite:///News.db"\n[Defaults]\nDELAY = 7', file: START, script: SCRIPT}
    home = saved(tmp_path, {name: text.replace("\n", "\r\n").encode("utf-16") for name, text in texts.items()})
    for roster in rosters(home):
        assert (roster.names, roster.sites["daily"].delay, roster.sites["daily"].script.source) == (
            ["daily"],
            7,
            SCRIPT,
        )
    assert home.store_address == tmp_path / "News.db"
    assert [each.name for each in remove_site(home, home.site_files()["daily"])] == ["daily.toml", "daily.py"]


def test_two_files_that_mean_the_same_are_named(tmp_path):
    for roster in rosters(saved(tmp_path, {"sites/daily.toml": START, "sites/daily.toml.txt": START})):
        assert "daily.toml and daily.toml.txt mean the same" in roster.broken["daily"]
    home = saved(tmp_path, {"newsbeat.toml": "", "newsbeat.toml.txt": ""})
    assert "newsbeat.toml and newsbeat.toml.txt mean the same" in home.settings_problem


async def test_a_running_collector_follows_such_files(tmp_path, clock):
    live = LiveHome(Home(tmp_path), {}, clock)
    saved(tmp_path, {"NEWSBEAT.TOML": "[defaults]\ndelay = 7", "Sites/daily.toml.txt": START})
    live.refresh()
    assert live.roster.sites["daily"].delay == 7
    saved(tmp_path, {"Sites/daily.toml": START + "delay = 2"})
    assert "mean the same" in live.refresh()[0] and live.roster.sites["daily"].delay == 7
    (tmp_path / "Sites/daily.toml.txt").unlink()
    live.refresh()
    await clock.sleep(6)
    assert live.refresh() == ["daily: reloaded."] and live.roster.sites["daily"].delay == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("My daily paper\n" + START, "Put # before a title"),
        ("; my daily paper\n" + START, "A remark begins with #"),
        (START + "delay = 2;", "semicolon"),
        ('start = ["https://a.org/"; "https://b.org/"]', "semicolon"),
        ('start = "https://a.org/;https://b.org/"', "several addresses"),
        ('start = "a.org; b.org"', "several addresses"),
        (START + "delay = 1\nDelay = 2", '"delay" is given twice'),
        (START + "PAUSED = TRUE\n[LINKS]\nIgnore = '('", 'line 4: "links.ignore"'),
        (START.encode("utf-16-le"), "UTF-16"),
        (START + "\ufeffdelay = 1", "byte order mark"),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(tmp_path, text, message):
    assert message in saved(tmp_path, {"sites/daily.toml": text}).load_sites().broken["daily"]


def test_a_site_is_resumed_whatever_the_case_of_its_line(tmp_path):
    file = saved(tmp_path, {"sites/daily.toml": SHOUTED}).site_files()["daily"]
    assert set_paused(file, False)
    assert file.read_text() == SHOUTED.replace("Paused = TRUE\n", "")
