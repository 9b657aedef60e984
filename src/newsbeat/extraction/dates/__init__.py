"""Dates as sites show them."""

from newsbeat.extraction.dates._days import has_all_number_date
from newsbeat.extraction.dates._find import date_in_address, find_dates, parse_date
from newsbeat.extraction.dates._formats import format_pattern, formats_showing, read_format
from newsbeat.extraction.dates._guesses import completed, completed_by_address, first_after, not_after, overruled
from newsbeat.extraction.dates._moment import Certainty, Conventions, Guess, Moment, in_zone
from newsbeat.extraction.dates._relative import find_relative
from newsbeat.extraction.dates._words import month_number

__all__ = [
    "Certainty",
    "Conventions",
    "Guess",
    "Moment",
    "completed",
    "completed_by_address",
    "date_in_address",
    "find_dates",
    "find_relative",
    "first_after",
    "format_pattern",
    "formats_showing",
    "has_all_number_date",
    "in_zone",
    "month_number",
    "not_after",
    "overruled",
    "parse_date",
    "read_format",
]
