from urllib.parse import quote

import pytest

from newsbeat._structs import replace
from newsbeat.store import Fingerprint

from support.pages import HOSTILE
from support.stored import PAGE, article
from support.tabs import assert_usable

PATHS = ["/", "/sites/daily", "/articles", f"/articles?q=img&author={quote(HOSTILE)}", "/articles?q=img", "/articles/a"]
PATHS += ["/articles/a/changes", "/articles/a/page", "/articles/a/markup", "/bench?field=title&css=h1"]


@pytest.fixture
def visit(tabs, served):
    return lambda path, **options: tabs.open(served, path, **options)


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 800)])
def test_hostile_text_stays_text_and_each_page_fits_is_legible_and_is_labelled(hostile, visit, scheme, width):
    tab = visit("/", color_scheme=scheme, viewport={"width": width, "height": 700})
    for path in PATHS:
        assert tab.goto(path).status == 200
        assert_usable(tab)
    assert HOSTILE in tab.inner_text(".preview")


def test_the_keyboard_reaches_the_content_the_search_and_a_story(collected, visit):
    tab = visit("/")
    tab.keyboard.press("Tab")
    assert tab.inner_text(":focus") == "Skip to the content" and tab.locator(":focus").bounding_box()["y"] >= 0
    assert tab.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    tab.keyboard.press("Enter")
    tab.wait_for_selector("main:focus")
    tab.keyboard.type("/report 1/\n")
    tab.wait_for_url("**/articles?q=report+1%2F")
    for _ in range(20):
        tab.keyboard.press("Tab")
        if tab.locator(".results :focus").count():
            break
    tab.keyboard.press("Enter")
    tab.wait_for_selector("h1 mark")
    assert tab.inner_text("h1").startswith("Report 1 ")


@pytest.mark.parametrize("view", ["page", "sandbox"])
def test_a_stored_page_runs_nothing_and_asks_for_nothing(served, visit, host, view):
    html = f"""<meta http-equiv="refresh" content="0;url={host.url}/refresh"><base href="{host.url}/">
        <link rel="prefetch" href="p"><link rel="preconnect" href="{host.url}"><link rel="stylesheet" href="s">
        <body background="b" onload="alert(1)"><script>alert(1)</script><style>@import "i";</style>
        <img src="i" srcset="j"><iframe src="f"></iframe><video poster="v" src="w"></video><object data="o"></object>
        <svg><image href="g"/></svg><form action="f"><button>Send</button></form>
        <p style="background:url(u)"><a href="a" ping="p">The ferry</a></p>"""
    stored = article("a", image=f"{host.url}/picture.jpg")
    served.store.articles.add(stored, replace(PAGE, html=html.encode()), Fingerprint(), [])
    tab = visit("/articles/a")
    tab.goto(f"/articles/a/{view}")
    frame = tab.frames[-1]
    for words in ("Send", "The ferry"):
        frame.get_by_text(words).click()
    tab.wait_for_load_state("networkidle")
    assert frame.evaluate("origin") == "null" and "/sandbox" in frame.url
    assert host.paths == []
