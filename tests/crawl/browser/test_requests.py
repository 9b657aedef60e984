"""Each request of a page is the fetcher's, or goes nowhere."""

import asyncio
import socket
import ssl
import time
from contextlib import asynccontextmanager

import pytest
import trustme
from aiohttp import web

from newsbeat.crawl import Credentials, Failure, Options, Response
from newsbeat.crawl.browser import _traffic

from support.apps import STORY, TEXT, app, javascript, plain, shown
from support.web import Answer, in_turn, moved

pytestmark = pytest.mark.asyncio(loop_scope="module")

RULES = plain("User-agent: *\nDisallow: /no/")
# Asks for BASE + a name in each way that a page has.
EVERY_WAY = """
const worker = code => URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
const socket = `new WebSocket("${BASE.replace("http", "ws")}`;
const add = markup => document.body.insertAdjacentHTML("beforeend", markup);
for (const way of [
  () => fetch(BASE + "fetch"),
  () => fetch(BASE + "kept-alive", {keepalive: true}),
  () => { const request = new XMLHttpRequest(); request.open("GET", BASE + "xhr"); request.send() },
  () => import(BASE + "module"),
  () => new EventSource(BASE + "events"),
  () => eval(socket + 'socket")'),
  () => new Worker(worker(`fetch("${BASE}worker"); ${socket}worker-socket")`)),
  () => new SharedWorker(worker(`fetch("${BASE}shared-worker")`)),
  () => navigator.serviceWorker.register(BASE + "service-worker"),
  () => navigator.sendBeacon(BASE + "beacon"),
  () => open(BASE + "popup"),
  () => { add(`<a id=tab target=_blank href="${BASE}tab"></a>`); document.getElementById("tab").click() },
  () => { add(`<a id=file download href="${BASE}download"></a>`); document.getElementById("file").click() },
  () => add(`<iframe src="${BASE}frame"></iframe><object data="${BASE}object"></object>`),
  () => add(`<link rel=prefetch href="${BASE}prefetch"><link rel=stylesheet href="${BASE}style">`),
  () => add(`<img src="${BASE}picture"><video autoplay src="${BASE}film"></video>`),
  () => new FontFace("own", `url(${BASE}font)`).load(),
  () => document.head.append(Object.assign(document.createElement("script"), {
    type: "speculationrules", text: JSON.stringify({prerender: [{urls: [BASE + "prerender"]}]})})),
]) try { way()?.catch?.(() => {}) } catch {}
"""


def asking(*bases):
    return app("".join(f"{{const BASE = '{base}'; {EVERY_WAY}}}" for base in bases) + "setTimeout(show, 1000)")


def ways(host):
    return {path.rpartition("/")[2] for path in host.paths} - {"", "robots.txt"}


async def test_robots_txt_and_our_name_hold_for_every_way_of_asking(render, host, new_host):
    other = new_host()
    host.pages = {"/robots.txt": RULES, "/": asking(f"{host.url}/no/", f"{host.url}/yes/", f"{other.url}/no/")}
    other.pages = {"/robots.txt": RULES}
    assert TEXT in shown(await render(host.url, user_agent="DeskBot/1.0"))
    assert other.paths == ["/robots.txt"] and not [path for path in host.paths if path.startswith("/no/")]
    assert ways(host) >= {"fetch", "xhr", "module", "events", "socket", "worker", "frame", "style"}
    assert not ways(host) & {"picture", "film", "font", "download", "beacon", "popup", "tab", "prefetch", "prerender"}
    assert {each.headers["user-agent"] for each in host.asked} == {"DeskBot/1.0"}
    assert not [name for each in host.asked for name in each.headers if name.startswith("sec-ch-")]


async def test_a_frame_of_another_site_and_each_hop_of_a_redirect_obey_too(render, host, new_host):
    other = new_host()
    other.pages = {"/robots.txt": RULES, "/frame": asking(f"{other.url}/no/", f"{other.url}/yes/")}
    script = "fetch('/a').catch(() => {}); import('/latest.js'); setTimeout(() => document.title = 'late', 1000)"
    host.pages = {
        "/robots.txt": RULES,
        "/": app(script) + f"<iframe src={other.url}/frame></iframe>",
        "/a": moved("/b"),
        "/b": moved("/no/c"),
        "/latest.js": moved("/v2/main.js"),
        "/v2/main.js": javascript("import './part.js'"),
        "/v2/part.js": javascript("show(navigator.userAgent + '<h1>Ferry</h1>')"),
    }
    assert Options().user_agent in shown(await render(host.url))
    assert "/b" in host.paths and "/yes/fetch" in other.paths
    assert not [path for path in host.paths + other.paths if path.startswith("/no/")]


