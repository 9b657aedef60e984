import gzip

import pytest

from newsbeat.extraction import Rules

from support.paper import as_html, page, paragraphs, story
from support.pdfs import PICTURE, pdf, release, served
from support.web import Answer, moved

TITLE, TEXT = "Ferry fares rise again in May", paragraphs("pdf", 4)
BODY, FILE = "\n\n".join(TEXT), release(TITLE, TEXT, "")


def listing(*paths, text=TITLE):
    return page("<ul>" + "".join(f'<li><a href="{path}">{text} (PDF)</a></li>' for path in paths) + "</ul>")


def feed(path, summary=""):
    item = f"<item><title>{TITLE}</title><link>{path}</link><description>{summary}</description></item>"
    return f"<rss><channel>{item}</channel></rss>"


@pytest.fixture
def collected(host, one_round, store):
    async def run(pages, **settings):
        host.pages |= pages
        await one_round(host.url + "/", **settings)
        return list(store.articles.each())

    return run


@pytest.mark.parametrize(
    "answer",
    [
        served(FILE),
        served(FILE, "application/octet-stream"),
        served(FILE, "text/html"),
        served(FILE, None),
        served(gzip.compress(FILE), "application/x-download", **{"Content-Encoding": "gzip"}),
        moved("/files/a.pdf"),
    ],
)
async def test_a_pdf_is_a_story_however_it_is_served(collected, answer):
    pages = {"/": listing("/download.php?id=7"), "/download.php?id=7": answer, "/files/a.pdf": served(FILE)}
    assert [(each.title, each.body) for each in await collected(pages)] == [(TITLE, BODY)]


@pytest.mark.parametrize(
    "front",
    [feed("/a.pdf"), feed("/a.pdf", "Fares rise."), feed("").replace("<link></link>", '<enclosure url="/a.pdf"/>')],
)
async def test_a_pdf_that_a_feed_lists_is_a_story(collected, front):
    assert [each.body for each in await collected({"/": front, "/a.pdf": served(FILE)})] == [BODY]


async def test_a_file_without_a_heading_keeps_the_text_of_its_link(collected, store):
    (article,) = await collected({"/": listing("/a.pdf"), "/a.pdf": served(release("", TEXT))})
    assert (article.title, article.sources["title"]) == (TITLE, "link")
    assert store.articles.page(article.id, 1).entry.of_link


async def test_an_entry_is_kept_where_its_pdf_cannot_be_read(collected):
    (article,) = await collected({"/": feed("/a.pdf", TEXT[0]), "/a.pdf": served(pdf([PICTURE]))})
    assert (article.title, article.body, article.partial) == (TITLE, TEXT[0], True)


async def test_files_without_text_are_counted_by_reason_and_not_fetched_every_round(host, one_round, clock):
    files = {
        "pdf_scanned": pdf([PICTURE]),
        "pdf_locked": release(TITLE, TEXT, password="secret"),
        "pdf_damaged": FILE[:700],
        "too_large": FILE + b" " * 60_000,
        "binary": b"PK\x03\x04" + bytes(3000),
    }
    host.pages |= {f"/{reason}.pdf": served(data) for reason, data in files.items()}
    host.pages["/"] = listing(*(f"/{reason}.pdf" for reason in files))
    progress = await one_round(host.url + "/", max_size=50_000)
    assert {reason: progress.counts[reason] for reason in files} == dict.fromkeys(files, 1)
    for _ in range(3):
        clock.seconds += 600
        await one_round(host.url + "/", max_size=50_000)
    assert [host.paths.count(f"/{reason}.pdf") for reason in files] == [1] * len(files)


