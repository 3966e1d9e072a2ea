"""Changing the units still to come from outside a sitting. It needs no model."""

from collections.abc import Sequence

from tutor.core.course import syllabus_edits
from tutor.core.course.units import Mark
from tutor.core.formats.log.log import Log
from tutor.core.language.text import one_line
from tutor.store.files import StoreError
from tutor.store.topic import Topic


def replan(topic: Topic, was: Sequence[str], titles: Sequence[str]) -> None:
    """`was` is the list that the learner saw. A new unit gets its question before its lesson."""
    wanted = [one_line(title) for title in titles]

    def change(log: Log) -> Log:
        coming = [unit.title for unit in log.units if unit.mark is Mark.NEW]
        if coming not in (list(was), wanted):  # the second, if the request is sent again
            raise StoreError("The syllabus has changed meanwhile. Look at it again first.")
        begun = [unit.title for unit in log.units if unit.mark is not Mark.NEW]
        syllabus_edits.checked(begun + wanted)
        return log.replanned(wanted)

    topic.update(change)
