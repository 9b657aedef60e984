import json


def listed(newsbeat):
    return {site["name"]: site for site in map(json.loads, newsbeat("list", "--json").stdout.splitlines())}


def test_a_list_is_added_once_past_its_bad_lines_and_with_no_request(newsbeat, host, tmp_path):
    (file := tmp_path / "sites.opml").write_text(
        f"Name;URL\nDaily;{host.url}/rss\nSoon;tbd\n;{host.url}/b\nOdd;http://["
    )
    message = newsbeat("add", "--from", file, status=2).stderr
    assert 'line 3: "tbd" is not a web address' in message and "line 5" in message and "Added 2 sites" in message
    assert "Added no site. 2 were there already." in newsbeat("add", "--from", file, status=2).stderr
    sites = listed(newsbeat)
    assert len(sites) == 2 and sites["daily"]["start"] == [f"{host.url}/rss"] and not host.asked


def test_a_long_list_gets_a_short_report(newsbeat, tmp_path):
    (file := tmp_path / "sites").write_text("".join(f"a.example/?{n}\nnothing\n" for n in range(300)))
    done = newsbeat("add", "--from", file, status=2)
    assert len((done.stdout + done.stderr).splitlines()) < 25 and "Left out 300 lines" in done.stderr
    assert len(listed(newsbeat)) == 300


def test_a_missing_or_empty_list_is_named(newsbeat, tmp_path):
    assert "No such file" in newsbeat("add", "--from", "sites.csv", status=2).stderr
    (tmp_path / "sites.csv").write_text("\n")
    assert "no addresses" in newsbeat("add", "--from", "sites.csv", status=2).stderr
    assert "--from sites.csv" in newsbeat("add", "sites.csv", status=2).stderr
    assert "Give an address" in newsbeat("add", status=2).stderr


def test_sites_are_paused_and_resumed_by_name_or_address(newsbeat):
    newsbeat.site("daily", "https://a.example/", 'every = "90m"')
    newsbeat.site("weekly", "https://b.example/")
    assert 'Did you mean "daily"?' in newsbeat("pause", "dialy", "daily", "www.b.example", status=2).stderr
    assert newsbeat("status", "b.example").stdout.startswith("weekly")
    newsbeat("resume", "weekly")
    assert newsbeat("list").stdout.split()[5:] == [
        *("daily", "paused", "90m", "0", "https://a.example/"),
        *("weekly", "active", "adaptive", "0", "https://b.example/"),
    ]


def test_a_removed_site_keeps_its_articles_even_if_its_file_was_broken(newsbeat, new_paper):
    paper = new_paper(2)
    newsbeat.site("daily", paper.url)
    newsbeat("collect")
    newsbeat.site("daily", paper.url, "not TOML")
    assert [(site["state"], site["articles"]) for site in listed(newsbeat).values()] == [("broken", 2)]
    assert str(newsbeat.home / "removed" / "daily.toml") in newsbeat("remove", paper.url).stderr
    assert not listed(newsbeat) and len(newsbeat.export("--site", "daily")) == 2


def test_names_are_ascii_where_file_names_must_be(newsbeat, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (file := tmp_path / "sites.csv").write_text("name,url\nCafé,https://a.example/été/news", encoding="utf-8")
    newsbeat("add", "--from", file)
    assert list(listed(newsbeat)) == ["a.example-news"]
