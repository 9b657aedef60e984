import random
from datetime import timedelta

import pytest

from newsbeat._clock import Clock
from newsbeat.markup import parse
from newsbeat.records import LearntRule, Rule
from newsbeat.store import RULE_EDITS, SiteRecord
from newsbeat.web._tasks import Tasks
from newsbeat.web.api._rules import ReextractionTask, Rules

from support.clock import START
from support.pages import HOSTILE, said, texts
from support.ruled import BARE, BOTH, NEW, OLD, OLD_RULE, apply, authors, file_of, name_of, stock
from support.served import Served, as_described

RULES = "/api/sites/daily/rules"
EVERY_AUTHOR = [[name_of(number)] for number in range(13)]


def undo(served, field="authors"):
    return served.finished(served.call("POST", f"{RULES}/{field}/undo"))


def test_a_rule_is_put_first_the_archive_follows_and_an_undo_after_a_restart_restores_both(redesigned, clock):
    file, before = file_of(redesigned).read_text(), authors(redesigned)
    task = apply(redesigned, ".z9")
    as_described(redesigned.call("GET", f"/api/tasks/{task['id']}"), ReextractionTask)
    assert (task["state"], task["done"], task["total"]) == ("done", 13, 13)
    assert task["result"]["report"]["fields"] == {"authors": {"gained": 6, "lost": 0, "changed": 0}}
    assert file_of(redesigned).read_text() == file.replace('[".k1"]', '[".z9", ".k1"]')
    assert authors(redesigned) == EVERY_AUTHOR
    assert {each.rules for each in redesigned.store.articles.each()} == {
        redesigned.live.roster.sites["daily"].rules_version
    }
    restarted = Served(redesigned.home, clock)
    try:
        assert as_described(restarted.call("GET", RULES), Rules)["fields"]["authors"]["applied"]
        assert undo(restarted)["result"]["report"]["lost"] == 6
        assert restarted.call("POST", f"{RULES}/authors/undo").status == 409
    finally:
        restarted.stop()
    assert (file_of(redesigned).read_text(), authors(redesigned)) == (file, before)


def test_nothing_is_lost_until_the_owner_has_accepted_as_much(redesigned):
    file, before = file_of(redesigned).read_text(), authors(redesigned)
    for body in ({}, {"may_lose": 6}):
        task = apply(redesigned, ".z9", drop=[0], **body)
        assert (task["state"], task["result"]["stage"]) == ("failed", "refused") and "7 values" in task["error"]
    checked = apply(redesigned, ".z9", drop=[0], dry_run=True)
    assert (checked["state"], checked["result"]["report"]["lost"]) == ("done", 7)
    assert (file_of(redesigned).read_text(), authors(redesigned)) == (file, before)
    done = apply(redesigned, ".z9", drop=[0], may_lose=7)
    assert done["result"]["report"] == checked["result"]["report"]
    assert authors(redesigned) == [[]] * 7 + EVERY_AUTHOR[7:]


def test_a_re_extraction_on_its_own_asks_before_a_loss_too(redesigned):
    redesigned.site("daily", rules='[fields]\nauthors = [".z9"]')
    path, before = "/api/sites/daily/reextract", authors(redesigned)
    assert redesigned.finished(redesigned.call("POST", path))["state"] == "failed" and authors(redesigned) == before
    assert "7 values would be lost" in redesigned.get("/sites/daily/reextract", redesigned.key).text
    assert "would be lost" not in redesigned.get("/sites/daily/reextract").text
    assert redesigned.finished(redesigned.call("POST", path, {"may_lose": 7}))["state"] == "done"
    assert authors(redesigned) == [[]] * 7 + EVERY_AUTHOR[7:]


WRITINGS = [
    "",
    "[fields]\ntitle = 'h1'  # ours\n\n# Links\n[links]\nignore = ['x']\n",
    "[Fields]\nAuthors = '.k1'\n",
    "[fields]\nauthors = {css='.k1',without='b'}\n",
    "fields.authors = ['.k1', 'u']\n",
    "fields = { authors = '.k1', published = { css = 'time', utc = True } }\n",
    "fields = { authors = [{ css = '.k1' }] }\n",
    "[fields]\nauthors = [\n  # the first layout\n  '.k1',  # by Bo\n  'u',\n]\n",
]


