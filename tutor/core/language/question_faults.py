"""Faults in a model's question or reply that code can see."""

import re
from itertools import combinations

from tutor.core.exercise import Exercise
from tutor.core.language.text import likeness, sentences, stems, words
from tutor.core.material.sections import Spot

_VAGUE = re.compile(
    r"(the (student|learner|answer) )?(should |must |can |correctly |clearly )*"
    r"(understand|explain|describe|demonstrate|mention|identif(y|ie)|discuss|know)s? ",
    re.I,
)
_SAYS_NOTHING = re.compile(r"\b(has|have|follows?) an? (specific|certain|particular) \w+", re.I)
_REFERS_OUT = re.compile(
    r"\b(the|this|that) (lesson|passage|text|unit|notes?"
    r"|(example|code|snippet) (above|below|given))\b"
    r"|\b(above|previous|given|provided) (code|example|question|snippet|scenario)"
    r"|\b(as|mentioned|described|shown) (above|below|earlier)|\bin the example\b",
    re.I,
)
_NEEDS_CODE = re.compile(r"\b(following|this) (code|snippet|program|query)\b", re.I)
_NEEDS_ITS_PAGE = re.compile(
    r"\b(this|these|those|here|above|our|the (author|speaker|example|key sentence|passage)s?)\b"
    r"|\b(figure|listing|lemma|theorem|exercise)s? \d|`[a-z]\d?`"
    r"|(?-i:\b[B-HJ-Z]\d?\b(?![+#-]))|[{}]|\bthe given\b"
    r"|\bthe (algorithm|API|argument|restriction|code|function|program|proof|modified)\b"
    r"(?! (of|that|for|on|in)\b)|\b(now|than before)\b"
    r"|文中|本文|这段|上述",
    re.I,
)
_GIVES_A_REASON = re.compile(
    r"\b(because|since|reasons?|why|so that|in order to|due to|to (ensure|avoid|prevent|make|be))\b"
    r"|(, |\. |^)(so|thus|therefore|hence)\b",
    re.I,
)
_EXAMPLE = re.compile(
    r"(?<=[.!。！])\s*(For (example|instance)\b|E\.g\.|例如|比如|たとえば|例えば).*", re.S
)
NEAR_DUPLICATE = 0.75
SAME_SUBJECT = 0.25


def gives_away(text: str, question: Exercise) -> bool:
    """Whether a text holds most of what some criterion adds to the question's own words."""
    asked = stems(question.text)
    for criterion in question.rubric:
        secret = stems(criterion) - asked
        if secret and any(len(secret & stems(s)) >= 0.6 * len(secret) for s in sentences(text)):
            return True
    return False


def question_fault(question: Exercise, others: tuple[str, ...] = (), idea: str = "") -> str | None:
    """What to tell the model that wrote it, if the question can't be asked."""
    if len(words(question.text)) < 3 or not all(words(text) for text in question.rubric):
        return "Write a whole question, and whole sentences as its answer."
    if any(text.count("`") % 2 for text in (question.text, *question.rubric)):
        return "Some code was cut off."  # at a quotation mark, which ended its JSON string
    if _REFERS_OUT.search(question.text) or (
        _NEEDS_CODE.search(question.text) and not re.search(r"[`={(]", question.text)
    ):
        return "The question must stand alone: the learner sees no lesson, example or code."
    if any(_VAGUE.match(c) or _SAYS_NOTHING.search(c) for c in question.rubric):
        return "State each answer as a fact, not as something to explain or understand."
    if any(likeness(a, b) >= NEAR_DUPLICATE for a, b in combinations(question.rubric, 2)):
        return "The answers repeat each other. Ask about two different things."
    if any(not stems(criterion) - stems(question.text) for criterion in question.rubric):
        return "The question contains its own answer. Ask what or why, without saying it."
    answers = [
        stems(c) - stems(part) for part, c in zip(question.parts, question.rubric, strict=False)
    ]
    if any(answer and answer <= stems(idea) for answer in answers):
        return "The answer is only the idea's name. Ask how it works."
    old_parts = [part for other in others for part in sentences(other) if len(stems(part)) > 2]
    if any(likeness(question.text, other) >= NEAR_DUPLICATE for other in others) or any(
        stems(part) == stems(old) for part in question.parts for old in old_parts
    ):
        return "That was asked already. Ask about something else."
    return None


def grounded_fault(
    question: Exercise, spot: Spot, subject: str, others: tuple[str, ...]
) -> str | None:
    """What code can see against a question that was written on a sentence of the material."""
    if fault := question_fault(question, others):
        return fault
    if not question.text.endswith(("?", "？")) or is_yes_or_no(question.text):
        return "It is no open question."
    if _NEEDS_ITS_PAGE.search(question.text):
        return "The question leans on what only the page shows."
    if re.match(r"why\b", question.text, re.I) and not _GIVES_A_REASON.search(spot.passage):
        return "It asks for a reason that the passage doesn't give."
    names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", question.text)
    if len(names) < 4 and not stems(" ".join(names)) <= stems(f"{subject} {spot.passage}"):
        return "It names something that the passage doesn't."
    secret = stems(question.model_answer) - stems(question.text)
    if len(secret) < 0.35 * len(stems(question.model_answer)):
        return "The answer only says the question again."
    if not secret & stems(spot.passage) or not stems(question.text) & stems(spot.passage):
        return "It is not about the passage."
    return None


def without_example(key: str) -> str:
    """Each sentence of a key is demanded of the learner, and no question asked for this one."""
    return _EXAMPLE.sub("", key)


def is_yes_or_no(part: str) -> bool:
    opens = re.match(r"(is|are|can|could|do|does|did|will|would|should|was|were|must) ", part, re.I)
    return bool(opens) and not re.search(r"\b(why|how|what|which|explain)\b", part, re.I)


def asks_the_same(wording: str, question: Exercise) -> bool:
    """Whether a rewording keeps the code, numbers and subject, and gives nothing away."""
    fixed = re.findall(r"(?s)```.*?```|`[^`]+`|\d+(?:\.\d+)?", question.text)
    return (
        all(piece in wording for piece in fixed)
        and likeness(wording, question.text) >= SAME_SUBJECT
        and len(wording) >= 0.7 * len(question.text)
        and not gives_away(wording, question)
        and not _REFERS_OUT.search(wording)
    )


def distinct_titles(titles: list[str]) -> list[str]:
    """Titles without their numbering, and without any that repeats an earlier one."""
    kept: list[str] = []
    for raw in titles:
        title = re.sub(r"^\W*((unit|lesson|unidad|module) \d+\W*|\d+[.):] +)", "", raw, flags=re.I)
        name, _, gloss = title.partition(": ")
        title = name if len(words(gloss)) > 6 else title  # a definition gives the answer away
        if words(title) and all(likeness(title, other) < 0.85 for other in kept):
            kept.append(title.strip().rstrip("."))
    return kept
