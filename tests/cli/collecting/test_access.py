import ssl
from base64 import b64encode

import trustme

from support.paper import Paper
from support.web import Answer, moved

FORM = '<form action="/session"><input type=hidden name=token value=t1><input name=who><input type=password name=pw>'


def test_a_site_file_s_secrets_come_from_the_environment_and_go_to_its_own_host(newsbeat, new_paper, host, monkeypatch):
    paper = new_paper(1)
    paper.front_head = f'<link rel="alternate" type="application/rss+xml" href="{host.url}/rss">'
    paper.host.pages["/enter"] = FORM
    paper.host.pages["/session"] = moved("/", **{"Set-Cookie": "member=yes"})
    rules = f"""headers = {{X-Key = "key-${{SECRET}}"}}
        cookies = {{edition = "$${{north}}"}}
        basic_auth = {{user = "desk", password = "${{SECRET}}"}}
        login = {{url = "{paper.url}enter", fields = {{who = "desk", pw = "${{SECRET}}"}}}}"""
    newsbeat.site("daily", paper.url, rules)
    assert "needs the environment variable SECRET" in newsbeat("collect", status=2).stderr and not paper.host.asked
    assert "failing" not in newsbeat("status").stdout, "only fetching needs the secrets"
    monkeypatch.setenv("SECRET", "sesame")
    done = newsbeat("collect")
    sent = paper.host.asked[-1].headers
    assert (sent["x-key"], sent["authorization"]) == ("key-sesame", "Basic " + b64encode(b"desk:sesame").decode())
    assert "member=yes" in sent["cookie"] and "${north}" in sent["cookie"]
    assert [asked.body for asked in paper.host.asked if asked.method == "POST"] == [b"token=t1&who=desk&pw=sesame"]
    assert host.asked and not any({"x-key", "authorization", "cookie"} & asked.headers.keys() for asked in host.asked)
    assert "sesame" not in done.stderr + done.stdout and b"sesame" not in (newsbeat.home / "newsbeat.db").read_bytes()


def test_a_site_s_proxy_is_used_and_its_password_is_never_shown(newsbeat, new_paper, host):
    paper, host.otherwise = new_paper(1), Answer(status=407)
    newsbeat.site("daily", paper.url, f'proxy = "http://desk:sesame@{host.name}:{host.port}"')
    message = newsbeat("collect", status=1).stderr + newsbeat("status", "--json").stdout
    assert "the proxy answered 407" in message and "sesame" not in message
    assert host.paths[0] == paper.url + "robots.txt" and not paper.host.asked


def test_https_is_verified_against_the_system_s_authorities(newsbeat, new_host, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    paper = Paper(new_host(tls=tls), 1)
    authority.issue_cert(paper.host.name).configure_cert(tls)
    assert "certificate" in newsbeat("collect", paper.url, status=1).stderr
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    newsbeat("collect")
    assert len(newsbeat.export()) == 1


def test_two_sites_on_one_host_do_not_share_cookies(newsbeat, host):
    host.pages["/members"] = Answer("<p>Members", headers={"Set-Cookie": "member=yes; Path=/"})
    host.pages |= {"/open": moved("/open/1"), "/open/1": moved("/open/2"), "/open/2": "<p>Open"}
    newsbeat.site("members", host.url + "/members")
    newsbeat.site("open", host.url + "/open")
    newsbeat("collect")
    assert host.paths.index("/members") < host.paths.index("/open/2")
    assert not any("cookie" in asked.headers for asked in host.asked if asked.path.startswith("/open"))


def test_a_webhook_and_a_proxy_over_https_are_verified_as_sites_are(newsbeat, new_host, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    paper, proxy, hook = Paper(new_host(), 1), new_host(tls=tls), new_host(tls=tls)
    authority.issue_cert(proxy.name, hook.name).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    hook.otherwise, proxy.otherwise = "Thanks", "<p>A page"
    newsbeat.site("daily", paper.url)
    newsbeat.site("proxied", new_host().url, f'proxy = "{proxy.url}"')
    newsbeat("watch", "add", "all", "NOT zzzz", "--webhook", f"{hook.url}/in")
    newsbeat("collect")
    assert proxy.asked
    assert hook.paths == ["/in"]
