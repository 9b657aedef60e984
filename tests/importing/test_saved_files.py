import os
import plistlib
from datetime import UTC, datetime

import pytest

from support.warcs import HOST, page, paragraphs, response, url

MODIFIED = datetime(2023, 5, 6, 7, 8, tzinfo=UTC)
SINGLE_FILE = (
    f"<!--\n Page saved with SingleFile \n url: {url(0)} \n saved date: Mon Mar 04 2024 13:00:00 GMT+0100 (CET)\n-->"
)
MHTML = (
    f"From: <Saved by Blink>\r\nSnapshot-Content-Location: {url(0)}\r\nDate: Mon, 4 Mar 2024 12:00:00 -0000\r\n"
    'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n'
)
RESOURCE = {"WebResourceURL": url(0), "WebResourceMIMEType": "text/html", "WebResourceData": page(0)}
NOTED = datetime(2024, 3, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "data", "time"),
    [
        ("a.html", f"<!-- saved from url=(0040){url(0)} -->\n".encode() + page(0), MODIFIED),
        ("a.html", SINGLE_FILE.encode() + page(0), NOTED),
        ("a", page(0, head=f"<link href='{url(0)}' rel=canonical>"), MODIFIED),
        (
            "a.htm",
            page(0, head=f'<link rel="canonical" href="{HOST}/"><meta property="og:url" content="{url(0)}">'),
            MODIFIED,
        ),
        ("a.mhtml", MHTML.encode() + page(0) + b"\r\n--b--\r\n", NOTED),
        ("a.webarchive", plistlib.dumps({"WebMainResource": RESOURCE}, fmt=plistlib.FMT_BINARY), MODIFIED),
        (
            "a.html",
            f"<!-- saved from url=(0040)https://old.example/web/20240304120000/{url(0)} -->".encode() + page(0),
            NOTED,
        ),
        ("www.harbour-post.example/news/10000", page(0), MODIFIED),
        ("www.harbour-post.example/news/10000.html", page(0, head=f'<link rel="canonical" href="{url(0)}">'), MODIFIED),
    ],
)
async def test_a_saved_page_has_its_address_and_time(importer, name, data, time):
    os.utime(file := importer.file(data, name), (MODIFIED.timestamp(),) * 2)
    assert await importer(importer.folder / "given") == {"new": 1}
    assert [(each.url, each.fetched) for each in importer.articles] == [(url(0), time)]
    file.touch()
    assert await importer(file) == {"imported_before": 1}


async def test_a_folder_gives_its_pages_and_causes_no_request(importer, host):
    importer.file(page(0), "Ferry.html")
    importer.file(page(1), "Ferry_files/frame.html")
    importer.file(page(2), "more/Ferry.html")
    importer.file(url(0, host.url).encode(), "list.txt")
    importer.file(b'document.write("<div><p>text</p></div>")', "code.js")
    assert await importer(importer.folder / "given") == {"new": 2, "not_html": 2}
    assert importer.texts == [paragraphs(0), paragraphs(2)] and not host.asked
    assert {each.site for each in importer.articles} == {"saved.invalid"}


async def test_a_named_file_is_vouched_for_and_one_in_a_folder_is_not(importer):
    file = importer.file(f"<!-- saved from url=(0040){HOST}/tag/boats -->".encode() + page(0), "boats.html")
    assert await importer(file.parent) == {"listing_link": 1}
    assert await importer(file, site="clippings") == {"new": 1} and importer.articles[0].site == "clippings"


async def test_the_key_of_a_gift_link_is_not_in_the_record(importer):
    importer.site("post", HOST)
    await importer(response(f"{url(0)}?access_token=Zq81LmT0pXw7Vb32", page(0)))
    assert importer.articles[0].url == url(0)


@pytest.mark.parametrize(
    ("data", "words"), [(b"", "empty"), (b"\x89PNG\r\n", "neither WARC"), (b"Dear Sir", "no address")]
)
async def test_a_file_of_another_kind_is_named_and_the_rest_is_imported(importer, data, words):
    assert await importer(data, page(0)) == {"new": 1}
    assert importer.tally.mistakes == 1 and words in importer.said[0] and "0.bin" in importer.said[0]
