import json

import pytest

from newsbeat.store.sqlite._database import as_column

EVERY_KIND = "".join(map(chr, range(0x300))) + "\u2028\ufeff\uffff😀"


@pytest.mark.parametrize(
    "value",
    [[], {}, ("a", "b"), [EVERY_KIND], {EVERY_KIND: ": , "}, [{"url": "a", "text": None}, {}], [1, True], ["\ud800"]],
)
def test_lists_and_maps_are_written_as_the_first_release_wrote_them(value):
    assert as_column(value) == json.dumps(value, ensure_ascii=False)