@pytest.mark.parametrize(
    ("later", "revision"),
    [
        (release(TITLE, TEXT, "", letters=60, info={"Title": "Saved again", "CreationDate": "D:20260101"}), 1),
        (release(TITLE, [*TEXT, "The figure was corrected on Tuesday."], ""), 2),
        (release("Ferry fares stay as they are", TEXT, ""), 2),
        (release("Notice withdrawn by the board", paragraphs("other", 1), ""), 2),
        (pdf([PICTURE]), 1),
    ],
    ids=["saved again", "added to", "retitled", "replaced", "scanned"],
)
async def test_only_other_words_make_a_revision(collected, clock, host, later, revision):
    await collected({"/": listing("/a.pdf"), "/a.pdf": served(FILE)})
    clock.seconds += 7200
    (article,) = await collected({"/a.pdf": served(later)})
    assert (article.revision, article.taken_down, host.paths.count("/a.pdf")) == (revision, None, 2)


@pytest.mark.parametrize("order", [1, -1])
async def test_a_story_in_both_forms_is_kept_as_its_web_page(collected, order):
    text = paragraphs("both", 8)
    paths = ["/news/55501", "/a.pdf"][::order]
    pages = {"/news/55501": story(body=as_html(text), title=TITLE), "/a.pdf": served(release(TITLE, text, ""))}
    await collected(pages | {"/": feed(paths[0])})
    (article,) = await collected({"/": feed(paths[1])})
    assert article.url.endswith("/news/55501") and article.revision == 1


async def test_a_run_of_pdfs_among_web_pages_raises_no_alert(collected, store, clock, host):
    rules, paths = Rules({"authors": (".byline",)}), []
    for batch, suffix in enumerate([".html", ".html", ".pdf", ".pdf", ".html"]):
        for number in range(55500 + 10 * batch, 55510 + 10 * batch):
            title, text = f"Harbour board takes decision {number}", paragraphs(number, 4)
            web = story(f'<p class="byline">By Wren Quill{"abc"[number % 3]}</p>', as_html(text), title=title)
            host.pages[path := f"/news/{number}{suffix}"] = served(release(title, text)) if suffix == ".pdf" else web
            paths.append(f'<li><a href="{path}">{title}</a></li>')
        clock.seconds += 600
        articles = await collected({"/": page("".join(paths))}, rules=rules, recheck=())
        record = store.sites.get("daily")
        assert (len(articles), record.health.troubles, record.learnt) == (len(paths), (), ())
    assert all(host.paths.count(path) == 1 for path in host.pages if path.startswith("/news/"))


@pytest.mark.parametrize(
    "attachment",
    ['<p><a href="/a.pdf">Download (PDF, 40 KB)</a></p>', '<embed src="/a.pdf">', '<iframe src="/v?file=%2Fa.pdf">'],
)
async def test_a_page_with_only_a_headline_is_read_from_its_pdf(collected, clock, attachment):
    pages = {"/": page(f'<a href="/news/55501">{TITLE}</a>'), "/a.pdf": served(FILE)}
    pages["/news/55501"] = Answer(
        page(f"<main><h1>{TITLE}</h1>{attachment}</main>", title=TITLE), headers={"ETag": '"1"'}
    )
    (article,) = await collected(pages)
    assert article.url.endswith("/news/55501") and (article.title, article.body) == (TITLE, BODY)
    clock.seconds += 7200
    (article,) = await collected({"/a.pdf": served(release(TITLE, TEXT[:3]))})
    assert article.revision == 2


async def test_the_attachment_of_a_story_is_not_fetched(collected, host):
    whole = story(body=as_html(TEXT[:2]) + '<p><a href="/a.pdf">Download the report</a></p>')
    await collected({"/": page(f'<a href="/news/55501">{TITLE}</a>'), "/news/55501": whole})
    assert "/news/55501" in host.paths and "/a.pdf" not in host.paths


async def test_a_feed_dates_a_pdf_that_a_page_has_linked_first(collected, clock):
    dated = feed("/a.pdf").replace("</item>", f"<pubDate>{clock.now().isoformat()}</pubDate></item>")
    front = listing("/a.pdf").replace(
        "</head>", '<link rel="alternate" type="application/rss+xml" href="/feed"></head>'
    )
    (article,) = await collected({"/": front, "/feed": dated, "/a.pdf": served(FILE)})
    assert article.sources["published"] == "feed"
