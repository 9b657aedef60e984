import threading

import pytest

from newsbeat.markup import parse
from newsbeat.runtime.quarantine import Quarantine


def thread_that_parses(html):
    parse(html)
    return threading.current_thread()


@pytest.mark.parametrize(("tags", "on_the_loop"), [(100, True), (25_000, False)])
async def test_the_loop_does_not_wait_for_a_page_that_fails_the_precheck(tags, on_the_loop):
    html = b"<br>" * tags
    thread = await Quarantine(None).read("https://daily.example/", len(html), thread_that_parses, html)
    assert (thread is threading.current_thread()) == on_the_loop
