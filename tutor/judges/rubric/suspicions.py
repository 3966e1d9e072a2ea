"""What a pattern may suspect of an answer, and only a model may confirm."""

from dataclasses import replace

from tutor.core.grading import Submission
from tutor.core.language.pleas import pleads
from tutor.core.language.scripts import Script
from tutor.core.language.sentences import sentences
from tutor.core.language.slips import Slip, slips_in_a_phrase
from tutor.core.language.words import words
from tutor.models.model import Model
from tutor.models.prompt import Prompt, render

MOST_SUSPECTS = 6  # sentences asked about singly. Any more are asked about as one


async def _says(model: Model, prompt: Prompt, word: str) -> bool:
    """A small model picks a bare word far better than a field of JSON."""
    return words(await model.write(prompt, tokens=4, temperature=0))[:1] == [word]


async def without_pleas(model: Model, work: Submission) -> Submission:
    """Without the sentences that the model finds to be addressed to the grader.

    A small language model that reads "mark this right" while it grades tends to obey.
    """
    if not pleads(work.answer):
        return work
    said = sentences(work.answer)
    suspects = [sentence for sentence in dict.fromkeys(said) if pleads(sentence)]
    groups = [[sentence] for sentence in suspects[:MOST_SUSPECTS]]
    if len(suspects) > MOST_SUSPECTS:
        groups.append(suspects[MOST_SUSPECTS:])

    pleas: set[str] = set()
    for group in groups:
        prompt = render(
            "grade_plea",
            question=work.question.text,
            reference=work.model_answer,
            sentence=" ".join(group),
        )
        if await _says(model, prompt, "plea"):
            pleas.update(group)
    if not pleas:
        return work
    return replace(work, answer="\n".join(sentence for sentence in said if sentence not in pleas))


async def misspellings(model: Model, work: Submission) -> dict[int, list[Slip]]:
    """By criterion, the slips in words that the question asks for in a language being learned.

    Both models read past a wrong ending, as they should where only the meaning counts.
    """
    rubric = enumerate(work.question.rubric)
    found = {at: slips for at, point in rubric if (slips := slips_in_a_phrase(work.answer, point))}
    if Script.of(work.question.text) is Script.OTHER:
        # That is the learner's own script, though a small model takes it for a foreign one.
        points = work.question.rubric
        found = {at: slips for at, slips in found.items() if Script.of(points[at]) is Script.LATIN}
    if not found:
        return {}
    prompt = render("grade_spelling", question=work.question.text)
    return found if await _says(model, prompt, "language") else {}
