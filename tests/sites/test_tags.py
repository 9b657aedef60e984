import pytest

from newsbeat.errors import SettingsError, UsageError
from newsbeat.service.cluster._registry import ConfigHashes
from newsbeat.sites import Home, LiveHome, SiteTags, add_tags

START = 'start = ["https://example.org/"]\n'


def write(home, name, text):
    (file := home.sites_folder / f"{name}.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


@pytest.mark.parametrize(
    "line",
    [
        'tags = ["coast", "local news"]',
        'TAGS = "Coast, Local  News"',
        'tags = ["#coast; local news", "local-news", ""]',
    ],
)
def test_tags_are_a_list_or_one_text_in_any_case(home, line):
    write(home, "daily", START + line)
    assert home.load_sites().sites["daily"].tags == ("coast", "local news")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("tags = true", "is not text"),
        (f'tags = ["{"x" * 101}"]', "up to 100 characters"),
        ('tags = ["a\\u001bb"]', "control character"),
        ('category = "coast"', 'Did you mean "tags"?'),
        ('[fields]\ntags = ["coast"]', "belong at the top"),
        ('[links]\ntags = ["coast"]', "belongs at the top"),
    ],
)
def test_a_wrong_tag_is_explained(home, line, problem):
    write(home, "daily", START + line)
    assert problem in home.load_sites().broken["daily"]


def test_a_site_s_own_tags_replace_the_defaults(home):
    (home.path / "newsbeat.toml").write_text('[defaults]\ntags = "national"')
    for name, line in {"a": "", "b": 'tags = "coast"', "c": "tags = []", "d": "dealy = 1"}.items():
        write(home, name, START + line)
    assert SiteTags(Home(home.path).load_sites()).by_tag == {"coast": ("b",), "national": ("a", "d")}


def test_tags_change_no_hash(home):
    def hashes(text):
        write(home, "daily", text)
        site = home.load_sites().sites["daily"]
        return site.rules_version, site.link_rules_hash, ConfigHashes({"daily": site}).of_all

    assert hashes(START) == hashes(START + 'tags = ["coast"]')


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (["COAST"], "a b"),
        (["strasse", "local_news"], "a c"),
        (["Straße, İzmir"], "b c"),
        (["Local, News"], "a"),
        (["x"], ""),
    ],
)
def test_a_tag_is_found_in_any_spelling(home, given, names):
    for name, tags in {"a": "coast, Local News", "b": "Coast, IZMIR", "c": "Straße"}.items():
        write(home, name, f'{START}tags = "{tags}"')
    assert SiteTags(home.load_sites()).sites_with(given) == tuple(names.split())


@pytest.mark.parametrize(
    ("given", "advice"), [("cost", 'Did you mean "coast"?'), ("daily", "name of a site"), ("", "The tags are coast.")]
)
def test_an_unknown_tag_is_an_error_with_advice(home, given, advice):
    write(home, "daily", START + 'tags = "coast"')
    with pytest.raises(UsageError, match="No site has the tag") as raised:
        SiteTags(home.load_sites()).chosen(["coast", given])
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        START + 'tags = ["Coast", "l\'est"]\ndealy = 2',
        'start = [https://example.org/]\r\ntags = [\r\n  "coast", # by the sea\r\n  "l\'est",\r\n]\r\n',
        START + "tags = [“coast”, “l'est”]",
        START + "tags: coast, l'est",
        START + 'tags = ["coast", "l\'est"\ndelay = 2',
        START + 'tag = "coast"\n[links]\ntags = "l\'est"',
        (START + 'tags = "coast, l\'est"\n# café').encode("latin-1"),
        (START + 'tags = "coast, l\'est"\noops').encode("utf-16"),
    ],
)
def test_a_file_that_does_not_load_keeps_its_tags(home, text):
    write(home, "daily", text)
    for roster in (home.load_sites(), LiveHome(home, None).roster):
        assert (list(roster.broken), roster.tags_of("daily")) == (["daily"], ("coast", "l'est"))


def test_a_broken_file_that_may_have_had_the_tag_is_named(home):
    write(home, "a", START + 'tags = "coast"\noops')
    write(home, "b", START + 'tgas = "coast"')
    assert SiteTags(home.load_sites()).chosen(["coast"], (told := []).append) == ("a",)
    assert len(told) == 1 and "The file of b does not load" in told[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"# Ours\n{START}\n# Rules\n[links]\n", f'# Ours\n{START}tags = ["old", "new"]\n\n# Rules\n[links]\n'),
        ('start = [\r\n "a.org",\r\n] # all', 'start = [\r\n "a.org",\r\n] # all\r\ntags = ["old", "new"]'),
        (f'{START}Tags = "Coast"  # why\npaused = True\n', f'{START}Tags = ["Coast", "new"]  # why\npaused = True\n'),
        (f'{START}tags = [\n  "a",  # first\n]\n', f'{START}tags = [\n  "a",  # first\n  "new",\n]\n'),
        (f'{START}tags = ["NEW"]', f'{START}tags = ["NEW"]'),
        ("[links]\n", 'tags = ["old", "new"]\n[links]\n'),
    ],
)
def test_adding_a_tag_keeps_the_rest_of_the_file_and_the_default_tags(home, before, after):
    assert add_tags(file := write(home, "daily", before), ["new"], ["old"]) == ("new",) * (before != after)
    assert file.read_bytes().decode() == after


def test_wrong_tags_are_not_written_over(home):
    with pytest.raises(SettingsError, match='line 2: "tags"'):
        add_tags(write(home, "daily", START + "tags = true"), ["new"], [])