@pytest.mark.parametrize("writing", WRITINGS)
def test_any_run_of_edits_is_undone_step_by_step_to_the_byte(served, writing):
    served.site("daily", rules=writing)
    file, chance = file_of(served), random.Random(writing)
    file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", chance.choice([b"\n", b"\r\n"])))
    stock(served, [OLD, BOTH])
    history = []
    for css in chance.sample([".z9", 'a[title="it\'s ${HOME} \\\\"]', "aside"], 2):
        history.append((file.read_bytes(), authors(served)))
        assert apply(served, css)["state"] == "done"
        assert served.live.roster.sites["daily"].rules.fields["authors"][0] == css
    for state in reversed(history):
        assert undo(served)["state"] == "done" and (file.read_bytes(), authors(served)) == state


@pytest.mark.parametrize(
    "writing",
    [
        "[[fields.published]]  # ours\ncss = '.k1'\nutc = true\n",
        "[fields.published]  # ours\ncss = '.k1'\nutc = true\n",
        "[fields]\npublished = { CSS = '.k1', utc = True }  # ours\n",
    ],
)
def test_a_rule_in_an_unusual_spelling_is_kept_and_restored_with_its_comment(served, writing):
    served.site("daily", rules=writing)
    present = (Rule(".k1", utc=True),)
    apply(served, "time", "published")
    assert served.live.roster.sites["daily"].rules.fields["published"] == ("time", *present)
    undo(served, "published")
    assert served.live.roster.sites["daily"].rules.fields["published"] == present
    assert "# ours" in file_of(served).read_text()


def test_rules_from_the_defaults_are_kept_behind_the_new_one_and_can_be_dropped(serve):
    served = serve('[defaults.fields]\nauthors = [".k1"]')
    served.site("daily")
    stock(served, [OLD, NEW])
    file = file_of(served).read_text()
    apply(served, ".z9")
    assert authors(served) == EVERY_AUTHOR[:2]
    apply(served, drop=[0, 1], may_lose=2)
    assert authors(served) == [[], []] and "authors = []" in file_of(served).read_text()
    undo(served), undo(served)
    assert file_of(served).read_text() == file and authors(served) == [EVERY_AUTHOR[0], []]


def test_an_undo_keeps_other_edits_and_refuses_where_the_rule_itself_was_edited(redesigned):
    apply(redesigned, ".z9")
    file = file_of(redesigned)
    file.write_text(edited := file.read_text().replace(".z9", "u.z9"))
    refused = redesigned.call("POST", f"{RULES}/authors/undo")
    assert refused.status == 409 and "was edited since" in refused.text and file.read_text() == edited
    assert "Undo the rule" not in redesigned.get("/sites/daily", redesigned.key).text
    file.write_text("delay = 5\n" + edited.replace("u.z9", ".z9"))
    assert redesigned.call("POST", f"{RULES}/authors/undo", {"applied": "2001-01-01T00:00:00Z"}).status == 409
    undo(redesigned)
    assert file.read_text() == f'delay = 5\nstart = ["https://example.org/"]\n{OLD_RULE}'


def test_a_form_for_a_file_that_has_changed_comes_back_with_the_rule(redesigned):
    version = redesigned.call("GET", RULES).json()["version"]
    assert version and redesigned.get(RULES).json()["version"] is None
    file_of(redesigned).write_text(edited := file_of(redesigned).read_text() + "# later\n")
    answer = redesigned.submit("/sites/daily/rules/authors", css=".z9", match=HOSTILE[:12], version=version)
    page = parse(answer.text.encode())
    assert answer.status == 409 and "changed meanwhile" in said(page, "#problem")
    assert page.css_first("[name=match]").attributes["value"] == HOSTILE[:12] and texts(page, "#apply form button")
    assert file_of(redesigned).read_text() == edited


def test_a_form_that_is_sent_again_says_that_its_rule_is_applied(redesigned):
    version = redesigned.call("GET", RULES).json()["version"]
    apply(redesigned, ".z9")
    answer = redesigned.submit("/sites/daily/rules/authors", css=".z9", version=version)
    assert "applied already" in answer.text and "meanwhile" not in answer.text


