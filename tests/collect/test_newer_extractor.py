"""An archive that an earlier release made gets no revision, alert or repair from today's reading of its pages."""

import pytest

from newsbeat._structs import replace
from newsbeat._version import EXTRACTOR_VERSION
from newsbeat.archive import not_compared
from newsbeat.extraction._document import Found
from newsbeat.reextract.archive_job import check_archive
from newsbeat.reextract.site_job import Selection, reextract
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Fingerprint

from support.first_release import first_release, halved, plain, shadowed, streamed
from support.paper import as_html, page, paragraphs, story, words

PATH, TEXT = "/news/55501/ferry", paragraphs("upgrade", 10)
CORRECTED = [
    *TEXT[:2],
    "A spokesman later withdrew that figure, which had been given out in error on Monday.",
    *TEXT[3:],
]


@pytest.fixture
def recheck(host, one_round, clock, store):
    """Collects one page with the first release, and fetches another in its place with this one."""

    async def run(before, after, *, pruned=False, **readers):
        host.pages |= {"/": page(f'<a href="{PATH}">Ferry</a>'), PATH: before}
        with first_release(**readers):
            await one_round(host.url + "/")
        (old,) = store.articles.each()
        if pruned:
            store.pruning.drop_pages([old.id])
        host.pages[PATH], clock.seconds = after, 4000
        await one_round(host.url + "/")
        assert host.paths.count(PATH) == 2
        return old, store.articles.get(old.id)

    return run


@pytest.mark.parametrize("design", [streamed, shadowed, halved])
async def test_text_that_the_first_slimmer_lost_completes_the_story(recheck, design):
    old, new = await recheck(design(TEXT), design(TEXT))
    assert old.body != new.body == "\n\n".join(TEXT) and (new.revision, new.extractor) == (1, EXTRACTOR_VERSION)


@pytest.mark.parametrize("design", [streamed, shadowed, halved])
async def test_an_edit_to_such_a_story_is_seen_but_not_mixed_with_the_gain(recheck, store, design):
    _, new = await recheck(design(TEXT), design(CORRECTED))
    (old,) = store.articles.earlier(new.id)
    assert new.revision == 2 and not_compared(old, new, ["title", "body"], store.articles) == ["body"]


async def test_a_paragraph_added_to_a_streamed_story_is_an_edit(recheck):
    assert (await recheck(streamed(TEXT[:9]), streamed(TEXT)))[1].revision == 2


def other_body(document):
    """Leaves some words out of a paragraph, and has the headline in the text."""
    return Found("\n\n".join([*TEXT[:5], TEXT[5].replace(" was agreed,", ""), *TEXT[6:], "Ferry service"]), "page")


@pytest.mark.parametrize("pruned", [False, True])
@pytest.mark.parametrize(("texts", "revision"), [(TEXT, 1), (CORRECTED, 2)])
async def test_only_the_publisher_makes_a_revision(recheck, store, texts, revision, pruned):
    _, new = await recheck(plain(TEXT), plain(texts), pruned=pruned, body=other_body)
    assert new.revision == revision
    for old in store.articles.earlier(new.id):
        assert not_compared(old, new, ["body"], store.articles) == ["body"] * pruned
        assert pruned or old.body == "\n\n".join(TEXT)


async def test_nor_does_a_title_that_was_read_in_part_of_a_pruned_page(recheck):
    title = Found("Ferry returns to the islands", "page")
    assert (await recheck(plain(TEXT), plain(TEXT), pruned=True, title=lambda document: title))[1].revision == 1


async def test_other_links_and_pictures_are_no_edit(recheck):
    def dressed(name):
        linked = TEXT[0].replace("was agreed", f'<a href="/{name}">was agreed</a>')
        return plain(
            [linked, *TEXT[1:]], top=f'<figure><img src="/{name}.jpg"><figcaption>The {name}.</figcaption></figure>'
        )

    assert (await recheck(dressed("ferry"), dressed("quay")))[1].revision == 1


def labels_as_authors(document):
    return Found([f"Print {words(document.url, 2)}"], "page")


async def test_a_field_that_was_filled_wrongly_is_not_missed(followed, store):
    with first_release(authors=labels_as_authors):
        site = await followed()
        for _ in range(4):
            await site.go_on(1, 5)
    for _ in range(3):
        await site.go_on(1, 5)
    assert (site.state, site.told) == ("ok", []) and max(map(site.host.paths.count, site.stories)) == 1


