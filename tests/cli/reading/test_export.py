from support.paper import story
from support.web import linking


def test_export_filters_by_the_publishers_reservations(newsbeat, host, tmp_path):
    robots = {"/news/55501": "index", "/news/55502": "noai", "/news/55503": "noarchive"}
    host.pages["/"] = linking(*robots)
    for path, directive in robots.items():
        host.pages[path] = story(
            title=f"A report marked {directive}", head=f'<meta name="robots" content="{directive}">'
        )
    newsbeat("collect", host.url)

    def chosen(*flags):
        return sorted(each["title"].split()[-1] for each in newsbeat.export(*flags))

    assert chosen("--without-reserved", "NoAI, tdm") == ["index", "noarchive"]
    assert chosen("--without-reserved", "any") == ["index"]
    assert chosen("--only-reserved", "noai", "--cursor", tmp_path / "cursor") == ["noai"]
    assert "only-reserved" in newsbeat("export", "--cursor", tmp_path / "cursor", status=2).stderr
    assert "noarchive" in newsbeat("export", "--without-reserved", "ai", status=2).stderr
    assert "noarchive" in newsbeat("export", "--format", "csv", "--fields", "reservations").stdout
