"""An answer cut into steps, and each step into the sides of its equals signs. All is still text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from tutor.core.maths.formula import FormulaError
from tutor.core.maths.notation import plain

MAX_WORKING = 2000  # characters
MAX_SIDES = 40


class Joint(Enum):
    """What stands between a step and the one before."""

    LINE = auto()
    LIST = auto()  # a comma, "or" or "and"
    HENCE = auto()  # an arrow or "so"


@dataclass(frozen=True)
class WorkingStep:
    joint: Joint
    label: str  # what it says the value is of, such as y' or x; or nothing
    sides: tuple[str, ...]


_MARKS = re.compile(
    r"""(?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<LINE>\n)
      | (?P<HENCE> (?:,\ ?)? (?: → | \b(?:so|thus|hence|therefore|then|gives)\b ,? ) | \.\ (?=\D) )
      | (?P<LIST> (?:,\ ?)? \b(?:or|and)\b | [,;] )""",
    re.VERBOSE | re.IGNORECASE,
)
_REWRITES = (
    (r"(?i)(\blim(?:it)?\b[ _]*(?:as )?\w ?)→", r"\1 to "),  # this arrow doesn't mean "so"
    (r"\b([a-z]) ?= ?[-\d./]+(?= \1 ?=)", r"\g<0>,"),  # x=2 x=-3
    (r"(?<!\w')\b([a-zA-Z]|[a-z]'*\(\w+\)|y'+) (?:is|equals) ", r"\1 = "),  # x is 2
    (r"(?m)^([a-zA-Z]{4,}): ", r"\1 = "),  # mass: 250 g
    (r"(\+ ?[CcKk])(\d)\b", r"\1_\2"),  # + C1
    # Where the result holds, as in "x + 1, x ≠ 1". It is neither asked for nor checked.
    (r"(?:,| \(| for| if| where) ?[a-z] ?(?:≠|!=) ?[-±\d./, ]+\)?$", ""),
)
# Words that lead up to a result and say nothing about it. Any other word makes it unreadable.
_LEAD_IN = re.compile(
    r"""(?: (?: i\ (?:think|got|get|believe) | it'?s | it\ is | that'?s | we\ (?:get|have) | maybe
             | (?:the\ |my\ )? (?:final\ )?
               (?: answer|ans|result|derivative|limit|integral|slope|value|solution|root )s?
               (?:\ is|\ are|(?=\ ?[:=]))
             | about | approx(?:imately|\.)? | roughly | around | exactly | equals | either
            ) (?![a-z]) [ :,]* )+""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile(
    r"""[^\W\d] (?: _?\d | _\w+ | _\{\w+\} )? (?: '* | \^\{?\(\d\)\}? ) (?: \ ?\( [^()]* \) )?
      | (?: d (?:\^\S{1,3}|\d)? \w? \ ?/\ ? d\w | d\w$ | \\frac\{d | lim | ∫ | int(?:egral)?\b ) .*
      | [(\[] .* [)\]] '+
      | (?!.*\b(?:not|no|pi|sin|cos|tan|ln|log)\b) [a-z]{4,} (?:\ [a-z]+)*""",
    re.VERBOSE | re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+)(?![\d/]|,\d)")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d+),(\d+)(?![\d.,])")
# A result given once more in brackets, as in "3/8 (0.375)" and "2π (about 6.28)".
_AGAIN = re.compile(
    r"(?:(?<=/\d)|(?<=/\d\d)) \((-?\d*\.\d+)\)$| \((?:≈|=|about|approx\.?|or) ?([^()]+)\)$"
)
_SET = re.compile(r"(?:(\w) ?(?:=|∈|in) ?)?\{([^{}]*(?:\{[^{}]*\}[^{}]*)*)\}")


def steps_of(text: str, *, commas_divide: bool, decimal_comma: bool) -> list[WorkingStep]:
    """With `commas_divide`, 1,500 is two numbers. With `decimal_comma`, 1,5 is one."""
    if len(text) > MAX_WORKING:
        raise FormulaError(f"An answer in maths can have {MAX_WORKING:,} characters.")
    text = plain(text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if not commas_divide:
        text = _THOUSANDS.sub(lambda number: re.sub("[, ]", "", number[0]), text)
    if decimal_comma and "log(" not in text:
        text = _DECIMAL_COMMA.sub(r"\1.\2", text)

    steps: list[WorkingStep] = []
    for joint, piece in _pieces(text):
        piece = _bare(piece)
        if listed := _SET.fullmatch(piece):
            members = [member for _, member in _pieces(listed[2])] or ["∅"]
            for member in members:
                steps.append(WorkingStep(joint, listed[1] or "", (member,)))
                joint = Joint.LIST
        elif piece:
            _add(steps, joint, piece)
    if not steps:
        raise FormulaError("There is no formula in that.")
    if sum(len(step.sides) for step in steps) > MAX_SIDES:
        raise FormulaError(f"Working can have {MAX_SIDES} steps.")
    return steps


def members_of(text: str) -> list[str]:
    """What the commas divide, outside any brackets."""
    return [member for _, member in _pieces(text)]


def _pieces(text: str) -> Iterator[tuple[Joint, str]]:
    depth = start = 0
    joint = Joint.HENCE
    for mark in _MARKS.finditer(text):
        if mark.lastgroup == "open":
            depth += 1
        elif mark.lastgroup == "close":
            depth -= 1
        elif depth <= 0:
            following = Joint[mark.lastgroup or ""]
            if piece := text[start : mark.start()].strip():
                yield joint, piece
                joint = following
            elif following is not Joint.LINE:  # "or" on a line of its own
                joint = following
            start = mark.end()
    if piece := text[start:].strip():
        yield joint, piece


def _bare(piece: str) -> str:
    if lead_in := _LEAD_IN.match(piece):
        piece = piece[lead_in.end() :]
    if piece.endswith(".."):
        return piece  # 0.33... is not 0.33
    return piece.rstrip(" .?")


def _add(steps: list[WorkingStep], joint: Joint, piece: str) -> None:
    sides = [side.strip() for side in re.split("[=≈]", _AGAIN.sub(r"=\1\2", piece))]
    if not sides[-1]:
        raise FormulaError("Nothing follows the last `=`.")
    if not sides[0] and steps:  # a line that starts with = goes on from the last
        last = steps.pop()
        joint, sides = last.joint, [last.label, *last.sides, *sides]
    sides = [side for side in sides if side]
    if len(sides) == 2 and re.fullmatch("[a-df-hj-z]", sides[1]) and not _has_letters(sides[0]):
        sides.reverse()  # 4 = x
    label = ""
    while len(sides) > 1 and _LABEL.fullmatch(sides[0]):
        label = label or sides[0].replace(" ", "")
        del sides[0]
    steps.append(WorkingStep(joint, label, tuple(sides)))


def _has_letters(text: str) -> bool:
    return any(character.isalpha() for character in text)
