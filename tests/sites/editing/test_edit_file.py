import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import ConflictError, SettingsError
from newsbeat.sites import add_tags, edit_file, edited, file_version, literal
from newsbeat.sites.config import TomlFile, filled_in

START = 'start = "a.org"\n'
AUTHORS = ("fields", "authors")


def anything(_):
    pass


def changed(text, changes):
    return edited(TomlFile.parse("daily.toml", text), changes).text


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "daily.toml").write_text(START)
    return file


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '\n[fields]\nauthors = [".new", ".old"]\n'),
        (
            "[fields]  # ours\n\n# Links\n[links]\n",
            '[fields]  # ours\nauthors = [".new", ".old"]\n\n# Links\n[links]\n',
        ),
        ("[Fields]\n  Authors='.old' # why\n", "[Fields]\n  Authors=[\".new\", '.old'] # why\n"),
        ("Fields.title = 'h1'\ndelay = 2\n", 'Fields.title = \'h1\'\nFields.authors = [".new", ".old"]\ndelay = 2\n'),
        ("fields = { title = 'h1' }\n", 'fields = { title = \'h1\', authors = [".new", ".old"] }\n'),
        ("fields = {}\n", 'fields = { authors = [".new", ".old"] }\n'),
        (
            "# By\n[fields.authors]\ncss = '.a'\n\n[links]\n",
            '# By\n[fields]\nauthors = [".new", ".old"]\n\n[links]\n',
        ),
        (
            "[[fields.authors]]\ncss = '.a' # one\n\n[[fields.authors]]\ncss = '.b'\n",
            '[fields]\nauthors = [".new", ".old"]\n# one\n',
        ),
        (
            "[FIELDS.title]\ncss = 'h1'\n",
            '[FIELDS.title]\ncss = \'h1\'\n\n[FIELDS]\nauthors = [".new", ".old"]\n',
        ),
        (
            "[fields]\nauthors = [ # all\n\t# 2019\n\t'.old',  # desk\n\t'.gone' # wire\n\t# '.x',\n]\n",
            "[fields]\nauthors = [ # all\n\t\".new\",\n\t# 2019\n\t'.old',  # desk\n\t# wire\n\t# '.x',\n]\n",
        ),
    ],
)
def test_a_key_is_set_however_its_table_is_written(before, after):
    assert changed(START + before, {AUTHORS: [".new", ".old"]}) == START + after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\n[fields]\nauthors = '.a'\n\n[links]\n", "\n[links]\n"),
        ("[fields]\n# By\nauthors = ['.a', # one\n] # two\n", "[fields]\n# By\n# one\n# two\n"),
        ("fields = { authors = '.a', title = 'h1' }\n", "fields = { title = 'h1' }\n"),
        ("fields = { title = 'h1', authors.css = '.a' }\n", "fields = { title = 'h1' }\n"),
        ("fields = { authors = '.a' }\n", ""),
        ("[[fields.authors]]\ncss = '.a'\n[links]\n[[fields.authors]]\ncss = '.b'\n", "[links]\n"),
        ("fields = 3\n", "fields = 3\n"),
    ],
)
def test_a_key_is_removed_and_its_comments_stay(before, after):
    assert changed(START + before, {AUTHORS: None}) == START + after


def test_a_table_with_a_header_is_changed_key_by_key():
    before = "[fields.authors]\nCSS = '.a'  # why\nwithout = 'b'\n"
    after = changed(before, {AUTHORS: {"css": ".a", "attribute": "title"}})
    assert after == "[fields.authors]\nCSS = '.a'  # why\nattribute = \"title\"\n"


@pytest.mark.parametrize(
    "text",
    [
        "[[fields.date]]\ncss = 'a'\n[[fields.body]]\ncss = 'b'\n# Later\n[[fields.date]]\ncss = 'c'\n",
        "fields = { date = { css = 'True', utc = True }, title = 'h1' }  # FALSE\n",
        "[fields]  # ours\n",
        "[fields]\nauthors = [ '.a','.b' ]\n",
        "[fields]\nauthors = [\n  '.a', '.b',  # desk\n\n  # wire\n  { css = '.c', utc = True }\n]\n",
    ],
)
def test_putting_a_rule_first_and_taking_it_away_gives_back_the_text(text):
    had = TomlFile.parse("daily.toml", text).table["fields"].get("authors")
    applied = changed(text, {AUTHORS: [".new", *(had or ())]})
    assert ".new" in applied and changed(applied, {AUTHORS: had}) == text


