import json
import signal

from support.servers import Mongod
from support.web import eventually


def use(newsbeat, address):
    (newsbeat.home / "newsbeat.toml").write_text(f'store = "{address}"\n[defaults]\ndelay = 0\n')


def test_an_archive_goes_to_mongodb_grows_there_and_comes_back(newsbeat, new_paper, mongodb, monkeypatch):
    paper = new_paper(3)
    newsbeat("collect", paper.url)
    before, done = newsbeat.export(), newsbeat("copy", "--to", mongodb)
    assert "Verified" in done.stdout and f'store = "{mongodb}"' in done.stderr
    monkeypatch.setenv("NEWS_STORE", mongodb)
    use(newsbeat, "${NEWS_STORE}")
    assert newsbeat.export() == before
    assert before[0]["id"] in newsbeat("search", f'"{before[0]["title"]}"', "--json").stdout
    paper.publish(2)
    newsbeat("collect")
    assert len(paper.reports_asked) == 5 and "0 articles changed" in newsbeat("reextract").stdout
    assert json.loads(newsbeat("status", "--json").stdout)["sites"][0]["articles"] == 5
    assert "onto itself" in newsbeat("copy", "--to", mongodb, status=2).stderr
    after = newsbeat.export()
    newsbeat("copy", "--to", "sqlite:///newsbeat.db")
    use(newsbeat, "sqlite:///newsbeat.db")
    assert newsbeat.export() == after


def test_a_copy_needs_something_to_copy_and_somewhere_to_go(newsbeat):
    assert "nothing to copy" in newsbeat("copy", "--to", "sqlite:///other.db", status=2).stderr
    told = newsbeat("copy", "--to", "mongo://reader:sesame@127.0.0.1/news?password=sesame", status=2).stderr
    assert "mongodb://host/database" in told and "sesame" not in told


def test_run_carries_on_after_the_database_was_stopped_in_mid_round(newsbeat, new_paper, tmp_path):
    server, papers = Mongod(tmp_path), [new_paper(8) for _ in range(3)]
    try:
        use(newsbeat, server.address())
        for number, paper in enumerate(papers):
            newsbeat.site(f"site{number}", paper.url, "every = 0.5\ndelay = 0.3")
        process = newsbeat.start("run")
        eventually(lambda: len(papers[0].reports_asked) > 1)
        server.stop()
        while f"{server.port}/news: " not in (line := process.stderr.readline()):
            assert line
        server.start()
        eventually(lambda: len(newsbeat.export()) == 24, 60)
        process.send_signal(signal.SIGTERM)
        newsbeat.finish(process)
        assert sorted(each["title"] for each in newsbeat.export()) == sorted(r.title for p in papers for r in p.reports)
    finally:
        server.kill()
