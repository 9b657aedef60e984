import gzip
import json
import plistlib
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import UsageError
from newsbeat.importing.saved_page import read_saved_page

URL = "https://example.org/2019/03/ferry"
TEXT = "Die Fähre fährt nach einem langen Winter im Dock wieder zu den Inseln, teilte das Hafenamt mit. " * 4
PAGE = f"<html><article><h1>Die Fähre fährt</h1><p class=date>2 hours ago</p><p>{TEXT}</p></article>"


def mhtml(encoding="quoted-printable", charset="utf-8"):
    message = EmailMessage()
    message["Snapshot-Content-Location"], message["Date"] = URL, "Mon, 4 Mar 2019 12:00:00 -0000"
    message.set_content(PAGE, subtype="html", cte=encoding, charset=charset)
    message.add_related("<h1>A frame</h1>", subtype="html")
    return bytes(message)


WEB_ARCHIVE = plistlib.dumps(
    {"WebMainResource": {"WebResourceData": PAGE.encode(), "WebResourceMIMEType": "text/html", "WebResourceURL": URL}},
    fmt=plistlib.FMT_BINARY,
)
SAVED = [mhtml(), mhtml("base64", "latin-1"), gzip.compress(mhtml("8bit").replace(b"\n", b"\r\n")), WEB_ARCHIVE]


def test_extract_reads_mhtml_with_its_address_and_the_time_of_saving(newsbeat, tmp_path):
    (tmp_path / "page.mhtml").write_bytes(mhtml())
    article = json.loads(newsbeat("extract", "page.mhtml", "--json").stdout)
    assert (article["title"], article["body"], article["url"]) == ("Die Fähre fährt", TEXT.strip(), URL)
    assert article["published"] == "2019-03-04T10:00:00+00:00"


@pytest.mark.parametrize("data", SAVED, ids=range(len(SAVED)))
def test_each_form_gives_the_page_and_its_address(data):
    page = read_saved_page(data, "page")
    assert (page.utf8.decode().strip(), page.url) == (PAGE, URL)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"%PDF-1.7\n<p>", "a PDF file"),
        (b"PK\x03\x04", "office document"),
        (b"\x89PNG\r\n", "a picture"),
        (b"\x01\x00\x02<p>", "binary data"),
        (b'{"html": "<p>A</p>"}', "JSON"),
        (b"<rss><item><title>A</title></item></rss>", "a feed"),
        (b"The ferry returns", "text without HTML"),
        (b"", "empty"),
        (b"MIME-Version: 1.0\n\nHello", "no web page in it"),
        (WEB_ARCHIVE[:40], "damaged web archive"),
    ],
)
def test_another_kind_of_file_is_named(data, said):
    with pytest.raises(UsageError, match=said):
        read_saved_page(data, "page")


@given(st.sampled_from(SAVED), st.integers(0, 900), st.integers(0, 30), st.binary(max_size=4))
def test_a_damaged_file_gives_utf8_or_a_clear_error(data, at, length, junk):
    with suppress(UsageError):
        assert "\ud800" not in read_saved_page(data[:at] + junk + data[at + length :], "page").utf8.decode()
