"""The answers that the grader's weights are fitted on, each under its subject."""

import zlib
from dataclasses import replace
from itertools import chain, cycle

import orjson

from evals.quality import cases
from evals.quality.bench import Bench
from evals.quality.cases import Case
from tutor.core.exercise import Exercise
from tutor.core.grading import Submission, Verdict
from tutor.core.language.scripts import Script
from tutor.core.language.sentences import as_sentence

SCHOOL, LONG, AS_REFERENCES = "scientsbank", "saf", "our own as references"
MODEST = "modest or verbatim"
OPENERS = ("I think that", "I think", "I'd say", "I believe", "Not sure, but", "I guess", "Um,")
MODEST_ANSWERS, VERBATIM_KEYS = 350, 200
LONG_PER_QUESTION = 12  # they are slow to read, and all on one subject


def training_sets(bench: Bench, script: Script) -> dict[str, list[Case]]:
    school = _under_subjects(cases.read(bench.data / "scientsbank-train.jsonl"))
    return {SCHOOL: school, **(_for_latin(bench) if script is Script.LATIN else _for_others())}


def _for_others() -> dict[str, list[Case]]:
    """English answers serve too, since the multilingual encoder reads all languages alike."""
    own = {name: cases.with_marks(f"{name}-train") for name in ("scripts", "languages", "casual")}
    lone = [case for case in chain(*own.values()) if len(case.marks) == 1]
    several = [case for case in own["scripts"] if len(case.marks) > 1]
    joined = cases.sample(several, len(several) // 2, 0)
    return {**own, AS_REFERENCES: [_as_reference(case) for case in joined + lone]}


def _for_latin(bench: Bench) -> dict[str, list[Case]]:
    own = {name: cases.with_marks(f"{name}-train") for name in cases.MARKED_SETS}
    # Each rubric that is joined up has to be read again, so not all are. A lone criterion need not.
    joined = cases.sample(own["criteria"], len(own["criteria"]) // 2, 0)
    lone = [case for case in own["casual"] if len(case.marks) == 1]
    long = cases.sample(cases.read(bench.data / "saf-train.jsonl"), None, 0, LONG_PER_QUESTION)
    return {
        **own,
        MODEST: _modest_or_verbatim(list(chain(*own.values()))),
        # With its one subject held out there would be no long answer left, so each question is one.
        LONG: [replace(case, topic=case.work.question.text) for case in long],
        AS_REFERENCES: [_as_reference(case) for case in joined + lone],
    }


def _modest_or_verbatim(own: list[Case]) -> list[Case]:
    """Without these, the weights take "I think" for a hedge, and a key's own words for an echo."""
    keys = [_with_its_key(case) for case in cases.sample(own, VERBATIM_KEYS, 0, per_question=1)]
    plain, to_open = keys[::2], keys[1::2] + cases.sample(own, MODEST_ANSWERS, 1)
    return plain + list(map(_opened_with, to_open, cycle(OPENERS)))


def _with_its_key(case: Case) -> Case:
    work = replace(case.work, answer=case.work.model_answer)
    return replace(case, work=work, label=Verdict.RIGHT, kind="key", marks="y" * len(case.marks))


def _opened_with(case: Case, opener: str) -> Case:
    answer = case.work.answer
    opened = f"{opener} {answer[0].lower()}{answer[1:]}"
    return replace(case, work=replace(case.work, answer=opened))


def _under_subjects(school: list[Case]) -> list[Case]:
    """The set names none, so its questions were sorted by a model, and are listed by checksum."""
    listed = orjson.loads((cases.OWN_DATA / "scientsbank-subjects.json").read_bytes())
    subjects = {int(check, 16): name for name, checks in listed.items() for check in checks.split()}
    return [
        replace(case, topic=subjects.get(zlib.crc32(case.work.question.text.encode()), ""))
        for case in school
    ]


def _as_reference(case: Case) -> Case:
    question = case.work.question
    reference = " ".join(map(as_sentence, question.rubric))
    work = Submission(Exercise(question.text, ()), case.work.answer, reference)
    return replace(case, work=work, marks="")
