import asyncio
import logging

import pytest

from newsbeat.crawl import Crawler, Extender, Failure, Options, Response

from support.crawling import Notes
from support.web import Answer, linking

PAGELESS = ["start", "disallowed", "error", "end"]
HOOKS = [name for name in vars(Extender) if not name.startswith("_")]


def asynchronous(hook):
    async def later(*arguments):
        await asyncio.sleep(0)
        return hook(*arguments)

    return later


@pytest.fixture(params=[lambda hook: hook, asynchronous], ids=["plain", "async"])
def style(request):
    return request.param


def test_every_hook_is_called_in_its_order(host, new_crawler, style):
    host.pages = {"/robots.txt": "User-agent: *\nDisallow: /no", "/": linking("/no", "/gone")}
    extender, calls = Extender(), []

    def noting(name):
        return style(lambda *arguments: calls.append(name) or getattr(Extender, name)(extender, *arguments))

    vars(extender).update({name: noting(name) for name in HOOKS})
    new_crawler(extender, head_before_get=True).run(host.url)
    assert " ".join(calls) == (
        "start filter enqueued enqueued request_robots compute_delay fetch fetched_robots "
        "compute_delay fetch request_get compute_delay fetch visit filter enqueued filter enqueued visited "
        "disallowed compute_delay fetch request_get end"
    )


@pytest.mark.parametrize(
    "name",
    [name for name in HOOKS if name not in PAGELESS],
)
@pytest.mark.parametrize("raised", [KeyError("hunter2"), asyncio.CancelledError()], ids=["error", "cancelled"])
def test_a_hook_that_raises_costs_only_its_page(host, new_host, crawl, style, name, raised):
    other = new_host()
    host.pages = other.pages = {"/": "page"}

    def hook(*arguments):
        if getattr(arguments[0], "url", arguments[0]) in (host.name, host.url + "/") or (
            "robots" in name and arguments[0].url.startswith(host.url)
        ):
            raise raised
        return getattr(Extender, name)(None, *arguments)

    notes = crawl([host.url, other.url], Notes(**{name: style(hook)}), head_before_get=True)
    (error,) = notes.errors
    assert (error.kind, error.cause, error.ctx.url) == (Failure.HOOK, raised, host.url + "/")
    assert name in str(error) and "hunter2" not in str(error)
    assert other.url + "/" in notes.urls and notes.report.reason == "done"


@pytest.mark.parametrize("name", PAGELESS)
def test_a_hook_that_raises_with_no_page_at_stake_costs_nothing(host, new_crawler, style, name, caplog):
    host.pages = {"/robots.txt": "User-agent: *\nDisallow: /no", "/": linking("/no", "/gone", "/a"), "/a": "page"}
    notes = Notes(**{name: style(lambda *_: 1 / 0)})
    assert new_crawler(notes).run(host.url).reason == "done"
    assert notes.paths == ["/", "/a"]
    assert f"the {name} hook raised ZeroDivisionError" in f"{notes.errors} {caplog.text}"


def failing_generator(*_):
    yield from ()
    raise KeyError


def setting(**values):
    return lambda ctx, seen: [setattr(ctx, name, value) for name, value in values.items()]


@pytest.mark.parametrize(
    ("name", "hook"),
    [
        ("start", lambda seeds: 7),
        ("start", failing_generator),
        ("filter", setting(priority="high")),
        ("filter", setting(priority=float("nan"))),
        ("filter", setting(priority=2**70)),
        ("filter", setting(state=object())),
        ("filter", setting(text=object())),
        ("filter", setting(depth=None)),
        ("request_robots", lambda ctx, agent: 7),
        ("compute_delay", lambda host, info: None),
        ("compute_delay", lambda host, info: float("inf")),
        ("fetch", lambda ctx, method: "page"),
        ("fetch", lambda ctx, method: Response("200")),
        ("fetch", lambda ctx, method: Response(body=None)),
        ("visit", lambda ctx, page: False),
        ("visit", failing_generator),
        ("visit", lambda ctx, page: setattr(ctx, "depth", "deep") or "/next"),
    ],
)
def test_nonsense_from_a_hook_is_an_error_and_no_crash(host, crawl, tmp_path, name, hook):
    host.pages["/"] = "page"
    notes = crawl(host.url, Notes(**{name: hook}), state_dir=tmp_path)
    assert [error.kind in (Failure.HOOK, Failure.UNEXPECTED) for error in notes.errors] == [True]
    assert notes.report.reason == "done"


