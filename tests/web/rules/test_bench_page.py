import asyncio
from urllib.parse import parse_qs, urlsplit

import pytest

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.extraction import Rules
from newsbeat.records import IMPORTED_STORY, LearntRule, Rule
from newsbeat.reextract.site_job import Reextraction, Selection
from newsbeat.reextract.trial import Trial
from newsbeat.sites import Site
from newsbeat.store import Fingerprint, Health, Incident, SiteRecord, Symptom

from support.clock import START
from support.pages import href, said, texts, tree
from support.ruled import BARE, BOTH, NEW, OLD, OLD_RULE, authors, file_of, name_of, stock
from support.served import Served
from support.stored import PAGE, article

COUNTS = "[data-spoken] .badge"


def bench(served, **parameters):
    return tree(served, "/bench", headers=served.key, **parameters)


def typed(page):
    return {
        each.attributes["name"]: value
        for each in page.css("[data-key][value]")
        if (value := each.attributes["value"]) and each.attributes["name"] != "utc"
    }


def listed(page, group):
    return [int(title.split()[1]) for title in texts(page, f"[data-group={group}] a.name")]


def test_it_starts_from_the_present_rule(redesigned):
    page = bench(redesigned)
    assert typed(page) == {"css": ".k1"} and "This is the site’s present rule" in said(page)
    assert texts(page, COUNTS) == ["13 same", "0 changed", "0 gained", "0 lost"] and not page.css("#apply form")


def test_the_present_rule_is_the_fallback_and_each_value_names_its_origin(redesigned):
    before = authors(redesigned)
    page = bench(redesigned, css=".z9", format="meant for another field")
    assert texts(page, COUNTS) == ["7 same", "0 changed", "6 gained", "0 lost"]
    assert texts(page, "td .origin") == ["by this rule"] * 6 + ["by the fallback .k1"] * 7
    assert texts(page, ".fallbacks code") == ['".k1"'] and "On all 13 stored pages" in said(page)
    assert authors(redesigned) == before


def test_a_dropped_fallback_shows_what_the_older_stories_lose(redesigned):
    page = bench(redesigned, css=".z9", drop=0)
    assert texts(page, COUNTS) == ["0 same", "0 changed", "6 gained", "7 lost"]
    assert texts(page, "#apply form button") == ["Apply, and lose 7 values"]


def test_a_fallback_with_the_same_selector_is_told_from_the_tried_rule(redesigned):
    page = bench(redesigned, css=".k1", match=f"{name_of(0)}|{name_of(1)}")
    assert texts(page, "td .origin")[-3:] == [
        "by the fallback .k1; this rule finds no value in 1 matching element",
        *["by this rule"] * 2,
    ]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"of": "authors:daily", "field": "title", "css": ".k1", "drop": 0}, "h1"),
        ({"of": "authors:daily", "field": "title", "css": ".typed"}, ".typed"),
        ({"of": "authors:daily", "field": "title", "css": ""}, "h1"),
        ({"of": "title:daily", "field": "title", "css": ""}, None),
    ],
)
def test_only_a_typed_rule_goes_along_to_another_field(redesigned, given, kept):
    redesigned.site("daily", rules=OLD_RULE + 'title = "h1"')
    page = bench(redesigned, **given)
    assert typed(page).get("css") == kept and not page.css("[name=drop][checked]")


def test_every_way_back_to_the_bench_keeps_the_field_and_the_selector(redesigned):
    page = bench(redesigned, field="title", css="h1 > b", without="i")
    assert parse_qs(urlsplit(href(page, "a.origin")).query)["css"] == ["h1 > b"]
    for away in ("a.name", "#apply .dotted a"):
        links = tree(redesigned, href(page, away)).css("a")
        (back,) = (each.attributes["href"] for each in links if each.text() == "Try a rule")
        again = tree(redesigned, back)
        assert typed(again) == {"css": "h1 > b", "without": "i"} and texts(again, "[name=field] [selected]") == [
            "title"
        ]


def test_a_large_archive_is_sampled_across_its_layouts_with_the_trouble_and_the_story_asked_for(served):
    served.site("daily", rules=OLD_RULE)
    stock(served, [BARE] * 150 + [OLD] * 2 + [BARE] * 100 + [NEW] * 100)
    trouble = Incident(symptom=Symptom.MISSING, field="authors", since=START, text="gone", samples=(("daily253", ""),))
    served.store.sites.put(SiteRecord(name="daily", health=Health(troubles=(trouble,))))
    page = bench(served, css=".z9", drop=0, article="daily77")
    assert (listed(page, "asked"), listed(page, "trouble")) == ([77], [253])
    assert listed(page, "latest") == list(range(351, 331, -1)) and {0, 150, 151} <= set(listed(page, "older"))
    assert "2 lost" in texts(page, COUNTS) and "of its 352 stories" in said(page)
    assert texts(page, "#apply form button")[1] == "Check the whole archive"


