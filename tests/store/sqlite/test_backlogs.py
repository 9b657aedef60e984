from contextlib import closing

import pytest

from newsbeat.records import IMPORTED_STORY
from newsbeat.store import Backlog, Fingerprint, LinkState, SiteRecord, open_store

from support.clock import START
from support.stored import LATER, PAGE, article, link


@pytest.mark.parametrize("site", ["daily", "caf\udce9"])
def test_a_backlog_is_what_a_round_s_own_queries_would_find(tmp_path, site):
    with closing(open_store(tmp_path / "newsbeat.db")) as store:

        def backlog(now=START):
            last = next((key for key, _ in store.articles.passages(site)), None)
            found = store.sites.backlogs([site, "other"], now)[site]
            assert found == Backlog(bool(store.links.due(site, now, 1)), last)
            return found

        store.links.add([link("a", site="other"), link("b", site=site, state=LinkState.DROPPED)])
        assert backlog() == Backlog(False, None)
        store.links.add([link("c", site=site, due=LATER)])
        assert (backlog().has_due_links, backlog(LATER).has_due_links) == (False, True)
        store.links.add([link("d", site=site)])
        for each in (article("z", site=site), article("y", site=site), article("x", site="other")):
            store.articles.add(each, PAGE, Fingerprint(), [])
        store.articles.add(article("w", site=site, imported=IMPORTED_STORY), PAGE, Fingerprint(), [])
        assert backlog() == Backlog(True, "y")
        store.sites.put(SiteRecord(name=site))
        assert list(store.sites.among([site])) == [site]
