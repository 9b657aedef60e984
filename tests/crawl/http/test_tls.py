import os
import ssl
from datetime import UTC, datetime

import pycurl
import pytest
import trustme

from newsbeat.crawl import CrawlError, Failure, Options

from support.web import FakeNames, Host

OK = b"HTTP/1.1 200 OK\r\n"


@pytest.fixture
def authority(tmp_path):
    made = trustme.CA()
    made.cert_pem.write_to_path(file := tmp_path / "own.pem")
    made.file = file
    return made


@pytest.fixture
def serve(new_host):
    def start(certificate):
        certificate.configure_cert(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        host = new_host(tls=tls)
        host.pages["/"], host.names = "page", FakeNames({"site.test": host.name})
        host.address = f"https://site.test:{host.port}/"
        return host

    return start


@pytest.mark.parametrize(
    ("issue", "words"),
    [
        (lambda ca: ca.issue_cert("other.test"), "is for another name"),
        (lambda ca: ca.issue_cert("site.test", not_after=datetime(2020, 1, 1, tzinfo=UTC)), "has expired"),
        (lambda ca: ca.issue_cert("site.test", not_before=datetime(2900, 1, 1, tzinfo=UTC)), "is not valid yet"),
        (lambda ca: trustme.CA().issue_cert("site.test"), "its authority is unknown"),
    ],
)
async def test_what_is_wrong_with_a_certificate_is_named(serve, authority, new_fetcher, issue, words):
    host = serve(issue(authority))
    with pytest.raises(CrawlError, match=words) as caught:
        await new_fetcher(host.names, ca_file=authority.file).fetch(host.address)
    assert caught.value.cause.kind is Failure.TLS and not host.asked


async def test_trust_in_one_call_s_authority_does_not_reach_the_next(serve, authority, new_fetcher):
    host = serve(authority.issue_cert("site.test"))
    fetcher, trusting = new_fetcher(host.names), Options(crawl_delay=0, ca_file=authority.file)
    for _ in range(2):
        assert (await fetcher.fetch(host.address, options=trusting)).ok
        with pytest.raises(CrawlError, match="not trusted"):
            await fetcher.fetch(host.address)


@pytest.mark.parametrize("in_memory", [True, False])
async def test_the_system_s_file_and_folder_are_trusted_beside_the_ca_file(
    serve, authority, new_fetcher, tmp_path, monkeypatch, in_memory
):
    in_file, in_folder = trustme.CA(), trustme.CA()
    in_file.cert_pem.write_to_path(tmp_path / "system.pem")
    in_folder.cert_pem.write_to_path(tmp_path / "0123abcd.0")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "system.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    if not in_memory:
        monkeypatch.delattr(os, "memfd_create", raising=False)
    for each in (authority, in_file, in_folder):
        host = serve(each.issue_cert("site.test"))
        assert (await new_fetcher(host.names, ca_file=authority.file).fetch(host.address)).text == "page"


async def test_the_missing_link_of_a_chain_is_enough(serve, authority, new_fetcher):
    (intermediate := authority.create_child_ca()).cert_pem.write_to_path(authority.file)
    certificate = intermediate.issue_cert("site.test")
    certificate.private_key_and_cert_chain_pem = trustme.Blob(
        certificate.private_key_pem.bytes() + certificate.cert_chain_pems[0].bytes()
    )
    host = serve(certificate)
    assert (await new_fetcher(host.names, ca_file=authority.file).fetch(host.address)).ok


@pytest.mark.parametrize("text", [None, "words", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"])
async def test_a_ca_file_without_a_certificate_is_named(serve, authority, new_fetcher, tmp_path, text):
    host, file = serve(authority.issue_cert("site.test")), tmp_path / "wrong.pem"
    if text:
        file.write_text(text)
    with pytest.raises(CrawlError, match=r"wrong\.pem cannot be read, or holds no PEM"):
        await new_fetcher(host.names, ca_file=file).fetch(host.address)


@pytest.mark.parametrize("line", [b"", b"no header\r\n"])
async def test_a_server_that_closes_without_a_word_of_tls_ends_only_a_body_of_no_length(
    serve, authority, new_fetcher, line
):
    host = serve(authority.issue_cert("site.test"))
    host.pages["/"] = lambda asked: iter([OK, line, b"\r\npage"])
    host.pages["/cut"] = lambda asked: iter([OK, line, b"Content-Length: 9\r\n\r\npage"])
    fetcher = new_fetcher(host.names, ca_file=authority.file, retries=0)
    assert (await fetcher.fetch(host.address)).text == "page"
    with pytest.raises(CrawlError, match="closed before"):
        await fetcher.fetch(host.address + "cut")


@pytest.mark.parametrize(("reply", "kind"), [(b"", Failure.CONNECT), (b"HTTP/1.1 400 Bad\r\n\r\n", Failure.TLS)])
@pytest.mark.parametrize("tunnelled", [False, True])
async def test_a_handshake_that_fails_is_no_answer(host, new_fetcher, monkeypatch, reply, kind, tunnelled):
    def answer(self, connection, _address):
        if tunnelled:
            connection.recv(65536)
            connection.sendall(OK + b"\r\n")
        connection.recv(65536)
        connection.sendall(reply)

    monkeypatch.setattr(Host, "finish_request", answer)
    fetcher = new_fetcher(retries=0, proxy=host.url if tunnelled else "")
    with pytest.raises(CrawlError) as caught:
        await fetcher.post(host.url.replace("http", "https"), b"", {})
    assert caught.value.kind is (Failure.PROXY if tunnelled and not reply else kind)


async def test_the_folder_for_temporary_files_may_have_any_name(serve, authority, new_fetcher, tmp_path, monkeypatch):
    (folder := tmp_path / "José").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.delattr(os, "memfd_create", raising=False)
    host = serve(authority.issue_cert("site.test"))
    assert (await new_fetcher(host.names, ca_file=authority.file).fetch(host.address)).ok


async def test_schannel_is_given_no_folder_and_checks_no_revocation(serve, authority, new_fetcher, monkeypatch):
    given = {}

    class Schannel(pycurl.Curl):
        def setopt(self, option, value):
            if option in (pycurl.CAPATH, pycurl.PROXY_CAPATH):
                raise pycurl.error(pycurl.E_NOT_BUILT_IN, "")
            given[option] = value
            super().setopt(option, value)

    monkeypatch.setattr(pycurl, "Curl", Schannel)
    for module in ("_trust", "_diagnosis"):
        monkeypatch.setattr(f"newsbeat.crawl.http.{module}.USES_SCHANNEL", True)
    host = serve(authority.issue_cert("site.test"))
    assert (await new_fetcher(host.names, ca_file=authority.file).fetch(host.address)).ok
    assert given[pycurl.SSL_OPTIONS] == given[pycurl.PROXY_SSL_OPTIONS] == pycurl.SSLOPT_NO_REVOKE
    with pytest.raises(CrawlError, match=r"is not trusted \("):
        await new_fetcher(host.names).fetch(host.address)


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_proxy_s_certificate_is_not_blamed_on_the_site(serve, authority, new_fetcher, scheme):
    proxy = serve(authority.issue_cert("site.test"))
    with pytest.raises(CrawlError, match="certificate of the proxy is not trusted: its authority is unknown"):
        await new_fetcher(proxy.names, proxy=proxy.address).fetch(f"{scheme}://other.test/")


async def test_a_port_that_speaks_plain_http_is_named_in_words_that_take_a_full_stop(host, new_fetcher, monkeypatch):
    def refuse(self, connection, _address):
        connection.recv(65536)
        connection.sendall(b"HTTP/1.1 400 Bad\r\n\r\n")

    monkeypatch.setattr(Host, "finish_request", refuse)
    with pytest.raises(CrawlError, match=r"speaks https on that port$"):
        await new_fetcher().fetch(host.url.replace("http", "https"))
