"""What a rendered page holds, when it is done, and where it goes on to."""

import asyncio
import pickle
import time

import pytest

from newsbeat.crawl import Failure

from support.apps import STORY, TEXT, app, javascript, plain, shown
from support.web import Answer, moved

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_result_is_utf_8_with_the_document_s_headers_and_its_route(render, host):
    headers = {"Content-Type": "text/html; charset=windows-1251", "ETag": '"1"', "X-Robots-Tag": "noarchive"}
    markup = "<meta charset=windows-1251>" + app("show('<h1>Паром \\ud800' + location.hash + '</h1>'); alert(1)")
    host.pages["/"] = Answer((markup + "<noscript>Turn on JavaScript</noscript>").encode("cp1251"), headers=headers)
    page = await render(host.url + "/#/story/7")
    assert (page.url, page.rendered, page.private) == (host.url + "/#/story/7", True, True)
    assert "Паром \ufffd#/story/7".encode() in page.body and b"Turn on" not in page.body and b"1251" not in page.body
    assert "ETag" not in page.headers and page.directives == {"noarchive"} and host.paths.count("/") == 1
    assert pickle.loads(pickle.dumps(page)).original.body.startswith(markup.encode("cp1251"))


async def test_shadow_roots_are_read_as_they_are_shown(render, host):
    host.pages["/"] = app("""
        customElements.define("news-story", class extends HTMLElement { connectedCallback() {
          this.attachShadow({mode: "open"}).innerHTML =
            "<h1><slot name=title></slot></h1><p>one <slot></slot></p><slot name=none>three</slot>" } });
        show("<news-story>two<b slot=title>Ferry</b><i slot=unused>hidden</i></news-story>" +
             "<form><input name=childNodes><input name=appendChild></form>");
        Array.prototype.push = JSON.stringify = null""")
    assert '<news-story><h1><b slot="title">Ferry</b></h1><p>one two</p>three</' in (await render(host.url)).text


async def test_late_text_is_waited_for(render, host):
    def slow(asked):
        time.sleep(3.5)
        return plain(STORY)

    teaser = "<h1>Ferry</h1><p>" + "A teaser that comes with the page. " * 5
    host.pages = {
        "/timer": app("setTimeout(show, 3500)"),
        "/api": app("fetch('/slow').then(reply => reply.text()).then(show)", teaser),
        "/steps": app("const step = n => n ? fetch('/step/' + n).then(() => step(n - 1)) : show(); step(6)", teaser),
        "/interval": app("const id = setInterval(() => { clearInterval(id); show() }, 1200)", teaser),
        "/slow": slow,
    }
    pages = await asyncio.gather(*(render(host.url + path) for path in ("/timer", "/api", "/steps", "/interval")))
    assert [TEXT in shown(page) for page in pages] == [True] * 4


async def test_polling_clocks_and_animations_hold_no_page(render, host):
    host.pages["/"] = app("""show();
        const clock = document.body.appendChild(document.createElement("p"));
        setInterval(() => { clock.textContent = Date.now(); fetch("/poll?at=" + Date.now()) }, 100);
        (function again() { setTimeout(again, 50) })();
        (function draw() { clock.style.opacity = Math.random(); requestAnimationFrame(draw) })()""")
    assert TEXT in shown(await render(host.url, timeout=100))
    assert len(host.paths) < 30


async def test_a_page_that_is_drawn_too_large_is_refused(render, host):
    host.pages["/"] = app("show('<p>é'.repeat(20000))")
    assert (await render(host.url, max_size=170_000)).kind is Failure.TOO_LARGE


