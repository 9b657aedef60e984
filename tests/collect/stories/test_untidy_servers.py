import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl.http._untidy_heads import tidy_head

from support.paper import page, story
from support.web import Answer

PATH, STORY = "/news/55501", story().encode()
LENGTH, CHUNKS = b"Content-Length: %d\r\n" % len(STORY), b"%x\r\n%s\r\n0\r\n\r\n" % (len(STORY), STORY)


@pytest.fixture
def serving(host, one_round):
    async def run(answer):
        host.pages |= {"/": page(f'<a href="{PATH}">Ferry</a>'), PATH: answer}
        return await one_round(host.url + "/", timeout=5)

    return run


def raw(headers, body):
    return lambda asked: iter([b"HTTP/1.1 200 OK\r\n", headers + b"\r", b"\n" + body])


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        (b"X Powered By: a script\r\nExpires : 0\r\n", STORY),
        (b"private, max-age=0\r\n", STORY),
        (LENGTH * 2, STORY),
        (b"Content-Length: 5\r\nTransfer-Encoding: chunked\r\n", CHUNKS),
    ],
    ids=["spaces", "no colon", "one length twice", "a length and chunks"],
)
async def test_a_head_that_browsers_accept_is_accepted(serving, stored, headers, body):
    await serving(raw(headers, body))
    assert stored() == [PATH]


@pytest.mark.parametrize(
    ("headers", "body"),
    [(LENGTH * 2, STORY[:-1]), (LENGTH + b"Content-Length: 5\r\n", STORY)],
    ids=["cut", "two lengths"],
)
async def test_tidying_makes_no_doubtful_body_whole(serving, stored, headers, body):
    assert (await serving(raw(headers, body))).counts["broken_response"] == 1 and not stored()


@pytest.mark.parametrize("kind", ["text/html, text/html", "text/html charset=utf-8", "charset=utf-8"])
async def test_a_misspelt_content_type_is_understood(serving, stored, kind):
    await serving(Answer(STORY, headers={"Content-Type": kind}))
    assert stored() == [PATH]


@given(st.text("a: \t\r\n\0", max_size=30))
def test_a_tidied_head_has_nothing_but_headers(lines):
    _, *fields = tidy_head(b"HTTP/1.1 200 OK\r\n" + lines.encode()).split(b"\r\n")
    assert all(set(field.partition(b": ")[0]) == set(b"a") and b"\0" not in field for field in fields)
