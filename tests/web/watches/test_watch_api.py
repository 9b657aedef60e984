import asyncio
import os
import tomllib

import pytest

from newsbeat.web.api import _channels, _watch_actions

from support.served import as_described
from support.web import Answer

QUERY = '"Harbour Trust"'
SECRET = "whsec_aHVudGVyMmh1bnRlcjJodW50ZXIyaHVudGVyMg=="


def add(served, *receivers, **body):
    channels = [{"address": each.address} for each in receivers]
    return served.call("POST", "/api/watches", {"name": "trust", "query": QUERY, "channels": channels} | body)


def change(served, **body):
    version = served.call("GET", "/api/watches/trust/settings").json()["version"]
    return served.call("PATCH", "/api/watches/trust", {"version": version} | body)


def collect(room, *stories):
    asyncio.run(room.collect(*stories))


def is_private(file):
    return os.name == "nt" or not file.stat().st_mode & 0o077


def test_a_new_watch_tells_of_the_next_story_and_of_none_before(served, room, chat):
    room.fetch("old")
    room.wait(0.01)
    answer = add(served, chat)
    room.fetch("next")
    collect(room)
    assert (answer.status, answer.headers["Location"], chat.told) == (201, "/api/watches/trust", {"next": 1})
    assert "hunter2" not in answer.text and is_private(room.file("trust"))


def test_an_edit_neither_repeats_nor_loses(served, room, chat, other):
    add(served, chat)
    collect(room, "a")
    assert change(served, when="weekly", query="Harbour").status == 200
    collect(room, "b")
    assert change(served, remove_channels=[1], add_channels=[{"address": other.address}]).json()["waiting"] == 1
    collect(room, "c")
    assert served.finished(served.call("POST", "/api/watches/trust/send"))["result"] == {"sent": 2, "problems": []}
    change(served, when=None)
    collect(room, "d")
    assert (chat.batches, other.batches) == ([["a"]], [["b", "c"], ["d"]])


def test_an_edit_keeps_the_rest_of_the_file_and_never_overwrites_another(served, room):
    served.site("courier"), served.site("herald", "https://example.net/")
    text = "# Mine\r\nsite = 'courier' # one\r\nquery = 'ferry'\r\nwhen = 'weekly'\r\nnotify = 'json://localhost/${KEY}'\r\n"
    room.file("trust").write_bytes(text.encode())
    version = as_described(served.call("GET", "/api/watches/trust/settings"), _watch_actions.WatchSettings)["version"]
    same = {"query": "ferry", "filters": {"site": ["courier"]}, "when": "0 0 * * sun", "timezone": None}
    assert change(served, **same).status == 200 and room.file("trust").read_bytes() == text.encode()
    assert change(served, filters={"site": ["courier", "herald"]}).status == 200
    after = room.file("trust").read_bytes()
    assert after.replace(b'"', b"'") == text.replace("'courier'", "['courier', 'herald']").encode()
    assert served.call("PATCH", "/api/watches/trust", {"version": version, "query": "tram"}).status == 409
    assert served.call("PATCH", "/api/watches/trust", {"remove_channels": [1]}).status == 400
    assert room.file("trust").read_bytes() == after


def test_nothing_that_is_sent_reads_the_environment(served, room, host, mail):
    mail.login = ("${KEY}", "${KEY}")
    login = {"server": "127.0.0.1", "port": mail.server_address[1], "user": "${KEY}", "password": "${KEY}"}
    address = host.url.replace("http://", "json://") + "/${KEY}?+X-Key=${KEY}&:field=$${KEY}"
    body = {"channels": [{"address": address}, {"email": login | {"to": "a@example.org"}}]}
    body |= {"query": QUERY, "webhook": host.url + "/${KEY}?key=${KEY}"}
    assert served.call("POST", "/api/watch-tests", body).status == 200
    assert add(served, **body).status == 201
    served.call("POST", "/api/watches/trust/test")
    collect(room, "a")
    assert len(host.asked) >= 6 and mail.logins == [mail.login] * 3
    assert "from-the-environment" not in repr(host.asked) and "${KEY}" in repr(host.asked)
    assert change(served, secret="${SIGNING}").status == change(served, webhook="${KEY}").status == 400


