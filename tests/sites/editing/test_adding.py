import pytest

from newsbeat.errors import UsageError
from newsbeat.sites import SiteAdder
from newsbeat.sites.editing._naming import name_from_address, name_from_title


def test_a_site_is_named_after_its_address_and_loads(home):
    adder = SiteAdder(home)
    urls = [
        "https://www.example.org/",
        "https://example.org/Sport/?a",
        "https://example.org/sport?b",
        "http://[::1]:81/",
    ]
    names = [adder.add(url).name for url in urls]
    assert names == ["example.org", "example.org-sport", "example.org-sport-2", "1-81"]
    assert [home.load_sites().sites[name].start for name in names] == [(url,) for url in urls]


@pytest.mark.parametrize("rest", ["delay = 5", "this is not TOML"])
def test_an_address_that_a_file_has_in_any_spelling_adds_nothing(home, rest):
    text = f'start = ["http://www.example.org"]\n{rest}'
    (home.sites_folder / "daily.toml").write_text(text)
    added = SiteAdder(home).add("https://example.org/")
    assert (added.name, added.new, added.file.read_text()) == ("daily", False, text)


def test_two_adders_at_once_make_one_file(home):
    adders = [SiteAdder(home), SiteAdder(home)]
    assert [adder.add("https://example.org/").new for adder in adders] == [True, False]
    assert [file.name for file in home.sites_folder.iterdir()] == ["example.org.toml"]


@pytest.mark.parametrize("name", ["../outside", "taken"])
def test_a_name_that_is_unsafe_or_taken_is_refused(home, name):
    SiteAdder(home).add("https://first.example/", "taken")
    with pytest.raises(UsageError):
        SiteAdder(home).add("https://second.example/", name)
    assert home.load_sites().sites["taken"].start == ("https://first.example/",)


@pytest.mark.parametrize(
    ("path", "title", "name"),
    [
        ("news/world/rss.xml", "", "a.example-news-world"),
        ("feeds/videos.xml?user=Desk&api_key=hidden", "", "a.example-videos-desk"),
        (
            "services/syndication/collections/publish/section/sport",
            "",
            "a.example-collections-publish-section-sport",
        ),
        ("rss", "L'Écho du Soir | Sport", "lécho-du-soir-sport"),
        ("rss", "../../Daily", "daily"),
        ("rss", "Top Stories", "a.example"),
        ("rss", "Daily RSS Feed", "daily"),
        ("rss", "17", "a.example"),
        ("rss", "The Daily: breaking news, views and reviews from all over", "a.example"),
    ],
)
def test_a_name_comes_from_a_telling_title_or_else_from_what_sets_the_address_apart(home, path, title, name):
    assert SiteAdder(home).add(f"https://a.example/{path}", title=title).name == name


def test_no_name_is_that_of_a_device_on_windows():
    assert name_from_address("https://aux.example.org/") == "aux-example.org"
    assert name_from_address("https://auxiliary.example/") == "auxiliary.example"
    assert name_from_title("CON") == "con-site"
