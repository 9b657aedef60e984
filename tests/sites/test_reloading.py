import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsbeat.errors import SettingsError
from newsbeat.sites import Home, LiveHome, _reloading
from newsbeat.sites._reloading import GRACE

from support.clock import FakeClock

START = 'start = ["https://example.org/"]\n'


@pytest.fixture
def folder(home):
    for name, text in {"daily.toml": START + "delay = 1", "daily.py": "a = 1", "other.toml": START}.items():
        (home.sites_folder / name).write_text(text)
    return home.sites_folder


@pytest.fixture
def live(home, folder, clock):
    live = LiveHome(home, {}, clock)
    assert later(live, clock) == []
    return live


def later(live, clock):
    """The messages until everything has settled."""
    messages = live.refresh()
    clock.seconds += GRACE
    return messages + live.refresh()


def daily(live):
    site = live.roster.sites["daily"]
    return site.delay, site.script and site.script.source


def test_an_edit_is_told_once_and_leaves_the_other_sites_identical(live, folder, clock):
    other = live.roster.sites["other"]
    (folder / "daily.toml").write_text(START + "delay = 2")
    (folder / "other.toml").write_text(START + "# a remark")
    (folder / "third.toml").write_text(START)
    assert later(live, clock) == ["daily: reloaded.", "third: added."]
    assert daily(live) == (2, "a = 1") and live.roster.sites["other"] is other


def test_a_save_by_renaming_is_one_reload(live, folder):
    (folder / ".#daily.toml").symlink_to("someone@somewhere.1")
    (folder / "daily_BACKUP_12.toml").write_text(START)
    (folder / "daily.toml").rename(folder / "daily.toml~")
    assert live.refresh() == []
    (folder / "daily.toml.tmp").write_text(START + "delay = 2")
    (folder / "daily.toml.tmp").rename(folder / "daily.toml")
    assert live.refresh() == ["daily: reloaded."] and live.roster.names == ["daily", "other"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_checkout_is_followed_there_and_back(live, folder, clock):
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)

    def commit(branch):
        git("checkout", "-b", branch)
        git("add", "-A")
        git("commit", "-m", branch)

    git("init")
    commit("first")
    (folder / "daily.toml").write_text(START + "delay = 2")
    (folder / "daily.py").write_text("a = 2")
    (folder / "other.toml").rename(folder / "third.toml")
    commit("second")
    git("checkout", "first")
    assert later(live, clock) == []
    git("checkout", "second")
    assert later(live, clock) == ["daily: reloaded.", "third: added.", "other: removed. Its articles are kept."]
    assert daily(live) == (2, "a = 2")
    git("checkout", "first")
    later(live, clock)
    assert daily(live) == (1, "a = 1") and live.roster.names == ["daily", "other"]


def test_a_second_edit_within_one_tick_of_the_file_times_is_seen(live, folder, clock, monkeypatch):
    monkeypatch.setattr(_reloading, "stamp_of", lambda *_: (1, 1, 1, 1))
    for delay in (2, 3):
        (folder / "daily.toml").write_text(START + f"delay = {delay}")
        assert live.refresh() == ["daily: reloaded."] and daily(live)[0] == delay
        clock.seconds += 60


def test_an_edit_behind_a_symbolic_link_is_seen(live, folder, clock):
    target = folder.parent / "elsewhere.toml"
    (folder / "daily.toml").rename(target)
    (folder / "daily.toml").symlink_to(target)
    assert later(live, clock) == []
    target.write_text(START + "delay = 25")
    assert later(live, clock) == ["daily: reloaded."]


def test_files_that_are_blank_or_away_for_a_moment_change_nothing(live, home, folder, clock):
    roster = live.roster
    folder.rename(home.path / "away")
    assert live.refresh() == []
    clock.seconds += 1
    shutil.copytree(home.path / "away", folder)
    for name in ("daily.toml", "daily.py"):
        (folder / name).write_text("")
    assert live.refresh() == []
    shutil.copytree(home.path / "away", folder, dirs_exist_ok=True)
    assert later(live, clock) == [] and live.roster is roster


def test_a_script_that_stays_away_is_dropped(live, folder, clock):
    (folder / "daily.py").unlink()
    assert later(live, clock) == ["daily: reloaded."] and daily(live) == (1, None)


