"""Compares an article with the story that it was made from."""

import re
from datetime import datetime
from enum import StrEnum

from invented_sites import dates
from invented_sites.layouts import Layout
from invented_sites.stories import Story
from newsbeat import Article

FIELDS = ("title", "authors", "published", "topics", "body")


class Grade(StrEnum):
    RIGHT = "right"
    EMPTY = "empty"
    PARTIAL = "partial"  # true, but less than the page shows: a day without its time, or tags without the section
    WRONG = "wrong"


def truth(field: str, story: Story) -> object:
    return {
        "title": story.title,
        "authors": list(story.authors),
        "published": story.published.isoformat(),
        "topics": [story.section, *story.tags],
        "body": "\n\n".join(text for block in story.blocks for text in block.texts),
    }[field]


def grade(field: str, article: Article | None, story: Story, layout: Layout, fetched: datetime) -> Grade:
    """The tags and the standfirst may be there or not. Nothing else may be added or missing."""
    value, true = article and getattr(article, field), truth(field, story)
    if not value:
        return Grade.EMPTY if true else Grade.RIGHT
    if field == "published":
        return _grade_time(value, story.published, dates.show(story.published, layout["date format"], "en", fetched))
    if field == "topics" and set(value) <= set(true):
        return Grade.RIGHT if story.section in value else Grade.PARTIAL
    if field == "body":
        value, true = _letters(value).removeprefix(_letters(story.standfirst or "")), _letters(true)
    return Grade.RIGHT if value == true else Grade.WRONG


def _grade_time(value: str, true: datetime, shown: dates.Shown) -> Grade:
    slack = shown.precision + dates.MINUTE if shown.relative else dates.MINUTE
    if "T" not in value:
        days = {true.date(), (true + slack).date()} if shown.relative else {true.date()}
        if value not in map(str, days):
            return Grade.WRONG
        return Grade.RIGHT if shown.precision == dates.DAY else Grade.PARTIAL
    moment = datetime.fromisoformat(value)
    moment = moment if moment.tzinfo else moment.replace(tzinfo=true.tzinfo, fold=true.fold)
    # No page tells which of the two hours is meant on the night when clocks go back.
    apart = min(abs(moment.timestamp() - true.replace(fold=fold).timestamp()) for fold in (0, 1))
    return Grade.RIGHT if apart < slack.total_seconds() else Grade.WRONG


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
