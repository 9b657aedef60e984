"""What is kept from one request for the next: connections, TLS sessions and addresses."""

import asyncio
import gzip
import ssl

import pytest
import trustme

from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options

from support.web import Answer, FakeNames, eventually, in_turn

OPTIONS = Options(crawl_delay=0, retries=0)


class Secure:
    """A host that speaks https as site.test, and notes for each connection whether its session was resumed."""

    def __init__(self, new_host, folder, key_type=trustme.KeyType.ECDSA):
        self.authority, self.ca_file, self.resumed = trustme.CA(key_type=key_type), folder / "authority.pem", []
        self.authority.cert_pem.write_to_path(self.ca_file)
        self.restart(self.authority)
        self.host = new_host(tls=self)
        self.host.pages["/"] = "Front page"
        self.url, self.names = f"https://site.test:{self.host.port}", FakeNames({"site.test": self.host.name})
        self.refuses = 0

    def restart(self, authority):
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("site.test").configure_cert(self.context)

    def wrap_socket(self, connection, server_side):
        if self.refuses:
            self.refuses -= 1
            connection.recv(65536)
            connection.sendall(b"\x15\x03\x03\x00\x02\x02\x28")  # the alert "handshake failure"
            raise OSError
        secure = self.context.wrap_socket(connection, server_side=server_side)
        self.resumed.append(secure.session_reused)
        return secure

    def fetcher(self, clock):
        options = Options(crawl_delay=0, retries=0, ca_file=self.ca_file)
        return Fetcher(options, clock=clock, resolver=self.names, resume_tls=True)

    async def visit(self, fetcher, **arguments):
        assert (await fetcher.fetch(f"{self.url}/", **arguments)).text == "Front page"
        fetcher.hang_up(self.url)


@pytest.fixture
def secure(new_host, tmp_path):
    return Secure(new_host, tmp_path)


async def test_a_session_is_resumed_until_its_certificate_was_verified_an_hour_ago(secure, clock):
    async with secure.fetcher(clock) as fetcher:
        for _ in range(5):
            await secure.visit(fetcher)
            await clock.sleep(1500)
    assert secure.resumed == [False, True, True, False, True]


async def test_no_session_is_kept_where_the_certificate_is_cheap_to_verify(new_host, tmp_path, clock):
    secure = Secure(new_host, tmp_path, trustme.KeyType.RSA)
    async with secure.fetcher(clock) as fetcher:
        await secure.visit(fetcher)
        await secure.visit(fetcher)
    assert secure.resumed == [False, False]


async def test_a_session_is_not_offered_under_other_trust_or_to_another_name(secure, clock):
    secure.names.addresses["other.test"] = secure.host.name
    async with secure.fetcher(clock) as fetcher:
        await secure.visit(fetcher)
        with pytest.raises(CrawlError, match="not trusted"):
            await fetcher.fetch(f"{secure.url}/", options=OPTIONS)
        with pytest.raises(CrawlError, match="another name"):
            await fetcher.fetch(secure.url.replace("site", "other"))
    assert True not in secure.resumed


async def test_a_server_that_has_forgotten_the_session_is_verified_again(secure, clock):
    async with secure.fetcher(clock) as fetcher:
        await secure.visit(fetcher)
        secure.restart(secure.authority)
        await secure.visit(fetcher)
        secure.restart(trustme.CA())
        with pytest.raises(CrawlError, match="not trusted"):
            await secure.visit(fetcher)
    assert secure.resumed == [False, False]


async def test_a_refused_session_is_no_failure(secure, clock):
    async with secure.fetcher(clock) as fetcher:
        await secure.visit(fetcher)
        secure.refuses = 1
        await secure.visit(fetcher)
    assert secure.resumed == [False, False]


async def test_a_kept_connection_that_the_server_drops_is_no_failure_and_the_delay_holds(host, new_fetcher):
    host.pages["/"] = in_turn(iter(()), "Front page")
    assert (await new_fetcher(crawl_delay=5, retries=0).fetch(host.url)).text == "Front page"
    assert host.gaps == [5, 5]


async def test_hanging_up_frees_the_connection(host, new_fetcher):
    await (fetcher := new_fetcher()).fetch(host.url)
    assert len(host.connections) == 1
    fetcher.hang_up(host.url)
    await asyncio.to_thread(eventually, lambda: not host.connections)


async def test_a_name_is_looked_up_again_only_once_its_address_fails(host, new_fetcher):
    names, url = FakeNames({"site.test": "127.0.0.1"}), f"http://site.test:{host.port}"
    fetcher = new_fetcher(names, retries=0, robots_retry=0)
    with pytest.raises(CrawlError, match="cannot connect"):
        await fetcher.fetch(url)
    names.addresses["site.test"] = host.name
    await fetcher.fetch(url)
    fetcher.hang_up(url)
    names.addresses.clear()
    assert (await fetcher.fetch(url)).status == 404


async def test_a_cached_address_is_still_guarded(host, new_fetcher):
    fetcher, url = new_fetcher(FakeNames({"site.test": host.name})), f"http://site.test:{host.port}/"
    await fetcher.fetch(url)
    for _ in range(2):
        with pytest.raises(CrawlError) as refused:
            await fetcher.fetch(Context(url, public_only=True))
        assert refused.value.kind is Failure.PRIVATE_ADDRESS
    assert host.paths == ["/robots.txt", "/"]


async def test_answers_that_come_together_are_handed_out_a_few_at_a_time(new_host, new_fetcher):
    hosts, fetcher, in_hand, counts = [new_host() for _ in range(20)], new_fetcher(), set(), []
    for each in hosts:
        each.pages["/"] = Answer(gzip.compress(b"a" * 600_000), headers={"Content-Encoding": "gzip"})
        await fetcher.robots(each.url)

    async def read(url):
        assert len((await fetcher.fetch(url)).body) == 600_000
        in_hand.add(url)
        counts.append(len(in_hand))
        await asyncio.sleep(0)
        in_hand.remove(url)

    reading = asyncio.gather(*(read(each.url) for each in hosts))
    await asyncio.sleep(0)
    eventually(lambda: all("/" in each.paths for each in hosts))  # the loop stands still meanwhile
    await reading
    assert len(counts) == 20
    assert max(counts) <= 4


async def test_a_connection_that_fell_silent_while_it_idled_is_no_failure(host, new_fetcher, clock):
    def silence():
        host.stopped.wait()
        yield b""

    host.pages["/"] = in_turn("Front page", silence(), "Front page")
    await (fetcher := new_fetcher(retries=0, timeout=2)).fetch(host.url)
    await clock.sleep(60)
    assert (await fetcher.fetch(host.url)).text == "Front page"
