"""Converts days of the Solar Hijri and the Islamic calendar."""

from datetime import date, timedelta

SIGHTINGS_APART = timedelta(days=2)  # by so much, two countries may differ on an Islamic date

_SOLAR_EPOCH = date(622, 3, 21).toordinal()
_LUNAR_EPOCH = date(622, 7, 19).toordinal()

# Saudi Arabia's Umm al-Qura calendar follows the moon, and arithmetic misses over half of its months by a day or two.
# Each year has three hexadecimal digits, whose bit n is set if month n + 1 has 30 days and not 29.
# The lengths are the official ones, as the hijridate package (MIT) lists them.
_UMM_AL_QURA = (
    "d4b52aa574ae97656cb55aaaa554ad95d2da5d9db2ba4b4aa552b5575b6abd2bc4b89a9552d5adb6a6d4dc9d92aa69562ae56d36ab55aaa94d"
    "49d95d2ba5b55aad55a9a92e26e55dada6d46a554ba9754eaae5acba9d92b2564bcab55ab556d2ea5e4aa9552daad36c7596d269552da5b4ba"
    "9ba3b4b69b52aa64b696d2ec6d9eb2d54d2aa564ae96dd6ab54b29a9352ba57536ab56aae93"
)
_TABLE_YEAR, _TABLE_START = 1400, date(1979, 11, 20)


def from_solar_hijri(year: int, month: int, day: int) -> date | None:
    """By the cycle of 33 years, which gives Iran's calendar from 1178 to 1502 (1799 to 2123)."""
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        return None
    number = _solar_new_year(year) + 30 * (month - 1) + min(month - 1, 6) + day - 1
    return date.fromordinal(number) if number < _solar_new_year(year + 1) else None


def _solar_new_year(year: int) -> int:
    return _SOLAR_EPOCH + 365 * (year - 1) + (8 * year + 21) // 33


def from_islamic(year: int, month: int, day: int) -> date | None:
    """Any month may have 30 days in a country that sighted the moon on another evening."""
    if not (1 <= month <= 12 and 1 <= day <= 30):
        return None
    years = year - _TABLE_YEAR
    if not 0 <= years < len(_UMM_AL_QURA) // 3:
        before = 354 * (year - 1) + (3 + 11 * year) // 30 + 29 * (month - 1) + month // 2
        return date.fromordinal(_LUNAR_EPOCH + before + day - 1)
    earlier, own = int("0" + _UMM_AL_QURA[: 3 * years], 16), int(_UMM_AL_QURA[3 * years : 3 * years + 3], 16)
    long_months = earlier.bit_count() + (own % (1 << month - 1)).bit_count()
    return _TABLE_START + timedelta(days=29 * (12 * years + month - 1) + long_months + day - 1)
