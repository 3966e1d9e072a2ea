"""Faults in a model's question that code can see. A faulty draft is written again.

Each fault is a sentence addressed to the model that wrote the draft. Most come from a pattern,
which can be wrong, so only those in `BROKEN` rule a question out for good.
"""

import re
from collections.abc import Sequence
from itertools import combinations

from tutor.core.exercise import Exercise
from tutor.core.language import set_apart
from tutor.core.language.repeats import gist, is_same_title, notation, says_the_same, terms
from tutor.core.language.scripts import Script
from tutor.core.language.sentences import sentences, without_full_stop
from tutor.core.language.words import likeness, stems, words
from tutor.core.material.sections import Spot
from tutor.core.passage import Passage

NEAR_DUPLICATE = 0.75
SAME_SUBJECT = 0.25
GIVEN_AWAY = 0.6  # of what a criterion adds to its question
OWN_OF_A_QUESTION, OWN_OF_A_KEY = 0.6, 0.5  # the least share of their words that is the source's
LEAST_NEW = 0.35  # of a key's words, that its question must not hold

NOT_WHOLE = "Write a whole question, and whole sentences as its answer."
CUT_OFF = "Some code was cut off."
NOT_ALONE = "The question must stand alone: the learner sees no lesson, example or code."
NO_FACT = "State each answer as a fact, not as something to explain or understand."
SAID_TWICE = "The answer's sentences repeat each other. Say it once."
HOLDS_ITS_ANSWER = "The question contains its own answer. Ask what or why, without saying it."
ONLY_THE_NAME = "The answer is only the idea's name. Ask how it works."
ASKED_ALREADY = "That was asked already. Ask about something else."
BROKEN = (NOT_WHOLE, CUT_OFF)

# "Explains why…" is an instruction to a marker, and states nothing that could be checked.
_VAGUE = re.compile(
    r"(the (student|learner|answer) )?(should |must |can |correctly |clearly )*"
    r"(understand|explain|describe|demonstrate|mention|identif(y|ie)|discuss|know)s? ",
    re.I,
)
# With a figure it does say something, as in "has a specific heat of 4.18".
_SAYS_NOTHING = re.compile(r"\b(has|have|follows?) an? (specific|certain|particular) \D+$", re.I)
_REFERS_TO_THE_LESSON = re.compile(
    r"""\b(the|this|that)\ lesson\b(?!\ of) | \bprevious\ (code|example|question|snippet|scenario)
      | \b(as|mentioned|described|shown)\ earlier""",
    re.I | re.X,
)
# These are sound in a question that brings what they point at.
_POINTS_AT_MATERIAL = re.compile(
    r"""
      \b(the|this|that)\ (passage|text|unit|notes?)   # but not "the unit circle"
      (?= [.,?:] | \ (say|state|mention|describe|suggest|call|give|about|above|below) )
    | \b(the|this|that)\ (example|code|snippet)\ (above|below|given)\b
    | \b(above|given|provided)\ (code|example|question|snippet|scenario)
    | \b(as|mentioned|described|shown)\ (above|below) | \bin\ the\ example\b
    """,
    re.I | re.X,
)
_NEEDS_CODE = re.compile(r"\b(following|this) (code|snippet|program|query)\b", re.I)
# A second line, a quotation, what follows a colon, or more code or maths than a lone name.
_MATERIAL = re.compile(r"""\n\s*\S|[“"«「][^”"»」]{12}|: \S+ \S|[=;{]|\w\(""")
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
# A small model's question when it has none to ask. Its key is then a definition.
_OF_IMPORTANCE = re.compile(r"\b(importan|significan|crucial|essential)", re.I)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_NAME_IN_CAPITALS = re.compile(r"(?<=[a-z,] )[A-Z](?:[A-Z]+|\+\+|#)")
_OFFERS_AN_EXAMPLE = re.compile(r"For (example|instance)\b|E\.g\.|例如|比如|たとえば|例えば")
_ASKS_FOR_AN_EXAMPLE = re.compile(r"example|instance|ejemplo|例", re.I)
_NUMBERING = re.compile(r"^[\s#*-]*((unit|lesson|unidad|module) \d+[\s.):—–-]*|\d\d?[.):] +)", re.I)
_OR = frozenset(("or", "o", "ou", "oder"))
_LONGEST_GLOSS = 6  # words; more are a definition, which would give the unit's answer away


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
    if len(terms(text)) < 2 or not all(terms(criterion) for criterion in rubric):
        return NOT_WHOLE
    if any(_is_cut_off(piece) for piece in (text, *rubric)):
        return CUT_OFF
    if _refers_out(text):
        return NOT_ALONE
    if any(_VAGUE.match(criterion) or _SAYS_NOTHING.search(criterion) for criterion in rubric):
        return NO_FACT
    if any(says_the_same(one, other) for one, other in combinations(rubric, 2)):
        return SAID_TWICE
    if any(states(text, criterion) for criterion in rubric):
        return HOLDS_ITS_ANSWER
    if any(_only_names(idea, criterion, text) for criterion in rubric):
        return ONLY_THE_NAME
    if any(_repeats(text, other) for other in others):
        return ASKED_ALREADY
    return None


