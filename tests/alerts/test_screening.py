"""Nothing here sends: addresses are only read, and Apprise's source is only parsed."""

import ast
import inspect
import random
import re
import string
from pathlib import Path

import pytest
from apprise import Apprise, NotifyBase
from apprise.plugins import N_MGR

from newsbeat.alerts.channel_edits import ChannelEdit, Mail
from newsbeat.alerts.reviewed import OPTIONS, SERVICES
from newsbeat.alerts.screening import why_refused
from newsbeat.errors import UsageError
from newsbeat.sites.config import read_channels

PLUGINS = {each.__name__.removeprefix("Notify"): each for each in N_MGR.plugins()}
SLACK = "https://hooks.slack.com/services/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"
DISCORD = "https://discord.com/api/webhooks/123456789012345678/hunter2-hunter2_hunter2"
TEAMS = (
    "https://default0a.1b.environment.api.powerplatform.com:443/powerautomate/automations/direct/workflows/0a1b2c"
    "/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=hunter2"
)
FILE_OPTIONS = "template keyfile subfile attach store pgp pgppub pgpprv pgpkey wkd ca cert optional".split()

# With none of these can a plugin reach a file, a program or the environment.
PLAIN_MODULES = set(
    """__future__ base64 binascii collections contextlib contextvars copy cryptography dataclasses datetime email enum
    functools gzip hashlib hmac html io itertools json logging math nacl random re requests requests_oauthlib secrets
    smtplib ssl string struct threading time typing urllib uuid xml zoneinfo""".split()
)
PLAIN_OF_OS = {"urandom", "basename", "splitext", "path"}
# newsbeat gives no attachment, and the option that names a template is refused.
OPENED = re.compile(r"(attachment|template|payload)\.path|path")


def schemes_of(plugin):
    both = (plugin.protocol, plugin.secure_protocol)
    return [each for one in both if one for each in ([one] if isinstance(one, str) else one)]


def sources_of(plugin):
    files = {Path(inspect.getfile(each)) for each in plugin.__mro__[: plugin.__mro__.index(NotifyBase)]}
    return {each for file in files for each in ([file] if file.parent.name == "plugins" else file.parent.glob("*.py"))}


def uses_of_the_machine(file):
    text = file.read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Import():
                yield from {each.name.partition(".")[0] for each in node.names} - PLAIN_MODULES - {"os"}
            case ast.ImportFrom(module="os" | "os.path"):
                yield from {each.name for each in node.names} - PLAIN_OF_OS
            case ast.ImportFrom(level=0) if node.module.partition(".")[0] not in PLAIN_MODULES:
                yield node.module
            case ast.ImportFrom(module=str()) if re.search("pem|disk|socket|module|config$", node.module):
                yield node.module
            case ast.Attribute() if ast.unparse(node.value) in ("os", "_os", "os.path"):
                yield from {node.attr} - PLAIN_OF_OS
            case ast.Call(func=ast.Name(id="open")) if not OPENED.fullmatch(ast.unparse(node.args[0])):
                yield ast.unparse(node)
            case ast.Call(func=ast.Name(id="AppriseAttachment")) if "self.template.add(template)" not in text:
                yield ast.unparse(node)
            case ast.Call(func=ast.Name(id="eval" | "exec" | "__import__")):
                yield ast.unparse(node)
            case ast.keyword(arg="cert" | "cafile" | "capath" | "verify") if "verify_cert" not in ast.unparse(node):
                yield ast.unparse(node)


def test_no_service_that_is_taken_can_use_a_file_a_program_or_the_environment():
    uses = {
        name: found
        for name, plugin in PLUGINS.items()
        if (found := {use for file in sources_of(plugin) for use in uses_of_the_machine(file)})
    }
    assert {name: found for name, found in uses.items() if name in SERVICES} == {}
    assert {"Syslog", "DBus", "MacOSX", "Vapid", "CUPS", "MQTT", "Windows", "Blink1"} <= uses.keys()


def test_every_other_service_is_refused_by_its_name_alone():
    others = [scheme for name, plugin in PLUGINS.items() if name not in SERVICES for scheme in schemes_of(plugin)]
    assert {"syslog", "dbus", "fcm", "gnome", "macosx"} <= set(others)
    for scheme in others:
        for spelt in (scheme, scheme.upper()):
            assert "files or programs" in why_refused(f"{spelt}://localhost/hunter2"), spelt


def test_no_service_takes_an_option_that_names_a_file_in_any_spelling(tmp_path):
    assert OPTIONS.isdisjoint(FILE_OPTIONS)
    for plugin in PLUGINS.values():
        named = [name for name in plugin.template_args if re.search("file|templ|attach|pgp|path|cert", name)]
        for option in {*FILE_OPTIONS[:2], *named} - {"profile"}:
            encoded = f"%{ord(option[0]):02X}{option[1:]}"
            for spelt in (option, option.upper(), encoded, f"%20{option}", f"format=text;{option}"):
                why = why_refused(f"{schemes_of(plugin)[-1]}://user:hunter2@localhost/a/b?{spelt}={tmp_path}")
                assert "is not taken here" in why and "hunter2" not in why, (plugin, spelt)


