import pytest

from newsbeat import extract

from support.paper import as_html, paragraphs, story

LINES = paragraphs("body", 6)
BODY = "\n\n".join(LINES)
OFF_THE_SCREEN = [
    'style="position:absolute; clip: rect(1px, 1px, 1px, 1px)"',
    'style="CLIP-PATH: inset(50%)"',
    'style="position: absolute; left: -9999px"',
    'style="text-indent:-999em"',
    'style="height:0;width:0;overflow:hidden"',
    'style="visibility: hidden"',
    *(
        f'class="{name}"'
        for name in "sr-only u-visually-hidden VisuallyHidden_root__x1 is-sr-only show-for-sr screen-reader-only "
        "element-invisible a11y-hidden hidden-visually assistive-text off-screen tooltiptext popover__content".split()
    ),
]
ON_THE_SCREEN = [
    'style="overflow:hidden;max-width:1px;line-height:1"',
    'style="height:0;overflow:hidden;width:100%"',
    'style="margin-left:-120px"',
    'style="opacity:0;transform:translateY(20px)"',
    'style="backface-visibility:hidden"',
    'class="not-sr-only"',
    'class="grid-hidden-mobile"',
    'class="cmp-text"',
    'class="kg-card kg-callout-card"',
    'class="read-more-content"',
    'class="hs_cos_wrapper_meta_field"',
]


@pytest.mark.parametrize("attribute", OFF_THE_SCREEN)
def test_text_that_is_kept_off_the_screen_is_left_out(attribute):
    first = f"<p>{LINES[0]}<span {attribute}> (opens in a new tab)</span></p><p {attribute}>End of the list.</p>"
    assert extract(story(body=first + as_html(LINES[1:]))).body == BODY


@pytest.mark.parametrize("attribute", ON_THE_SCREEN)
def test_text_that_only_seems_to_be_hidden_is_kept(attribute):
    first = f"<p>{LINES[0]}<span {attribute}> It may.</span></p><p {attribute}>It will.</p>"
    expected = "\n\n".join([f"{LINES[0]} It may.", "It will.", *LINES[1:]])
    assert extract(story(body=first + as_html(LINES[1:]))).body == expected