def may_hold_its_answer(question: Exercise) -> bool:
    """Whether some criterion has no word or sign that the question lacks.

    So it is with a leak, but also with "Which is faster, X or Y?", so a model has to judge.
    """
    asked = question.text
    if set_apart.listings(asked):
        return False  # what a program does is told in the program's own words
    return any(
        stems(criterion) <= stems(asked) and set(notation(criterion)) <= set(notation(asked))
        for criterion in question.rubric
    )


def lookalike(text: str, others: Sequence[str]) -> str | None:
    """An earlier question with much the same words. A model has to judge if it asks the same."""
    for other in others:
        if likeness(text, other) >= NEAR_DUPLICATE and notation(text) == notation(other):
            return other
    return None


def _is_cut_off(text: str) -> bool:
    """A small model's code may end at a quotation mark, which closed its JSON string."""
    if any(listing.is_open for listing in set_apart.listings(text)):
        return True
    return "`" in set_apart.only_prose(text).replace("\\`", "")


def _refers_out(text: str) -> bool:
    prose = set_apart.only_prose(text)
    if _REFERS_TO_THE_LESSON.search(prose):
        return True
    if _MATERIAL.search(text) or any(" " in piece for piece in set_apart.contents(text)):
        return False
    return bool(
        _POINTS_AT_MATERIAL.search(prose) or (_NEEDS_CODE.search(prose) and "`" not in text)
    )


def states(text: str, criterion: str) -> bool:
    """Whether the question's prose has the criterion in it, term for term, and not as an option."""
    wanted = gist(criterion)
    if len(wanted) == 1 and notation(criterion):
        return False  # the derivative of e^x is e^x
    for sentence in sentences(set_apart.without_listings(text)):
        said = gist(sentence)
        runs = (said[at : at + len(wanted)] for at in range(len(said)))
        if wanted and wanted in runs and not _OR & set(said):
            return True
    return False


def _only_names(idea: str, criterion: str, text: str) -> bool:
    """Whether the criterion names the whole idea, and adds nothing else to the question."""
    added = stems(criterion) - stems(text)
    has_new_notation = not set(notation(criterion)) <= {*notation(text), *notation(idea)}
    return bool(added) and added <= stems(idea) <= stems(criterion) and not has_new_notation


def _repeats(text: str, other: str) -> bool:
    """As a whole, or in one thing that it asks, unless it asks that of another case."""
    if says_the_same(text, other):
        return True
    if set_apart.listings(text):
        return False
    old = sentences(other)
    asks_again = False
    for sentence in sentences(text):
        is_old = any(says_the_same(sentence, earlier) for earlier in old)
        if not sentence.endswith(("?", "？")):
            if not is_old:
                return False
        elif is_old and len(stems(sentence)) > 2:
            asks_again = True
        elif not is_old and not asks_again and notation(sentence):
            return False
    return asks_again


def grounded_fault(
    question: Exercise, spot: Spot, subject: str, others: Sequence[str], *, translated: bool = False
) -> str | None:
    """As `question_fault`, for a question that was written on a sentence of a source.

    One that is `translated` shares no words with its passage, and isn't expected to.
    """
    text = question.text
    if fault := question_fault(question, others):
        return fault
    prose = set_apart.without_listings(text)
    if not prose.rstrip(f"{set_apart.BLANK}\n ").endswith(("?", "？")) or is_yes_or_no(text):
        return "It is no open question."
    if _NEEDS_ITS_PAGE.search(text) and not set_apart.listings(text):
        return "The question leans on what only the page shows."
    secret = stems(question.model_answer) - stems(text)
    if len(secret) < min(LEAST_NEW * len(stems(question.model_answer)), 3):
        return "The answer only says the question again."
    if translated:
        return None

    if re.match(r"why\b", text, re.I) and not _GIVES_A_REASON.search(spot.passage.text):
        return "It asks for a reason that the sentence doesn't give."
    if _OF_IMPORTANCE.search(prose) and not _OF_IMPORTANCE.search(spot.passage.text):
        return "It asks for an importance that the sentence doesn't speak of."
    if _has_a_new_name(prose, f"{subject} {spot.text}"):
        return "It names something that the passage doesn't."
    if not secret & stems(spot.text) or not stems(text) & stems(spot.text):
        return "It is not about the passage."
    return None


