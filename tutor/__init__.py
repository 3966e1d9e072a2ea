"""A personal tutor that remembers its learner and grades honestly.

The names in `__all__` are the public Python API; every module is private.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.api import Criterion, Grade, Status, TutorError, Verdict, grade, status

__all__ = ["Criterion", "Grade", "Status", "TutorError", "Verdict", "grade", "status"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'tutor' has no attribute {name!r}")
    from tutor import api

    return getattr(api, name)
