import re

from support.paper import words
from support.ruled import NEW, OLD, OLD_RULE, file_of, name_of, stock
from support.tabs import assert_usable

PHONE = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}


def publish(paper, count, byline):
    for report in paper.publish(count):
        html = paper.host.pages[report.path]
        signed = byline.format(f"desk {words(report.path, 2)}")
        paper.host.pages[report.path] = re.sub('<p class="byline">.*?</p>', signed, html)


def test_an_alert_is_ended_from_the_bench_and_the_rule_is_undone(running, tabs, new_paper, host):
    host.pages["/alerts"] = "ok"
    with (running.home / "newsbeat.toml").open("a") as settings:
        settings.write(f'[alerts]\nnotify = ["json{host.url[4:]}/alerts"]\n')
    paper, file = new_paper(0), file_of(running)
    publish(paper, 7, '<p><i class="k1">{}</i></p>')
    file.parent.mkdir(exist_ok=True)
    file.write_text(written := f'start = ["{paper.url}"]\nevery = "1s"\nrepair = "off"\nmax_age = "9000d"\n{OLD_RULE}')
    running.until("/api/sites/daily", lambda site: site.get("articles") == 7)
    publish(paper, 6, '<p><u class="z9">{}</u></p>')
    running.until("/api/sites/daily", lambda site: site["articles"] == 13 and site["state"] == "degraded")

    tab = tabs.open(running, "/sites/daily", owner=True, **PHONE)
    tab.set_default_timeout(90_000)
    tab.get_by_role("link", name="Try a rule for authors").click()
    assert tab.get_by_label("CSS selector").input_value() == ".k1"
    tab.get_by_label("CSS selector").fill(".z9")
    tab.wait_for_selector("#spoken:has-text('6 gained 0 lost')", state="attached")
    for key, button in (("Space", "Apply, and lose 7 values"), ("Space", "Apply and re-extract")):
        tab.get_by_label("Drop").press(key)
        tab.wait_for_selector(f"button:enabled:text-is('{button}')")
        assert tab.locator("#drop-0:focus").count() == 1
    assert_usable(tab)
    tab.get_by_role("button", name="Apply and re-extract").press("Enter")
    tab.wait_for_selector("h2:text('The rule for authors is applied')")
    assert "6 articles changed" in tab.inner_text("#sum") and "no open trouble" in tab.inner_text("#progress")
    assert_usable(tab)
    assert running.get("/api/sites/daily").json()["state"] == "ok"
    running.until("/api/alerts", lambda told: [each["kind"] for each in told["items"]] == ["all_clear", "alert"])
    running.until("/api/alerts", lambda _: any(b"all clear" in each.body.lower() for each in host.asked))
    assert running.get("/api/articles", missing="authors").json()["items"] == []

    tab.get_by_role("button", name="Undo", exact=True).click()
    tab.wait_for_selector("h2:text('The rule for authors is undone')")
    assert file.read_text() == written and len(running.get("/api/articles", missing="authors").json()["items"]) == 6


def test_it_answers_as_one_types_and_starts_each_field_from_its_rule(redesigned, tabs):
    redesigned.site("daily", rules=OLD_RULE + 'published = { css = "time", format = "DMY" }')
    tab = tabs.open(redesigned, "/bench", permissions=["clipboard-read", "clipboard-write"])
    tab.select_option("[name=field]", "published")
    tab.wait_for_url(re.compile("field=published&css=time"))
    assert tab.get_by_label("Date format").input_value() == "DMY" and tab.get_by_label("Date format").is_editable()
    tab.get_by_label("CSS selector").fill("//b")
    tab.wait_for_selector("#outcome :text('looks like XPath')")
    tab.get_by_label("CSS selector").fill(".z9")
    tab.select_option("[name=field]", "authors")
    tab.wait_for_selector("#spoken:has-text('6 gained')", state="attached")
    assert tab.input_value(":focus") == ".z9" and not tab.get_by_label("Date format").is_visible()
    tab.get_by_text("by hand instead").click()
    tab.get_by_role("button", name="Copy").click()
    tab.wait_for_selector("button:text('Copied')")
    assert tab.evaluate("navigator.clipboard.readText()") == 'authors = [".z9", ".k1"]'


def test_it_answers_when_the_token_is_in_the_address(serve, browser):
    served = serve(token="a-token-of-some-length")
    served.site("daily", rules=OLD_RULE)
    stock(served, [OLD, NEW])
    with browser.new_context() as profile:
        tab, errors = profile.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(served.url.replace("//", "//user:a-token-of-some-length@") + "/bench")
        for css, counts in ((".z9", "1 gained"), (".absent", "0 gained")):
            tab.get_by_label("CSS selector").fill(css)
            tab.wait_for_selector(f"#spoken:has-text('{counts}')", state="attached")
            assert f"css={css}" in tab.evaluate("location.search") and errors == []


def test_a_rule_is_tried_and_applied_without_javascript(redesigned, tabs):
    tab = tabs.open(redesigned, "/bench", owner=True, java_script_enabled=False)
    tab.get_by_label("CSS selector").fill(".z9")
    tab.get_by_role("button", name="Try").click()
    tab.get_by_role("button", name="Apply and re-extract").click()
    tab.wait_for_selector("h2:text('The rule for authors is applied')")
    assert name_of(12) in tab.inner_text("#progress")
