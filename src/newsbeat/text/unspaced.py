"""The scripts that put no space between words."""

import re
from functools import cache

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, Burmese, Khmer, kana, Han
DENSE = UNSPACED + "\uac00-\ud7af"  # a Korean syllable, too, says as much as several letters


@cache
def any_of(letters: str) -> re.Pattern[str]:
    """Ranges this wide are slow to compile, so that waits until they are needed."""
    return re.compile(f"[{letters}]")


def count_dense(text: str) -> int:
    return 0 if text.isascii() else len(any_of(DENSE).findall(text))
