"""The maker of exercises in programming: which program to start from, and which form to give it."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

from pydantic import BaseModel

from tutor.agents.makers.code import sql
from tutor.agents.makers.code.forms import MOST_LINES, ProgramForms
from tutor.agents.makers.code.listings import completed
from tutor.agents.makers.code.seed import Seed, seed_of
from tutor.agents.makers.maker import Order, Support
from tutor.core.errors import ModelDownError, ModelError
from tutor.core.exercise import Exercise
from tutor.core.language.text import shorten
from tutor.core.language.words import stems
from tutor.core.passage import Passage
from tutor.judges.code import toolchains
from tutor.judges.code.fragments import FENCED
from tutor.judges.code.running import run, why_not
from tutor.judges.code.toolchains import SQL, Toolchain
from tutor.judges.code.watch import CannotRunError
from tutor.models.model import Model
from tutor.models.prompt import render

MOST_LISTINGS = 8  # that are tried for one exercise
MOST_TERMS = 12
DRAFTS = 2
PROGRAM_TOKENS = 200
QUERY_TOKENS = 70  # a small model goes on to explain it, which is only time lost
EXCERPT_CHARACTERS = 600
QUERY_EXCERPT_CHARACTERS = 300  # its prompt names the clauses that are wanted, so less will do


class AboutCode(BaseModel):
    is_programming: bool


class CodeMaker:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_programming: dict[str, bool] = {}  # by topic

    async def make(self, order: Order, chance: Random) -> Exercise | None:
        toolchain = toolchains.of_course(order.topic, order.passages)
        if toolchain is None or why_not(toolchain.name):
            return None
        if toolchain is SQL and not sql.shows_in_rows(f"{order.topic}: {order.unit}"):
            return None
        is_all_prose = bool(order.passages) and not any(p.code for p in order.passages)
        if is_all_prose and toolchain is not SQL:
            return None  # a program would test syntax that the lesson never showed
        with suppress(CannotRunError):
            return await self._from_listings(order, toolchain, chance) or await self._from_model(
                order, toolchain, chance
            )
        return None

    async def vary(self, exercise: Exercise, chance: Random) -> Exercise | None:
        seed = seed_of(exercise)
        if seed is None:
            return None
        with suppress(CannotRunError):
            varied = await _exercise_from(seed, Support.ALONE, chance, [exercise], seen=True)
            return varied and replace(varied, passages=exercise.passages)
        return None

    async def _from_listings(
        self, order: Order, toolchain: Toolchain, chance: Random
    ) -> Exercise | None:
        had = Counter(seed.code for seed in map(seed_of, order.avoid) if seed)
        shown = {passage.text for passage in order.shown}
        seeds = [
            (seed, listing)
            for listing in _listings(order, toolchain)
            for seed in _seeds(order, toolchain, listing.text, _other_listings(order, listing))
        ]
        seeds.sort(key=lambda pair: had[pair[0].code] + (pair[1].text in shown))
        for seed, listing in seeds[:MOST_LISTINGS]:
            seen = listing.text in shown
            if exercise := await _exercise_from(
                seed, order.support, chance, order.avoid, seen=seen
            ):
                return replace(exercise, passages=(listing,))
        return None

    async def _from_model(
        self, order: Order, toolchain: Toolchain, chance: Random
    ) -> Exercise | None:
        """Only the model's code is used, and only as something to run. None of its words show."""
        prose = " ".join(passage.text for passage in order.passages if not passage.code)
        room = QUERY_EXCERPT_CHARACTERS if toolchain is SQL else EXCERPT_CHARACTERS
        prompt = render(
            "exercise_query" if toolchain is SQL else "exercise_program",
            language=toolchain.title,
            topic=order.topic,
            unit=order.unit,
            excerpt=shorten(prose, room),
            needs=sql.lacking("", sql.ideas_of(order.topic, order.unit)[0]),
        )
        tokens = QUERY_TOKENS if toolchain is SQL else PROGRAM_TOKENS
        try:
            if not await self._is_about_code(order, toolchain):
                return None
            for _ in range(DRAFTS):
                written = await self._model.write(prompt, tokens=tokens, temperature=0.3)
                block = FENCED.search(written)
                code = block["code"] if block else written
                seeds = list(_seeds(order, toolchain, code, []))
                for seed in seeds:
                    if made := await _exercise_from(seed, order.support, chance, order.avoid):
                        return made
                fault = await _fault_of(order, toolchain, code)
                prompt = prompt.then(f"```\n{code}\n```", render("exercise_again", fault=fault))
        except ModelDownError:
            raise
        except ModelError:
            pass
        return None

    async def _is_about_code(self, order: Order, toolchain: Toolchain) -> bool:
        """Rust is also on iron, and Go is also a game."""
        if toolchain in (SQL, toolchains.JAVASCRIPT):
            return True
        if any(passage.code or "`" in passage.text for passage in order.passages):
            return True
        if order.topic not in self._is_programming:
            prompt = render("is_programming", topic=order.topic, unit=order.unit)
            said = await self._model.typed(prompt, AboutCode, tokens=20)
            self._is_programming[order.topic] = said.is_programming
        return self._is_programming[order.topic]


