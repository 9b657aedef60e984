"""A BSON date holds only milliseconds, and the collector compares times to the microsecond."""

from datetime import UTC, datetime, timedelta

from newsbeat.store._mongo._database import Document

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def as_number(moment: datetime) -> int:
    """For times that are sorted or compared in the database."""
    return (moment.astimezone(UTC) - _EPOCH) // _MICROSECOND


def from_number(number: int) -> datetime:
    return _EPOCH + number * _MICROSECOND


def dated(name: str, moment: datetime | None) -> Document:
    """For times that people query: a real date, and beside it the microseconds that it drops."""
    return {name: moment and moment.astimezone(UTC), f"{name}_us": moment.microsecond % 1000 if moment else 0}


def date_in(document: Document, name: str) -> datetime | None:
    moment: datetime | None = document[name]
    return moment and moment.replace(tzinfo=UTC, microsecond=moment.microsecond + document[f"{name}_us"])


def nearest_date(text: str | None) -> datetime | None:
    """A day alone is its midnight, and a time without an offset is taken as UTC."""
    try:
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
