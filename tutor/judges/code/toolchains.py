"""The languages that can be run. A new one is a row of `TOOLCHAINS`."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tutor.core.passage import Passage

TOOL = "{tool}"  # in a command, the compiler or interpreter
PYTHON = "python"  # as a tool, the one that runs the tutor


@dataclass(frozen=True)
class Toolchain:
    name: str  # as in a code fence
    title: str
    aliases: tuple[str, ...]
    tool: str
    file: str
    run: tuple[str, ...]
    compile: tuple[str, ...] = ()
    home: tuple[str, ...] = ()  # the arguments with which the tool prints where it is installed
    environment: Mapping[str, str] = field(default_factory=dict)
    main: str = ""  # a pattern for the start of the entry point, if the language needs one
    frame: str = "{body}"  # a program around bare statements


_ISOLATED = (TOOL, "-I", "-S", "-B", "-u", "-X", "utf8")
_PYTHON_SYNTAX = (
    "import sys; sys.tracebacklimit = 0; compile(open('main.py').read(), 'main.py', 'exec')"
)
# `site` is left out, since it adds installed packages, so `exit` has to be asked for.
_PYTHON_START = (
    "__import__('site').setquit(); exec(compile(open('main.py').read(), 'main.py', 'exec'))"
)

RUST = Toolchain(
    name="rust",
    title="Rust",
    aliases=("rs",),
    tool="rustc",
    file="main.rs",
    compile=(TOOL, "--edition=2021", "-Awarnings", "-Cstrip=debuginfo", "-o", "main", "main.rs"),
    run=("./main",),
    home=("--print", "sysroot"),
    main=r"\bfn\s+main\s*\(",
    frame="fn main() {\n{body}\n}",
)
PYTHON_3 = Toolchain(
    name="python",
    title="Python",
    aliases=("py", "python3", "pycon"),
    tool=PYTHON,
    file="main.py",
    compile=(*_ISOLATED, "-c", _PYTHON_SYNTAX),
    run=(*_ISOLATED, "-c", _PYTHON_START),
)
SQL = Toolchain(
    name="sql",
    title="SQL",
    aliases=("sqlite", "sqlite3", "postgres", "postgresql", "mysql"),
    tool=PYTHON,
    file="main.sql",
    run=(*_ISOLATED, "sql_shell.py"),
)
JAVASCRIPT = Toolchain(
    name="javascript",
    title="JavaScript",
    aliases=("js", "node", "nodejs"),
    tool="node",
    file="main.js",
    compile=(TOOL, "--check", "main.js"),
    run=(TOOL, "main.js"),
    home=("-p", "path.resolve(process.execPath, '../..')"),
)
C = Toolchain(
    name="c",
    title="C",
    aliases=(),
    tool="cc",
    file="main.c",
    compile=(TOOL, "-Werror=implicit-function-declaration", "-o", "main", "main.c", "-lm"),
    run=("./main",),
    main=r"\b(?:int|void)\s+main\s*\(",
    frame="#include <stdio.h>\n\nint main(void) {\n{body}\n}",
)
GO = Toolchain(
    name="go",
    title="Go",
    aliases=("golang",),
    tool="go",
    file="main.go",
    compile=(TOOL, "build", "-o", "main", "main.go"),
    run=("./main",),
    home=("env", "GOROOT"),
    environment={"CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOMAXPROCS": "4", "TMPDIR": "."},
    main=r"\bfunc\s+main\s*\(",
    frame="func main() {\n{body}\n}",
)
TOOLCHAINS = (RUST, PYTHON_3, SQL, JAVASCRIPT, C, GO)


@dataclass(frozen=True)
class Installed:
    tool: Path
    folders: tuple[Path, ...]  # that it must be able to read


def named(language: str) -> Toolchain | None:
    """By any of its names. A fence's may have more after it, as in `rust,ignore`."""
    word = language.partition(",")[0].strip().casefold()
    return next((t for t in TOOLCHAINS if word == t.name or word in t.aliases), None)


def of_course(topic: str, passages: Sequence[Passage] = ()) -> Toolchain | None:
    """The language that the topic names, or else the one that most of its listings state.

    A name alone proves little: "vitamin C" has one.
    """
    stated = Counter(found.name for p in passages if p.code and (found := named(p.language)))
    words = re.findall(r"[\w+#]+", topic.casefold())
    in_topic = [found for word in words if word != "node" and (found := named(word))]
    if in_topic:
        return max(in_topic, key=lambda toolchain: stated[toolchain.name])
    others = sum(bool(p.code and p.language and not named(p.language)) for p in passages)
    if stated and stated.most_common(1)[0][1] > others:
        return named(stated.most_common(1)[0][0])
    return None


def installed(toolchain: Toolchain) -> Installed | None:
    if toolchain.tool == PYTHON:
        tool = Path(sys.executable).resolve()
        libraries = (Path(sys.base_prefix, folder) for folder in ("lib", sys.platlibdir))
        return Installed(tool, (tool, *libraries))
    on_path = shutil.which(toolchain.tool)
    return _behind(on_path, toolchain.home) if on_path else None


@cache
def _behind(on_path: str, home_arguments: tuple[str, ...]) -> Installed | None:
    """What is on PATH is often a version manager's stand-in, which needs the user's home."""
    tool = Path(on_path).resolve()
    home = tool.parent.parent
    if home_arguments:
        try:
            asked = [on_path, *home_arguments]
            # From the root, so that no project's settings choose, or download, another version.
            said = subprocess.run(
                asked, capture_output=True, text=True, check=True, timeout=60, cwd=tool.anchor
            )
        except (OSError, subprocess.SubprocessError):
            return None
        home = Path(said.stdout.strip())
        if (home / "bin" / Path(on_path).name).exists():
            tool = (home / "bin" / Path(on_path).name).resolve()

    # Never the whole of its home, which may be the user's own, or `/usr/local`.
    parts = [home / part for part in ("lib", "libexec", "include")]
    if (home / "pkg" / "tool").is_dir():  # Go's, which is its own and holds the library's source
        parts = [home, *(part.resolve().parent for part in home.glob("src") if part.is_symlink())]
    return Installed(tool, (*parts, tool))
