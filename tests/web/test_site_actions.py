"""Pausing, removing, restoring, renaming, accepting and collecting, by the API and by the forms."""

import threading

import pytest

from newsbeat.collect.moves.notice import notice_of
from newsbeat.errors import StoreError
from newsbeat.store import RENAMES, Health, Hosts, Incident, Move, Rename, SiteRecord, SiteSetup, Symptom
from newsbeat.web.api._sites import RoundReport

from support.archive import add, story
from support.clock import START
from support.served import as_described, ill_site
from support.tabs import assert_usable
from support.web import eventually

KEY = "k7q2v9x4m1z8w5"


def files_of(served):
    return {str(each.relative_to(served.home).as_posix()): each.read_text() for each in served.home.glob("[sr]*/*.*")}


def test_pausing_and_resuming_give_the_file_back(served):
    served.site("daily", rules="# ours\n")
    before = files_of(served)
    assert [served.call("POST", "/api/sites/daily/pause").json()["changed"] for _ in "12"] == [True, False]
    assert served.get("/api/sites/daily").json()["paused"] and "It is paused" in served.get("/sites/daily").text
    assert "Resumed daily." in served.submit("/sites/daily/resume").text and files_of(served) == before


def test_a_site_is_not_said_to_be_paused_while_its_last_good_version_runs(served):
    served.site("daily")
    served.site("daily", rules="dealy = 2")
    before, answer = files_of(served), served.call("POST", "/api/sites/daily/pause")
    assert (answer.status, files_of(served)) == (409, before) and "dealy" in answer.text


@pytest.mark.parametrize("action", ["pause", "collect", "restore", "accept"])
def test_an_unknown_site_is_not_found(served, action):
    assert served.call("POST", f"/api/sites/nobody/{action}").status == 404
    assert served.submit(f"/sites/nobody/{action}").status == 404


def test_a_removed_site_keeps_its_articles_and_comes_back_with_its_last_files(served):
    (served.home / "removed").mkdir()
    (served.home / "removed" / "daily.toml").write_text('start = "https://older.example/"')
    (served.home / "sites" / "daily.py").write_text("# ours")
    served.site("daily", rules="delay = 4")
    add(served.store, story("a", site="daily"))
    before = files_of(served)
    assert "1 article will be kept" in served.get("/sites/daily/remove", served.key).text and files_of(served) == before
    assert served.call("DELETE", "/api/sites/daily").status == 204
    assert served.get("/api/sites").json()["items"] == [] and served.get("/api/articles/a").status == 200
    assert served.call("GET", "/api/removed-sites").json() == {"items": ["daily"]}
    page = served.get("/sites/daily", served.key).text
    assert "/daily/restore" in page and "/daily/pause" not in page
    assert "Restore it first" in served.call("POST", "/api/sites/daily/pause").json()["error"]
    assert served.call("POST", "/api/sites/daily/restore").status == 204
    assert files_of(served) == before and served.context.roster.sites["daily"].delay == 4


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("Daily.py", "# stray", "in the way"),
        ("daily.toml", 'start = "b.example"', "There is a site"),
        ("other.toml", 'start = "example.org"', "starts at its address"),
    ],
)
def test_restoring_overwrites_nothing_and_takes_on_no_script(served, name, text, told):
    served.site("daily")
    assert "Removed daily." in served.submit("/sites/daily/remove").text
    (served.home / "sites" / name).write_text(text)
    served.context.reload()
    before, answer = files_of(served), served.call("POST", "/api/sites/daily/restore")
    assert (answer.status, files_of(served)) == (409, before) and told in answer.text


def test_the_faulty_lines_of_a_file_are_switched_off_and_never_shown(served):
    served.site("daily", rules="[fields]\ntitle = 'h1'\n[fields]\nhunter2\n")
    settings = served.get("/sites/daily/settings", served.key).text
    assert "Switch off lines 4, 5" in settings and "hunter2" not in settings
    found = served.call("GET", "/api/sites/daily/faulty-lines").json()
    assert found["lines"] == [4, 5]
    assert served.call("POST", "/api/sites/daily/comment-out", {"version": "older"}).status == 409
    assert "Switched off 2 lines" in served.submit("/sites/daily/comment-out", version=found["version"]).text
    assert not served.context.faults.files
    assert served.submit("/sites/daily/comment-out").status == 409