def test_a_file_and_its_script_each_keep_their_last_good_version(live, folder, clock):
    (folder / "daily.py").write_text("a = 1\nb = (")
    (message,) = later(live, clock)
    assert "daily.py: line 2" in message and "last good version" in message
    (folder / "daily.toml").write_text(START + "delay = 2")
    assert later(live, clock) == ["daily: reloaded."] and daily(live) == (2, "a = 1")
    (folder / "daily.toml").write_text(START + "dealy = 3")
    (folder / "daily.py").write_text("a = 3")
    assert "daily.toml: line 2" in later(live, clock)[0]
    assert daily(live) == (2, "a = 3") and not live.roster.broken


def test_undoing_a_fault_is_told(live, folder, clock):
    (folder / "other.toml").write_text("start = [")
    later(live, clock)
    (folder / "other.toml").write_text(START)
    assert later(live, clock) == ["other: reloaded."]


def test_a_site_that_never_loaded_is_broken_until_it_is_mended(live, folder, clock):
    (folder / "new.py").write_text("(")
    assert later(live, clock) == []
    (folder / "new.toml").write_text(START)
    assert "new.py: line 1" in later(live, clock)[0] and list(live.roster.broken) == ["new"]
    (folder / "new.py").write_text("()")
    assert later(live, clock) == ["new: added."] and not live.roster.broken


def test_new_defaults_reach_a_site_whose_newest_file_lacks_a_secret(live, home, folder, clock):
    (folder / "daily.toml").write_text(START + "delay = 2\nproxy = '${UNSET}'")
    assert "line 3" in later(live, clock)[0]
    home.settings_file.write_text("[defaults]\ntimeout = 7")
    assert later(live, clock) == [f"{home.settings_file}: reloaded."]
    assert [(site.delay, site.timeout) for site in live.roster.sites.values()] == [(1, 7), (1, 7)]


@pytest.mark.parametrize("fault", ["timeout = ", "timeuot = 8", "proxy = '${UNSET}'"])
def test_broken_settings_keep_the_last_good_ones_but_do_not_do_for_a_start(live, home, folder, clock, fault):
    home.settings_file.write_text("[defaults]\ntimeout = 7")
    later(live, clock)
    home.settings_file.write_text(f"[defaults]\n{fault}")
    (message,) = later(live, clock)
    assert "newsbeat.toml: line 2" in message and "last good settings" in message
    (folder / "third.toml").write_text(START)
    later(live, clock)
    assert live.roster.sites["third"].timeout == live.home.load_sites().sites["third"].timeout == 7
    with pytest.raises(SettingsError, match="line 2"):
        LiveHome(Home(home.path), {})


def test_another_store_needs_a_restart(live, home, clock):
    home.settings_file.write_text("store = 'sqlite:///other.db'")
    assert "needs a restart" in later(live, clock)[0] and live.home.store_address.name == "newsbeat.db"


def test_a_folder_that_cannot_be_read_is_told_once_and_keeps_its_sites(live, folder, clock):
    shutil.rmtree(folder)
    folder.write_text("")
    assert len(later(live, clock)) == 1 and live.roster.names == ["daily", "other"]


GOOD = {".toml": [START, START + "delay = 2"], ".py": ["a = 1", "a = 2"]}
EDITS = st.tuples(st.sampled_from(["a.toml", "a.py", "b.toml"]), st.integers(0, 4), st.sampled_from([0, 1, 6]))


@settings(max_examples=60)
@given(st.lists(EDITS, max_size=10))
def test_after_any_edits_every_sound_site_is_as_a_fresh_start_would_load_it(edits):
    with tempfile.TemporaryDirectory() as path:
        home, clock = Home(Path(path)), FakeClock()
        live = LiveHome(home, {}, clock)
        home.sites_folder.mkdir()
        for name, choice, pause in edits:
            file = home.sites_folder / name
            file.unlink(missing_ok=True)
            if (text := [*GOOD[file.suffix], "(", "", None][choice]) is not None:
                file.write_text(text)
            live.refresh()
            clock.seconds += pause
        later(live, clock)
        fresh = home.load_sites({})
        assert live.roster.names == fresh.names and later(live, clock) == []
        assert {name: live.roster.sites[name] for name in fresh.sites} == fresh.sites
