import base64
import json
import threading

import pytest
from standardwebhooks import Webhook

from newsbeat._clock import Clock
from newsbeat.watches.delivery import webhooks
from newsbeat.watches.delivery.trial import try_channels
from newsbeat.watches.files import load_watches

from support.servers import free_port
from support.watching import MENTION
from support.web import Answer, moved

SECRET = "whsec_" + base64.b64encode(b"a key of thirty-two bytes, exact").decode()


async def test_the_reference_library_verifies_the_record_and_a_retry_keeps_its_id(room, hook):
    room.clock, room.wait = Clock(), lambda minutes=0: None
    room.watch("Häfen", webhook=hook.url, secret=SECRET)
    hook.fail(500)
    await room.collect(lambda: room.fetch("a", title="Паром \ud800 \u2028"))
    hook.mend()
    await room.collect("b")
    refused, other, retried = hook.host.asked
    event = Webhook(SECRET).verify(retried.body, retried.headers)
    assert event == {
        "type": "article.new",
        "timestamp": event["timestamp"],
        "data": room.store.articles.get("a").to_dict(),
    }
    assert refused.body == retried.body
    assert refused.headers["webhook-id"] == retried.headers["webhook-id"] != other.headers["webhook-id"]
    assert (retried.headers["content-type"], retried.headers["newsbeat-watch"]) == ("application/json", "H%C3%A4fen")


async def test_a_receiver_is_not_asked_for_a_web_page(room, hook):
    room.watch("trust", webhook=hook.url)
    await room.collect("news")
    assert hook.host.asked[0].headers["accept"] == "*/*"


async def test_no_redirect_is_followed(room, hook, other):
    hook.answer = lambda body: moved(other.url, 307)
    room.watch("trust", webhook=hook.url)
    await room.collect("news")
    assert hook.host.paths == ["/hook"]
    assert "307" in room.said[0]


@pytest.mark.parametrize("status", [400, 403, 500, 503, 504])
async def test_records_that_are_always_refused_block_no_others(room, hook, status):
    hook.answer = lambda body: status if "poison" in body else 200
    room.watch("trust", webhook=hook.url)
    await room.collect("poison", "a", "b")
    await room.collect("c")
    assert hook.told == dict.fromkeys("abc", 1)


async def test_a_dead_receiver_is_not_sent_the_whole_backlog(room, hook):
    hook.fail(500)
    room.watch("trust", webhook=hook.url)
    await room.collect(*(f"story{number}" for number in range(30)))
    assert len(hook.host.asked) == 5


@pytest.mark.parametrize(("answer", "minutes"), [(Answer("", 429, {"Retry-After": "3600"}), 60), (410, 24 * 60)])
async def test_a_receiver_that_asks_for_a_rest_gets_it_from_later_processes_too(room, hook, answer, minutes):
    hook.fail(answer)
    room.watch("trust", webhook=hook.url)
    await room.collect("a", "b")
    hook.mend()
    await room.collect("c")
    assert len(hook.host.asked) == 1
    room.wait(minutes)
    await room.collect()
    assert hook.told == dict.fromkeys("abc", 1)


async def test_a_receiver_that_hangs_is_left_after_the_time_limit(room, hook, monkeypatch):
    monkeypatch.setattr(webhooks, "_TIME_LIMIT", 0.05)
    over = threading.Event()
    hook.answer = lambda body: over.wait(30) and 500
    room.watch("trust", webhook=hook.url)
    await room.collect("news")
    over.set()
    assert "did not answer" in room.said[0]


async def test_no_part_of_an_address_is_told_or_stored(room, tmp_path):
    place = f"ann:hunter2pass@127.0.0.1:{free_port()}/T0KEN9secret"
    room.watch("trust", webhook=f"http://{place}", notify=[f"json://{place}"])
    await room.collect("news")
    written = "".join(room.said).encode() + b"".join(each.read_bytes() for each in tmp_path.glob("store.db*"))
    assert len(room.said) == 2
    assert b"hunter2pass" not in written
    assert b"T0KEN9secret" not in written


async def test_a_feed_s_key_goes_to_nobody(room, hook, chat):
    key = "k7Qx9ZpL2mV8rT4wY6nB3cD5"
    room.site("daily", f"https://example.org/feed?token={key}")
    room.watch("trust", chat, webhook=hook.url)
    body = f"{MENTION[:-1]}, see {key} there."
    await room.collect(lambda: room.fetch("news", body, url=f"https://example.org/news?token={key}", title=f"On {key}"))
    assert chat.told == hook.told == {"news": 1}
    assert key not in json.dumps([chat.taken, hook.taken])


async def test_a_match_whose_article_was_pruned_meanwhile_still_arrives(room, hook):
    hook.fail()
    room.watch("trust", webhook=hook.url)
    await room.collect("news")
    room.store.pruning.drop_articles(["news"])
    hook.mend()
    await room.collect()
    assert [(each["data"]["title"], each["data"]["body"]) for each in hook.taken] == [("About news", None)]


async def test_a_trial_reaches_each_channel_and_is_no_news_to_a_webhook(room, hook, chat, other):
    room.watch("trust", chat, other, webhook=hook.url)
    room.fetch("old")
    other.fail()
    outcomes = await try_channels(load_watches(room.home).get("trust"), [room.store.articles.get("old")], room.clock)
    assert [why is None for why in outcomes.values()] == [True, False, True]
    assert (chat.told, hook.taken[0]["type"]) == ({"old": 1}, "watch.test")
