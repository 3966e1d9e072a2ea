"""The exercises that one program gives: predict it, mend it, fill its gap or write its function.

A prediction's key is what a run did. Any other is let out only once the learner's own judge has
passed its solution and failed its starting code.
"""

import re
from collections.abc import AsyncIterator, Iterator
from random import Random

from tutor.agents.makers.code.changes import PRINTS, TWISTS, new_values, probed
from tutor.agents.makers.code.listings import is_incomplete
from tutor.agents.makers.code.seed import Seed
from tutor.core.exercise import PREDICT, PROGRAM, Exercise
from tutor.core.markup import quoted
from tutor.judges.code.fragments import GAP, closing, masked
from tutor.judges.code.predict import PLAIN_VALUES, RUNS
from tutor.judges.code.program import fault_in, program_in
from tutor.judges.code.running import Ending, Outcome, run, toolchain_of
from tutor.judges.code.specimen import Printing, Specimen
from tutor.judges.code.toolchains import PYTHON_3, RUST

MOST_LINES = 28
MOST_PRINTED_LINES = 6
MOST_PRINTED_CHARACTERS = 160
MOST_VARIANTS = 8  # that are compiled for one program

# Three runs may agree by chance, or only on this machine and this day.
_UNSTEADY = re.compile(
    r"\b(?:rand\w*|secrets|uuid|thread\w*|spawn|go func|time|datetime|Date|Instant|SystemTime|env"
    r"|stdin|input|scanf|argv|platform|os|sys|process|File|fs|open|unsafe|as_ptr|capacity|sizeof"
    r"|size_of\w*|HashSet|id|hash|set|frozenset|malloc)\b[.(:<]|\bunsafe\b|\bmap\[|\bas \*"
)
_PYTHON_SET = re.compile(r"\{[^{}:]+\}")  # whose order differs from run to run
# Any error of Rust's but those of moves, borrows, mutability and lifetimes. A change may well break
# the types too, and to no purpose.
_ACCIDENT = re.compile(r"error\[E0(?!106|373|38[124]|499|50\d|515|59[467]|716)")
_BRANCHES = re.compile(r"\b(?:if|match|for|while|try|switch|loop|impl|class)\b")
_FUNCTION = re.compile(r"^(?:pub )?(?:fn|func|function) (?!main\b)(\w+)[^{\n]*\{$", re.MULTILINE)
_PYTHON_FUNCTION = re.compile(r"^def (\w+)\(.*:\n((?:(?: +.*)?\n)*?(?: +\S.*))(?=\n+\S)", re.M)
_WORKING_PART = re.compile(
    r"^\s*(?:(?:let|const|var|int|double) [^=]+= |[\w, ]+ :?= |return |except |(?:el)?if )"
    r"(?P<value>.+?)(?:;|:| \{)?$|^\s*[a-z]\w*\((?P<arguments>.+)\);?$"
)
_ONLY_DATA = re.compile(r"(?:String::from|vec!|\.to_string\(\)|true|false|[\W\d])*")


async def is_sound(exercise: Exercise) -> bool:
    """Whether its solution passes and its starting code doesn't."""
    solution = exercise.rubric[0]
    if program_in(exercise, solution) != solution or await fault_in(exercise, solution):
        return False
    return bool(await fault_in(exercise, exercise.code))


def key_of(outcome: Outcome) -> str:
    """An answer that its judge passes, in the words that a learner might use."""
    if outcome.ending is Ending.RAN:
        return outcome.output.strip()
    cause = re.findall(r"(?m)^(?:error\S*: (.*)|(\w+(?:Error|Exception)\b.*))", outcome.errors)
    if outcome.ending is Ending.REFUSED:
        return f"It doesn't compile: {''.join(cause[0])}" if cause else "It doesn't compile"
    return f"It crashes: {''.join(cause[-1])}" if cause else "It crashes"


