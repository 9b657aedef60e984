import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import SettingsError
from newsbeat.sites.config._toml import line_of

START = 'start = ["https://example.org/"]\n'


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# dealy = 1\n" + START + "\ndealy = 1\n", 4),
        (START + "[links]\nfollow = 'a'\n[fields]\nfollow = 'a'", 5),
        (START + "links.follow = 'a'\nlinks . 'ignore' = '('\ndelay = 1", 3),
        (START + "\nfields = { title = 'h1', autors = 'p' }\n", 3),
        (START + "[links]\nignore = [\n  '/a]/', # ]\n\n  '(',\n  '/b/',\n]\n", 6),
        (START + "links = { follow = [\n'a',\n], ignore = [\n'b'\n, '('\n] }\n", 6),
        (START + "[fields]\ntitle = '''\nh1,\nh2'''\nbody = '''\n//p\n'''", 6),
        ("start = [\n'https://a.org/',\n'ftp://b.org/']", 3),
        (START + "\n[feilds]\ntitle = 'h1'", 3),
        (START + "\n[[links]]\nfollow = 'a'", 3),
        (START + "[headers]\nA = 'a'\nB = 2", 4),
        (START + "[cookies]\na = 'a'\n'b c' = 'd'", 4),
        (START + "[headers]\nA = 'a'\n'X.Key' = '${UNSET}'", 4),
        (START + "[login]\nurl = 'example.org'\n[login.fields]\nuser = 'a'\npass = '${UNSET}'", 6),
        (START + "\nproxy = 'http://a/b'", 3),
        (START + "\n[basic_auth]\nuser = 'desk'", 3),
        ("delay = 1\nstart = []", 2),
        ("delay = 1\n\n", 1),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_fault_is_named_with_its_line(home, text, line, end):
    file = home.sites_folder / "daily.toml"
    file.write_bytes(text.replace("\n", end).encode())
    assert home.load_sites({}).broken["daily"].startswith(f"{file}: line {line}: ")


def test_a_fault_in_the_settings_is_named_with_its_line(home):
    home.settings_file.write_text("\nstore = 'x'\n[defaults]\ndelay = 'soon'\nproxy = '${UNSET}'")
    (home.sites_folder / "daily.toml").write_text(START)
    assert 'newsbeat.toml: line 4: "defaults.delay"' in home.settings_problem
    assert 'newsbeat.toml: line 5: "proxy" needs' in home.load_sites({}).broken["daily"]
    with pytest.raises(SettingsError, match='line 2: "store"'):
        _ = home.store_address


@given(st.lists(st.lists(st.text("[]{}#='\",a\n", max_size=6), min_size=1, max_size=4), min_size=1, max_size=4))
def test_every_item_is_found_whatever_the_texts_around_it_hold(lists):
    lines, expected = ["[table]"], {}
    for number, items in enumerate(lists):
        lines.append(f"key{number} = [")
        for position, item in enumerate(items):
            lines.append(f"{json.dumps(item)}, # {item!r}")
            expected["table", f"key{number}", position] = len(lines)
        lines.append("]")
    assert {place: line_of(place, "\n".join(lines)) for place in expected} == expected