@pytest.mark.parametrize("dated", [True, False])
def test_the_latest_stories_of_a_first_round_are_the_newest(newsbeat, new_paper, dated, clock):
    paper = new_paper(50)
    for number, report in enumerate(paper.reports):
        stamp = f"3. März 2026, 09:{number:02}" if dated else ""
        paper.host.pages[report.path] = paper.host.pages[report.path].replace("3. März 2026, 09:30", stamp)
    (newsbeat.home / "newsbeat.toml").write_text('[defaults]\ndelay = 0\nmax_age = "9000d"\n')
    newsbeat("collect", paper.url)
    served = Served(newsbeat.home, clock)
    try:
        assert listed(tree(served, "/bench"), "latest") == list(range(49, 29, -1))
    finally:
        served.stop()


@pytest.mark.parametrize(
    "rules", ["", "[links]\nignore = ['x']\n", "[Fields]\ntitle = 'h1'\n[links]\n", "[fields]\nauthors = '.k1'\n"]
)
def test_its_toml_is_right_for_the_file_as_it_is_each_time(served, rules):
    served.site("daily", rules=rules)
    stock(served, [BOTH])
    wanted = list(served.live.roster.sites["daily"].rules.fields.get("authors", ()))
    for rule in (Rule('[class="z9"]', match=r"(\w+)"), Rule("u")):
        page = tree(served, "/bench", css=rule.css, match=rule.match or "")
        where, toml, lines = (
            said(page, "#where"),
            page.css_first("#toml").text(),
            file_of(served).read_text().splitlines(),
        )
        if "at the end" in where:
            lines.append(toml)
        elif "line after" in where:
            lines.insert(lines.index("[Fields]") + 1, toml)
        else:
            lines = [toml if line.startswith("authors") else line for line in lines]
        file_of(served).write_text("\n".join(lines))
        wanted.insert(0, rule if rule.match else rule.css)
        assert list(served.live.home.load_sites().sites["daily"].rules.fields["authors"]) == wanted


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"css": "//div"}, "looks like XPath"),
        ({"css": "b", "match": "("}, '"match"'),
        ({"css": "b", "match": "(" * 900 + ")" * 900}, "nested too deeply"),
        ({"css": "b" * 2001}, "longer than 2,000 characters"),
        ({"css": "article", "match": r"(.|\w)+\d{9}"}, "too slow counts as no match"),
        ({"css": ".absent"}, "matches nothing"),
        ({"css": "b", "site": "dialy"}, 'Did you mean "daily"?'),
    ],
)
def test_a_wrong_rule_is_explained(served, rule, words):
    served.site("daily")
    stock(served, [OLD])
    assert words in said(tree(served, "/bench", **rule), "#outcome")


@pytest.mark.parametrize(
    ("standing", "words"),
    [("removed", "was removed"), ("imported", "were imported"), ("broken", "does not load"), ("empty", "none yet")],
)
def test_a_site_that_can_take_no_rule_is_offered_no_command_and_no_form(served, standing, words):
    if standing in ("broken", "empty"):
        served.site("daily", rules="dealy = 1" * (standing == "broken"))
    if standing != "empty":
        stock(served, [NEW], imported=IMPORTED_STORY if standing == "imported" else None)
    page = bench(served, site="daily", css=".z9")
    assert words in said(page, "#outcome") and "newsbeat " not in said(page, "#outcome")
    assert not page.css("#outcome form, #toml")
    if standing != "empty":
        assert "1 gained" in texts(page, COUNTS)
        refused = served.call("POST", "/api/sites/daily/rules/authors", {"rule": {"css": ".z9"}})
        assert refused.status == 409 and words in refused.text
        again = served.call("POST", "/api/sites/daily/reextract")
        assert served.finished(again)["state"] == "done" if standing == "imported" else again.status == 409


def test_learnt_rules_and_the_script_take_part_but_no_reader_runs_the_script(served):
    served.site("daily")
    stock(served, [OLD, NEW, BARE])
    served.store.sites.put(
        SiteRecord(name="daily", learnt=(LearntRule("authors", Rule(".k1"), START.replace(year=2000)),))
    )
    ran = served.home / "ran"
    script = f"def extract(page, article):\n    open({str(ran)!r}, 'w').close()\n"
    script += "    article.authors = article.authors or ['Staff']\n"
    (served.home / "sites" / "daily.py").write_text(script)
    served.context.reload()
    assert "script is run only for the owner" in said(tree(served, "/bench", css=".z9")) and not ran.exists()
    page = bench(served, css=".z9")
    assert texts(page, "td .origin") == ["by the site’s script", "by this rule", "by the learnt rule .k1"]
    assert name_of(0) in said(page, "tbody")


def test_a_selector_that_never_ends_is_stopped(store):
    store.articles.add(article("a"), replace(PAGE, html=b"<div>" * 300), Fingerprint(), [])
    site = Site(name="daily", start=(), rules=Rules({"title": ("div:has(" * 8 + "i" + ")" * 8,)}))
    with pytest.raises(UsageError, match="stopped after 2 seconds"), Trial(2) as trial:
        asyncio.run(trial.dry_run(site, store, Selection(), Reextraction()))


def test_many_calls_end_when_their_time_in_all_is_spent():
    with Trial(in_all=1e-6) as trial:
        assert trial.call(len, "abc") == 3
        with pytest.raises(UsageError, match="this machine is busy"):
            trial.call(len, "abc")
