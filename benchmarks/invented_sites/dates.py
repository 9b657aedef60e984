"""The ways in which a site shows a time. Patterns are the Unicode CLDR's."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from babel.dates import format_date, format_datetime, format_timedelta

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)

USUAL_FORMATS = ("long HH:mm", "long HH:mm", "long", "yyyy-MM-dd HH:mm", "d MMM yyyy, HH:mm")
FORMATS = (
    *USUAL_FORMATS,
    *"dd.MM.yyyy HH:mm|dd/MM/yyyy HH:mm|MM/dd/yyyy h:mm a|dd/MM/yyyy|MM/dd/yyyy|yyyy/MM/dd HH:mm".split("|"),
    *"dd.MM.yy HH:mm|dd/MM/yy|M/d/yy, h:mm a|yy.MM.dd HH:mm|dd-MM-yy HH:mm|d MMM yy".split("|"),
    *"yyyyMMdd|yyyyMMdd-HHmm|ddMMMyyyy HH:mm|yyyy.MM.dd. HH:mm|dd · MM · yyyy|dd-MMM-yyyy HH:mm:ss".split("|"),
    *"HH:mm, dd.MM.yyyy|HH:mm / d MMMM yyyy|dd/MM/yyyy HH'h'mm|EEE, MMM d, yyyy h:mm a|full".split("|"),
    *("relative", "relative, then long", "attribute only"),
)
ATTRIBUTES = {
    "datetime": lambda moment: moment.isoformat(),
    "data-utc": lambda moment: f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z",
    "data-ts": lambda moment: str(int(moment.timestamp())),
    "data-ms": lambda moment: str(int(moment.timestamp()) * 1000),
    "title": lambda moment: f"{moment:%Y-%m-%d %H:%M}",
}


@dataclass(frozen=True)
class Shown:
    text: str
    precision: timedelta
    relative: bool = False


def show(moment: datetime, form: str, locale: str, now: datetime) -> Shown:
    age = now - moment
    if form == "attribute only":  # a script would fill in the text
        return Shown("", MINUTE)
    if form == "relative" or (form == "relative, then long" and age < DAY):
        unit = DAY if age >= DAY else HOUR if age >= HOUR else MINUTE
        return Shown(
            format_timedelta(-(age // unit) * unit, threshold=1, add_direction=True, locale=locale), unit, True
        )
    if form == "long HH:mm":
        return Shown(f"{format_date(moment, 'long', locale)}, {moment:%H:%M}", MINUTE)
    if form.endswith(("long", "full")):
        return Shown(format_date(moment, form[-4:], locale), DAY)
    pattern = form.replace(" a", " 'PM'" if moment.hour >= 12 else " 'AM'")
    return Shown(format_datetime(moment, pattern, locale=locale), MINUTE if "mm" in form else DAY)
