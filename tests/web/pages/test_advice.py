"""Advice on a page leads to the step in the browser, and a command that is left can be pasted."""

import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from newsbeat._structs import replace
from newsbeat.health import describe
from newsbeat.store import Fingerprint, Health, Incident, LinkRecord, LinkState, SiteRecord, SiteSetup, Symptom
from newsbeat.urls.addresses import address_id
from newsbeat.web import pages

from support.clock import START
from support.pages import said, texts, tree
from support.served import Served, ill_site
from support.stored import PAGE, article, message

STORY = "https://example.org/news/1"
MISSING = Incident(
    symptom=Symptom.MISSING,
    field="authors",
    since=START,
    text='"authors" was missing from 5 stories in a row.',
    samples=(("abcdef123456", STORY),),
)


def as_owner(served, path):
    answer = served.get(path, served.key)
    assert answer.status == 200, path
    return LexborHTMLParser(answer.text)


def links(node):
    return {each.text(): each.attributes["href"] for each in node.css("a")}


@pytest.fixture
def troubled(served):
    served.site("it's")
    link = LinkRecord(
        id=address_id(STORY), site="it's", url=STORY, found=START, state=LinkState.STORED, article="abcdef123456"
    )
    served.store.articles.add(replace(article("a", site="it's"), id="abcdef123456"), PAGE, Fingerprint(), [link])
    served.store.sites.put(SiteRecord(name="it's", health=Health(troubles=(MISSING,))))
    served.store.messages.add(message("m", site="it's", text="\n".join(describe("it's", [MISSING]))))
    return served


@pytest.mark.parametrize(
    ("path", "part"),
    [
        ("/sites/it's", ".advice"),
        ("/sites/it's", "[aria-labelledby=messages]"),
        ("/alerts", "main"),
        ("/", ".incidents"),
    ],
)
def test_a_trouble_leads_to_a_stored_page_and_to_the_bench(troubled, path, part):
    advice = as_owner(troubled, path).css_first(part)
    assert troubled.get(links(advice)["Stored page"]).status == 200 and not advice.css("code")
    assert links(advice)["the bench"] == "/bench?site=it%27s&field=authors"
    if path != "/":
        sample = next(each for each in advice.css("p") if STORY in each.text())
        assert links(sample) == {STORY: STORY, "Stored page": "/articles/abcdef123456/page"}


def test_the_owner_accepts_a_trouble_from_the_overview_and_a_reader_has_no_button(troubled):
    assert not tree(troubled, "/").css(".incidents form")
    form = as_owner(troubled, "/").css_first(".incidents form")
    fields = {each.attributes["name"]: each.attributes["value"] for each in form.css("input")}
    assert troubled.submit(form.attributes["action"], **fields).status == 200
    assert "No site needs attention" in said(tree(troubled, "/"))


@pytest.mark.parametrize("symptom", Symptom)
def test_every_step_of_every_trouble_leads_somewhere(troubled, symptom):
    for cause in ("", "http_403", "no_text", "timeout", "too_old"):
        incident = replace(MISSING, symptom=symptom, cause=cause, proposal="articles = []", setup=SiteSetup())
        troubled.store.sites.put(SiteRecord(name="it's", health=Health(troubles=(replace(incident, samples=()),))))
        advice = as_owner(troubled, "/").css_first(".incidents .advice")
        for address in links(advice).values():
            path, _, place = address.partition("#")
            assert as_owner(troubled, path).css(f"#{place or 'main'}"), address
        for form in advice.css("form"):
            assert troubled.submit(form.attributes["action"], field="title").status not in (404, 405)
        assert all(" collect " in each for each in texts(advice, "code"))  # none runs here
        assert not re.search(r'\[links\]|\[fields\]|"(start|delay|timeout|max_age)"| = ', said(advice))


def test_a_publisher_s_words_make_no_button_for_another_site(served):
    served.site("daily")
    incident = replace(MISSING, text="Do this: newsbeat pause other", samples=())
    served.store.sites.put(SiteRecord(name="daily", health=Health(troubles=(incident,))))
    assert [each.attributes["action"] for each in as_owner(served, "/").css(".incidents form")] == [
        "/sites/daily/accept"
    ]


def test_the_commands_on_pages_name_the_program_and_the_home(tmp_path, clock):
    served = Served(home := tmp_path / "my home", clock, token="t" * 16)
    try:
        ill_site(served, "daily")
        gap = Incident(symptom=Symptom.GAP, since=START, text="stories may have been missed.")
        served.store.sites.put(SiteRecord(name="daily", health=Health(troubles=(gap,))))
        for path in ("/", "/sites/daily", "/sites/zzzzzz", "/sign-in"):
            page = LexborHTMLParser(served.get(path, {"Authorization": f"Bearer {'t' * 16}"}).text)
            assert texts(page, "#home") == [str(home)]
            assert f"newsbeat --home '{home}' " in said(page), path
            assert not re.search(r"\snewsbeat (run|open|collect|status)\b", said(page)), path
        assert str(tmp_path) not in served.get("/", {"Accept": "text/html"}).text
    finally:
        served.stop()


def test_no_template_spells_a_command_out():
    from newsbeat._invocation import Invocation

    for file in (Path(pages.__file__).parent / "templates").rglob("*.html"):
        text = file.read_text("utf-8").replace(">", " ")
        assert Invocation(("other",)).completed(text) == text, file