async def test_a_navigation_is_a_redirect_under_robots_scope_and_pace(render, host, new_host):
    other = new_host()
    host.pages = {
        "/robots.txt": plain("User-agent: *\nDisallow: /no"),
        "/old": app("location = ['', 'hop?id=7&at=' + Date.now()].join('/').slice(0, 9) + '#/story'"),
        "/hop?id=7": moved("/new"),
        "/new": app("history.replaceState(0, '', '/ferry' + location.hash); show()"),
        "/forbidden": app("location = '/no'"),
        "/away": app(f"location = '{other.url}/'"),
    }
    page = await render(host.url + "/old", crawl_delay=0.3)
    assert page.url == host.url + "/ferry#/story" and TEXT in shown(page) and min(host.gaps) >= 0.3
    paths = ("/forbidden", "/away")
    errors = await asyncio.gather(*(render(host.url + path, lambda url: url.startswith(host.url)) for path in paths))
    assert [each.kind for each in errors] == [Failure.DISALLOWED, Failure.OUT_OF_SCOPE]
    assert "/no" not in host.paths and not other.asked


async def test_a_whole_story_that_reloads_or_offers_a_file_stays(render, host):
    host.pages["/"] = app(f"show({STORY * 2!r}); location.reload(); setTimeout(() => location = '/all.zip', 300)")
    assert TEXT in shown(await render(host.url))
    assert host.paths == ["/robots.txt", "/"]


CHECKS = {
    "cookie": "document.cookie = 'pass=' + 6 * 7; location.reload()",
    "form": "show('<form method=post><input name=pass value=42></form>'); document.forms[0].submit()",
    "work": "location = '/verify?nonce=' + 6007 * 7001",
    "round-trip": "location = '/verify/' + 6 * 7",
    "posted": "fetch('/verify', {method: 'POST', body: 42}).then(() => location = location.href)",
    "known": "window._cf_chl_opt = {}; fetch('/verify')",
    "worded": "show('<h1>Checking your browser before you go on</h1>')",
}


async def test_a_check_for_robots_is_not_passed(render, host):
    def answer(asked):
        name = asked.path.removeprefix("/")
        if name.startswith("verify"):
            return moved("/round-trip", **{"Set-Cookie": "pass=42; Path=/"}) if asked.method == "GET" else passed
        return STORY if "pass=42" in asked.headers.get("cookie", "") or asked.body else Answer(app(CHECKS[name]), 202)

    passed = plain("", **{"Set-Cookie": "pass=42; Path=/"})
    host.pages["/robots.txt"], host.otherwise = plain(""), answer
    errors = await asyncio.gather(*(render(f"{host.url}/{name}") for name in CHECKS))
    assert [getattr(each, "kind", each) for each in errors] == [Failure.CHALLENGE] * len(CHECKS)
    assert (await render(host.url + "/cookie", browser="never")).status == 202
    assert not [each for each in host.asked if "cookie" in each.headers or "nonce" in each.path]


async def test_a_page_cannot_fetch_itself_with_a_cookie_that_it_worked_out(render, host):
    script = "document.cookie = 'pass=42'; fetch(location).then(() => show('<h1>Asked</h1>'))"
    host.pages["/"] = app(script)
    assert shown(await render(host.url)) == "Asked"
    assert host.paths.count("/") == 2 and "cookie" not in host.asked[-1].headers


async def test_a_page_fetches_itself_with_the_cookies_that_its_server_set(render, host):
    host.pages["/in"] = moved("/", **{"Set-Cookie": "session=1"})
    host.pages["/"] = app("document.cookie = 'pass=42'; fetch(location).then(() => show('<h1>Asked</h1>'))")
    assert shown(await render(host.url + "/in")) == "Asked"
    assert host.paths.count("/") == 2 and host.asked[-1].headers["cookie"] == "session=1"


async def test_auto_renders_shells_alone_and_reads_a_plain_redirect(render, host):
    host.pages = {
        "/stub": "<script>location.replace('/plain')</script>",
        "/plain": STORY + "<script src=/unused.js></script>",
        "/shell": "<div id=root></div><script src=/app.js></script>",
        "/app.js": javascript(f"root.innerHTML = {STORY!r}"),
    }
    as_sent, drawn = [await render(host.url + path, browser="auto") for path in ("/stub", "/shell")]
    assert (as_sent.url, as_sent.rendered, drawn.rendered) == (host.url + "/plain", False, True)
    assert TEXT in shown(drawn) and "/unused.js" not in host.paths
