"""Labelled answers, and seeded samples of them."""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import orjson

from tutor.core.errors import TutorError
from tutor.core.exercise import Exercise
from tutor.core.formats.submissions import submission
from tutor.core.grading import Submission, Verdict

OWN_DATA = Path(__file__).parents[1] / "data"
# Our own sets with a mark on each criterion. In the second, most answers are typed in a hurry, and
# the wrong ones are as short and as sure of themselves as the right.
MARKED_SETS = ("criteria", "casual")


@dataclass(frozen=True)
class Case:
    id: str
    work: Submission
    label: Verdict
    kind: str = ""
    topic: str = ""
    marks: str = ""  # for each criterion: y conveyed, p in part, n absent, x contradicted


def read(path: Path) -> list[Case]:
    try:
        lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
    except OSError as error:
        raise TutorError(
            f"Can't read {path}: {error.strerror}. docs/evals.md says where to get the data."
        ) from None
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                row = orjson.loads(line)
                work, label = submission(row), Verdict(row.get("label"))
                extras = row.get("kind", ""), row.get("topic", "")
                cases.append(Case(str(row.get("id", number)), work, label, *extras))
        except (ValueError, TutorError) as error:
            raise TutorError(f"{path}:{number}: {error}") from None
    if not cases:
        raise TutorError(f"{path} holds no cases.")
    return cases


def with_marks(name: str) -> list[Case]:
    """Our own answers with a mark on each criterion. A case's topic is its subject."""
    cases: list[Case] = []
    for line in (OWN_DATA / f"{name}.jsonl").read_bytes().splitlines():
        row = orjson.loads(line)
        question = Exercise(row["question"], tuple(row["rubric"]))
        for kind, marks, answer in row["answers"]:
            label = Verdict.WRONG
            if set(marks) == {"y"}:
                label = Verdict.RIGHT
            elif "y" in marks or "p" in marks:
                label = Verdict.PARTIAL
            work = Submission(question, answer)
            cases.append(Case(f"{name}-{len(cases) + 1}", work, label, kind, row["subject"], marks))
    return cases


def sample(cases: list[Case], size: int | None, seed: int, per_question: int = 0) -> list[Case]:
    """A larger sample of the same seed contains the smaller. Each question's answers adjoin.

    With `per_question`, whole questions are drawn, which saves the model reading time.
    """
    drawn = random.Random(seed).sample(cases, len(cases))
    order = {text: n for n, text in enumerate(dict.fromkeys(c.work.question.text for c in drawn))}

    def by_question(some: list[Case]) -> list[Case]:
        return sorted(some, key=lambda case: order[case.work.question.text])

    if per_question:
        seen: Counter[str] = Counter()
        kept = []
        for case in by_question(drawn):
            seen[case.work.question.text] += 1
            if seen[case.work.question.text] <= per_question:
                kept.append(case)
        drawn = kept
    return by_question(drawn[:size])