class ProgramForms:
    """Each form yields the exercises that it can make, lazily, since each takes a compilation."""

    def __init__(self, seed: Seed, chance: Random) -> None:
        self._seed, self._chance = seed, chance
        self._toolchain = toolchain_of(seed.language)
        self._outcomes: dict[str, Outcome] = {}
        self._bases = [seed.code]
        if self._toolchain is RUST and not PRINTS.search(seed.code):
            self._bases += probed(seed.code)  # or there would be nothing to predict or to test
        self._programs = [seed.code, *self._variants()]

    async def is_usable(self) -> bool:
        code = self._seed.code
        mask = masked(self._toolchain, code)
        if code.count("\n") >= MOST_LINES or _UNSTEADY.search(mask):
            return False
        if self._toolchain is PYTHON_3 and _PYTHON_SET.search(mask):
            return False
        if re.search(r":p\}|%p", code):
            return False
        outcome = await self._outcome(code)
        return not (outcome.varies or outcome.cap or is_incomplete(outcome))

    def _variants(self) -> list[str]:
        code, bases, variants = self._seed.code, self._bases, list[str]()
        for twist in TWISTS:
            if twist.toolchain is self._toolchain and re.search(
                twist.about, self._seed.about, re.I
            ):
                variants += twist.variants(bases[-1] if twist.variants is not probed else code)
        self._chance.shuffle(variants)
        fresh = [v for v in dict.fromkeys([*bases, *variants]) if v != code and PRINTS.search(v)]
        return fresh[:MOST_VARIANTS]

    async def _outcome(self, program: str) -> Outcome:
        if program not in self._outcomes:
            self._outcomes[program] = await run(self._seed.language, program, times=RUNS)
        return self._outcomes[program]

    async def _works(self, program: str) -> bool:
        """Whether it runs, and prints something short, steady and worked out."""
        outcome = await self._outcome(program)
        output = outcome.output.strip()
        if outcome.ending is not Ending.RAN or outcome.varies or not outcome.output[:1].strip():
            return False
        if output.count("\n") >= MOST_PRINTED_LINES or len(output) > MOST_PRINTED_CHARACTERS:
            return False
        has_unordered = "HashMap" in program and re.search(
            r"\bfor\b|:#?\?|iter|keys|values", program
        )
        if has_unordered or re.search(r"0x[0-9a-f]{6}", output):
            return False
        printing = "\n".join(line for line in program.split("\n") if PRINTS.search(line))
        is_spelt_out = all(
            re.search(rf"[\"']{re.escape(line)}(\\n)?[\"']", printing)
            for line in output.split("\n")
        )
        return not is_spelt_out or bool(_BRANCHES.search(masked(self._toolchain, program)))

    async def _breaks(self, program: str) -> bool:
        """Whether it fails for a reason worth learning."""
        outcome = await self._outcome(program)
        if outcome.ending not in (Ending.REFUSED, Ending.FAILED) or outcome.varies:
            return False
        if program != self._seed.code and outcome.ending is Ending.REFUSED:
            if unknown := re.search(r"cannot find value `(\w+)`", outcome.errors):
                # Worth it if the variable's scope has ended, and not if it has yet to begin.
                first_mention = re.search(rf"(let (?:mut )?)?\b{unknown[1]}\b", program)
                return bool(first_mention and first_mention[1])
            if _ACCIDENT.search(outcome.errors):
                return False
        return not is_incomplete(outcome)

    async def _can_be_foreseen(self, program: str) -> bool:
        """Whether the answer takes thought, and no memory of a library's exact words."""
        mask = masked(self._toolchain, program)
        if await self._works(program):
            printed = re.findall(r"[^\W\d_]+", (await self._outcome(program)).output.casefold())
            return all(word in program.casefold() or word in PLAIN_VALUES for word in printed)
        is_announced = re.search(r"\b(raise|throw|panic)\b", mask) and not re.search(
            r"\b(except|catch|if|match)\b", mask
        )
        if is_announced or not PRINTS.search(mask) or program.count("\n") < 3:
            return False
        return await self._breaks(program)

    def _with_other_data(self, program: str) -> str:
        changes = list(new_values(self._toolchain, program, self._chance))
        return program.replace(*self._chance.choice(changes)) if changes else program

    # The forms

    async def predictions(self) -> AsyncIterator[Exercise]:
        ways = "doesn't compile, or crashes" if self._toolchain.main else "crashes"
        text = f"What does this {self._toolchain.title} program print? If it {ways}, say that."
        fit = []
        for program in self._programs:
            if await self._can_be_foreseen(program) and await self._has_a_point(program):
                fit.append(program)
                yield self._exercise(PREDICT, text, program, key_of(await self._outcome(program)))
        for program in map(self._with_other_data, fit):
            if await self._can_be_foreseen(program):
                yield self._exercise(PREDICT, text, program, key_of(await self._outcome(program)))

    async def _has_a_point(self, program: str) -> bool:
        """Whether a changed program does something that the original didn't."""
        if program in self._bases:
            return True
        before, after = await self._outcome(self._bases[-1]), await self._outcome(program)
        same_lines = set(before.output.split()) == set(after.output.split())
        return before.ending is not after.ending or not same_lines

    async def mendings(self) -> AsyncIterator[Exercise]:
        async for solution in self._working():
            for broken in self._programs:
                prints = [line for line in broken.split("\n") if PRINTS.search(line)]
                same_prints = prints and all(line in solution for line in prints)
                if not same_prints or not await self._breaks(broken):
                    continue
                wanted = (await self._outcome(solution)).output
                specimen = Specimen((Printing(wanted),), tuple(prints))
                text = (
                    "This program fails. Mend it, and leave the lines that print as they are. "
                    f"It should print:\n\n{quoted(wanted.strip())}"
                )
                exercise = self._exercise(PROGRAM, text, broken, solution, specimen)
                if await is_sound(exercise):
                    yield exercise

    async def gaps(self) -> AsyncIterator[Exercise]:
        async for solution in self._working():
            for start, end in self._working_parts(solution)[:2]:
                if exercise := await self._gapped(solution, start, end, f"Replace `{GAP}`"):
                    yield exercise

    async def functions(self) -> AsyncIterator[Exercise]:
        async for solution in self._working():
            for name, start, end in self._bodies(solution):
                task = f"Write the body of `{name}`, in place of `{GAP}`,"
                if exercise := await self._gapped(solution, start, end, task):
                    yield exercise

    async def _working(self) -> AsyncIterator[str]:
        """The first program that works, and then the same with other data."""
        for program in self._programs:
            if await self._works(program):
                yield program
                other = self._with_other_data(program)
                if other != program and await self._works(other):
                    yield other
                return

    def _working_parts(self, program: str) -> list[tuple[int, int]]:
        """Where a line does more than state data. Those that use the unit's terms come first."""
        terms = set(re.findall(r"\w{3,}|[&?*]|\.\.", self._seed.about.casefold()))
        ranked, at = [], 0
        for line in masked(self._toolchain, program).split("\n"):
            found = _WORKING_PART.match(line)
            if found and not PRINTS.search(line):
                start, end = found.span(found.lastgroup or 0)
                part = line[start:end]
                is_closed = sum(map(part.count, "([{")) == sum(map(part.count, ")]}"))
                if is_closed and not _ONLY_DATA.fullmatch(part):
                    used = terms & set(re.findall(r"\w+|[&?*]|\.\.", part.casefold()))
                    # A bare name, or a call that only passes one on, is no more than copying.
                    is_bare_call = re.fullmatch(r"\w+\(\)", part)
                    if (used and not is_bare_call) or re.search(r"[-+*/%&<>\[.]|\w\(.*[(,]", part):
                        ranked.append((-len(used), self._chance.random(), at + start, at + end))
            at += len(line) + 1
        return [(start, end) for _, _, start, end in sorted(ranked)]

    def _bodies(self, program: str) -> Iterator[tuple[str, int, int]]:
        mask = masked(self._toolchain, program)
        if self._toolchain is PYTHON_3:
            spans = [(f[1], f.start(2), f.end(2)) for f in _PYTHON_FUNCTION.finditer(mask)]
        else:
            spans = [(f[1], f.end(), closing(mask, f.end() - 1)) for f in _FUNCTION.finditer(mask)]
        for name, start, end in spans:
            body = program[start:end]
            if 0 < len(body.strip().splitlines()) <= 10:
                yield name, end - len(body.lstrip()), start + len(body.rstrip())

    async def _gapped(self, solution: str, start: int, end: int, task: str) -> Exercise | None:
        """It has a second case with other data, or the wanted output would itself fill the gap."""
        starting = solution[:start] + GAP + solution[end:]
        kept = [line for line in starting.split("\n") if re.search(r"\w", line) and GAP not in line]
        wanted = (await self._outcome(solution)).output
        changes = [c for c in new_values(self._toolchain, solution, self._chance) if c[0] in kept]
        for line, becomes in changes[:2]:
            other = solution.replace(line, becomes)
            then = (await self._outcome(other)).output
            if not await self._works(other) or then == wanted:
                continue
            specimen = Specimen((Printing(wanted), Printing(then, line, becomes)), tuple(kept))
            text = (
                f"{task} so that this program prints:\n\n{quoted(wanted.strip())}\n\n"
                f"Change nothing else. It is also tried with this line:\n\n"
                f"{quoted(becomes.strip())}\n\nThen it should print:\n\n{quoted(then.strip())}"
            )
            exercise = self._exercise(PROGRAM, text, starting, solution, specimen)
            return exercise if await is_sound(exercise) else None
        return None

    def _exercise(
        self, kind: str, text: str, code: str, key: str, specimen: Specimen | None = None
    ) -> Exercise:
        return Exercise(
            text,
            (key,),
            kind,
            language=self._seed.language,
            code=code,
            tests=specimen.as_tests() if specimen else "",
            pattern=self._seed.as_pattern(),
        )
