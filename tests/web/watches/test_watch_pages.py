import asyncio
import html
import re
import tomllib

from selectolax.lexbor import LexborHTMLParser

QUERY = '"Harbour Trust"'
SECRET = "whsec_aHVudGVyMmh1bnRlcjJodW50ZXIyaHVudGVyMg=="


def fields(answer):
    """What a browser would send of the page's form."""
    found = {}
    for node in LexborHTMLParser(answer.text).css("#channels-form :is(input, select, textarea)"):
        if node.tag == "select":
            value = (node.css_first("[selected]") or node.css_first("option")).attributes["value"]
        else:
            value = node.text() if node.tag == "textarea" else node.attributes.get("value") or ""
        if value and (node.attributes.get("type") != "checkbox" or "checked" in node.attributes):
            found.setdefault(node.attributes["name"], []).append(value)
    return found


def text(answer, selector="main"):
    return " ".join(LexborHTMLParser(answer.text).css_first(selector).text().split())


def form(served, path="/new-watch", **parameters):
    return served.get(path, served.key, **parameters)


def test_a_search_becomes_a_watch_with_its_filters_and_what_is_not_kept_is_said(served, room):
    served.site("courier", rules="tags = 'coast'")
    room.fetch("a", site="courier")
    page = form(served, q=QUERY + " -obituary", site="courier", tag="coast", collapse="true", also="x", order="best")
    assert "“Show each story once” is not kept" in text(page) and "no filter “also”" in text(page)
    assert "“order”" not in text(page) and "A spokesman for Harbour Trust said" in text(page, "#preview")
    assert "passes over what is published today" in text(form(served, q="a", until="2020"), "#preview")
    saved = served.submit("/new-watch", **fields(page))
    assert "tells nobody" in text(saved, "#notice") and "<mark>Harbour Trust</mark>" in saved.text
    written = {"query": QUERY + " -obituary", "sites": ["courier"], "tags": ["coast"]}
    assert tomllib.loads(room.file("harbour-trust").read_text()) == written
    assert fields(form(served, q=QUERY))["name"] == ["harbour-trust-2"]


def test_a_refused_form_keeps_all_that_was_typed_and_shows_no_secret(served, room, chat, mail):
    mail.login = ("ann", " hunter2 ")
    typed = {"name": "My watch", "q": "(a OR b", "when": "weekly", "day": "fri", "time": "18:30", "author": "Ann Lee"}
    typed |= {"timezone": "Europe/Paris", "mail_server": "127.0.0.1", "mail_port": str(mail.server_address[1])}
    typed |= {"mail_user": "ann", "mail_to": "desk@example.org"}
    secrets = {"mail_password": " hunter2 ", "apprise": chat.address, "webhook": chat.url, "secret": SECRET}
    refused = served.submit("/new-watch", **typed, **secrets)
    assert refused.status == 400 and "Read as:" in text(refused, "#reading") and "<mark>" in refused.text
    assert typed.items() <= {name: values[0] for name, values in fields(refused).items()}.items()
    tested = served.submit("/new-watch", **fields(refused) | {"q": QUERY, "action": "test"})
    assert text(tested, "#outcome").count("took the test message") == 3 and not room.file("My-watch").exists()
    saved = served.submit("/new-watch", **fields(tested))
    assert "Every Friday at 18:30 Europe/Paris" in text(saved) and mail.logins == [mail.login]
    assert tomllib.loads(room.file("My-watch").read_text())["secret"] == SECRET
    pages = [refused, tested, saved, form(served, "/watches/My-watch/edit"), form(served, "/watches")]
    assert not any(secret in each.text for each in pages for secret in ("hunter2", SECRET))


def test_a_secret_that_was_typed_before_goes_to_no_other_server(served, room, mail, chat, other):
    typed = {"q": QUERY, "mail_server": "localhost", "mail_user": "ann", "mail_to": "a@example.org"}
    back = served.submit("/new-watch", **typed, mail_password="hunter2", webhook=chat.url, secret=SECRET)
    moved = {"mail_server": f"127.0.0.1:{mail.server_address[1]}", "webhook": other.url, "action": "test"}
    refused = served.submit("/new-watch", **fields(back) | moved)
    assert text(refused, "#problem").count("again, since you changed where it goes") == 2
    swapped = fields(back) | {"held_apprise": fields(back)["held_webhook"], "action": "test"}
    assert "Type the Apprise address again" in text(served.submit("/new-watch", **swapped))
    room.wait(61)
    assert "only for an hour" in text(served.submit("/new-watch", **fields(back) | {"name": "a"}))
    assert mail.logins == other.taken == chat.taken == []


