"""Pages whose text comes through a worker, needs a session, or lies behind a check."""

import json

import pytest
from aiohttp import web

from newsbeat.crawl import Credentials, Failure, FormLogin

from support.apps import STORY, TEXT, app, javascript, plain, shown
from support.web import Answer, moved

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize("kind", ["classic", "module", "blob"])
async def test_text_may_come_by_a_worker_s_websocket(render, host, kind):
    async def answer(request):
        heard.append(request.path)
        if request.path == "/robots.txt":
            return web.Response(text="User-agent: *\nDisallow: /no")
        await (connection := web.WebSocketResponse()).prepare(request)
        async for _ in connection:
            await connection.send_str(STORY)
        return connection

    heard, runner = [], web.ServerRunner(web.Server(answer), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url = "ws://{}:{}".format(*runner.addresses[0])
    code = f"""new WebSocket("{url}/no"); const socket = new WebSocket("{url}/live");
        socket.onopen = () => socket.send("7"); socket.addEventListener("message", event => postMessage(event.data))"""
    given = f"URL.createObjectURL(new Blob([{json.dumps(code)}]))" if kind == "blob" else f"'w.js', {{type: '{kind}'}}"
    host.pages = {"/": app(f"new Worker({given}).onmessage = event => show(event.data)"), "/w.js": javascript(code)}
    try:
        assert TEXT in shown(await render(host.url))
    finally:
        await runner.cleanup()
    assert heard == ["/robots.txt", "/live"]


async def test_text_may_come_by_a_shared_worker(render, host):
    code = "onconnect = async event => event.ports[0].postMessage(await (await fetch('data')).text())"
    host.pages = {
        "/": app("new SharedWorker('/js/w.js', 'news').port.onmessage = event => show(event.data)"),
        "/js/w.js": javascript(code),
        "/js/data": plain(STORY),
    }
    assert TEXT in shown(await render(host.url))


@pytest.mark.parametrize(
    ("refusal", "reaction"),
    [
        (plain("", 401), "show('<h1>Please sign in</h1>')"),
        (plain("", 401), "location = '/welcome'"),
        (moved("/login?next=api"), "show('<h1>Please sign in</h1>')"),
    ],
)
async def test_a_session_that_only_the_data_shows_to_have_expired_is_renewed(render, host, refusal, reaction):
    def login(asked):
        if asked.method == "GET":
            return "<form method=post><input type=password name=secret></form>"
        logins.append(asked)
        return Answer("Welcome", headers={"Set-Cookie": f"session={len(logins)}"})

    logins = []
    script = (
        f"fetch('/api').then(reply => reply.ok ? reply.text().then(show) : Promise.reject()).catch(() => {reaction})"
    )
    host.pages = {
        "/": app(script),
        "/login": login,
        "/api": lambda asked: plain(STORY) if asked.headers.get("cookie") == "session=2" else refusal,
    }
    secrets = Credentials(host.url, login=FormLogin(host.url + "/login", {"secret": "sesame"}))
    assert TEXT in shown(await render(host.url, credentials=[secrets]))
    assert len(logins) == 2


async def test_a_check_gets_no_answer_by_fetch(render, host):
    script = "fetch('/_challenge/verify', {method: 'POST', body: 6 * 7}).then(() => show())"
    host.pages = {
        "/": app(script, "<h1>One moment</h1>"),
        "/story": app("fetch('/api/the-bot-check-that-failed').then(() => show())"),
    }
    assert (await render(host.url)).kind is Failure.CHALLENGE
    assert "/_challenge/verify" not in host.paths
    assert TEXT in shown(await render(host.url + "/story"))
