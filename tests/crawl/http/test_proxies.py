import asyncio
import traceback
from base64 import b64encode
from contextlib import suppress

import pytest

from newsbeat.crawl import Failure

from support.web import Answer, linking, moved

BASIC = "Basic " + b64encode(b"ann:hunter2").decode()
PUBLIC = {"site.test": "93.184.216.34"}  # only ever looked up: the fake resolver lets nothing connect to it


@pytest.fixture
def proxy(new_host):
    """Answers for every site itself."""
    made = new_host()
    made.otherwise, made.with_password = "page", made.url.replace("//", "//ann:hunter2@")
    return made


def test_requests_go_through_the_proxy_with_its_password(proxy, crawl):
    assert crawl("http://site.test/", proxy=proxy.with_password).urls == ["http://site.test/"]
    assert proxy.paths == ["http://site.test/robots.txt", "http://site.test/"]
    assert proxy.asked[-1].headers["proxy-authorization"] == BASIC


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_the_environment_names_the_proxy_and_its_exceptions(host, proxy, crawl, monkeypatch, variable):
    monkeypatch.setenv(variable, proxy.with_password)
    monkeypatch.setenv("no_proxy", f"other.test, {host.name}")
    crawl(["http://site.test/", host.url])
    assert (len(proxy.paths), host.paths) == (2, ["/robots.txt", "/"])
    assert "proxy-authorization" not in host.asked[-1].headers


def test_an_empty_option_overrules_the_environment(host, proxy, crawl, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.url)
    crawl(host.url, proxy="")
    assert host.asked and not proxy.asked


async def test_https_is_tunnelled_and_the_site_never_sees_the_proxy_s_password(secure_host, new_crawler):
    heads, tunnels = [], []

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        tunnels.append(asyncio.current_task())
        heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        far_reader, far_writer = await asyncio.open_connection(*secure_host.server_address)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    secure_host.pages["/"] = "page"
    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as server:
        crawler = new_crawler(proxy=f"ann:hunter2@127.0.0.1:{server.sockets[0].getsockname()[1]}")
        report = await crawler.arun("https://bob:site-secret@site.test/")
        await asyncio.gather(*tunnels)
    assert report.visits == 1 and heads[0].startswith("CONNECT site.test:443 ") and BASIC in heads[0]
    assert "\r\nauthorization" not in heads[0].lower()
    assert {"authorization", "proxy-authorization"} & set(secure_host.asked[-1].headers) == {"authorization"}


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("dead", [True, False])
def test_a_proxy_that_refuses_is_named_without_its_password(proxy, crawl, scheme, dead):
    proxy.otherwise = Answer(status=407)
    if dead:
        proxy.stop()
    (error,) = crawl(f"{scheme}://site.test/", proxy=proxy.with_password).errors
    assert ("cannot be reached" if dead else "the proxy answered 407") in str(error)
    told = repr((traceback.format_exception(error.cause), vars(error.cause), error.cause.__context__))
    assert "hunter2" not in told and BASIC not in told


def test_behind_a_proxy_a_public_page_still_leads_to_no_private_address(host, proxy, crawl):
    proxy.pages["http://site.test/"] = linking(host.url, "http://inner.test/", "/hop", "/fine")
    proxy.pages["http://site.test/hop"] = moved("http://inner.test/hop")
    notes = crawl("http://site.test/", names=PUBLIC | {"inner.test": host.name}, proxy=proxy.url, same_host_only=False)
    assert ([error.kind for error in notes.errors], notes.paths) == ([Failure.PRIVATE_ADDRESS] * 3, ["/", "/fine"])
    assert all(path.startswith("http://site.test/") for path in proxy.paths)


def test_behind_a_proxy_a_private_page_may_lead_to_others(host, proxy, crawl):
    proxy.pages["http://inner.test/"] = linking("/a")
    assert crawl("http://inner.test/", names={"inner.test": host.name}, proxy=proxy.url).paths == ["/", "/a"]


@pytest.mark.parametrize("name", ["wiki", "wiki.corp.internal", "wiki.example.org"])
def test_behind_a_proxy_a_public_page_leads_to_no_name_that_only_the_proxy_knows(proxy, crawl, name):
    proxy.pages["http://site.test/"] = linking(f"http://{name}/")
    names = PUBLIC | {"example.org": PUBLIC["site.test"]}
    notes = crawl("http://site.test/", names=names, proxy=proxy.url, same_host_only=False)
    assert len(notes.errors) == 1 and all(path.startswith("http://site.test/") for path in proxy.paths)


def test_where_only_the_proxy_resolves_names_the_seed_s_domain_and_public_domains_are_reached(proxy, crawl):
    proxy.pages["http://site.test/"] = linking("/a", "http://news.site.test/b", "http://news.example.org/c")
    notes = crawl("http://site.test/", proxy=proxy.url, same_host_only=False)
    assert sorted(notes.paths) == ["/", "/a", "/b", "/c"]