def _has_a_new_name(prose: str, shown: str) -> bool:
    names = _NAME.findall(prose)
    # With many capitals it is title case, or German, and they mark no names.
    if len(names) < 4 and not stems(" ".join(names)) <= stems(shown):
        return True
    shown_names = {word.upper() for word in re.findall(r"[A-Za-z][A-Za-z+#]*", shown)}
    shown_names |= {name.removesuffix("S") for name in shown_names}  # as in "CPUs"
    return any(name not in shown_names for name in _NAME_IN_CAPITALS.findall(prose))


def strays(question: Exercise, sentence: Passage) -> bool:
    """Whether much of a question, or of what its key adds, is not in the sentence it rests on.

    A small model then tends to have asked about the sentence next to it, or to have made a reason
    up. This refuses many sound drafts too, so it is for where another sentence will do as well.
    """
    own, asked = stems(sentence.text), stems(question.text)
    told = stems(question.model_answer) - asked
    asked_from_it = asked & (own | stems(sentence.heading))
    if len(asked_from_it) < OWN_OF_A_QUESTION * len(asked):
        return True
    return len(told & own) < OWN_OF_A_KEY * len(told)


def without_example(key: str, question: str = "") -> str:
    """Each sentence of a key is demanded of the learner, so an example nobody asked for goes."""
    if _ASKS_FOR_AN_EXAMPLE.search(question):
        return key
    for sentence in sentences(key)[1:]:
        if _OFFERS_AN_EXAMPLE.match(sentence):
            before, _, after = key.rpartition(sentence)
            key = before.rstrip() + after
    return key


def is_yes_or_no(text: str) -> bool:
    opens = re.match(r"(is|are|can|could|do|does|did|will|would|should|was|were|must) ", text, re.I)
    if not opens or re.search(r"\b(why|explain)\b", text, re.I):
        return False
    return not re.search(r"\b(how|what|which)\b", sentences(text)[0], re.I)


def asks_the_same(wording: str, question: Exercise) -> bool:
    """Whether a rewording keeps the code, formulas, quotations and numbers, and leaks nothing.

    The fewer words it keeps the better, so whether it keeps the meaning is for a model to say.
    """
    fixed = set_apart.contents(question.text)
    fixed += re.findall(r"“[^”]+”|«[^»]+»|「[^」]+」", question.text)
    return (
        len(terms(wording)) > 1
        and Script.of(wording) is Script.of(question.text)  # a small model drifts into English
        and all(piece in wording for piece in fixed)
        and _numbers(question.text) <= _numbers(wording)
        and not _is_cut_off(wording)
        and not gives_away(wording, question)
        and (_refers_out(question.text) or not _refers_out(wording))
    )


def may_have_drifted(wording: str, question: Exercise) -> bool:
    """Whether a rewording keeps so few words, or is so short, that it may ask something else."""
    new, old = set_apart.without_listings(wording), set_apart.without_listings(question.text)
    return likeness(new, old) < SAME_SUBJECT or len(new) < 0.7 * len(old)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?", text))


def distinct_titles(titles: list[str]) -> list[str]:
    """Titles without their numbering, and without any that repeats an earlier one."""
    unnumbered = [without_full_stop(_NUMBERING.sub("", title).strip()) for title in titles]
    glossed = [title.partition(": ")[0] for title in set(unnumbered) if ": " in title]
    kept: list[str] = []
    for title in unnumbered:
        name, _, gloss = title.partition(": ")
        # Where titles share a name, only their glosses tell them apart.
        if len(gloss.split()) > _LONGEST_GLOSS and glossed.count(name) == 1:
            title = name
        is_a_title = words(title) or set_apart.code_spans(title)
        if is_a_title and not any(is_same_title(title, other) for other in kept):
            kept.append(title)
    return kept
