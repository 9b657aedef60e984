"""Whether a page writes the day or the month first in a date such as 04/03/2026, where the site's file does not say."""

import re
from dataclasses import replace
from datetime import date
from itertools import islice

from newsbeat.extraction._document import Document
from newsbeat.extraction.dates._moment import Certainty
from newsbeat.extraction.dates._parsing import find_dates
from newsbeat.extraction.page._dated_lines import LONGEST_LINE

_ORDERS = ("DMY", "MDY")
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])([0-3]?\d)[/-]([0-3]?\d)[/-]20\d\d").findall
_UPLOAD_FOLDER = re.compile(r"/(20\d\d)[/-]([01]\d)/").findall
_MOST_LINES, _MOST_READ = 400, 40  # lines, and lines with a year


class DateOrder:
    def __init__(self, document: Document) -> None:
        self._document = document
        lines = document.outline.blocks[:_MOST_LINES]
        self._lines = [line.text for line in lines if line.size <= LONGEST_LINE and "20" in line.text]
        self._of_page = self._of_other_numbers()
        self._named: set[date] | None = None

    def of(self, text: str) -> str | None:
        return self._of_page or self._of_a_day_named_again(text)

    def _of_other_numbers(self) -> str | None:
        """That which its other all-number dates leave no doubt of."""
        pairs = [(int(first), int(second)) for text in self._lines for first, second in _DAY_AND_MONTH(text)]
        return _sole({_ORDERS[first <= 12] for first, second in pairs if (first > 12) != (second > 12)})

    def _of_a_day_named_again(self, text: str) -> str | None:
        """In words elsewhere on the page, or by the month in which the story's picture was uploaded."""
        conventions, days = self._document.conventions, {}
        for order in _ORDERS:
            for moment, _ in find_dates(text, replace(conventions, order=order, order_is=Certainty.SOLE))[:1]:
                days[order] = moment.value.date()
        if self._named is None:
            in_words = (line for line in self._lines if not _DAY_AND_MONTH(line))
            found = (each for line in islice(in_words, _MOST_READ) for each, _ in find_dates(line, conventions))
            self._named = {each.value.date() for each in found if each.guess is None}
        months = {(int(year), int(month)) for year, month in _UPLOAD_FOLDER(self._document.meta.get("og:image"))}
        return _sole({order for order, day in days.items() if day in self._named or (day.year, day.month) in months})


def _sole(orders: set[str]) -> str | None:
    return orders.pop() if len(orders) == 1 else None
