"""Faults in a model's question that code can see. A faulty draft is written again.

Each fault is a sentence addressed to the model that wrote the draft.
"""

import re
from collections.abc import Sequence
from itertools import combinations

from tutor.core.exercise import Exercise
from tutor.core.language.sentences import sentences
from tutor.core.language.words import likeness, stems, words
from tutor.core.material.sections import Spot

NEAR_DUPLICATE = 0.75
SAME_SUBJECT = 0.25
GIVEN_AWAY = 0.6  # of what a criterion adds to its question
LEAST_NEW = 0.35  # of a key's words, that its question must not hold

# "Explains why…" is an instruction to a marker, and states nothing that could be checked.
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
    r"""
      \b(this|these|here|above|the\ (author|speaker|example|key\ sentence|passage)s?)\b
    | \b(figure|listing|lemma|theorem|exercise)s?\ \d
    | `[a-z]\d?`                          # a variable of some listing
    | 文中|本文|这段|上述
    """,
    re.I | re.X,
)
_GIVES_A_REASON = re.compile(
    r"\b(because|since|reasons?|why|so that|in order to|due to|to (ensure|avoid|prevent|make|be))\b"
    r"|(, |\. |^)(so|thus|therefore|hence)\b",
    re.I,
)
_OFFERS_AN_EXAMPLE = re.compile(r"For (example|instance)\b|E\.g\.|例如|比如|たとえば|例えば")
_NUMBERING = re.compile(r"^\W*((unit|lesson|unidad|module) \d+\W*|\d+[.):] +)", re.I)


def gives_away(text: str, question: Exercise) -> bool:
    """Whether a text holds most of what some criterion adds to the question's own words."""
    asked = stems(question.text)
    said = [stems(sentence) for sentence in sentences(text)]
    for criterion in question.rubric:
        secret = stems(criterion) - asked
        if secret and any(len(secret & own) >= GIVEN_AWAY * len(secret) for own in said):
            return True
    return False


def with_gaps(text: str, question: Exercise) -> str:
    """The text as a cue: each word that would answer the question is cut to its first letter."""
    secret = stems(question.model_answer) - stems(question.text)
    # Where the key shares no word with the text, as in another language, any word may be the one.
    hidden = secret if secret & stems(text) else stems(text) - stems(question.text)

    def cue(word: re.Match[str]) -> str:
        if not stems(word[0]) & hidden:
            return word[0]
        return word[0][0] + "…" if len(word[0]) > 2 and word[0].isalpha() else "…"

    return re.sub(r"[^\W_]+", cue, text)


def question_fault(question: Exercise, others: Sequence[str] = (), idea: str = "") -> str | None:
    """Why it can't be asked, if it can't. `others` are questions that were asked already."""
    text, rubric = question.text, question.rubric
    if len(words(text)) < 3 or not all(words(criterion) for criterion in rubric):
        return "Write a whole question, and whole sentences as its answer."
    if any(piece.count("`") % 2 for piece in (text, *rubric)):
        return "Some code was cut off."  # at a quotation mark, which ended its JSON string
    if _REFERS_OUT.search(text) or (_NEEDS_CODE.search(text) and not re.search(r"[`={(]", text)):
        return "The question must stand alone: the learner sees no lesson, example or code."
    if any(_VAGUE.match(criterion) or _SAYS_NOTHING.search(criterion) for criterion in rubric):
        return "State each answer as a fact, not as something to explain or understand."
    if any(likeness(one, other) >= NEAR_DUPLICATE for one, other in combinations(rubric, 2)):
        return "The answer's sentences repeat each other. Say it once."

    secrets = [stems(criterion) - stems(text) for criterion in rubric]
    if not all(secrets):
        return "The question contains its own answer. Ask what or why, without saying it."
    if any(secret <= stems(idea) for secret in secrets):
        return "The answer is only the idea's name. Ask how it works."
    if _repeats(text, others):
        return "That was asked already. Ask about something else."
    return None


def _repeats(text: str, others: Sequence[str]) -> bool:
    """As a whole, or in any one of its sentences."""
    if any(likeness(text, other) >= NEAR_DUPLICATE for other in others):
        return True
    old = [stems(sentence) for other in others for sentence in sentences(other)]
    new = [stems(sentence) for sentence in sentences(text)]
    return any(len(own) > 2 and own in old for own in new)


def grounded_fault(
    question: Exercise, spot: Spot, subject: str, others: Sequence[str], *, translated: bool = False
) -> str | None:
    """As `question_fault`, for a question that was written on a sentence of a source.

    One that is `translated` shares no words with its passage, and isn't expected to.
    """
    text = question.text
    if fault := question_fault(question, others):
        return fault
    if not text.endswith(("?", "？")) or is_yes_or_no(text):
        return "It is no open question."
    if _NEEDS_ITS_PAGE.search(text):
        return "The question leans on what only the page shows."
    secret = stems(question.model_answer) - stems(text)
    if len(secret) < min(LEAST_NEW * len(stems(question.model_answer)), 3):
        return "The answer only says the question again."
    if translated:
        return None

    if re.match(r"why\b", text, re.I) and not _GIVES_A_REASON.search(spot.text):
        return "It asks for a reason that the passage doesn't give."
    # With many capitals it is title case, or German, and they mark no names.
    names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text)
    if len(names) < 4 and not stems(" ".join(names)) <= stems(f"{subject} {spot.text}"):
        return "It names something that the passage doesn't."
    if not secret & stems(spot.text) or not stems(text) & stems(spot.text):
        return "It is not about the passage."
    return None


def without_example(key: str) -> str:
    """Each sentence of a key is demanded of the learner, and no question asked for an example."""
    for sentence in sentences(key)[1:]:
        if _OFFERS_AN_EXAMPLE.match(sentence):
            return key[: key.rindex(sentence)].rstrip()
    return key


def is_yes_or_no(text: str) -> bool:
    opens = re.match(r"(is|are|can|could|do|does|did|will|would|should|was|were|must) ", text, re.I)
    first = sentences(text)[0] if opens else ""
    return bool(opens) and not re.search(r"\b(why|how|what|which|explain)\b", first, re.I)


def asks_the_same(wording: str, question: Exercise) -> bool:
    """Whether a rewording keeps the code, quotes, numbers and subject, and leaks nothing."""
    fixed = re.findall(r"(?s)```.*?```|“[^”]+”|`[^`]+`|\d+(?:\.\d+)?", question.text)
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
        title = _NUMBERING.sub("", raw)
        name, _, gloss = title.partition(": ")
        if len(words(gloss)) > 6:  # a definition, which would give the unit's answer away
            title = name
        if words(title) and all(likeness(title, other) < 0.85 for other in kept):
            kept.append(title.strip().rstrip("."))
    return kept
