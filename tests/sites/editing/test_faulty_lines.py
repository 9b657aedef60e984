import errno
import random
import tomllib

import pytest

from newsbeat.errors import ConflictError, SettingsError
from newsbeat.sites import comment_out_faults, faulty_lines

START = 'start = ["https://example.org/"]\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "daily.toml"


@pytest.mark.parametrize(
    ("text", "numbers", "left"),
    [
        ("dealy = 3\ndelay = 2\n", [2], {"delay": 2}),
        ("every = 10 minutes\n", [2], {}),
        ("[fields]\ntitle = 'h1'\n[fields]\nauthors = '.by'\n", [4], {"fields": {"title": "h1", "authors": ".by"}}),
        ("[fields]\nauthors = '.a'\n[fields]\nauthors = [\n'.b',\n]\n", [4, 5, 6, 7], {"fields": {"authors": ".a"}}),
        ("[fields]\n[links]\n[fields]\nignore = ['x']\n", [4, 5], {"fields": {}, "links": {}}),
        ("[feilds]\ntitle = 'h1'\n\n[links]\nignore = ['x']\n", [2, 3], {"links": {"ignore": ["x"]}}),
        ("[links]\nignore = [\n  '(',\n]\nfollow = ['x']\n", [3, 4, 5], {"links": {"follow": ["x"]}}),
        ("tags = [\n  'a'\n  'b',\n]\ndelay = 2\n", [2, 3, 4, 5], {"delay": 2}),
    ],
)
def test_the_faulty_lines_become_comments_and_the_rest_holds(file, text, numbers, left):
    file.write_text(START + text)
    found = faulty_lines(file)
    assert found.numbers == comment_out_faults(file, found.version) == numbers
    assert tomllib.loads(file.read_text()) == tomllib.loads(START) | left
    assert file.read_text().replace("# ", "") == START + text


@pytest.mark.parametrize(
    "text",
    [
        START,
        "start = https://example.org/\n",
        START + 'start = ["https://example.org/feed?token=k7q2v9x4m1z8w5"]\n',
        START + "credentials_for = example.com\n",
        START + "credential_for = ['example.com']\n",
        START + "default_secrets = no\n",
        START + "proxy = http://127.0.0.1:1\n",
        START + "[headers\nX-Key = 'k'\n",
        START + "[cookies]\nsession = abc\n",
        START + "dealy = 3\n" + "\n" * 300,
    ],
)
def test_a_sound_file_and_what_protects_a_secret_are_left_alone(file, text):
    file.write_text(text)
    assert faulty_lines(file).numbers == []
    with pytest.raises(ConflictError):
        comment_out_faults(file, None)
    assert file.read_text() == text


def test_the_encoding_stays_and_a_later_change_is_not_overwritten(file):
    file.write_bytes((START + "dealy = 3\n").replace("\n", "\r\n").encode("utf-16"))
    with pytest.raises(ConflictError, match="meanwhile"):
        comment_out_faults(file, "older")
    comment_out_faults(file, faulty_lines(file).version)
    assert file.read_bytes() == (START + "# dealy = 3\n").replace("\n", "\r\n").encode("utf-16")


def test_a_stray_line_anywhere_is_the_only_one_to_go(file):
    rng = random.Random(1)
    sound = [START.strip(), "delay = 2", "[fields]", "title = 'h1'", "[links]", "ignore = ['/ad/']"]
    for _ in range(40):
        at, stray = rng.randint(0, len(sound)), rng.choice(["My site", "```", "colour = 1", "x = [", 'x = """', "x: 1"])
        file.write_text("\n".join([*sound[:at], stray, *sound[at:]]))
        assert faulty_lines(file).numbers == [at + 1], file.read_text()


def test_a_full_disk_is_named_and_the_file_stays(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "daily.toml").write_text(text := 'start = "https://example.org/"\nnonsense\n')
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(SettingsError, match="No space left"):
        comment_out_faults(file, None)
    assert [each.read_text() for each in tmp_path.iterdir()] == [text]