def test_a_tomlkit_item_is_written_as_it_is():
    rules = [tomlkit.value("{css='.a'}"), tomlkit.string("b", literal=True)]
    assert changed("", {AUTHORS: rules}) == "[fields]\nauthors = [{css='.a'}, 'b']\n"


def test_the_names_of_headers_keep_their_letter_case():
    assert changed("[Headers]\nA = '1'\n", {("headers", "a"): "2"}) == "[Headers]\nA = '1'\na = \"2\"\n"


@pytest.mark.parametrize(
    ("text", "value", "told"),
    [
        ("fields = 3", "a", 'line 1: "fields" is not a table'),
        ("[[fields]]", "a", "not a table"),
        pytest.param(f"a = {'[' * 110}{']' * 110}", "a", "Edit the file itself", id="deep"),
        ("", "\udc80", "text"),
    ],
)
def test_what_cannot_be_set_is_named(text, value, told):
    with pytest.raises(SettingsError, match=told):
        changed(text, {AUTHORS: value})


TOP = [
    'start = [ #1\n  "a.org/#x", #2\n  #3\n  """b\n[links]""" #4\n] #5',
    "Paused = True #6",
    "#7",
    "",
    "'delay'=1.5e0",
    "seen = 2024-01-02 03:04:05.6Z #8",
    "note = '''\n[fields]\nauthors = 1'''''",
]
FIELDS = [  # what stands at the top, and what stands among the tables
    ([], []),
    (["Fields . authors = '.a' #10", 'Fields."title".css = "h1"'], []),
    (["fields.title = 'h1'"], ["[fields.authors] #10\ncss = '.a'"]),
    (["fields = {authors=['.a', #10\n {css='.b'}],title={css='h1'}} #11"], []),
    (["fields = { authors.css = '.a', authors.utc = FALSE }"], []),
    ([], ["#10\n[ fields ] #11\n  authors = '.a'\n  #12\n  title = 'h1'"]),
    ([], ["[fields]"]),
    ([], ["#10\n[FIELDS.authors]\ncss = '.a' #11", "[FIELDS.title]\ncss = 'h1'"]),
    ([], ["[[fields.authors]] #10\ncss = '.a'", "\n[[fields.authors]]\n#11\ncss = '.b'", "[fields]\ntitle = 'h1'"]),
    ([], ["[[fields.authors]]\ncss = '.a' #10", "[[fields.authors]]"]),
    ([], ["[fields.title.more] #10\nof = 1"]),
]
TEXTS = st.text(st.sampled_from("a'\"\\\n\r\t#=[]{}, \x00\x1b\x7f\u2028é😀"), max_size=6) | st.just(".a")
ITEMS = TEXTS | st.booleans() | st.integers(0, 9) | st.fixed_dictionaries({"css": TEXTS})
KEYS = [("start",), ("paused",), ("tags",), AUTHORS, ("fields", "title", "css"), ("fields", "body"), ("links", "a")]


@st.composite
def files(draw):
    top, tables = draw(st.sampled_from(FIELDS))
    top = draw(st.permutations(top + draw(st.lists(st.sampled_from(TOP), unique=True))))
    tables = draw(st.permutations(tables + draw(st.sampled_from([[], ["\n#20\n[links]\na = ['é']"]]))))
    return "\n".join([*top, *tables]) + draw(st.sampled_from(["", "\n", "\n\n"]))


def less_empty(table):
    inner = {key: less_empty(value) if isinstance(value, dict) else value for key, value in table.items()}
    return {key: value for key, value in inner.items() if value != {}}


