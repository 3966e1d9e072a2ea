"""Asking, in plain words, for the cards to stop."""

import re

from tutor.core.language.text import words

_STOP = re.compile(
    r"((please|ok|okay|can you|could you) )*"
    r"((stop|pause|turn off|no more|enough)( (showing|sending|giving)( me)?| with)?"
    r"( (the|these|those|my))? (flash ?|study )?cards)( (please|for now|now|thanks))*"
)
_STOP_IN_CHINESE = re.compile(r"(请|先|今天|我)*(别学了|別學了|不学了|别再?(出|发)卡片?了)[吧啦]?")


def stops_cards(sentence: str) -> bool:
    """Only a sentence that says nothing else: "don't stop the cards" is not one."""
    said = words(sentence[:200])
    return bool(_STOP.fullmatch(" ".join(said)) or _STOP_IN_CHINESE.fullmatch("".join(said)))
