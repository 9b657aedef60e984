"""Newsboat, a real feed reader, follows a search and a watch with the token."""

import os
import sqlite3
import subprocess
from contextlib import closing

from newsbeat._structs import replace
from newsbeat.store import Fingerprint

from support.pages import HOSTILE
from support.servers import require
from support.stored import PAGE, article

TOKEN = "the-token-that-only-reads"


def reload(folder, *feeds):
    """What the reader then holds: each item's feed, title, author, link and text."""
    (folder / "urls").write_text("\n".join(feeds))
    (folder / "config").touch()
    files = ["-u", folder / "urls", "-c", folder / "cache.db", "-C", folder / "config"]
    environment = os.environ | {"HOME": str(folder), "LC_ALL": "C.UTF-8"}
    subprocess.run(["newsboat", *files, "-x", "reload"], env=environment, check=True, capture_output=True)
    with closing(sqlite3.connect(folder / "cache.db")) as cache:
        items = cache.execute("SELECT feedurl, title, author, url, content FROM rss_item ORDER BY title").fetchall()
    return {feed: [item[1:] for item in items if item[0] == feed] for feed in feeds}


def test_it_gets_each_story_once_and_a_revision_in_its_place(serve, tmp_path, host):
    require("newsboat")
    served = serve(token=TOKEN)
    served.site("daily")
    (served.home / "watches").mkdir()
    (served.home / "watches" / "port.toml").write_text(f'query = "паром"\nnotify = ["json{host.url[4:]}/"]\n')
    root = served.url.replace("://", f"://me:{TOKEN}@")
    search, watch, wrong = f"{root}/feed.atom?q=ferry", f"{root}/watches/port.atom", f"{served.url}/feed.atom"

    def add(name, title, body):
        story = article(name, url=f"https://example.org/{name}", title=title, body=body, authors=["Zoë Ash"])
        served.store.articles.add(story, PAGE, Fingerprint(), [])
        return story

    first = add("a", "Ferry fares & fees < 5%", f"Паром is back. {HOSTILE}")
    add("b", "Orchard", "Nothing on the subject.")
    held = reload(tmp_path, search, watch, wrong)
    for feed in (search, watch):
        [(title, author, url, text)] = held[feed]
        assert (title, author, url) == (first.title, "Zoë Ash", first.url)
        assert "Паром is back." in text and "<img" not in text
    assert held[wrong] == []
    assert reload(tmp_path, search, watch, wrong) == held

    add("c", "Ferry timetable", "It sails at nine.")
    served.store.articles.revise(replace(first, title="Ferry fares fall", revision=2), PAGE, Fingerprint())
    held = reload(tmp_path, search, watch)
    assert [item[0] for item in held[search]] == ["Ferry fares fall", "Ferry timetable"]
    assert [item[0] for item in held[watch]] == ["Ferry fares fall"]