@pytest.mark.parametrize("address", [SLACK, DISCORD, TEAMS, "json://localhost/hunter2?+X-Key=1", "mailto://a:b@c.org"])
def test_an_address_is_taken_without_such_an_option_and_refused_with_it(address):
    assert why_refused(address) is None
    for option in FILE_OPTIONS:
        assert "is not taken here" in why_refused(f"{address}{'&' if '?' in address else '?'}{option}=x")


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("${HOOK}", "does not begin with a service"),
        ("json://localhost/hunter2 syslog://", "several addresses"),
        ("json://localhost/hunter2,46elks://a", "several addresses"),
        ("json://localhost/hunter2\nx", "one line"),
        ("json://localhost/?hunter2", "one of its options"),
        ("json://localhost/" + "hunter2" * 1000, "longer than"),
        ("https://example.org/hunter2", "belongs under Webhook"),
        ("https://a.webhook.office.com/webhookb2/hunter2", "Workflows"),
        ("hunter2://x", "does not know its service"),
    ],
)
def test_a_refusal_names_its_cause_and_quotes_nothing(address, cause):
    assert cause in (why := why_refused(address)) and "hunter2" not in why


def test_pasted_webhooks_are_called_by_their_chats():
    written = ChannelEdit([f" {SLACK}\n", DISCORD.replace("discord.com/api", "ptb.discord.com/api/v10"), TEAMS])
    labels = [each.label for each in read_channels(written.applied_to([]), {})]
    assert labels == ["channel 1 (slack)", "channel 2 (discord)", "channel 3 (teams)"]


def service_of(channel, environment=None):
    (filled,) = read_channels(ChannelEdit([channel]).applied_to([]), environment or {})
    assert filled.problem is None
    return Apprise.instantiate(filled.address)


def test_any_user_and_password_reach_the_server_that_was_typed_as_they_were_typed():
    chance, pieces = random.Random(1), [*string.punctuation, " ", "a", "%41", "%25", "${KEY}", "$${KEY}", "://"]
    for _ in range(200):
        user, password = ("u" + "".join(chance.choices(pieces, k=4)) + "r", "".join(chance.choices(pieces, k=6)))
        mail = Mail(server="gmail.com", user=user, password=password, to="a+b@example.org", sender="c@example.org")
        service = service_of(mail, {"KEY": "from the environment"})
        assert (service.user, service.password, service.smtp_host) == (user, password, "gmail.com")
        assert service.targets == [(False, "a+b@example.org")]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"server": " SMTP.Example.org "}, ("smtp.example.org", 587, "starttls")),
        ({"server": "smtps://smtp.example.org:465/"}, ("smtp.example.org", 465, "ssl")),
        ({"server": "smtp.example.org", "port": 25}, ("smtp.example.org", 25, "starttls")),
        ({"server": "mail_relay", "encryption": "none"}, ("mail_relay", 25, "insecure")),
        ({"server": "127.0.0.1", "port": 1025}, ("127.0.0.1", 1025, "insecure")),
        ({"server": "[::1]:1025", "encryption": "starttls"}, ("::1", 1025, "starttls")),
    ],
)
def test_mail_is_encrypted_unless_it_stays_on_this_machine_or_is_told_not_to(typed, expected):
    service = service_of(Mail(**typed, to='"Desk, Night" <desk@example.org>; Ann Lee <ann@example.org>, b@example.org'))
    assert (service.smtp_host, service.port, service.secure_mode) == expected
    assert {each for _, each in service.targets} == {"desk@example.org", "ann@example.org", "b@example.org"}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"server": "a.org?template=x"}, "server's name"),
        ({"server": "a.org:25", "port": 26}, "Give one"),
        ({"port": 70000}, "from 1 to 65535"),
        ({"to": ""}, "address that it goes to"),
        ({"to": "desk"}, '"desk" under To'),
        ({"user": "ann"}, "both the user and the password"),
        ({"user": "ann", "password": "pässword"}, "ASCII"),
    ],
)
def test_wrong_mail_settings_are_named(typed, cause):
    with pytest.raises(UsageError, match=cause):
        Mail(**{"server": "smtp.example.org", "to": "desk@example.org"} | typed).address()


def test_a_variable_stays_literal_in_any_spelling():
    for name in ("${KEY}", "$${KEY}", "$$${KEY}", "${${KEY}}", "%24%7BKEY%7D", "$%7BKEY}"):
        (channel,) = read_channels(ChannelEdit([f"json://localhost/{name}"]).applied_to([]), {"KEY": "secret"})
        assert channel.address == f"json://localhost/{name}"
