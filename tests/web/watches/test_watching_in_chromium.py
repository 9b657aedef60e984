import re

from support.served import ask
from support.tabs import assert_usable
from support.web import eventually


def test_a_search_is_saved_tested_edited_and_tells_of_the_next_story(running, tabs, new_paper, mail, other):
    paper, mail.login = new_paper(3), ("ann", "hunter2")
    (running.home / "sites").mkdir(exist_ok=True)
    (running.home / "sites" / "gazette.toml").write_text(f'start = ["{paper.url}"]\nevery = "1s"\n')
    eventually(lambda: len(ask(running.url, "/api/articles", q="Report").json().get("items", ())) == 3)
    phone = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark", "timezone_id": "Europe/Paris"}
    tab = tabs.open(running, "/articles?q=Report&site=gazette", owner=True, **phone)
    tab.get_by_role("link", name="Save as a watch").click()
    tab.get_by_label("Query").fill("(title:Report OR")
    tab.locator("#reading mark").first.wait_for()
    tab.get_by_label("Query").fill("title:Report")
    tab.get_by_text("It matches 3 articles").wait_for()

    tab.get_by_text("Add e-mail").click()
    typed = {"to": "desk@example.org", "server": "127.0.0.1", "port": str(mail.server_address[1]), "user": "ann"}
    for name, value in (typed | {"password": "wrong"}).items():
        tab.locator(f"[name=mail_{name}]").fill(value)
    tab.get_by_role("button", name="Send a test").click()
    tab.get_by_text("refused the user or the password").wait_for()
    tab.get_by_label("Password").fill("hunter2")
    tab.get_by_text("Add a webhook").click()
    tab.get_by_label("Webhook address").last.fill("example.org")
    tab.get_by_role("button", name="Make a secret").click()
    tab.get_by_role("button", name="Save").click()
    tab.get_by_text("not a web address").wait_for()
    assert_usable(tab)
    tab.get_by_label("Webhook address").last.fill(other.url)
    tab.keyboard.press("Enter")
    tab.wait_for_url(re.compile("/watches/report"))
    paper.publish(1)
    eventually(lambda: mail.mails and other.taken)
    assert "Report 3" in str(mail.mails[0].get_body().get_content())
    assert "webhook-signature" in other.host.asked[0].headers

    tab.get_by_role("link", name="Edit").click()
    assert not tab.get_by_label("Time zone").is_visible()
    tab.locator("[name=when]").select_option("weekly")
    tab.get_by_label("Time zone").fill("Asia/Tokyo")
    tab.get_by_role("button", name="Save").click()
    tab.get_by_text("Every Monday at 07:00").wait_for()
    paper.publish(1)
    eventually(lambda: len(other.taken) == 2)
    tab.get_by_role("button", name="Send the digest now").click()
    tab.get_by_text("Sent 1 match.").wait_for()
    assert [each["Subject"][:16] for each in mail.mails] == ["report: Report 3", "report: Report 4"]
    assert tab.locator("h3 mark").count() == 5
    assert_usable(tab)
    tab.get_by_role("button", name="Remove").click()
    tab.get_by_text("No watches yet").wait_for()
    assert "hunter2" not in "".join(running.log)
