"""An answer and its tests, joined into one program that says a password after the last test.

The password is new each time, so a program that exits early, with whatever status, hasn't said it.
The answer comes first, so that the compiler's line numbers are the learner's.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from tutor.judges.code.fragments import closing, main_of, masked, whole, with_go_package
from tutor.judges.code.toolchains import GO, JAVASCRIPT, PYTHON_3, RUST, TOOL, C, Toolchain


@dataclass(frozen=True)
class Harness:
    toolchain: Toolchain
    source: str
    beside: Mapping[str, str] = field(default_factory=dict)  # other files, by their names


def harness(toolchain: Toolchain, answer: str, tests: str, password: str) -> Harness:
    return _JOINERS[toolchain.name](answer, tests, password)


def _with_main_named(toolchain: Toolchain, code: str, name: str) -> str:
    main = main_of(toolchain, code)
    if main is None:
        return code
    return code[: main.start()] + main[0].replace("main", name) + code[main.end() :]


def _rust(answer: str, tests: str, password: str) -> Harness:
    """Rust's own runner takes tests in the order of their names, and ignores the answer's main."""
    if "#[test]" not in masked(RUST, tests):
        tests = whole(RUST, tests)
        tests = _with_main_named(RUST, tests, "case") + "\n#[test] fn cases() { case().report() }"
        tests += _RUST_REPORT
    # The macros are imported by name, so that the answer can't put its own in their place.
    source = f"""{answer}
mod tutor_checks {{ pub mod a {{ use crate::*; use std::{{assert, assert_eq, assert_ne}};
{tests}
}} #[test] fn z_{password}() {{}} }}"""
    testing = replace(
        RUST, compile=(*RUST.compile, "--test"), run=("./main", "--test-threads=1", "tutor_checks")
    )
    return Harness(testing, source)


_RUST_REPORT = """
trait Report { fn report(self); }
impl Report for () { fn report(self) {} }
impl<E: std::fmt::Debug> Report for Result<(), E> { fn report(self) { self.unwrap() } }"""

# The answer isn't `__main__`, so what it would do as a script is left undone.
_PYTHON_START = (
    "import site, sys; site.setquit(); __name__ = 'answer'; "
    "sys.modules['answer'] = sys.modules['__main__']; "
    "exec(compile(open('main.py').read(), 'main.py', 'exec'))"
)


def _python(answer: str, tests: str, password: str) -> Harness:
    tests = re.sub(r"\bunittest\.main\(.*\)", "pass", whole(PYTHON_3, tests))  # it would exit
    mask = masked(PYTHON_3, tests)
    lines = [whole(PYTHON_3, answer), '__name__ = "__main__"', tests]
    for function in re.findall(r"(?m)^def (test\w*)\(\)", mask):
        if not re.search(rf"(?<!def )\b{function}\(", mask):
            lines.append(f"{function}()")
    for case in re.findall(r"(?m)^class (\w+)\(.*TestCase\)", mask):
        lines.append(
            f"__import__('unittest').defaultTestLoader.loadTestsFromTestCase({case}).debug()"
        )
    for case in re.findall(r"(?m)^class (Test\w*)(?:\(\))?:", mask):
        lines.append(f"[getattr({case}(), m)() for m in dir({case}) if m.startswith('test')]")
    lines.append(f"__import__('os').write(1, b'{password}')")
    return Harness(replace(PYTHON_3, run=(*PYTHON_3.run[:-1], _PYTHON_START)), "\n".join(lines))


def _javascript(answer: str, tests: str, password: str) -> Harness:
    source = f"""{answer}
;globalThis.assert = console.assert = require("assert"); {{
{tests}
}} process.once("beforeExit", () => console.log("{password}"));"""
    return Harness(JAVASCRIPT, source)


def _c(answer: str, tests: str, password: str) -> Harness:
    if not main_of(C, tests):
        tests = f"int main(void) {{\n{tests}\n}}"
    main, mask = main_of(C, tests), masked(C, tests)
    end = closing(mask, mask.find("{", main.end() if main else 0))
    tests = f"{tests[:end]} return 0; {tests[end:]}"  # only `main` may leave that out
    source = f"""{_with_main_named(C, answer, "answer_main")}
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>
{_with_main_named(C, tests, "tutor_checks")}
int main(void) {{ if (tutor_checks()) return 1; puts("{password}"); }}"""
    return Harness(C, source)


def _go(answer: str, tests: str, password: str) -> Harness:
    call = ""
    if not re.search(r"(?m)^func Test", masked(GO, tests)):
        tests, call = _with_main_named(GO, whole(GO, tests), "tutorChecks"), "tutorChecks()"
    last = f'func TestTheEnd(*testing.T) {{ {call}; println("{password}") }}'
    beside = {"a_test.go": with_go_package(tests), "z_test.go": with_go_package(last)}
    compiling = (TOOL, "test", "-c", "-vet=off", "-o", "main", GO.file, *beside)
    return Harness(replace(GO, compile=compiling), with_go_package(answer), beside)


_JOINERS: dict[str, Callable[[str, str, str], Harness]] = {
    RUST.name: _rust,
    PYTHON_3.name: _python,
    JAVASCRIPT.name: _javascript,
    C.name: _c,
    GO.name: _go,
}
