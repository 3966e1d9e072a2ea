"""The tests' scripted model and topic, with lessons of a real length."""

from importlib import import_module
from typing import Any

LESSON_WORDS = 450
PARTS = 3  # the idea, an example and a misconception: a call each
ANSWERS = {
    "bowline": "It makes a fixed loop, and you free it by breaking its back",
    "cleat": "You begin with a full turn and you end with a lock",
    "springs": "They run diagonally along the hull, so as to stop it surging",
}
ANY_ANSWER = "I would say that gamma comes early on, and that delta comes late"

scripted: Any = import_module("tests.scripted")  # by name, since the tests are not type-checked


def log(background: str = "climbing") -> str:
    """Two units are passed, so a sitting has a warm-up, a lesson and a check."""
    return str(import_module("tests.conftest").KNOTS).replace("climbing", background)


def answer_to(question: str) -> str:
    return next((text for key, text in ANSWERS.items() if key in question), ANY_ANSWER)


def brain() -> Any:
    keys = import_module("tests.materials").KEYS
    made = scripted.Brain()
    part = 0

    def lesson(_: str) -> str:
        nonlocal part
        part, words = (part + 1) % PARTS, list[str]()
        whats, whys = list(keys), list(keys.values())
        while len(words) < LESSON_WORDS // PARTS:
            at = len(words) // 11
            words += f"{whats[at % 9]} because {whys[(at + at // 9 + 3 * part) % 9]}.".split()
        return " ".join(words[: LESSON_WORDS // PARTS]).rstrip(".") + "."

    made.lesson = lesson
    return made