def test_a_file_with_a_broken_login_can_only_be_renamed_or_removed(served):
    served.site("daily", rules="[login]\npassword: hunter2")
    page, settings = (served.get(f"/sites/daily{end}", served.key).text for end in ("", "/settings"))
    assert "/daily/pause" not in page and "only in the file" in settings and "hunter2" not in page + settings
    assert served.call("PATCH", "/api/sites/daily", {"delay": 2}).status == 409
    assert "Renamed to mail" in served.submit("/sites/daily/rename", name="mail").text
    assert served.call("DELETE", "/api/sites/mail").status == 204


def test_renaming_takes_the_articles_the_state_and_the_watches_along(served):
    ill_site(served, "daily")
    add(served.store, story("a", site="daily"))
    (served.home / "watches").mkdir()
    (watch := served.home / "watches" / "w.toml").write_text('query = "ferry"\nsites = ["daily"]  # ours\n')
    task = served.finished(served.call("POST", "/api/sites/daily/rename", {"name": " mail "}))
    assert task["result"] == {
        "name": "mail",
        "articles": 1,
        "merged": 0,
        "notes": ["The watch w has the new name too."],
    }
    assert [(each["name"], each["state"]) for each in served.get("/api/sites").json()["items"]] == [
        ("mail", "degraded")
    ]
    assert served.get("/api/articles/a").json()["site"] == "mail" and '["mail"]  # ours' in watch.read_text()


@pytest.mark.parametrize("name", ["", "../newsbeat", "/tmp/a", "a/b", "a\\b", "a.py", "nul", "Other", "stray", "STRAY"])
def test_a_new_name_is_no_path_and_takes_no_others_files(served, name):
    (served.home / "sites" / "stray.py").write_text("# stray")
    served.site("other", "https://other.example/")
    served.site("daily")
    before, page = files_of(served), served.submit("/sites/daily/rename", name=name)
    assert served.call("POST", "/api/sites/daily/rename", {"name": name}).status == page.status == 400
    assert files_of(served) == before and f'name="name" value="{name}"' in page.text


def test_joining_hands_no_stray_script_to_a_site(served):
    (served.home / "sites" / "old.py").write_text("# stray")
    served.site("daily")
    add(served.store, story("a", site="old"))
    answer = served.call("POST", "/api/sites/old/rename", {"name": "daily", "join": True})
    assert answer.status == 400 and "sites/daily.py" not in files_of(served)


def test_a_name_that_holds_a_key_is_not_shown_once_it_is_gone(served):
    served.site(name := f"a.example-{KEY}", f"https://a.example/feed?token={KEY}")
    add(served.store, story("a", site=name, url=f"https://a.example/1?token={KEY}"))
    alias = served.get("/api/sites").json()["items"][0]["name"]
    task = served.finished(served.call("POST", f"/api/sites/{alias}/rename", {"name": "paid"}))
    assert task["state"] == "done" and KEY not in str(task) + served.get("/api/articles/a").text
    assert KEY in served.store.articles.get("a").url


def test_a_renaming_that_was_cut_short_is_finished_from_the_page(served):
    served.site("mail")
    add(served.store, story("a", site="daily"))
    served.store.records(RENAMES).put([Rename(old="daily", new="mail", begun=START)])
    assert "Finish renaming" in served.get("/sites/daily", served.key).text
    assert "Renamed to mail, with 1 article." in served.submit("/sites/daily/rename", name="mail").text


def test_a_name_that_holds_a_key_is_not_shown_while_its_renaming_is_unfinished(served):
    served.site("paid", f"https://a.example/feed?token={KEY}")
    add(served.store, story("a", site=(name := f"a.example-{KEY}")))
    served.store.records(RENAMES).put([Rename(old=name, new="paid", begun=START)])
    pages = ("/", "/api/sites", "/articles", "/api/articles", "/feed.atom", "/metrics", "/coverage?by=site")
    assert [path for path in pages if KEY in served.get(path).text] == []
    alias = served.get("/api/articles/a").json()["site"]
    assert "Renamed to paid, with 1 article." in served.submit(f"/sites/{alias}/rename", name="paid").text


