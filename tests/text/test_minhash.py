import random

from newsbeat.text.minhash import INDEXED, SOUGHT, containment, runs_in, smallest, words_in

from support.paper import paragraphs


def test_case_and_punctuation_make_no_difference():
    assert runs_in("«Паром вернулся», сказал мэр.") == runs_in("паром вернулся - СКАЗАЛ МЭР") != set()


def test_text_without_spaces_is_compared_by_characters():
    assert containment(runs_in("北京地铁新线路今天开通运营"), runs_in("据报道，北京地铁新线路今天开通运营。")) == 1


def test_each_character_of_an_unspaced_script_is_a_word():
    assert [word.decode() for word in words_in("北京5G线 Metro，开通")] == ["北", "京", "5g", "线", "metro", "开", "通"]


def test_stored_keys_never_change():
    assert smallest(runs_in("The ferry returns to the outer islands"), 2) == [353739132, 1942756414]


def test_a_cut_and_extended_copy_is_nearly_always_found_by_its_keys():
    found = 0
    for seed in range(200):
        wire = paragraphs(seed, 10)
        copy = random.Random(seed).sample(wire, 7) + paragraphs(("own", seed), 3)
        found += bool({*smallest(runs_in(" ".join(wire)), INDEXED)} & {*smallest(runs_in(" ".join(copy)), SOUGHT)})
    assert found >= 196