def test_a_login_that_this_machine_keeps_goes_to_no_channel_or_webhook(served, chat, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ann password kept-by-the-machine\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    body = {"query": QUERY, "channels": [{"address": chat.address}], "webhook": chat.url}
    assert served.call("POST", "/api/watch-tests", body).json()["ok"]
    assert ["authorization" in each.headers for each in chat.host.asked] == [False, False]


def test_a_webhook_goes_through_the_environment_s_proxy(served, chat, other, monkeypatch):
    other.host.otherwise = Answer("{}", 200)
    monkeypatch.setenv("http_proxy", other.host.url)
    for exempt in ("", chat.host.name):
        monkeypatch.setenv("no_proxy", exempt)
        assert served.call("POST", "/api/watch-tests", {"query": QUERY, "webhook": chat.url}).json()["ok"]
    assert (other.host.paths, len(chat.taken)) == ([chat.url], 1)


def test_a_saved_secret_never_goes_to_a_new_address(served, room, chat, other):
    room.watch(webhook=chat.url + "?key=${KEY}", secret="${SIGNING}")
    chat.host.pages["/chat/hunter2?key=from-the-environment"] = chat.host.pages["/chat/hunter2"]
    assert as_described(served.call("POST", "/api/watches/trust/test"), _channels.ChannelTests)["ok"]
    assert "webhook-signature" in chat.host.asked[0].headers
    served.call("POST", "/api/watches/trust/test", {"webhook": other.url})
    change(served, webhook=other.url)
    served.call("POST", "/api/watches/trust/test")
    assert ["webhook-signature" in each.headers for each in other.host.asked] == [False, False]
    assert change(served, secret=SECRET).status == 200 and is_private(room.file("trust"))
    assert tomllib.loads(room.file("trust").read_text()) == {"query": QUERY, "webhook": other.url, "secret": SECRET}
    assert change(served, webhook=None).json()["channels"] == []


def test_a_test_gives_each_channel_s_result_and_counts_for_nothing(served, room, chat, other):
    room.fetch("a")
    other.answer = lambda body: Answer("A private remark", 404)
    body = {"query": QUERY, "channels": [{"address": chat.address}, {"address": other.address}], "webhook": other.url}
    answer = served.call("POST", "/api/watch-tests", body)
    assert [each["error"] and each["error"][:15] for each in answer.json()["items"]] == [None, *["it answered 404"] * 2]
    assert not answer.json()["ok"] and "private" not in answer.text
    assert chat.told == {"a": 1} and not (served.home / "watches").exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        *(({"name": name}, "name") for name in ("../sites/x", "a/b", "a\\b", "..", "", "a.py", "con", "a.atom", "a\0")),
        ({"query": "(a OR b"}, "more than one way"),
        ({"query": ""}, "a query or a filter"),
        ({"filters": {"site": ["nowhere"]}}, 'no site "nowhere"'),
        ({"filters": {"tag": ["nowhere"]}}, "No site has the tag"),
        ({"filters": {"since": ["soon"]}}, "soon"),
        ({"filters": {"colour": ["red"]}}, "colour"),
        ({"when": "61 * * * *"}, "cron line"),
        ({"when": "07:00", "timezone": "../../etc/passwd"}, "time zone"),
        ({"channels": [{"address": "slack://hunter2/b/c?template=/etc/passwd"}]}, '"template"'),
        ({"channels": [{"address": "syslog://hunter2"}]}, "files or programs"),
        ({"channels": [{}]}, "either"),
        ({"webhook": "file:///hunter2"}, "not a web address"),
        ({"webhook": "https://example.org/", "secret": "hunter2"}, "whsec_"),
        ({"secret": SECRET}, "address too"),
        ({"notify": ["json://localhost/hunter2"]}, "notify"),
    ],
)
def test_a_wrong_watch_is_refused_with_its_cause(served, body, cause):
    answer = add(served, **body)
    assert answer.status == 400 and cause in answer.json()["error"] and "hunter2" not in answer.text
    assert [each.name for each in served.home.rglob("*.toml")] == ["newsbeat.toml"]


def test_a_name_is_taken_in_any_letter_case_and_free_again_once_removed(served, room, chat):
    add(served, chat, when="weekly")
    collect(room, "a")
    assert add(served, name="Trust").status == 409
    assert as_described(served.call("DELETE", "/api/watches/trust"), _watch_actions.RemovedWatch)["dropped"] == 1
    assert is_private(served.home / "removed" / "watches" / "trust.toml")
    for method, path in (("DELETE", ""), ("PATCH", ""), ("POST", "/test"), ("POST", "/send"), ("GET", "/settings")):
        assert served.call(method, f"/api/watches/trust{path}", None if method == "GET" else {}).status == 404
    assert add(served, chat).status == 201
    collect(room, "b")
    assert chat.told == {"b": 1}


def test_a_preview_counts_what_would_have_matched(served, room):
    room.fetch("a", published="2026-03-03"), room.fetch("b", published="2025-01-01"), room.fetch("c", "No.")
    found = as_described(served.call("POST", "/api/watch-previews", {"query": QUERY}), _watch_actions.WatchPreview)
    assert (found["total"], found["lately"], {each["id"] for each in found["items"]}) == (2, 1, {"a", "b"})


def test_without_a_collector_a_channel_that_needs_its_environment_says_so(served, room):
    room.watch(notify="json://localhost/${KEY}")
    served.live.secrets = None
    assert "no collector runs" in served.call("POST", "/api/watches/trust/test").json()["items"][0]["error"]
    assert served.call("POST", "/api/watches/trust/send").status == 409


@pytest.mark.parametrize("before", [None, "# Mine\n[alerts]\nafter = 3 # few\n"])
def test_channels_for_alerts_are_added_tested_and_removed(served, chat, before):
    path, settings = "/api/alerts/channels", served.home / "newsbeat.toml"
    settings.write_text(before) if before else settings.unlink()
    added = {"add_channels": [{"address": chat.address}]}
    assert served.call("POST", path + "/test", added).json()["ok"] and served.live.channels == ()
    found = as_described(answer := served.call("PATCH", path, added), _channels.SavedChannels)
    assert found["channels"] == [{"number": 1, "label": "channel 1 (json)"}] and "hunter2" not in answer.text
    assert [each.address for each in served.live.channels] == [chat.address] and is_private(settings)
    assert served.call("POST", path + "/test").json()["ok"] and len(chat.taken) == 2
    assert served.get(path).status == 403
    assert served.call("PATCH", path, {"version": "stale", "remove_channels": [1]}).status == 409
    assert served.call("PATCH", path, {"version": found["version"], "remove_channels": [1]}).json()["channels"] == []
    assert before is None or settings.read_text() == before
