import os
import ssl
import subprocess
import sys

import pytest
import trustme

from support.web import Answer


def test_an_https_proxy_is_verified_against_the_system_s_authorities(
    newsbeat, new_paper, new_host, tmp_path, monkeypatch
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    paper, proxy = new_paper(1), new_host(tls=tls)
    proxy.otherwise = Answer(status=407)
    authority.issue_cert(proxy.name).configure_cert(tls)
    newsbeat.site("daily", paper.url, f'proxy = "https://{proxy.name}:{proxy.port}"')
    assert "certificate" in newsbeat("collect", status=1).stderr and not proxy.asked
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert "the proxy answered 407" in newsbeat("collect", status=1).stderr


@pytest.mark.parametrize("named", [None, "authorities.pem"])
def test_a_command_leaves_the_file_of_authorities_as_it_was_named(newsbeat, new_paper, named):
    newsbeat.site("daily", new_paper(1).url)
    arguments = ["--home", str(newsbeat.home), "collect"]
    program = f"import os; from newsbeat.cli import main; main({arguments!r}); print(os.environ.get('SSL_CERT_FILE'))"
    environment = {name: value for name, value in {**os.environ, "SSL_CERT_FILE": named}.items() if value is not None}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == str(named)
