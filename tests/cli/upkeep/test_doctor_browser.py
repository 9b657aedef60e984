"""What `doctor` says of the browser."""

import json
import os
from contextlib import closing

from newsbeat.store import BrowserNeed, SiteRecord, open_store

from support.servers import require


def check(newsbeat, status=0):
    checks = json.loads(newsbeat("doctor", "--json", status=status).stdout)["checks"]
    return next(each for each in checks if each["name"] == "browser")


def test_the_browser_is_started_and_its_sandbox_is_told_of(newsbeat):
    require("chromium", "playwright")
    found = check(newsbeat)
    assert found["state"] == "ok" and ("without its sandbox" if os.geteuid() == 0 else "sandbox") in found["summary"]


def test_a_missing_browser_is_a_fault_only_where_a_site_needs_it(newsbeat, host, monkeypatch):
    monkeypatch.setenv("NEWSBEAT_CHROMIUM", "/no/such/chromium")
    newsbeat.site("daily", host.url)
    assert check(newsbeat)["state"] == "ok"
    newsbeat.site("weekly", host.url + "/weekly", 'browser = "always"')
    with closing(open_store(newsbeat.home / "newsbeat.db")) as store:
        store.sites.put(SiteRecord(name="daily", browser={"stories": BrowserNeed(needed=True)}))
    found = check(newsbeat, status=1)
    assert found["summary"] == "needed by daily, weekly" and "/no/such/chromium" in found["faults"][0]["text"]
