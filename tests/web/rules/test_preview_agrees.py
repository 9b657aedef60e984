"""What the bench shows is what `newsbeat reextract` then does, for any archive and any rules."""

import json
import random
from collections import Counter

import pytest

from newsbeat.records import EXTRACTED, LearntRule, Rule
from newsbeat.store import SiteRecord
from newsbeat.web.api._rules import Preview

from support.clock import START
from support.ruled import BARE, BOTH, NEW, OLD, stock
from support.served import as_described

LAYOUTS = [OLD, NEW, BOTH, BARE, '<p class="k1">By Ann Lee, 03.04.2026 10:{number:02}</p>']
LAYOUTS += ['<meta name="author" content="Bo Chan"><time class="z9">2026-01-02 03:04</time>']
LAYOUTS += ['<p class="z9">Subscribe to our newsletter, and get the best of our stories every morning.</p>']
SELECTORS = [".k1", ".z9", "aside", "h1", "article div", "p", ".absent"]
SCRIPT = "def extract(page, article):\n    article.topics = article.authors[:1]\n"


def arrange(served, chance, field, stories):
    """An archive that was made under other rules than the present ones, and with some pages pruned."""

    def write():
        settings = chance.choice(["", 'timezone = "Asia/Tokyo"', 'date_order = "MDY"'])
        rules = json.dumps(chance.sample(SELECTORS, chance.randrange(3)))
        served.site("daily", rules=f"{settings}\n[fields]\n{field} = {rules}\n")

    write()
    stock(served, chance.choices(chance.sample(LAYOUTS, 3), k=stories))
    write()
    served.store.pruning.drop_pages([f"daily{chance.randrange(stories)}"])
    if chance.random() < 0.4:
        learnt = LearntRule(field, Rule(chance.choice(SELECTORS)), START.replace(year=2000))
        served.store.sites.put(SiteRecord(name="daily", learnt=(learnt,)))
    if chance.random() < 0.3:
        (served.home / "sites" / "daily.py").write_text(SCRIPT)
        served.context.reload()


@pytest.mark.parametrize(("seed", "stories"), [*((seed, 24) for seed in range(10)), (10, 130), (11, 130)])
def test_the_preview_is_what_reextract_does(served, newsbeat, seed, stories):
    newsbeat.home = served.home
    chance, field = random.Random(seed), ("authors", "published", "body", "title", "topics")[seed % 5]
    arrange(served, chance, field, stories)
    if stories > 100:  # a sample takes the boilerplate as the site's rounds have learnt it
        newsbeat("reextract")
    present = served.call("GET", "/api/sites/daily/rules").json()["fields"][field]["rules"]
    tried = {"css": chance.choice(SELECTORS), "drop": [at for at in range(len(present)) if chance.random() < 0.4]}
    preview = as_described(served.call("GET", f"/api/sites/daily/rules/{field}/preview", **tried), Preview)
    assert preview["whole"] == (stories < 100) and len(preview["items"]) == (stories - 1 if preview["whole"] else 60)

    before = {each.id: each for each in served.store.articles.each()}
    file = served.home / "sites" / "daily.toml"
    rules = json.dumps([each["css"] for each in preview["rules"]])
    file.write_text(f"{file.read_text().partition('[fields]')[0]}[fields]\n{field} = {rules}\n")
    newsbeat("reextract")

    done = Counter()
    for item in preview["items"]:
        old, new = before[item["article"]], served.store.articles.get(item["article"])
        assert (item["before"], item["after"]) == (getattr(old, field), getattr(new, field))
        assert (item["origin"] == "tried") == (new.sources.get(field) == f"rule:{tried['css']}")
        for name in EXTRACTED:
            if (was := getattr(old, name)) != (now := getattr(new, name)):
                done[name, "gained" if not was else "changed" if now else "lost"] += 1
    assert done == +Counter({(name, kind): n for name, kinds in preview["fields"].items() for kind, n in kinds.items()})
    outcomes = Counter(item["outcome"] for item in preview["items"])
    assert all(outcomes[kind] == done[field, kind] for kind in ("gained", "changed", "lost"))


def test_a_preview_takes_switches_and_numbers_as_a_query_spells_them(served):
    arrange(served, random.Random(0), "published", 3)
    path = "/api/sites/daily/rules/published/preview"
    assert served.get(path, css="time", utc="true").status == 200
    assert served.get(path, css="time", drop="first").json()["error"].startswith("drop: ")
