"""Failures that are told to the user as a sentence, never as a traceback."""


class TutorError(Exception):
    """Its message names the cause and says what to do."""


class UsageError(TutorError):
    """The request itself is wrong."""


class ModelError(TutorError):
    """A model gave nothing usable. Never evidence about the learner."""


class ModelDownError(ModelError):
    """The model could not be reached at all, so asking it something else won't help."""


class WebError(TutorError):
    """A search or a fetch failed, which is evidence of nothing."""


class GoneError(WebError):
    """The site answered that the page no longer exists."""
