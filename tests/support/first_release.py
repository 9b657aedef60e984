"""Stands in for the first release's extractor and slimmer, and gives pages that those read only in part."""

import json
from contextlib import contextmanager

import pytest

from newsbeat.extraction import _reading, _slim
from newsbeat.extraction._boilerplate import passages_of

from support.paper import as_html, story


@contextmanager
def first_release(**readers):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_reading, "EXTRACTOR_VERSION", None)
        patch.setattr(_reading, "SLIMMER_VERSION", 1)
        patch.setattr(_reading, "assembled", lambda tree, max_size: tree)
        patch.setattr(_reading, "rest_of_story", lambda document: None)
        patch.setattr(_reading, "passages_of", lambda paragraphs, headings=(), *_: passages_of(paragraphs, headings))
        patch.setattr(_slim, "fuller_story", lambda tree, scripts: None)
        for name, reader in readers.items():
            patch.setitem(_reading.READERS, name, reader)
        yield


def plain(texts, **parts):
    return story(body=as_html(texts), **parts)


def streamed(texts, **parts):
    waiting = '<!--$?--><template id="B:0"></template><p>Please hold on while we fetch the rest of it.</p><!--/$-->'
    late = f'<div hidden id="S:0">{as_html(texts[6:])}</div><script>$RC("B:0","S:0")</script>'
    return story(body=as_html(texts[:6]) + waiting, after=late, **parts)


def shadowed(texts, **parts):
    rest = f'<x-rest><template shadowrootmode="open">{as_html(texts[6:])}</template></x-rest>'
    return story(body=as_html(texts[:6]) + rest, **parts)


def halved(texts, **parts):
    return story(
        body=as_html(texts[:6]), after=f"<script>data = {json.dumps({'body': as_html(texts)})}</script>", **parts
    )
