from datetime import timedelta

from newsbeat._structs import replace
from newsbeat.store import Message, MessageKind

from support.clock import START


def message(number, site="daily"):
    at = START + timedelta(seconds=number // 2)
    return Message(id=f"{site}{number}", site=site, at=at, kind=MessageKind.ALERT, title="Паром", text="Паром")


def test_adding_a_message_again_does_not_send_it_again(store):
    sent = replace(message(0), waiting=False, sent_to=frozenset({"a"}))
    store.messages.add(message(0))
    store.messages.add(message(1))
    store.messages.update([sent, message(7)])
    store.messages.add(message(0))
    assert store.messages.waiting() == [message(1)]
    assert store.messages.recent(None, 9) == [message(1), sent]


def test_each_site_keeps_its_latest_messages(store):
    store.messages.add(message(0, "weekly"))
    for number in range(205):
        store.messages.add(message(number))
    assert store.messages.recent("daily", 999) == [message(number) for number in range(204, 4, -1)]
    assert store.messages.recent("weekly", 999) == [message(0, "weekly")]