def _listings(order: Order, toolchain: Toolchain) -> list[Passage]:
    """Those that may be in the language, the nearest to the unit's title first."""
    wanted = stems(order.unit)
    ranked = []
    for at, passage in enumerate(order.passages):
        if not passage.code or passage.text.count("\n") > 2 * MOST_LINES:
            continue
        if passage.language and toolchains.named(passage.language) is not toolchain:
            continue
        around = " ".join(p.text for p in order.passages[max(at - 2, 0) : at + 3])
        nearness = len(wanted & stems(around)) + len(wanted & stems(passage.heading))
        has_substance = passage.text.count("\n") >= 2 or toolchain is SQL
        ranked.append((not has_substance, -nearness, at))
    return [order.passages[at] for *_, at in sorted(ranked)]


def _other_listings(order: Order, listing: Passage) -> list[str]:
    """The nearest last."""
    at = order.passages.index(listing)
    others = [*reversed(order.passages[at + 1 :]), *order.passages[:at]]
    return [passage.text for passage in others if passage.code]


def _seeds(order: Order, toolchain: Toolchain, code: str, others: Sequence[str]) -> Iterator[Seed]:
    if toolchain is not SQL:
        spans = Counter(
            span for p in order.passages for span in re.findall(r"`([^`\n]{1,20})`", p.text)
        )
        terms = " ".join(span for span, _ in spans.most_common(MOST_TERMS))
        about = f"{order.topic}: {order.unit} {terms}"
        yield Seed(toolchain.name, completed(toolchain, code, others), about)
        return
    for about, query in product(sql.ideas_of(order.topic, order.unit), sql.queries_in(code)):
        fitting = [q for q in (query, *sql.with_each_join(query)) if not sql.lacking(q, about)]
        if fitting and "..." not in query:
            yield Seed(SQL.name, fitting[0], about, sql.own_tables(query, [*others, code]))


async def _fault_of(order: Order, toolchain: Toolchain, code: str) -> str:
    """Why a model's draft gave no exercise, in words for that model."""
    if toolchain is SQL:
        lacks = sql.lacking(code, sql.ideas_of(order.topic, order.unit)[0])
        return f"It needs {', and '.join(lacks)}." if lacks else "Use fewer columns, and no WHERE."
    outcome = await run(toolchain.name, completed(toolchain, code))
    return outcome.errors[:400] or "It must be short, and print a value that it works out."


async def _exercise_from(
    seed: Seed, support: Support, chance: Random, avoid: Sequence[Exercise], *, seen: bool = False
) -> Exercise | None:
    """With `seen`, the learner has been shown the seed as it stands, and what it does."""
    forms = (sql.QueryForms if seed.language == SQL.name else ProgramForms)(seed, chance)
    if not await forms.is_usable():
        return None
    alone = [forms.predictions, forms.mendings, forms.functions]
    chance.shuffle(alone)
    if support is Support.TO_COMPLETE:
        in_order = [forms.gaps, forms.mendings, forms.functions, forms.predictions]
    else:
        in_order = [*alone, forms.gaps]

    async def candidates() -> AsyncIterator[Exercise]:
        for form in in_order:
            async for exercise in form():
                yield exercise

    had = {(exercise.code, exercise.tests) for exercise in avoid}
    async for exercise in candidates():
        is_known = seen and not exercise.tests and exercise.code == seed.code
        if (exercise.code, exercise.tests) not in had and not is_known:
            return exercise
    return None