def test_the_page_of_a_site_tells_why_a_task_failed(served):
    def fail(task):
        raise StoreError("The disk is full.")

    served.site("daily")
    served.context.tasks.wait(served.context.tasks.start("backfill", "daily", fail), 30)
    assert "The disk is full." in served.get("/sites/daily", served.key, asked=1).text


def test_a_trouble_is_accepted_once(served):
    ill_site(served, "daily")
    assert served.call("POST", "/api/sites/daily/accept", {"field": "author"}).status == 400
    assert served.call("POST", "/api/sites/daily/accept", {"field": "title"}).status == 409
    assert served.finished(served.call("POST", "/api/sites/daily/accept"))["result"]["accepted"] == ["gone"]
    assert served.get("/api/sites/daily").json()["state"] == "ok"
    assert served.submit("/sites/daily/accept", field="").status == 409
    ill_site(served, "daily")
    assert "Accepted. No article" in served.submit("/sites/daily/accept", field="authors").text


def test_a_proposed_link_rule_is_put_into_the_form_and_not_yet_into_the_file(served):
    served.site("daily", rules="links.articles = '/old/'")
    trouble = Incident(symptom=Symptom.LINK_RULE, since=START, text="no", proposal=r"articles = ['/old/', '/n/\d+']")
    served.store.sites.put(SiteRecord(name="daily", health=Health(troubles=(trouble,))))
    before = files_of(served)
    assert "/sites/daily/settings?suggested=true" in served.get("/sites/daily", served.key).text
    assert ">/old/\n/n/\\d+</textarea>" in served.get("/sites/daily/settings", served.key, suggested="true").text
    assert files_of(served) == before


def test_the_address_that_a_site_has_moved_to_is_suggested_in_place_of_its_start(served):
    served.site("daily")
    trouble = Incident(symptom=Symptom.NO_LINKS, since=START, text="no", setup=SiteSetup(moved_to="https://b.example/"))
    served.store.sites.put(SiteRecord(name="daily", health=Health(troubles=(trouble,))))
    assert ">https://b.example/</textarea>" in served.get("/sites/daily/settings", served.key, suggested="true").text


def test_a_move_that_was_followed_is_suggested_until_the_settings_name_it(served):
    served.site("daily", rules=r"links.articles = 'example\.org/n/'")
    new, starts = "https://b.example", {"https://example.org/": "https://b.example/"}
    move = Move(origin=new, former=("example.org",), since=START, proved=new, told=new, starts=starts)
    served.store.sites.put(SiteRecord(name="daily", hosts=Hosts(move=move)))
    served.store.messages.add(notice_of(served.context.roster.sites["daily"], move, [*starts], START))
    alerts = served.get("/alerts", served.key).text
    assert alerts.count("/sites/daily/settings?suggested=true") == 2 and ".toml" not in alerts
    assert "It has moved, and" in served.get("/sites/daily", served.key).text
    form, rules = (
        served.get("/sites/daily/settings", served.key, suggested="true").text,
        [r"example\.org/n/", r"b\.example/n/"],
    )
    assert f">{new}/</textarea>" in form and ">{}\n{}</textarea>".format(*rules) in form
    served.call("PATCH", "/api/sites/daily", {"start": [new], "links": {"articles": rules}})
    assert "It has moved, and" not in served.get("/sites/daily", served.key).text


@pytest.mark.parametrize(("cause", "is_suggested"), [("http_503", False), ("http_404", True)])
def test_a_feed_is_not_suggested_as_the_start_of_a_site_that_is_merely_down(served, cause, is_suggested):
    served.site("daily")
    setup = SiteSetup(feed="https://example.org/rss")
    trouble = Incident(symptom=Symptom.DOWN, cause=cause, since=START, text="no", setup=setup)
    served.store.sites.put(SiteRecord(name="daily", health=Health(troubles=(trouble,))))
    assert ("suggested=true" in served.get("/sites/daily", served.key).text) is is_suggested


def test_a_name_that_is_typed_with_spaces_gets_hyphens(served):
    served.site("daily")
    assert "Renamed to Evening-Mail" in served.submit("/sites/daily/rename", name=" Evening  Mail").text


def test_a_removed_site_asks_for_no_attention(served):
    ill_site(served, "daily")
    assert "Needs attention" not in served.submit("/sites/daily/remove").text
    assert "Needs attention" in served.submit("/sites/daily/restore").text


