import json

from support.web import eventually

KEY = "xq9flw2zp7k4m8rt3v6b"


def test_a_site_is_renamed_while_run_collects_it(newsbeat, new_paper):
    paper = new_paper(3)
    newsbeat.site("daily", paper.url, 'every = "1s"')
    newsbeat.start("run")
    eventually(lambda: len(paper.reports_asked) == 3)
    assert "Renamed to courier, with 3 articles" in newsbeat("rename", "daily", "courier").stderr
    paper.publish(2)
    eventually(lambda: len(newsbeat.export()) == 5)
    assert [each["site"] for each in newsbeat.export()] == ["courier"] * 5 and len(paper.reports_asked) == 5
    assert 'renamed to "courier"' in newsbeat("rename", "daily", "third", status=2).stderr


def test_a_site_that_was_never_collected_is_renamed_too(newsbeat):
    newsbeat.site("daily", "https://example.org/")
    newsbeat("rename", "https://example.org/", "courier")
    assert [each.name for each in (newsbeat.home / "sites").iterdir()] == ["courier.toml"]


def test_a_name_that_holds_a_key_is_given_as_it_is_shown(newsbeat, new_paper):
    paper = new_paper(2)
    paper.host.pages[f"/private/{KEY}"] = paper.host.pages["/"]
    paper.host.pages["/robots.txt"] = ""
    newsbeat.site(f"gazette-{KEY}", f"{paper.url}private/{KEY}")
    newsbeat("collect")
    (shown,) = (each["name"] for each in json.loads(newsbeat("status", "--json").stdout)["sites"])
    assert KEY not in shown and f"newsbeat rename {shown} NAME" in newsbeat("doctor").stdout
    for _ in range(2):
        assert KEY not in newsbeat("rename", shown, "gazette").stderr
    assert [each["site"] for each in newsbeat.export()] == ["gazette"] * 2
