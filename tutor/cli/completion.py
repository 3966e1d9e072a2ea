"""`--install-completion` and `--show-completion`: Click's script, put where a shell reads it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click

from tutor.cli.output import print_text
from tutor.store import files

SHELLS = ("bash", "zsh", "fish", "powershell")


class _Installation(NamedTuple):
    """Paths are from the home folder."""

    script: str
    startup_file: str = ""
    startup_line: str = ""  # which makes the shell read the script


_INSTALLATIONS = {
    "bash": _Installation(
        ".bash_completions/tutor.sh", ".bashrc", "source ~/.bash_completions/tutor.sh"
    ),
    "zsh": _Installation(
        ".zfunc/_tutor", ".zshrc", "fpath+=~/.zfunc; autoload -Uz compinit; compinit"
    ),
    "fish": _Installation(".config/fish/completions/tutor.fish"),
}


def _script(group: click.Command, shell: str) -> str:
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    return completer(group, {}, "tutor", "_TUTOR_COMPLETE").source()


def _show(group: click.Command, shell: str) -> None:
    print_text(_script(group, shell))


def _install(group: click.Command, shell: str) -> None:
    if shell not in _INSTALLATIONS:
        raise click.UsageError(
            "Add `tutor --show-completion powershell | Out-String | Invoke-Expression` "
            "to your PowerShell profile."
        )
    script, startup_file, startup_line = _INSTALLATIONS[shell]
    home = Path.home()
    try:
        files.replace_bytes(home / script, _script(group, shell).encode())
        if startup_file:
            startup = files.read_bytes(home / startup_file) or b""
            if startup_line.encode() not in startup:
                files.append_line(home / startup_file, startup_line.encode())
    except files.StoreError as error:
        raise click.ClickException(str(error)) from None
    print_text(f"Completion for {shell} is in {home / script}. It works in each new terminal.")


def _option(flag: str, act: Callable[[click.Command, str], None], text: str) -> click.Option:
    """A flag that may be followed by a shell's name, acts for that shell, and exits."""

    def on_flag(context: click.Context, _: click.Parameter, named: str | None) -> None:
        if named is None or context.resilient_parsing:
            return
        shell = named or Path(os.environ.get("SHELL", "")).name
        if shell not in SHELLS:
            raise click.UsageError(f"Name your shell after {flag}: {', '.join(SHELLS)}.")
        act(context.command, shell)
        context.exit()

    return click.Option(
        [flag],
        is_flag=False,
        flag_value="",
        metavar="[SHELL]",
        callback=on_flag,
        expose_value=False,
        help=text,
    )


install_option = _option("--install-completion", _install, "Set up completion in your shell.")
show_option = _option("--show-completion", _show, "Print the completion script for your shell.")