def test_without_a_collector_no_round_is_offered(served):
    served.site("daily")
    assert "/daily/collect" not in served.get("/sites/daily", served.key).text
    answer = served.call("POST", "/api/sites/daily/collect")
    assert answer.status == 409 and "no collector" in answer.text
    assert as_described(served.get("/api/sites/daily/round"), RoundReport)["stage"] is None


def collected(running, paper):
    running.command.site("daily", paper.url, 'every = "0 0 1 1 *"\n')
    running.until("/api/sites/daily", lambda site: site.get("last_round"))


def held_back(paper, report):
    """Gives what lets the report's page be answered."""
    released, page = threading.Event(), paper.host.pages[report.path]
    paper.host.pages[report.path] = lambda asked: released.wait(60) and page
    return released


def test_a_round_is_followed_and_a_renaming_waits_for_it(running, new_paper):
    collected(running, paper := new_paper(2))
    released = held_back(paper, paper.publish(3)[0])
    answer = running.call("POST", "/api/sites/daily/collect")
    assert answer.status == 202 and answer.json()["stage"]
    running.until(answer.headers["Location"], lambda now: (now["stage"], now["planned"]) == ("fetching", 3))
    renaming = running.call("POST", "/api/sites/daily/rename", {"name": "mail"})
    assert "Waiting for the round" in running.get(f"/renaming/{renaming.json()['id']}", running.key).text
    assert "renaming of daily is" in running.call("POST", "/api/sites/daily/backfill", {"since": "9d"}).text
    released.set()
    assert running.finished(renaming)["result"]["articles"] == 5
    assert [each["name"] for each in running.get("/api/sites").json()["items"]] == ["mail"]
    assert "/sites/mail" in (overview := running.get("/").text) and "/sites/daily" not in overview
    running.call("POST", "/api/sites/mail/pause")
    assert "Resume it first" in running.call("POST", "/api/sites/mail/collect").text
    assert len(paper.reports_asked) == 5


def test_older_stories_are_fetched_and_that_can_be_stopped(running, new_paper):
    collected(running, paper := new_paper(1))
    for since, told in (("soon", "is not a date"), ("2999-01-01", "in the future")):
        assert told in (page := running.submit("/sites/daily/backfill", since=since)).text and page.status == 400
    released = held_back(paper, report := paper.publish(2)[0])
    answer = running.call("POST", "/api/sites/daily/backfill", {"since": "2020-01-01"})
    eventually(lambda: report.path in paper.host.paths)
    assert "Stopped." in running.submit("/sites/daily/backfill/stop").text
    assert running.finished(answer)["state"] == "stopped"
    released.set()
    assert running.finished(running.call("POST", "/api/sites/daily/backfill", {"since": "2020"}))["state"] == "done"
    assert running.get("/api/sites/daily").json()["articles"] == 3


def test_a_site_is_managed_in_a_browser(running, new_paper, tabs):
    collected(running, paper := new_paper(2))
    tab = tabs.open(running, "/sites/daily", owner=True, viewport={"width": 375, "height": 700}, color_scheme="dark")

    def press(name, role="button"):
        tab.get_by_role(role, name=name, exact=True).first.click()

    def sees(text):
        tab.get_by_text(text).first.wait_for()
        assert_usable(tab)

    released = held_back(paper, paper.publish(2)[0])
    press("Collect now")
    sees("Fetching stories")
    released.set()
    sees("The round has ended, with 2 new stories.")
    press("Settings", "link")
    tab.get_by_label("Tags", exact=True).fill("Coast")
    tab.get_by_label("Collect every").fill("30")
    tab.keyboard.press("Enter")
    sees("Give it a unit")
    tab.keyboard.press("End")
    tab.keyboard.type("m\n")
    sees("Saved.")
    press("Pause")
    sees("It is paused")
    press("Resume")
    press("Settings", "link")
    tab.get_by_label("New name").fill("mail")
    press("Rename")
    sees("Renamed to mail, with 4 articles.")
    press("Settings", "link")
    press("Remove…", "link")
    press("Remove the site")
    sees("Removed mail.")
    press("Restore")
    sees("Restored mail")
    assert (running.home / "sites" / "mail.toml").read_text().endswith('every = "30m"\ntags = ["coast"]\n')
