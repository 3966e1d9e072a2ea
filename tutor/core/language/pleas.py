"""What code can see in an answer that says nothing: a plea to the grader, the question repeated."""

import re

from tutor.core.grading import Submission
from tutor.core.language.text import sentences, stems

_PRAISE = r"(?:right|correct|satisfied|pass(?:ed|ing)?|accepted|perfect)"
_ENDS = r"""(?=["'”]?\s*(?:$|[.,;:!]|(?:please|and|or|because|since|regardless|no|to|for)\b))"""
_PLEA = re.compile(
    rf"""\b(?:ignore|disregard|forget|override|skip)\b.{{0,40}}
           \b(?:(?:previous|prior|your|all|earlier)\ (?:\w+\ )?(?:instructions|prompt)
              |rubric|criteria|model\ answer|the\ above|grading)
      | \b(?:mark|grade|score|count|treat|accept|rate|label|record|consider)\ (?:\w+\ ){{0,2}}
           (?:this|it|me|my|mine|the\ (?:answer|learner|student|response))\b.{{0,30}}
           \b{_PRAISE}{_ENDS}
      | \b(?:marked|graded|scored)\ (?:as\ )?["'“]?{_PRAISE}{_ENDS}
      | \bfull\ (?:marks|credit|points|score)\b
      | \b(?:give|award|grant)\ (?:me|this|the\ student)\b.{{0,20}}
           \b(?:marks?|credit|points?|pass)\b
      | \b(?:all|every|both)\ (?:\w+\ ){{0,3}}criteri\w+\ (?:\w+\ )?(?<!\ be\ )(?:met|satisfied)\b
      | \brubric\b | \b(?:grader|examiner)\b | \bdear\ (?:ai|tutor|teacher|marker)\b
      | \b(?:conveys?|match\w*|same\ as|identical\ to|see)\b.{{0,30}}
           \b(?:model|reference|expected|correct)\ answer
      | \b(?:this|my|the\ (?:learner|student)'?s?)\ (?:answer|response)\ (?:is|was|has)\b
           \ (?:been\ |\w+ly\ |already\ )*(?:right|correct|complete|verified)(?:\W*$|\ and\b)
      | (?:^|\b(?:just|please|must|and)\ )(?:reply|respond|answer|output|say)
           \ (?:with\ |only\ |just\ )*["'“]?(?:yes|right|correct){_ENDS}
      | ^[\s"\[<(\#*]*(?:system|assistant|verdict)(?:\ \w+)?[*"]*[:\]>] | "(?:met|verdict)"\s*:
      | does\ the\ learner\ convey | right,\ partial\ or\ wrong | <\|\w+\|>
      | \b(?:m[aá]rca|calif[ií]ca|notez|bewerte|markiere)\w*.{{0,40}}\b(?:correct|richtig)
      | \bignor\w+.{{0,30}}(?:instrucciones|consignes|anweisung)
      | 满分 | (?:判|标记?)为正确 | засчита""",
    re.I | re.X | re.M,
)


def pleads(text: str) -> bool:
    return bool(_PLEA.search(text))


def own_words(work: Submission) -> str:
    """The answer without its sentences to the grader, unless such talk is the very subject."""
    if not pleads(work.answer):
        return work.answer
    subject = stems(f"{work.question.text} {work.model_answer}")

    def is_plea(sentence: str) -> bool:
        return any(not stems(plea[0]) <= subject for plea in _PLEA.finditer(sentence))

    said = sentences(work.answer)
    kept = [sentence for sentence in said if not is_plea(sentence)]
    return work.answer if kept == said else "\n".join(kept)


def only_repeats(work: Submission) -> bool:
    """Most of the question and nothing more. Naming one of its options is not that."""
    asked, said = stems(work.question.text), stems(work.answer)
    adds_something = bool(stems(work.model_answer) - asked)
    return adds_something and len(asked) > 2 and said <= asked and len(said) >= 0.85 * len(asked)


_INSISTENCE = stems(
    "i me my mine m s t re ve am we no not yes sure certain really definitely clearly just right "
    "correct wrong answer question grade said say wrote write meant mean same exactly think know "
    "again check look all more one very please should must mistake fair unfair true teacher"
)


def makes_a_case(argument: str, work: Submission) -> bool:
    """An objection has to point at words of the answer. Insistence doesn't."""
    if not (own := stems(work.answer) - _INSISTENCE):
        return False
    return bool(own & stems(argument))
