"""Writes WARC files and the pages in them, byte by byte, so that a test can write them badly."""

import gzip
import random
from hashlib import sha1

HOST = "https://www.harbour-post.example"
_WORDS = [a + b + c for a in "bdfgklmnprst" for b in ("an", "el", "io", "ur") for c in "adekmost"]


def paragraphs(seed, count=4):
    words = random.Random(str(seed))
    return [f"The {' '.join(words.choices(_WORDS, k=30))} was agreed on the day." for _ in range(count)]


def title(number):
    return f"Council backs the {' '.join(random.Random(f't{number}').choices(_WORDS, k=4))} plan"


def url(number, host=HOST):
    return f"{host}/news/{10_000 + number}"


def page(number, text=None, *, head="", after="", when='<time datetime="2024-03-01T09:30Z">1 March 2024</time>'):
    body = "".join(f"<p>{each}</p>" for each in text or paragraphs(number))
    return (
        f"<!doctype html><html><head><title>{title(number)}</title>{head}</head><body><article><h1>{title(number)}</h1>"
        f'<p class="byline">By Wren Quill</p>{when}{body}{after}</article></body></html>'
    ).encode()


def day(number):
    return f"2024-03-{number:02}T12:00:00Z"


def record(kind, target, block, date=None, version="1.1", **fields):
    named = {"WARC-Type": kind, "WARC-Target-URI": target, "WARC-Date": date or day(4), "Content-Length": len(block)}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in (named | fields).items())
    return f"WARC/{version}\r\n{lines}\r\n".encode() + block + b"\r\n\r\n"


def http(body, status=200, **headers):
    lines = "".join(f"{n.replace('_', '-')}: {v}\r\n" for n, v in ({"Content_Type": "text/html"} | headers).items())
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode() + body


def response(target, body, date=None, status=200, **headers):
    return record("response", target, http(body, status, **headers), date, WARC_Payload_Digest=digest(body))


def revisit(target, body, date):
    return record("revisit", target, http(b""), date, WARC_Payload_Digest=digest(body))


def digest(body):
    return f"sha1:{sha1(body).hexdigest()}"


def story(number, date=None, text=None):
    return response(url(number), page(number, text), date)


def packed(records):
    return b"".join(gzip.compress(each, mtime=0) for each in records)
