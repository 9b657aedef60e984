import re
import shutil
from dataclasses import replace
from urllib.parse import quote

import pytest

from newsbeat.store import Fingerprint

from support.pages import HOSTILE
from support.servers import require
from support.stored import PAGE, article

PATHS = ["/", "/sites/daily", "/articles", f"/articles?q=img&author={quote(HOSTILE)}", "/articles?q=img", "/articles/a"]
PATHS += ["/articles/a/changes", "/articles/a/page", "/articles/a/markup", "/bench?field=title&css=h1"]

# Gives each text whose contrast with the nearest painted ground is below WCAG's AA.
FAINT = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((each) => each / 255)
    .map((each) => each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4)
    .reduce((sum, each, at) => sum + each * [0.2126, 0.7152, 0.0722][at], 0.05);
  const ground = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
    ? ground(node.parentElement) : getComputedStyle(node).backgroundColor;
  return [...document.querySelectorAll("body *")].filter((node) => {
    const ratio = light(getComputedStyle(node).color) / light(ground(node));
    return node.innerText && Math.max(ratio, 1 / ratio) < 4.5;
  }).map((node) => node.outerHTML);
}"""
UNLABELLED = """() => [...document.querySelectorAll("input:not([type=hidden]), select, iframe, svg, nav")]
  .filter((node) => !(node.labels?.length || node.ariaLabel || node.title || node.ariaHidden))
  .map((node) => node.outerHTML)"""


@pytest.fixture(scope="module")
def browser():
    require("chromium", "playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, served):
    """Opens a tab. An error in its console, a dialog or a request to elsewhere fails the test."""
    faults, contexts = [], []

    def new_tab(path, **options):
        contexts.append(browser.new_context(base_url=served.url, **options))
        tab = contexts[-1].new_page()
        tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda request: request.url.startswith(served.url + "/") or faults.append(request.url))
        tab.goto(path)
        return tab

    yield new_tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 800)])
def test_hostile_text_stays_text_and_each_page_fits_is_legible_and_is_labelled(hostile, visit, scheme, width):
    tab = visit("/", color_scheme=scheme, viewport={"width": width, "height": 700})
    for path in PATHS:
        assert tab.goto(path).status == 200
        assert tab.locator("main img, main script").count() == 0, path
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, path
        assert tab.evaluate(FAINT) == tab.evaluate(UNLABELLED) == [], path
    assert HOSTILE in tab.inner_text("tbody")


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


def test_the_bench_answers_as_one_types(collected, visit):
    tab = visit("/bench", permissions=["clipboard-read", "clipboard-write"])
    tab.get_by_label("CSS selector").press_sequentially("//b")
    tab.wait_for_selector("#outcome :text('looks like XPath')")
    tab.get_by_label("CSS selector").fill(".who")
    tab.wait_for_selector("#spoken:has-text('3 same')", state="attached")
    assert tab.input_value(":focus") == ".who" and tab.url.endswith("css=.who")
    tab.get_by_role("button", name="Copy").click()
    tab.wait_for_selector("button:text('Copied')")
    assert tab.evaluate("navigator.clipboard.readText()") == '[fields]\nauthors = [".who"]'
    tab.get_by_text("When a selector is not enough").click()
    assert not tab.get_by_label("Date format").is_visible()
    tab.select_option("[name=field]", "published")
    tab.wait_for_selector("#outcome :text('3 lost')")
    assert tab.get_by_label("Date format").is_editable()


def test_the_bench_works_without_javascript(collected, visit):
    tab = visit("/bench", java_script_enabled=False)
    tab.get_by_label("CSS selector").fill(".who")
    tab.get_by_role("button", name="Try").click()
    tab.wait_for_url(re.compile("css=.who"))
    assert "3 same" in tab.inner_text("#outcome")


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
