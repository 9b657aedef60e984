from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, slim_page

CODE = "var a = 1; " * 60
PIECES = [
    *("<script>", "</script>", "</SCRIPT >", "<style media='a'>", "</style>", '<script title=">">', "</scripts>"),
    *("<!--", "-->", "<textarea>", "</textarea>", "<template>", "</template>", '<a title="', '">', "<table>"),
    *('<script type="application/LD+JSON">', '<b data-set-aside="0">', "<p>The ferry sailed.</p>", "a < b"),
    *(CODE, f"<script>{CODE}</script>", f"<style>{CODE}</style>", f"<script>{CODE}<!--<script></script>--></script>"),
]


def slimmed(html, rules):
    return slim_page(html.encode(), "https://example.org/a", datetime(2026, 1, 1, tzinfo=UTC), None, rules).html


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_setting_code_aside_makes_no_difference_to_the_slim_page(html):
    assert slimmed(html, Rules()) == slimmed(html, Rules({"title": ["never-there"]}))


def test_a_rule_may_read_a_long_script():
    assert CODE.encode() in slimmed(f"<script id=data>{CODE}</script>", Rules({"title": ["#data"]}))
