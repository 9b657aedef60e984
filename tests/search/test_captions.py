from newsbeat._structs import replace
from newsbeat.search.excerpts import Excerpts
from newsbeat.store import Fingerprint

from support.archive import add, found, story


def pictured(caption):
    return [{"url": "https://example.org/a.jpg", "caption": caption, "credit": None}]


def test_a_caption_is_searched_for_as_long_as_it_stands(store):
    add(store, article := story("a", "Ferry", "It sails.", images=pictured("Wren Quill on the quay")))
    assert found(store, '"wren quill"') == ["a"]
    assert Excerpts(article, "quill").snippet().text == "Wren Quill on the quay"
    store.articles.update([(changed := replace(article, images=pictured("Osk Tarn"), extractor=3), Fingerprint())])
    assert (found(store, "quill"), found(store, "tarn"), store.articles.get("a")) == ([], ["a"], changed)
    store.pruning.drop_articles(["a"])
    add(store, story("b", "Bridge"))
    assert found(store, "tarn") == []


def test_a_picture_s_credit_is_searched(store):
    add(store, story("a", "Ferry", images=[{**pictured(None)[0], "credit": "Photo: Lantern Group"}]))
    assert found(store, '"Lantern Group"') == ["a"]
