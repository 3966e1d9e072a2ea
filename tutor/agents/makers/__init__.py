"""Makers of exercises whose key is computed: by a compiler, by algebra, or from a source's words.

A maker for a new subject is one file here that implements `maker.Maker`, and one line in `MAKERS`.
"""

from collections.abc import Callable

from tutor.agents.makers.code.maker import CodeMaker
from tutor.agents.makers.maker import Maker
from tutor.agents.makers.maths.maker import MathsMaker
from tutor.agents.makers.wording import WordingMaker
from tutor.models.model import Model

MAKERS: tuple[Callable[[Model], Maker], ...] = (CodeMaker, MathsMaker, WordingMaker)