def test_saving_an_untouched_form_changes_no_byte(served, room):
    served.site("courier", rules="tags = ['coast', 'port']")
    written = "# Mine\nQuery = '''\nferry OR\ntram\n'''\ntag = 'coast, port'\nsite = 'gone'\nsince = 2026-01-01\n"
    written += "when = 07:00:00\ntimezone = '+02:00'\nnotify = ['json://localhost/${KEY}']\n"
    room.file("trust").write_text(written)
    untouched = fields(form(served, "/watches/trust/edit"))
    untouched["q"] = untouched["q"][0].replace("\n", "\r\n")
    assert text(served.submit("/watches/trust/edit", **untouched), "#notice") == "Nothing was changed."
    assert room.file("trust").read_text() == written


def test_a_site_that_is_named_after_its_key_is_watched_under_its_alias(served, room):
    key = "9f8a7b6c5d4e3f2a1b0c9d8e"
    served.site(name := f"example.org-{key}", f"https://example.org/feed/{key}")
    alias = served.context.masks.aliases[name]
    saved = served.submit("/new-watch", name="trust", q=f"ferry site:{alias}", site=alias)
    assert tomllib.loads(room.file("trust").read_text()) == {"query": f"ferry site:{name}", "sites": [name]}
    page = form(served, "/watches/trust/edit")
    assert text(served.submit("/watches/trust/edit", **fields(page)), "#notice") == "Nothing was changed."
    assert key not in saved.text + page.text


def test_a_form_does_not_overwrite_what_changed_meanwhile(served, room):
    room.watch()
    typed = fields(form(served, "/watches/trust/edit")) | {"q": ["ferry"]}
    room.watch(query="tram")
    refused = served.submit("/watches/trust/edit", **typed)
    assert (refused.status, fields(refused)["q"]) == (409, ["ferry"]) and "tram" in room.file("trust").read_text()
    room.file("trust").unlink()
    refused = served.submit("/watches/trust/edit", **typed)
    assert (refused.status, fields(refused)["q"]) == (409, ["ferry"]) and "removed meanwhile" in text(refused)


def test_a_watch_that_does_not_load_can_be_mended_or_removed(served, room):
    room.watch(query="(a OR b", notify="json://localhost/hunter2")
    assert "does not load" in text(page := form(served, "/watches/trust")) and "hunter2" not in page.text
    mended = served.submit("/watches/trust/edit", **fields(form(served, "/watches/trust/edit")) | {"q": "a"})
    assert "Active" in text(mended)
    room.file("trust").write_text("notify = json://localhost/hunter2")
    assert (page := form(served, "/watches/trust/edit")).status == 409 and "hunter2" not in page.text
    assert text(served.submit("/watches/trust/remove"), "#notice") == "Removed the watch trust."


def test_a_failing_channel_is_shown_and_what_waits_can_be_sent(served, room, chat):
    room.watch("trust", chat)
    chat.fail(503)
    asyncio.run(room.collect("a"))
    assert re.search(r"Channel 1 \(json\) began to fail .* it answered 503", text(served.get("/watches/trust")))
    assert "failed: it answered 503" in text(served.submit("/watches/trust/test"), "#notice")
    assert "Nothing is lost" in text(served.submit("/watches/trust/send"), "#notice")
    chat.mend()
    assert text(page := served.submit("/watches/trust/send"), "#notice") == "Sent 1 match." and "Active" in text(page)


def test_a_reader_pages_through_the_matches_and_gets_no_form(served, room):
    room.watch("a.atom")
    for number in range(25):
        room.fetch(f"s{number}")
    first = served.get(re.search(r'<h2><a href="([^"]+)"', served.get("/watches").text)[1])
    second = served.get(html.unescape(re.search(r'rel="next" href="([^"#]+)', first.text)[1]))
    assert len(set(re.findall(r"About s\d+", first.text + second.text))) == 25 and 'rel="prev"' in second.text
    assert 'method="post"' not in first.text
    assert {served.get(each).status for each in ("/new-watch", "/watches/a.atom/edit", "/alerts/channels")} == {403}


def test_many_watches_are_paged_with_those_in_trouble_first(served, room):
    def names(**parameters):
        return re.findall(r'<h2><a href="/watches/([^"]+)', served.get("/watches", **parameters).text)

    for number in range(120):
        room.watch(f"w{number:03}", **({"site": "gone"} if number == 119 else {}))
    assert names()[:2] == ["w119", "w000"] and [len(names(page=each)) for each in (1, 2, 3, 9)] == [50, 50, 20, 20]
    served.submit("/new-watch", name="zz", q="ferry")
    assert names(find="FERRY") == ["zz"]
    served.call("PATCH", "/api/watches/zz", {"query": "tram"})
    assert (names(find="ferry"), names(find="tram")) == ([], ["zz"])


def test_the_channels_for_alerts_have_a_form(served, chat):
    page = form(served, "/alerts/channels")
    tested = served.submit("/alerts/channels", **fields(page), apprise=chat.address, action="test")
    saved = served.submit("/alerts/channels", **fields(tested))
    assert text(saved, "#notice") == "Saved. Alerts go to 1 channel." and "hunter2" not in tested.text + saved.text
    assert "only shown in the dashboard" in text(served.submit("/alerts/channels", **fields(saved), remove=1))
    assert len(chat.taken) == 1
