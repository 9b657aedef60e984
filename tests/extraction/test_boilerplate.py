from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, read_page
from newsbeat.extraction._boilerplate import WINDOW, boilerplate_among, hash_of, learn_boilerplate, passages_of
from newsbeat.records import LearntRule, Page, Rule

from support.clock import START
from support.paper import as_html, paragraphs, story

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
    archive = stories(len(shared), lambda number: sorted(shared[number]))
    in_steps = learn_boilerplate([], archive[:cut]) | learn_boilerplate(archive[:cut][-WINDOW:], archive[cut:])
    assert in_steps == learn_boilerplate([], archive)


def test_a_closing_heading_goes_only_with_the_boilerplate_under_it():
    rules = Rules(learnt=(LearntRule("body", Rule("article div"), START),), furniture=frozenset({hash_of(PLEA)}))
    text, plea = as_html(paragraphs(1)) + "<h3>Wren Quillfeather, Judge</h3>", f"<p>{PLEA}</p>"

    def body(markup):
        return read_page(Page("http://a.test/1", story(body=markup).encode(), START, 1), rules).article.body

    assert body(plea + text) == "\n\n".join([*paragraphs(1), "Wren Quillfeather, Judge"])
    assert body(text + plea) == "\n\n".join(paragraphs(1))