async def test_a_public_page_reaches_no_private_address(fetcher, host, names):
    names["innocent.test"] = host.name
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.create_server((host.name, 0)) as tcp:
        udp.bind(tcp.getsockname())
        place = "{}:{}".format(*tcp.getsockname())
        script = f"""<link rel=preconnect href=http://{place}><script>
            if (isSecureContext) new WebTransport("https://{place}/");
            const urls = ["stun:{place}", "turn:{place}?transport=tcp"];
            const call = new RTCPeerConnection({{iceServers: [{{urls, username: "a", credential: "b"}}]}});
            call.createDataChannel(""); call.setLocalDescription()</script>"""
        for scheme in ("http", "https"):
            markup = asking(f"{host.url}/", f"http://innocent.test:{host.port}/", f"http://{place}/") + script
            document = Response(200, {"Content-Type": "text/html"}, markup, url=f"{scheme}://news.test/")
            assert TEXT in shown(await fetcher.render(document, options=Options(crawl_delay=0)))
        for listener, take in ((udp, lambda: udp.recv(1)), (tcp, tcp.accept)):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()
    assert not host.asked


async def test_no_file_of_this_machine_is_read(render, host, tmp_path):
    (secret := tmp_path / "secret.js").write_text("document.title = 'read'")
    script = f"show(); fetch('/hop'); location = '{secret.as_uri()}'"
    host.pages = {"/": app(script) + f"<script src={secret.as_uri()}></script><script src=/hop></script>"}
    host.pages["/hop"] = moved(secret.as_uri())
    page = await render(host.url)
    assert (page.title, page.url) == ("App", host.url + "/")


async def test_a_script_gets_no_media_and_changes_nothing(render, host):
    script = """Promise.allSettled([fetch("/a.JPG?w=2"), fetch("/b.woff2"), fetch("/c.zip"), fetch("/unnamed"),
        fetch("/story", {method: "DELETE"})]).then(all => show("<h1>" + all.map(each => each.status) + "</h1>"))"""
    host.pages = {"/": app(script), "/unnamed": Answer("bytes", headers={"Content-Type": "video/mp4"})}
    assert shown(await render(host.url)) == ",".join(["rejected"] * 5)
    assert ways(host) == {"unnamed"}


async def test_a_post_to_another_host_carries_its_body_but_not_our_credentials(render, host, new_host):
    api = new_host()
    allowed = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "content-type"}
    api.pages["/graphql"] = lambda asked: plain(STORY if asked.body == '{"é":1}'.encode() else "", **allowed)
    script = f"""fetch("/own").then(() => fetch("{api.url}/graphql", {{method: "POST", body: '{{"é":1}}',
        headers: {{"Content-Type": "application/json"}}}})).then(reply => reply.text()).then(show)"""
    host.pages["/"] = app(script)
    secrets = Credentials(host.url, basic=("ann", "sesame"), cookies={"key": "1"})
    assert TEXT in shown(await render(host.url, credentials=[secrets]))
    assert host.asked[-1].path == "/own" and host.asked[-1].headers["cookie"] == "key=1"
    assert "authorization" in host.asked[-1].headers
    assert not [each for each in api.asked if each.headers.keys() & {"authorization", "cookie"}]


async def test_a_page_has_its_site_s_cookies_and_leaves_nothing_for_another(render, host):
    script = """const before = document.cookie + "|" + localStorage.length;
        document.cookie = "own=3"; localStorage.a = 1; fetch("/api").then(() => show(`<h1>${before}</h1>`))"""
    host.pages = {
        "/in": moved("/in2", **{"Set-Cookie": "session=1; HttpOnly"}),
        "/in2": moved("/", **{"Set-Cookie": "token=2"}),
        "/": app(script),
        "/api": plain("", **{"Set-Cookie": "late=4"}),
    }
    assert shown(await render(host.url + "/in", cookie_jar="one")) == "token=2|0"
    assert set(host.asked[-1].headers["cookie"].split("; ")) == {"session=1", "token=2", "own=3"}
    assert shown(await render(host.url, cookie_jar="two")) == "|0"