@given(files(), st.dictionaries(st.sampled_from(KEYS), st.none() | ITEMS | st.lists(ITEMS, max_size=3), max_size=3))
def test_the_asked_keys_change_and_no_others_and_no_comment_is_lost(text, changes):
    before = TomlFile.parse("daily.toml", text)
    expected = deepcopy(before.table)
    if isinstance(expected.get("fields", {}).get("title"), str):
        changes.pop(("fields", "title", "css"), None)
    for (*tables, key), value in changes.items():
        table = expected
        for each in tables:
            table = table.setdefault(each, {})
        table.pop(key, None) if value is None else table.update({key: value})
    after = edited(before, changes)
    assert less_empty(after.table) == less_empty(expected)
    assert sorted(re.findall(r"#\d+", after.text)) == sorted(re.findall(r"#\d+", text))
    assert edited(after, changes).text == after.text


@given(files(), st.sampled_from([("tags",), ("login", "url")]), ITEMS)
def test_removing_a_new_key_gives_back_the_text(text, keys, value):
    if text.strip():
        assert changed(changed(text, {keys: value}), {keys: None}) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("ends", [("\r\n", "\r\n"), ("\r", "\r"), ("\r\n", "\n")])
def test_the_encoding_and_the_end_of_each_line_are_kept(file, encoding, ends):
    def saved(line):
        return ("\ufeff" * ("16" in encoding) + f"# é{ends[0]}a = True{ends[1]}{line}[b]{ends[1]}").encode(encoding)

    file.write_bytes(saved(""))
    version = edit_file(file, {("c",): "ü"}, version=file_version(file), check=anything)
    assert file.read_bytes() == saved(f'c = "ü"{ends[0]}') and version == file_version(file)


def test_a_file_that_was_changed_or_removed_since_it_was_shown_is_left_alone(file):
    version = file_version(file)
    file.write_text(START + "delay = 2")
    with pytest.raises(ConflictError, match="changed meanwhile"):
        edit_file(file, {("delay",): 3}, version=version, check=anything)
    assert file.read_text() == START + "delay = 2"
    file.unlink()
    with pytest.raises(ConflictError, match="removed meanwhile"):
        edit_file(file, {("delay",): 3}, version=version, check=anything)


def test_a_file_that_is_saved_during_the_edit_is_left_alone(file):
    with pytest.raises(ConflictError):
        edit_file(file, {("delay",): 3}, version=None, check=lambda _: file.write_text("theirs = 1"))
    assert file.read_text() == "theirs = 1" and list(file.parent.iterdir()) == [file]


def test_nothing_is_written_that_the_check_refuses(file):
    def refuse(written):
        raise SettingsError(written.text)

    with pytest.raises(SettingsError, match="delay = 3"):
        edit_file(file, {("delay",): 3}, version=None, check=refuse)
    assert file.read_text() == START


def test_edits_of_several_threads_all_count(file):
    tags = [f"t{number}" for number in range(20)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda tag: add_tags(file, [tag], []), tags))
    assert sorted(TomlFile.parse(file, file.read_text()).table["tags"]) == sorted(tags)


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot lock a folder")
def test_edits_of_several_processes_all_count(file):
    code = "import sys, pathlib, newsbeat.sites as s\nfor n in range(30): s.add_tags(pathlib.Path(sys.argv[1]), [sys.argv[2] + str(n)], [])"  # noqa: E501
    editors = [subprocess.Popen([sys.executable, "-c", code, file, name]) for name in "ab"]
    assert [each.wait() for each in editors] == [0, 0]
    assert len(TomlFile.parse(file, file.read_text()).table["tags"]) == 60


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
@pytest.mark.parametrize(
    ("keys", "value", "mode"),
    [
        (("delay",), 2, 0o644),
        (("notify",), ["slack://a/b/c", "${MAIL}"], 0o644),
        (("notify",), ["slack://a/b/c", "tgram://1:abc/2"], 0o600),
        (("start",), "https://a.org/feed?token=abcdefgh", 0o600),
    ],
)
def test_a_file_that_gains_a_secret_becomes_private(file, keys, value, mode):
    file.write_text(START + 'notify = "slack://a/b/c"')
    file.chmod(0o644)
    edit_file(file, {keys: value}, version=None, check=anything)
    assert file.stat().st_mode & 0o777 == mode


@given(st.lists(st.sampled_from(["$", "{", "}", "A", " ", "${A}"])).map("".join))
def test_a_literal_text_reads_nothing_from_the_environment(text):
    assert filled_in(literal(text), ("key",), {"A": "secret"}, problems := []) == text and not problems
