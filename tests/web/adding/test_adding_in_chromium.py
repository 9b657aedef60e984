import threading

from support.tabs import assert_usable


def test_from_an_empty_home_to_the_first_stories(running, tabs, new_paper, new_host):
    paper, closed, others = new_paper(4), new_host(), [new_paper(1) for _ in range(4)]
    closed.pages["/robots.txt"] = "User-agent: *\nDisallow: /"
    tab = tabs.open(running, owner=True, viewport={"width": 375, "height": 700}, color_scheme="dark")
    assert_usable(tab)
    tab.get_by_label("Addresses").fill(f"{paper.url}, {closed.url}\nno idea\n" + "\n".join(each.url for each in others))
    tab.get_by_role("button", name="Preview", exact=True).click()
    tab.locator("#site-0 article").nth(1).get_by_text("Wren Quillfeather").wait_for()
    tab.locator("#site-1").get_by_text("robots.txt forbids it").wait_for()
    assert "4 stories found" in tab.inner_text("#site-0") and others[-1].host.asked == []
    tab.fill("[name=name-0]", "gazette")
    for place in range(2, 6):
        tab.uncheck(f"[name=site-{place}]")
    tab.locator("#site-5").get_by_role("button").click()
    tab.locator("#site-5").get_by_text("1 story found").wait_for()
    assert_usable(tab)

    seen = threading.Event()
    held, asked = dict(paper.host.pages), len(paper.reports_asked)
    for each in paper.reports:  # the round's last story waits until the others have been seen to arrive
        paper.host.pages[each.path] = lambda request: (
            (len(paper.reports_asked) < asked + 4 or seen.wait(30)) and held[request.path]
        )
    tab.get_by_role("button", name="Add the ticked sites").first.click()
    tab.get_by_text("3 stories so far").wait_for()
    assert tab.locator("#first-round .headline").count() == 3
    seen.set()
    tab.get_by_text("The first round has ended: 4 stories").wait_for()
    assert "robots.txt forbids it" in tab.inner_text("#first-round") and "1 site failed" in tab.inner_text("#tally")
    assert_usable(tab)
    tab.get_by_role("link", name="Search the stories").click()
    tab.get_by_role("link", name=paper.reports[0].title).wait_for()
    assert len(list(running.home.glob("sites/*"))) == 2
