import gzip
import io
import random
import tracemalloc
import zipfile
import zlib
from datetime import UTC, datetime

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.importing.warc.records import read_warc
from newsbeat.importing.warc.streams import Stream

from support.warcs import HOST, day, http, packed, page, paragraphs, record, response, story, url

THREE = [story(number) for number in range(3)]
TEXTS = [paragraphs(number) for number in range(3)]


def read(data, limit=10_000_000):
    problems = []
    return list(read_warc(Stream(io.BytesIO(data)), limit, datetime.now(UTC), problems.append)), problems


def bodies(data):
    return [each.body for each in read(data)[0] if not each.refusal]


def chunked(body):
    pieces = (body[at : at + 100] for at in range(0, len(body), 100))
    return b"".join(b"%x;note=1\r\n%b\r\n" % (len(each), each) for each in pieces) + b"0\r\n\r\n"


def zipped(files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def wacz(records):
    indexes = {"datapackage.json": "{}", "pages/pages.jsonl": "{}", "indexes/index.cdx.gz": gzip.compress(b"x")}
    return zipped({"archive/rec-1.warc.gz": packed(records), **indexes})


def with_dictionary(records):
    words = zstandard.train_dictionary(4000, [story(number) for number in range(100)])
    frame, packer = zstandard.compress(words.as_bytes()), zstandard.ZstdCompressor(dict_data=words)
    return b"\x5d\x2a\x4d\x18" + len(frame).to_bytes(4, "little") + frame + b"".join(map(packer.compress, records))


@pytest.mark.parametrize(
    "pack",
    [
        b"".join,
        packed,
        lambda records: gzip.compress(b"".join(records)),
        lambda records: b"".join(map(zstandard.compress, records)),
        with_dictionary,
        wacz,
        lambda records: zipped({"datapackage.json": "{}", "a.wacz": wacz(records[:1]), "b.wacz": wacz(records[1:])}),
        lambda records: zipped({"crawl.warc": b"".join(records)}, zipfile.ZIP_DEFLATED),
    ],
)
async def test_an_archive_is_told_by_its_content(importer, pack):
    assert await importer(pack(THREE)) == {"new": 3}
    assert importer.texts == TEXTS and not importer.said
    assert {(each.site, each.imported, each.fetched.day, each.first_seen.day) for each in importer.articles} == {
        ("harbour-post.example", "story", 4, 4)
    }


@pytest.mark.parametrize(
    ("encode", "headers"),
    [
        (chunked, {"Transfer_Encoding": "chunked"}),
        (lambda body: chunked(gzip.compress(body)), {"Transfer_Encoding": "chunked", "Content_Encoding": "gzip"}),
        (brotli.compress, {"Content_Encoding": "br"}),
        (zstandard.compress, {"Content_Encoding": "zstd"}),
        (zlib.compress, {"Content_Encoding": "deflate"}),
        (bytes, {"Transfer_Encoding": "chunked", "Content_Encoding": "br"}),
        (bytes, {"X_Crawler_Content_Encoding": "gzip", "X_Crawler_Content_Length": 17}),
        (lambda body: body.decode().encode("utf-16"), {"Content_Type": "text/html; charset=utf-16"}),
    ],
)
async def test_a_payload_is_decoded_unless_it_has_been(importer, encode, headers):
    await importer(response(url(0), encode(page(0)), **headers))
    assert importer.texts == TEXTS[:1] and not importer.articles[0].partial


async def test_every_capture_is_counted_under_a_reason(importer):
    outcomes = await importer(
        packed(
            [
                record("warcinfo", "", b"software: wget"),
                record("request", f"<{url(0)}>", b"GET / HTTP/1.1\r\n\r\n"),
                record("response", f"<{url(0)}>", http(page(0)), version="1.0"),
                record("resource", url(1), page(1), Content_Type="text/html"),
                record("response", url(5), http(b"<div id=app></div>"), Newsbeat_Followed_By="conversion"),
                record("conversion", url(5), page(5), Content_Type="text/html"),
                record("resource", f"urn:pageinfo:{url(1)}", b"{}"),
                response(f"{HOST}/?p=1", b"", status=301, Location="/news/10000"),
                response(url(2), page(2), status=404),
                response(f"{HOST}/logo", b"\x89PNG", Content_Type="image/png"),
                response(f"{HOST}/", page(3)),
                response(f"{HOST}/login", page(4)),
            ]
        )
    )
    assert outcomes == {"new": 3, "redirect": 1, "http_404": 1, "not_html": 1, "listing_link": 1, "standing_link": 1}


async def test_a_truncated_record_is_partial_until_a_whole_one_comes(importer):
    cut = record("response", url(0), http(page(0)[:-150]), day(5), WARC_Truncated="length")
    await importer(cut)
    assert importer.articles[0].partial
    assert await importer(story(0, day(4))) == {"completed": 1}
    assert importer.history() == [(4, TEXTS[0])] and not importer.articles[0].partial


@pytest.mark.parametrize("pack", [b"".join, packed, lambda records: gzip.compress(b"".join(records))])
async def test_a_cut_file_gives_what_it_holds_and_names_the_place(importer, pack):
    await importer(pack(THREE)[:-150])
    assert importer.texts == TEXTS[:2] and importer.tally.failures == 1
    assert "record 3, at byte" in importer.said[0] and "ends early" in importer.said[0]


async def test_a_cut_wacz_gives_its_records(importer):
    await importer(wacz(THREE)[:-60])
    assert importer.texts == TEXTS and "cut or damaged" in importer.said[0]


@pytest.mark.parametrize("pack", [b"".join, packed])
def test_records_that_were_appended_after_a_cut_one_are_found(pack):
    data = pack(THREE[:1]) + pack(THREE[1:2])[:-200] + pack([story(number) for number in range(2, 6)])
    assert bodies(data) == [page(number) for number in (0, 2, 3, 4, 5)]
    (problem,) = read(data)[1]
    assert f"at byte {len(pack(THREE[:1])):,}: " in problem


@given(st.integers(0, 10**6), st.integers(1, 255))
def test_a_wrong_byte_costs_one_gzipped_record_at_most_and_changes_none(place, change):
    data = bytearray(packed(story(number) for number in range(5)))
    data[4 + place % (len(data) - 4)] ^= change
    found = bodies(bytes(data))
    assert len(found) >= 4 and set(found) <= {page(number) for number in range(5)}
    assert len(found) == 5 or read(bytes(data))[1]


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 50), st.binary(max_size=20)), max_size=4))
def test_no_damage_to_a_plain_file_raises(edits):
    data = b"".join(THREE)
    for place, gone, put in edits:
        data = data[: (at := place % len(data))] + put + data[at + gone :]
    assert len(read(data)[0]) <= 3


def test_large_records_are_read_whole_across_the_buffers():
    large = [random.Random(size).randbytes(size) + bytes(size) for size in (1, 16_000, 131_000, 700_000)]
    records = [response(url(0), each) for each in large]
    assert bodies(packed(records)) == bodies(gzip.compress(b"".join(records))) == bodies(b"".join(records)) == large


async def test_bombs_are_refused_in_little_memory(importer):
    huge = bytes(60_000_000)
    records = [response(url(5), huge), response(url(6), gzip.compress(huge, 1), Content_Encoding="gzip"), *THREE]
    file = importer.file(b"".join(gzip.compress(each, 1) for each in [*records, b"WARC/1.1\r\nName: " + huge]))
    del huge, records
    tracemalloc.start()
    outcomes = await importer(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert outcomes == {"too_large": 2, "new": 3} and peak < 40_000_000
    assert "record 6" in importer.said[0]