async def test_a_field_that_the_site_drops_just_then_is_missed(followed):
    def signed(site, path):
        byline = f'<p class="byline">By Wren {words(path, 1).title()}</p>'
        return (
            story(byline, title=f"Story {path[-5:]} on the {words(path, 4)}")
            if path in list(site.stories)[:25]
            else None
        )

    with first_release():
        site = await followed({"repair": "off"}, signed)
        for _ in range(4):
            await site.go_on(1, 5)
    for _ in range(2):
        await site.go_on(1, 5)
    assert site.state == "degraded"


@pytest.mark.parametrize("design", [streamed, shadowed, halved])
async def test_pages_that_are_slimmed_otherwise_are_no_redesign(followed, store, design):
    def served(site, path):
        return (
            design(paragraphs(path, 10), title=f"Story {path[-5:]} on the {words(path, 4)}")
            if path in site.stories
            else None
        )

    with first_release():
        site = await followed(pages=served)
        for _ in range(4):
            await site.go_on(1, 5)
    for _ in range(3):
        await site.go_on(1, 5)
    assert (site.state, site.told) == ("ok", []) and max(map(site.host.paths.count, site.stories)) == 1


async def test_outdated_records_are_extracted_again_with_no_revision_and_no_alert(followed, store, clock):
    with first_release(authors=labels_as_authors):
        followed_site = await followed()
        for _ in range(4):
            await followed_site.go_on(1, 5)
    oldest = list(store.articles.each())
    store.pruning.drop_pages([each.id for each in oldest[:15]])
    store.articles.update([(replace(oldest[-1], extractor=EXTRACTOR_VERSION + 1), Fingerprint())])
    site = Site(name="daily", start=(followed_site.url,))
    read = [(await reextract(site, store, ScriptRunner(), Selection(outdated=True))).read for _ in range(2)]
    assert read == [9, 0] and check_archive(site, store, clock.now()) == []
    found = [(each.extractor, each.revision, bool(each.authors)) for each in store.articles.each()]
    assert found[14:16] == [(None, 1, True), (EXTRACTOR_VERSION, 1, False)]


def headline(path):
    return f"Story {path[-5:]} on the {words(path, 4)}"


@pytest.mark.parametrize("counts", [(7,), (2, 5), (1,) * 7])
async def test_keywords_of_the_whole_site_are_not_missed_when_they_go(followed, store, counts):
    def served(site, path):
        head = '<meta name="keywords" content="Coastal Living, Local Life">'
        return plain(paragraphs(path, 6), title=headline(path), head=head) if path in site.stories else None

    with first_release(topics=lambda document: Found(["Coastal Living", "Local Life"], "meta:keywords")):
        site = await followed(pages=served)
        for _ in range(2):
            await site.go_on(1, 5)
    for count in counts:
        await site.go_on(1, count)
    assert next(store.articles.latest("daily")).topics == []
    assert (site.state, site.told) == ("ok", []) and max(map(site.host.paths.count, site.stories)) == 1


async def test_bodies_are_short_beside_todays_readings_of_the_past(followed):
    def served(site, path):
        is_cut = path in list(site.stories)[20:]
        return plain(paragraphs(path, 1 if is_cut else 10), title=headline(path)) if path in site.stories else None

    with first_release(body=lambda document: Found("\n\n".join(paragraphs(document.url, 100)), "page")):
        site = await followed({"repair": "off"}, served)
        for _ in range(2):
            await site.go_on(1, 5)
    await site.go_on(1, 5)
    assert site.state == "ok"
    await site.go_on(1, 6)
    assert site.state == "degraded"


@pytest.mark.parametrize("first_round", [0, 6])
async def test_no_repair_brings_the_keywords_of_the_whole_site_back(followed, store, first_round):
    box = ["<div>{}</div>"]

    def served(site, path):
        if path not in site.stories:
            return None
        own = f", {words(path, 1).title()} Week" * (list(site.stories).index(path) % 4 == 0)
        head = f'<meta name="keywords" content="Coastal Living, Local Life{own}">'
        return story(body=box[0].format(as_html(paragraphs(path, 6))), title=headline(path), head=head)

    with first_release(topics=lambda document: Found(document.meta.get("keywords").split(", "), "meta:keywords")):
        site = await followed(pages=served)
        for _ in range(3):
            await site.go_on(1, 5)
    await site.go_on(1, first_round)
    box[0] = '<section class="w1"><div class="w2"><div class="w3"><div class="c9x">{}</div></div></div></section>'
    for _ in range(2):
        await site.go_on(1, 6)
    assert (site.state, site.told, store.sites.get("daily").learnt) == ("ok", [], ())
    assert sum(site.host.paths.count(path) - 1 for path in site.stories) == 4  # the least that a look takes
