"""The walls around a compiler or a program: no network, and no files but its own and its tools.

They are the operating system's: bubblewrap on Linux, and `sandbox-exec` on macOS. A sandbox counts
only once it has been seen to start, since containers often forbid what bubblewrap needs.
"""

import os
import secrets
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import orjson

from tutor.judges.code.watch import MEGABYTE, CannotRunError, Caps, Finished, watched

COMPILING = Caps(30, 2048 * MEGABYTE, processes=512, output=MEGABYTE, files=256 * MEGABYTE)
RUNNING = Caps(3, 512 * MEGABYTE, processes=64, output=MEGABYTE // 16, files=16 * MEGABYTE)
INSIDE = "/work"
SYSTEM_PATH = "/usr/bin:/bin"
# The system's programs, libraries and headers, which every toolchain leans on.
_LINUX_TOOLS = (
    *("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share/nodejs"),
)
_MACOS_TOOLS = (
    *("/bin", "/usr/bin", "/usr/lib", "/usr/libexec", "/usr/share", "/System/Library"),
    *("/Library/Developer", "/Applications/Xcode.app", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
    "/private/var/select",
)
_UNUSED_USER_IDS = range(60578, 61184)  # which systemd's table leaves unassigned

# Whether there is a sandbox, and whether this is a server, are facts about the whole process.
_walls_waived = threading.Event()
_free_cores = threading.BoundedSemaphore(os.cpu_count() or 1)


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    folder: Path  # its own, with its files in it
    caps: Caps
    tools: Sequence[Path] = ()  # what it may read
    environment: Mapping[str, str] = field(default_factory=dict)
    keeps_files: bool = False  # whether what it writes is wanted afterwards, as a compiler's is


Walls = Callable[[Launch], list[str]]


def allow_unsandboxed(allowed: bool) -> None:
    """Let code run where there is no sandbox. One that works is still used."""
    if allowed:
        _walls_waived.set()
    else:
        _walls_waived.clear()


def name() -> str:
    """Of the sandbox that works here; empty if none does."""
    return _found()[0]


def why_not() -> str:
    """Why no code may run here; empty if it may."""
    if name() or _walls_waived.is_set():
        return ""
    return (
        "No code is run here, because there is no sandbox that works. On Linux, install bubblewrap "
        "and allow user namespaces. Or, except on a server, set `run_unsandboxed = true`."
    )


def execute(launch: Launch) -> Finished:
    """Raises `CannotRunError` if it may not run, or can't be started."""
    if reason := why_not():
        raise CannotRunError(reason)
    with _free_cores:
        return _within(_found()[1], launch)


def _within(walls: Walls, launch: Launch) -> Finished:
    home = INSIDE if walls is _bubblewrap else str(launch.folder)
    environment = {"PATH": SYSTEM_PATH, "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}
    if sys.platform == "win32":
        environment |= {key: os.environ[key] for key in ("PATH", "SYSTEMROOT")}
    try:
        finished = watched(
            walls(launch), launch.folder, {**environment, **launch.environment}, launch.caps
        )
    except OSError as error:
        raise CannotRunError(f"{launch.command[0]} could not be started: {error}.") from error
    never_began = finished.errors.startswith(("bwrap:", "setpriv:", "prlimit:", "sandbox-exec:"))
    if finished.status and never_began:
        raise CannotRunError(f"The sandbox failed: {finished.errors.splitlines()[0]}")
    return finished


@cache
def _found() -> tuple[str, Walls]:
    candidates = (("bwrap", "bubblewrap", _bubblewrap), ("sandbox-exec", "sandbox-exec", _seatbelt))
    for program, title, walls in candidates:
        if shutil.which(program) and _starts(walls):
            return title, walls
    return "", _no_walls


def _starts(walls: Walls) -> bool:
    # The pipe takes a second process, as a compiler's linker does.
    command = ("/bin/sh", "-c", "echo ready | cat")
    try:
        with tempfile.TemporaryDirectory(prefix="tutor-") as folder:
            return _within(walls, Launch(command, Path(folder), RUNNING)).output == "ready\n"
    except (CannotRunError, OSError):
        return False


def _no_walls(launch: Launch) -> list[str]:
    program, *arguments = launch.command
    return [str(launch.folder / program), *arguments]


def _bubblewrap(launch: Launch) -> list[str]:
    caps = launch.caps
    line = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session"]
    line += ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts"]
    for tool in (*map(Path, _LINUX_TOOLS), *launch.tools):
        # `--dir` makes the folders above it open to a user other than their owner.
        line += ["--dir", str(tool.parent), "--ro-bind-try", str(tool), str(tool)]
    line += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]

    if launch.keeps_files:
        line += ["--bind", str(launch.folder), INSIDE]
    else:  # in memory and of a fixed size, so that no number of files fills the disk
        line += ["--perms", "0777", "--size", str(caps.files), "--tmpfs", INSIDE]
        for file in launch.folder.iterdir():
            line += ["--ro-bind", str(file), f"{INSIDE}/{file.name}"]
    line += ["--remount-ro", "/", "--chdir", INSIDE, "--cap-drop", "ALL"]

    if os.geteuid() == 0:
        # The kernel exempts root from the cap on processes, so the code runs as someone else.
        user = secrets.choice(_UNUSED_USER_IDS)
        for path in (launch.folder, *launch.folder.iterdir()):
            os.chown(path, user, user, follow_symlinks=False)
        launch.folder.chmod(0o711)  # bubblewrap enters it as root, with no privileges left
        line += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"]
        line += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        line += ["--inh-caps=-all"]
    else:
        line += ["--unshare-user", "--disable-userns", "--"]

    # Looser than the caps that are watched, which can tell the learner which one was passed.
    line += ["prlimit", f"--nproc={2 * caps.processes}", f"--data={4 * caps.memory}"]
    line += [f"--fsize={caps.files}", "--nofile=256", "--core=0", "--"]
    return [*line, *launch.command]


def _seatbelt(launch: Launch) -> list[str]:
    def under(*folders: Path | str) -> str:
        paths = (orjson.dumps(os.path.realpath(folder)).decode() for folder in folders)
        return " ".join(f"(subpath {path})" for path in paths)

    profile = f"""(version 1) (deny default) (import "system.sb") (deny network*)
        (allow process-fork process-exec sysctl-read file-read-metadata)
        (allow signal (target same-sandbox))
        (allow file-read* file-map-executable {under(*_MACOS_TOOLS, *launch.tools, launch.folder)})
        (allow file-write* {under(launch.folder)})"""
    return ["/usr/bin/sandbox-exec", "-p", profile, *launch.command]
