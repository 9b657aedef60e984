"""The value of `every`: an interval or a cron line."""

import re

from newsbeat.sites._values import positive_duration

_CRON = re.compile(r"[\d*/,-]+\s+[\d*/,-]+(?:\s+[\w*/,?#-]+){3}")


def schedule(value: object) -> float | str:
    return value.strip() if isinstance(value, str) and _CRON.fullmatch(value.strip()) else positive_duration(value)
