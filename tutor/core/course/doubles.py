"""Rows of the review queue that are one item written twice, as a git merge leaves them.

A grade always lands on the first such row, so the others would stay due for ever. They count as one
item: the first row, due on the earliest of their dates.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from tutor.core.course.units import ReviewItem
from tutor.core.formats.log.log import Log


def distinct_items(log: Log) -> list[ReviewItem]:
    """The log's review items, each once."""
    return [_as_one(rows) for rows in _rows_by_item(log.items)]


def merged(log: Log) -> Log:
    """The log with one row for each item, and the others struck."""
    for rows in _rows_by_item(log.items):
        first, *others = rows
        for other in others:
            log = log.struck(other)
        if _as_one(rows) != first:
            log = log.with_item(first, _as_one(rows))
    return log


def _as_one(rows: Sequence[ReviewItem]) -> ReviewItem:
    earliest = min(rows, key=lambda row: row.due or date.min)
    return replace(rows[0], due=earliest.due)


def _rows_by_item(items: Sequence[ReviewItem]) -> list[list[ReviewItem]]:
    """Rows are told apart as `Log.item` does it: by label and question, or else by label alone."""
    groups: dict[tuple[str, tuple[str, str] | None], list[ReviewItem]] = {}
    first_question: dict[str, tuple[str, str] | None] = {}
    for item in items:
        question = item.question.identity if item.question else None
        first_question.setdefault(item.label, question)
        groups.setdefault((item.label, question or first_question[item.label]), []).append(item)
    return list(groups.values())