def test_without_an_error_hook_a_mistake_is_logged_with_its_traceback(host, new_crawler, caplog):
    class Clumsy(Extender):
        def filter(self, ctx, seen):
            return 1 / 0

    new_crawler(Clumsy()).run(host.url)
    assert [(record.levelno, record.exc_info[0]) for record in caplog.records] == [(logging.ERROR, ZeroDivisionError)]


@pytest.mark.parametrize(
    "choose",
    [
        lambda page: "b",
        lambda page: ["/b", "mailto:x", None],
        lambda page: {"/b": 1},
        lambda page: page.links[1],
        lambda page: (link for link in page.links if link.text == "to /b"),
    ],
)
def test_visit_chooses_the_links_in_any_form(host, crawl, choose):
    host.pages = {"/": linking("/a", "/b"), "/b": "page"}
    notes = crawl(host.url, Notes(visit=lambda ctx, page: [] if ctx.depth else choose(page), visited=lambda *_: None))
    assert (notes.paths, notes.errors) == (["/", "/b"], [])


def test_start_replaces_the_seeds(host, crawl, style):
    crawl(host.url + "/a", Notes(start=style(lambda seeds: [seeds + "b"])))
    assert host.paths == ["/robots.txt", "/ab"]


def test_a_link_carries_its_state_source_text_and_tag(host, crawl):
    host.pages = {"/": linking("/a"), "/a": "page", "/b": "page"}
    token = object()
    notes = crawl({host.url: token}, Notes(visit=lambda ctx, page: {"/b": [1]} if ctx.depth else None))
    assert [(ctx.state, ctx.source_url, ctx.depth, ctx.text, ctx.tag) for ctx in notes.contexts] == [
        (token, None, 0, "", None),
        (None, host.url + "/", 1, "to /a", "a"),
        ([1], host.url + "/a", 2, "", None),
    ]


def test_higher_priority_goes_first_and_equals_keep_their_order(host, crawl):
    host.pages["/"] = linking("/a1", "/b5", "/c1", "/d9")

    def rank(ctx, seen):
        ctx.priority = int(ctx.url[-1]) if ctx.depth else 0
        return not seen

    crawl(host.url, Notes(filter=rank))
    assert host.paths[2:] == ["/d9", "/b5", "/a1", "/c1"]


def test_filter_may_accept_a_page_again(host, crawl):
    host.pages["/"] = linking("/")
    assert crawl(host.url, Notes(filter=lambda ctx, seen: ctx.depth < 3)).paths == ["/"] * 3


def test_head_can_be_asked_for_one_link_and_declining_is_no_error(host, crawl):
    host.pages = {"/": linking("/big", "/small"), "/big": Answer(status=405), "/small": "page"}

    def choose(ctx, seen):
        ctx.head_before_get = ctx.url.endswith("big")
        return not seen

    notes = crawl(host.url, Notes(filter=choose))
    assert [(asked.method, asked.path) for asked in host.asked[2:]] == [("HEAD", "/big"), ("GET", "/small")]
    assert (notes.errors, notes.report.counts["declined"]) == ([], 1)


def test_hooks_can_stand_in_for_robots_txt_and_the_network(host, crawl, style):
    cached = Response(200, {"Content-Type": "text/html", "X-Robots-Tag": 7}, linking("/a", "/no"))
    robots = style(lambda ctx, agent: b"User-agent: *\nDisallow: /no")
    notes = crawl(host.url, Notes(request_robots=robots, fetch=style(lambda ctx, method: cached)))
    assert (notes.paths, host.paths, notes.report.counts["disallowed"]) == (["/", "/a"], [], 1)


def test_compute_delay_sets_the_pace_and_knows_the_last_status(host, crawl, style):
    host.pages["/"] = linking("/a")
    crawl(host.url, Notes(compute_delay=style(lambda name, info: (info.last_status or 0) / 100)))
    assert host.gaps == pytest.approx([4.04, 2])


def test_arguments_in_the_wrong_place_are_explained():
    with pytest.raises(TypeError, match="options="):
        Crawler(Options())
    with pytest.raises(TypeError, match=r"Notes\(\)"):
        Crawler(Notes).run()
