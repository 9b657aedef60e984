import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, read_page
from newsbeat.extraction._boilerplate import (
    WINDOW,
    boilerplate_among,
    hash_of,
    learn_boilerplate,
    passages_of,
    value_hash,
)
from newsbeat.records import LearntRule, Page, Rule

from support.clock import START
from support.paper import as_html, paragraphs, story

TOPIC = value_hash("topic", "harbour")
PLEA = "The Gazette lives on the coins of its readers."


def stories(count, extra=lambda number: []):
    return [passages_of(paragraphs(number) + extra(number)) for number in range(count)]


def test_a_paragraph_in_four_stories_is_boilerplate_and_in_three_is_not():
    assert learn_boilerplate([], stories(3, lambda _: [PLEA])) == set()
    assert learn_boilerplate([], stories(4, lambda _: [PLEA])) == {hash_of(PLEA)}


def test_background_that_a_few_follow_ups_share_is_not_boilerplate():
    assert learn_boilerplate([], stories(40, lambda number: [PLEA] * (number in (20, 22, 25, 31)))) == set()


def test_versions_of_one_story_do_not_make_its_text_boilerplate():
    assert learn_boilerplate([], [passages_of([*paragraphs("same"), f"Update {n}."]) for n in range(6)]) == set()


def test_a_story_is_never_stripped_bare():
    assert boilerplate_among([PLEA, "Photo."], {hash_of(PLEA)}) == set()


@given(st.lists(st.sets(st.sampled_from("abc")), max_size=70), st.integers(0, 70))
def test_learning_in_two_steps_gives_what_learning_at_once_does(shared, cut):
    archive = [
        passages_of(paragraphs(number) + sorted(letters), (), {TOPIC: True} if letters else {})
        for number, letters in enumerate(shared)
    ]
    in_steps = learn_boilerplate(archive[:cut][-WINDOW:], archive[cut:], learn_boilerplate([], archive[:cut]))
    assert in_steps == learn_boilerplate([], archive)


def test_a_closing_heading_goes_only_with_the_boilerplate_under_it():
    rules = Rules(learnt=(LearntRule("body", Rule("article div"), START),), furniture=frozenset({hash_of(PLEA)}))
    text, plea = as_html(paragraphs(1)) + "<h3>Wren Quillfeather, Judge</h3>", f"<p>{PLEA}</p>"

    def body(markup):
        return read_page(Page("http://a.test/1", story(body=markup).encode(), START, 1), rules).article.body

    assert body(plea + text) == "\n\n".join([*paragraphs(1), "Wren Quillfeather, Judge"])
    assert body(text + plea) == "\n\n".join(paragraphs(1))


def is_site_wide(shown):
    """A story for each sign: + has the value, - lacks it, ! disproves it, and ? was not read for values."""
    values = {"+": {TOPIC: True}, "-": {}, "!": {TOPIC: False}, "?": None}
    archive = [passages_of(paragraphs(number), (), values[sign]) for number, sign in enumerate(shown)]
    return TOPIC in learn_boilerplate([], archive)


@pytest.mark.parametrize("shown", ["+++++", "+?+?+??++", "+++-" + "+" * 11, "-" * 40 + "+" * 28, "+" * 25 + "-" * 40])
def test_a_value_on_nearly_all_stories_is_site_wide(shown):
    assert is_site_wide(shown)


@pytest.mark.parametrize("shown", ["++++", "++-+++++", "-" * 40 + "+" * 20, "+++++--+" + "+" * 40, "!" + "+" * 40])
def test_a_value_that_comes_and_goes_or_was_disproved_is_not(shown):
    assert not is_site_wide(shown)


def test_the_subject_of_a_site_s_first_few_stories_is_not_site_wide_even_if_it_never_comes_back():
    assert is_site_wide("+++++-") and not is_site_wide("+++++--")


def test_versions_of_one_story_make_no_value_site_wide():
    assert TOPIC not in learn_boilerplate([], [passages_of(paragraphs("same"), (), {TOPIC: True})] * 9)
