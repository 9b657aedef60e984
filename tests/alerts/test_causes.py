import asyncio
import socket

import pytest

from newsbeat.alerts.channel_edits import Mail
from newsbeat.alerts.channels import send_test
from newsbeat.sites import Channel

from support.mail import MailServer
from support.web import Answer

PRIVATE = '{"error": "A private remark", "message": "A private remark", "code": 40301}'


def cause(address):
    (why,) = asyncio.run(send_test([Channel("", "", address)])).values()
    assert "private" not in str(why)
    return why


@pytest.mark.parametrize("address", ["json://{}/a", "ntfy://{}/a?mode=private", "gotify://{}/a", "apprise://{}/a"])
def test_a_refusal_gives_its_status_and_nothing_of_the_answer(host, address):
    for path in ("/", "/a", "/message", "/notify"):
        host.pages[path] = lambda asked: Answer(PRIVATE, 403)
    assert cause(address.format(host.url.removeprefix("http://"))).startswith("it answered 403 (Forbidden).")


def test_a_port_that_nothing_listens_on_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        for address in (f"json://127.0.0.1:{port}/", Mail(server="127.0.0.1", port=port, to="a@example.org").address()):
            assert cause(address).startswith("the connection was refused.")


def test_each_way_in_which_mail_fails_is_told_apart():
    def sent(**typed):
        return cause(Mail(server="127.0.0.1", port=server.server_address[1], to="a@example.org", **typed).address())

    server = MailServer()
    try:
        assert sent() is None
        assert "does not offer STARTTLS" in sent(encryption="starttls")
        assert "no TLS connection" in sent(encryption="ssl")
        assert "takes no login" in sent(user="ann", password="right")
        server.login = ("ann", "right")
        assert sent(user="ann", password="wrong") == "the mail server refused the user or the password."
        server.verdict = lambda mail: "554 A private remark"
        assert sent(user="ann", password="right") == "the mail server refused the message (554)."
    finally:
        server.close()
