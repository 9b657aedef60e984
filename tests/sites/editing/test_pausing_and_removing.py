import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import SettingsError
from newsbeat.sites import SiteAdder, remove_site, set_paused

START = 'start = [\n  "https://a.example/",  # the front page\n]'
PARTS = ["# paused = true", "", "delay   = 2", 'user_agent = """\npaused = true\n"""']
TABLES = ["", "\n", "\n[cookies]\npaused = 'no'", "\n\n[links]\nignore = ['é']\n"]


@given(
    st.permutations([START, *PARTS]),
    st.sampled_from(TABLES),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_pausing_sets_one_key_and_resuming_gives_back_every_byte(tmp_path_factory, parts, table, ending, encoding):
    text, file = ("\n".join(parts) + table).replace("\n", ending), tmp_path_factory.getbasetemp() / "daily.toml"
    file.write_bytes(text.encode(encoding))
    assert [set_paused(file, True), set_paused(file, True)] == [True, False]
    paused = file.read_bytes().decode(encoding)
    assert tomllib.loads(paused) == tomllib.loads(text) | {"paused": True}
    assert paused.count(ending) == paused.count("\n")
    assert [set_paused(file, False), set_paused(file, False)] == [True, False]
    assert file.read_bytes() == text.encode(encoding)


def test_the_operators_own_line_keeps_its_remark(tmp_path):
    file = tmp_path / "daily.toml"
    file.write_text(f"paused=false  # until May\n{START}")
    set_paused(file, True)
    assert file.read_text() == f"paused=true  # until May\n{START}"
    set_paused(file, False)
    assert file.read_text() == f"# until May\n{START}"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_line_in_any_letter_case_is_changed_where_it_stands(tmp_path, ending, encoding):
    def saved(line):
        text = f"{START}\n{line}links.ignore = ['True']\n\n# Ours\n[cookies]\npaused = 'é'\n"
        return text.replace("\n", ending).encode(encoding)

    (file := tmp_path / "daily.toml").write_bytes(saved('  "Paused" = False\n'))
    assert set_paused(file, True) and file.read_bytes() == saved('  "Paused" = true\n')
    assert set_paused(file, False) and file.read_bytes() == saved("")


@pytest.mark.parametrize("line", ["[paused]", "[[paused]]", "paused.until = 1"])
@pytest.mark.parametrize("paused", [True, False])
def test_a_table_of_that_name_is_left_alone(tmp_path, line, paused):
    (file := tmp_path / "daily.toml").write_text(f"{START}\n{line}")
    with pytest.raises(SettingsError, match="is a table"):
        set_paused(file, paused)
    assert file.read_text() == f"{START}\n{line}"


def test_a_link_is_followed_and_the_mode_is_kept(home):
    real, link = home.path / "real.toml", home.sites_folder / "daily.toml"
    real.write_text(START)
    real.chmod(0o640)
    link.symlink_to("../real.toml")
    set_paused(link, True)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and home.load_sites().sites["daily"].paused
    (moved,) = remove_site(home, link)
    assert moved.read_text() == real.read_text() and not home.site_files()


def test_a_file_that_is_not_toml_is_left_alone(tmp_path):
    (file := tmp_path / "daily.toml").write_text("start: here")
    with pytest.raises(SettingsError, match="line 1"):
        set_paused(file, True)
    assert file.read_text() == "start: here"


def test_removing_takes_the_script_along_and_overwrites_nothing(home):
    for text in ("first", "second"):
        for name in ("a.example.toml", "a.example.py"):
            (home.sites_folder / name).write_text(text)
        remove_site(home, home.sites_folder / "a.example.toml")
    assert {file.name: file.read_text() for file in (home.path / "removed").iterdir()} == {
        "a.example.toml": "first",
        "a.example.py": "first",
        "a.example~2.toml": "second",
        "a.example~2.py": "second",
    }


def test_a_removed_sites_name_is_kept_for_its_return(home):
    remove_site(home, SiteAdder(home).add("https://a.example/", "daily").file)
    assert SiteAdder(home).add("https://b.example/", title="Daily").name == "b.example"
    assert SiteAdder(home).add("http://www.a.example/").name == "daily"