async def test_the_proxy_and_the_authorities_are_the_fetcher_s(render, new_host, names, tmp_path):
    proxy = new_host()
    script = "fetch('/api').then(reply => reply.text()).then(show)"
    proxy.pages = {"http://behind.test/": app(script), "http://behind.test/api": plain(STORY)}
    names["behind.test"] = proxy.name
    assert TEXT in shown(await render("http://behind.test/", proxy=proxy.url))

    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "own.pem")
    secure = new_host(tls=tls)
    names["site.test"], secure.pages = secure.name, {"/": app(script), "/api": plain(STORY)}
    assert TEXT in shown(await render(f"https://site.test:{secure.port}/", ca_file=tmp_path / "own.pem"))


@asynccontextmanager
async def socket_server(heard):
    async def answer(request):
        heard.append(request)
        if request.path == "/moved":
            return web.Response(status=302, headers={"Location": "/elsewhere"})
        if request.path != "/live":
            return web.Response(status=404)
        await (connection := web.WebSocketResponse(protocols=["news"])).prepare(request)
        async for message in connection:
            await connection.send_str(STORY if message.data == "story 7" else "")
        return connection

    runner = web.ServerRunner(web.Server(answer), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield "ws://{}:{}".format(*runner.addresses[0])
    finally:
        await runner.cleanup()


async def test_text_may_come_by_a_websocket(render, host):
    async with socket_server(heard := []) as url:
        host.pages["/"] = app(f"""new WebSocket("{url}/moved"); const socket = new WebSocket("{url}/live", "news");
            socket.onopen = () => socket.send("story 7"); socket.onmessage = event => show(event.data)""")
        assert TEXT in shown(await render(host.url))
    assert sorted(each.path for each in heard) == ["/live", "/moved", "/robots.txt"]
    live = next(each.headers for each in heard if each.path == "/live")
    assert (live["User-Agent"], live["Origin"]) == (Options().user_agent, host.url)
    assert live["Sec-WebSocket-Protocol"] == "news"


async def test_text_may_come_by_an_endless_stream_of_events(render, host):
    def events(asked):
        yield f"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: {STORY}\n\n".encode()
        host.stopped.wait()

    host.pages = {"/": app("new EventSource('/events').onmessage = event => show(event.data)"), "/events": events}
    assert TEXT in shown(await render(host.url))


async def test_data_waits_for_no_delay_but_is_bounded_in_number_and_at_once(render, host, monkeypatch):
    monkeypatch.setattr(_traffic, "MAX_REQUESTS", 20)
    open_now, most = [], []

    def slow(asked):
        open_now.append(asked)
        most.append(len(open_now))
        time.sleep(0.05)
        open_now.pop()
        return plain("")

    host.pages = {"/robots.txt": plain(""), "/": app("for (let n = 0; n < 60; n++) fetch('/data/' + n); show()")}
    host.otherwise = slow
    await render(host.url, crawl_delay=0.7, timeout=8)
    assert len(most) == 20 and 1 < max(most) <= 4


async def test_a_host_that_asks_for_a_pause_gets_it(render, host):
    script = "const ask = () => fetch('/api').then(reply => reply.ok ? reply.text().then(show) : ask()); ask()"
    host.pages = {"/": app(script), "/api": in_turn(plain("", 429, **{"Retry-After": 1}), plain(STORY))}
    assert TEXT in shown(await render(host.url))
    assert host.gaps[-1] >= 1


async def test_a_bundle_is_fetched_once_for_a_site_s_pages_and_again_for_another_visitor(render, host):
    host.pages["/app.js"], host.otherwise = javascript("show()"), app("") + "<script src=/app.js></script>"
    pages = await asyncio.gather(*(render(f"{host.url}/{number}", cookie_jar="one") for number in range(3)))
    assert all(TEXT in shown(page) for page in pages) and host.paths.count("/app.js") == 1
    await render(host.url + "/4", cookie_jar="two")
    assert host.paths.count("/app.js") == 2


async def test_a_page_that_stays_blank_says_what_it_lacked(render, host):
    host.pages = {
        "/robots.txt": RULES,
        "/1": app("") + "<script src=/no/app.js?key=sesame></script>",
        "/2": app("fetch('/busy')"),
        "/3": app("") + "<script src=/lost.js></script>",
        "/busy": plain("", 502),
    }
    forbidden, busy, lost = await asyncio.gather(*(render(f"{host.url}/{number}") for number in "123"))
    assert forbidden.kind is Failure.DISALLOWED
    assert forbidden.reason == f"it stays blank without {host.url}/no/app.js: robots.txt forbids it"
    assert (busy.status, busy.passing) == (502, True)
    assert (lost.status, lost.passing) == (None, True), "the page itself is not gone"
