import re

import pytest

from newsbeat.text.lazy_patterns import compile_lazily


def test_a_lazy_pattern_works_as_a_compiled_one():
    pattern = compile_lazily("fer+y", re.I)
    assert [pattern.sub("boat", "The FERRY") for _ in range(2)] == ["The boat"] * 2


def test_it_is_compiled_only_when_it_is_used():
    pattern = compile_lazily("(")
    with pytest.raises(re.error):
        pattern.search("")