def test_an_edit_during_the_dry_run_is_not_overwritten(redesigned):
    file = file_of(redesigned)
    script = f"def extract(page, article):\n    open({str(file)!r}, 'a').write('# meanwhile\\n')\n"
    file.with_suffix(".py").write_text(script)
    task = apply(redesigned, ".z9")
    assert "changed meanwhile" in task["error"] and ".z9" not in file.read_text()
    assert redesigned.store.records(RULE_EDITS).get(["daily"])["daily"].edits == ()


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("daily/rules/authors", {}, 400, "nothing to apply"),
        ("daily/rules/authors", {"rule": {"css": "//b"}}, 400, "XPath"),
        ("daily/rules/authors", {"rule": {"css": "b", "format": "DMY"}}, 400, "only for"),
        ("daily/rules/authors", {"rule": {"css": "b", "script": "x"}}, 400, "script"),
        ("daily/rules/authors", {"rule": {"css": "b\ud800"}}, 400, "css"),
        ("daily/rules/authors", {"drop": [1]}, 400, "no rule at position 1"),
        ("daily/rules/start", {"rule": {"css": "b"}}, 400, "none of title"),
        ("daily/rules/title/undo-learnt", {}, 409, "no such learnt rule"),
        ("dialy/reextract", {}, 404, "Did you mean"),
    ],
)
def test_a_wrong_request_names_its_cause(redesigned, path, body, status, words):
    answer = redesigned.call("POST", f"/api/sites/{path}", body)
    assert answer.status == status and words in answer.json()["error"]


def test_it_waits_for_a_round_and_can_be_stopped_and_finished(redesigned):
    now, before = Clock().now(), authors(redesigned)
    redesigned.store.leases.claim(["site:daily"], "a round", now, now + timedelta(seconds=29))
    begun = redesigned.call("POST", f"{RULES}/authors", {"rule": {"css": ".z9"}})
    task = redesigned.until(begun.headers["Location"], lambda task: (task["result"] or {}).get("stage") == "waiting")
    assert redesigned.call("POST", "/api/sites/daily/reextract").status == 409
    assert "re-extraction of daily is" in redesigned.call("POST", "/api/sites/daily/rename", {"name": "mail"}).text
    assert "Waiting for the site’s round" in redesigned.get("/sites/daily/reextract", redesigned.key).text
    assert "re-extraction is under way" in redesigned.get("/sites/daily", redesigned.key).text
    redesigned.submit("/sites/daily/reextract/stop", task=task["id"])
    assert redesigned.finished(begun)["state"] == "stopped" and authors(redesigned) == before
    assert "Re-extract to finish" in redesigned.get("/sites/daily/reextract", redesigned.key).text
    redesigned.context.tasks = Tasks(redesigned.clock)  # as after a restart
    assert "was cut short" in redesigned.get("/sites/daily", redesigned.key).text
    redesigned.store.leases.release("a round", {"site:daily": now})
    redesigned.finished(redesigned.call("POST", "/api/sites/daily/reextract"))
    assert authors(redesigned) == EVERY_AUTHOR
    assert "was cut short" not in redesigned.get("/sites/daily", redesigned.key).text


def test_a_learnt_repair_is_shown_and_undone(served):
    served.site("daily")
    stock(served, [NEW, BARE])
    learnt = LearntRule("authors", Rule(".z9"), START.replace(year=2000), proved_on=4)
    served.store.sites.put(SiteRecord(name="daily", learnt=(learnt,)))
    served.finished(served.call("POST", "/api/sites/daily/reextract"))
    assert authors(served) == [EVERY_AUTHOR[0], []]
    assert as_described(served.get(RULES), Rules)["fields"]["authors"]["learnt"][0]["rule"] == {"css": ".z9"}
    assert "Undo the repair of authors" in served.get("/sites/daily", served.key).text
    served.submit("/sites/daily/rules/authors/undo-learnt", since=learnt.since.isoformat())
    served.context.tasks.wait(served.context.tasks.latest("re-extraction", "daily"), 60)
    record = served.store.sites.get("daily")
    assert (authors(served), record.learnt, record.repairs.undone) == ([[], []], (), (learnt,))
