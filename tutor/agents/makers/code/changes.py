"""Small changes to a program. None is trusted: the changed program is run to see what it does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from tutor.agents.makers.code.made_up import WORDS
from tutor.judges.code.fragments import closing, main_of, masked
from tutor.judges.code.toolchains import PYTHON_3, RUST, Toolchain

PRINTS = re.compile(r"\b(?:e?print(?:ln|f)?!?|puts|console\.log|fmt\.Print\w*)\(")
_MESSAGE = re.compile(r"\b(?:panic!|expect|raise|format!|write!|import|require|include)\b")
_BORROWING = r"own|borrow|referenc|mov(e|ing)|clon|cop(y|ies)|slice|lifetime|scope|drop|heap"


@dataclass(frozen=True)
class Twist:
    """A change that may stop a program from working, or mend one."""

    name: str
    toolchain: Toolchain
    about: str  # a pattern for the units whose idea it tests
    variants: Callable[[str], Iterator[str]]


def _each(
    pattern: str, replacement: str, toolchain: Toolchain = RUST
) -> Callable[[str], Iterator[str]]:
    def variants(code: str) -> Iterator[str]:
        for found in re.finditer(pattern, masked(toolchain, code)):
            yield code[: found.start()] + found.expand(replacement) + code[found.end() :]

    return variants


def _with_references(old: str, new: str) -> Callable[[str], Iterator[str]]:
    """In calls and in the functions' parameters alike."""

    def variants(code: str) -> Iterator[str]:
        changed = code
        for found in reversed(list(re.finditer(old, masked(RUST, code)))):
            changed = changed[: found.start()] + new + changed[found.end() :]
        yield changed

    return variants


def _made_mutable(code: str) -> Iterator[str]:
    for borrowed in _with_references(r"&(?!mut|str|self|&|')", "&mut ")(code):
        yield from _each(r"\blet (?!mut)", "let mut ")(borrowed)


def _neighbours_swapped(code: str) -> Iterator[str]:
    lines = code.split("\n")
    statements = [at for at, line in enumerate(lines) if re.fullmatch(r" {2,4}\S.*;", line)]
    for first, second in pairwise(statements):
        pair = (lines[first], lines[second])
        if "".join(lines[first + 1 : second]).strip() or all(map(PRINTS.search, pair)):
            continue
        swapped = list(lines)
        swapped[first], swapped[second] = lines[second], lines[first]
        yield "\n".join(swapped)


def probed(code: str) -> Iterator[str]:
    """Rust's `main` with a last line that prints one of its variables, or two of them."""
    main, mask = main_of(RUST, code), masked(RUST, code)
    if main is None:
        return
    start = mask.find("{", main.end())
    end = closing(mask, start)
    names = list(dict.fromkeys(re.findall(r"\blet (?:mut )?([a-z]\w*)\s*[:=]", mask[start:end])))
    last_print = "".join([line for line in code[start:end].split("\n") if PRINTS.search(line)][-1:])
    unprinted = [name for name in names if not re.search(rf"\b{name}\b", last_print)]
    shown = [names[-2:]] if len(unprinted) > 1 and not last_print else []
    style = ":?" if re.search(r"vec!|Vec\b|= [\[(]|Some\(|Ok\(|derive", mask) else ""
    for group in [*shown, *([name] for name in unprinted[-3:])]:
        places = " ".join(f"{{{name}{style}}}" for name in group)
        yield f'{code[:end].rstrip()}\n    println!("{places}");\n{code[end:]}'


def _other_exceptions(code: str) -> Iterator[str]:
    for other in ("ValueError", "TypeError"):
        yield from _each(rf"(?<=except )(?!{other})[A-Z]\w+", other, PYTHON_3)(code)


TWISTS = (
    Twist("used again", RUST, _BORROWING, probed),
    Twist("not cloned", RUST, _BORROWING, _each(r"\.clone\(\)", "")),
    Twist(
        "cloned", RUST, _BORROWING, _each(r"(= [a-z]\w*)(?=;)|(\([a-z]\w*)(?=\);)", r"\1\2.clone()")
    ),
    Twist("moved", RUST, _BORROWING, _with_references(r"&(?:mut )?(?!str|self|&|'|\w+\[)", "")),
    Twist("shared", RUST, r"mut|borrow|referenc", _with_references(r"&mut ", "&")),
    Twist("exclusive", RUST, r"mut|borrow|referenc", _made_mutable),
    Twist("immutable", RUST, r"mut|variable", _each(r"\blet mut ", "let ")),
    Twist("mutable", RUST, r"mut|variable", _each(r"\blet (?!mut)", "let mut ")),
    Twist("reordered", RUST, _BORROWING, _neighbours_swapped),
    Twist("unwrapped", RUST, r"error|result|panic|option", _each(r"(?<=\))\?", ".unwrap()")),
    Twist("uncaught", PYTHON_3, r"except|error|handl", _other_exceptions),
)


def new_values(toolchain: Toolchain, code: str, chance: Random) -> Iterator[tuple[str, str]]:
    """Lines that hold the program's data, each with what it would be with other data."""
    lines = code.split("\n")
    for line, mask in zip(lines, masked(toolchain, code).split("\n"), strict=True):
        if _MESSAGE.search(mask) or code.count(line.strip()) > 1:
            continue
        changed = _with_new_value(line, mask, chance)
        if changed != line:
            yield line, changed


def _with_new_value(line: str, mask: str, chance: Random) -> str:
    text = re.search(r'"{5,}', mask)
    if text and not PRINTS.search(mask):
        word = re.compile(r"(?<![\\{%])\b[A-Za-z]{3,}").search(line, *text.span())
        if word:
            # No shorter, so that a slice of it stays in bounds.
            fitting = [new for new in WORDS if len(new) >= len(word[0]) and new != word[0]]
            return line[: word.start()] + chance.choice(fitting or WORDS) + line[word.end() :]
    # A value that is assigned or passed, and not an index or a bound.
    number = re.search(
        r"(?:(?<==\s)|(?<=\w\()|(?<=[\s!]\[)|(?<=\s\()|(?<=, ))[1-9]\d?(?![\w.])", mask
    )
    if number:
        new_number = int(number[0]) + chance.randint(1, 6)
        return f"{line[: number.start()]}{new_number}{line[number.end() :]}"
    return line
