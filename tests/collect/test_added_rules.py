"""An operator writes a rule for a new layout, while the older stories keep the old one."""

from datetime import UTC
from functools import partial

import pytest

from newsbeat.extraction import Rules
from newsbeat.reextract.archive_job import check_archive
from newsbeat.reextract.site_job import Selection, reextract
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import MessageKind

from support.layouts import Desk, hashed, plain


def with_metadata(facts):
    return plain(facts).replace("</head>", f'<script type="application/ld+json">{facts.linked_data}</script></head>')


def anonymous(facts):
    return plain(facts).replace('class="byline">By', 'hidden class="x">').replace('class="name"', "")


class Newsroom:
    def __init__(self, host, one_round, store, clock):
        self.desk, self.one_round, self.store, self.clock = Desk(host), one_round, store, clock
        self.layouts, self.fields, self.kinds = {}, {}, []
        self.desk.layout = lambda facts: self.layouts[facts.number](facts)

    @property
    def rules(self):
        return Rules(self.fields, timezone=UTC)

    @property
    def troubled(self):
        return {each.field for each in self.store.sites.get("daily").health.troubles}

    async def publish(self, count, layout):
        self.clock.seconds += 600
        self.layouts |= dict.fromkeys(range(len(self.layouts), len(self.layouts) + count), layout)
        self.desk.publish(count)
        progress = await self.one_round(self.desk.url, recheck=(), rules=self.rules)
        self.kinds += [each.kind for each in progress.messages]

    async def reextract(self):
        site = Site(name="daily", start=(self.desk.url,), rules=self.rules)
        await reextract(site, self.store, ScriptRunner(), Selection())
        check_archive(site, self.store, self.clock.now())


@pytest.fixture
def room(host, one_round, store, clock):
    return Newsroom(host, one_round, store, clock)


@pytest.mark.parametrize("old", [plain, with_metadata, anonymous])
@pytest.mark.parametrize(("before", "since"), [(12, 7), (40, 6), (4, 7)])
async def test_stories_from_before_a_rule_do_not_make_its_misses_usual(room, old, before, since):
    await room.publish(before, old)
    await room.publish(since, hashed)
    room.fields = {"authors": (".z2",)}
    await room.reextract()
    assert "authors" not in room.troubled
    await room.publish(5, partial(hashed, byline=False))
    assert "authors" in room.troubled


async def test_a_field_that_empties_is_noticed_though_its_rule_often_misses(room):
    room.fields = {"authors": (".z2",)}
    for _ in range(8):
        await room.publish(1, hashed)
        await room.publish(2, with_metadata)
    await room.publish(1, hashed)
    assert "authors" not in room.troubled
    await room.publish(6, partial(hashed, byline=False))
    assert "authors" in room.troubled


@pytest.mark.parametrize("extracted_again", [False, True])
@pytest.mark.parametrize(
    "fields",
    [{"authors": (".z2",)}, {"topics": (".k3",)}, {"title": (".t7",), "body": (".b8",)}, {"authors": (".mistyped",)}],
    ids=str,
)
async def test_adding_a_rule_to_a_degraded_site_is_no_repair(room, store, fields, extracted_again):
    await room.publish(16, with_metadata)
    await room.publish(8, hashed)
    assert room.troubled
    room.fields = fields
    if extracted_again:
        await room.reextract()
    for count in (0, 1, 6):
        await room.publish(count, hashed)
    assert MessageKind.REPAIRED not in room.kinds and not store.sites.get("daily").learnt
    assert ("authors" in room.troubled) == (fields.get("authors") != (".z2",))


async def test_nothing_is_learnt_from_stories_that_keep_their_layout(room, store):
    await room.publish(12, with_metadata)
    await room.publish(7, hashed)
    assert room.kinds == [MessageKind.ALERT] and not store.sites.get("daily").learnt
    assert not any(room.desk.stories[0].editor in each.authors for each in store.articles.each())


async def test_a_rule_that_never_matched_is_told_and_not_replaced(room, store):
    await room.publish(16, with_metadata)
    room.fields = {"authors": (".mistyped",)}
    await room.publish(6, with_metadata)
    (trouble,) = store.sites.get("daily").health.troubles
    assert room.kinds == [MessageKind.ALERT] and "matches none of the older stories either" in trouble.unrepaired


async def test_a_later_redesign_is_repaired_in_spite_of_the_added_rule(room, store):
    def renamed(facts):
        return hashed(facts).replace("z2", "q5").replace("m0", "n4")

    await room.publish(16, with_metadata)
    await room.publish(8, hashed)
    room.fields = {"authors": (".z2",)}
    await room.reextract()
    await room.publish(8, hashed)
    room.layouts = dict.fromkeys(room.layouts, renamed)
    await room.publish(8, renamed)
    assert MessageKind.REPAIRED in room.kinds and "authors" not in room.troubled
    assert next(store.articles.latest("daily")).sources["authors"] == "learnt:span.q5"
