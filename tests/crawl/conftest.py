import ssl
from selectors import SelectSelector

import pytest
import trustme

from newsbeat.crawl import Crawler, Fetcher, Options

from support.crawling import Notes
from support.web import FakeNames


@pytest.fixture(params=["watching", "polling"])
def either_loop(request, monkeypatch):
    """Windows's loop cannot watch libcurl's sockets."""
    if request.param == "polling":
        monkeypatch.setattr("selectors.DefaultSelector", SelectSelector)


@pytest.fixture
def host(new_host, clock):
    """Its log is kept in the fake clock's time."""
    return new_host(clock=clock.monotonic)


@pytest.fixture
async def new_fetcher(clock):
    made = []

    def make(resolver=None, **options):
        made.append(Fetcher(Options(**{"crawl_delay": 0} | options), clock=clock, resolver=resolver))
        return made[-1]

    yield make
    for fetcher in made:
        await fetcher.close()


@pytest.fixture
def new_crawler(clock):
    def make(extender=None, names=None, **options):
        options = Options(**{"crawl_delay": 0} | options)
        return Crawler(extender or Notes(), options, clock=clock, resolver=FakeNames(names or {}))

    return make


@pytest.fixture
def crawl(new_crawler):
    """Runs a crawl to its end, and gives its notes."""

    def run(seeds, notes=None, **options):
        crawler = new_crawler(notes, **options)
        crawler.run(seeds)
        return crawler.extender

    return run


@pytest.fixture
def secure_host(new_host, monkeypatch, tmp_path):
    """Speaks https as site.test, with a certificate that the crawler trusts."""
    authority = trustme.CA()
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test", "www.site.test").configure_cert(server)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return new_host(tls=server)


@pytest.fixture
def twins(host, secure_host, monkeypatch):
    """site.test and www.site.test on their usual ports: `host` answers http, and `secure_host` https."""

    async def resolve(self, name, port=0, family=0):
        assert name in ("site.test", "www.site.test")
        address, port = (secure_host if port == 443 else host).server_address
        return [{"host": address, "port": port}]

    monkeypatch.setattr(FakeNames, "resolve", resolve)
    return host, secure_host
