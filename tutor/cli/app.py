"""All the commands as one Click group. Arguments that name no command are a sentence."""

from itertools import takewhile

import click

from tutor.cli import completion
from tutor.cli.commands import cards, examples, learning, library, serving, studying, upkeep
from tutor.cli.commands.sentence import sentence
from tutor.cli.output import print_text

OWN_FLAGS = ("--version", "--install-completion", "--show-completion")


class _OrderedGroup(click.Group):
    """Lists its commands as they were added, which is by subject, and not by the alphabet."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from importlib.metadata import version

        print_text(f"tutor {version('honest-tutor')}")
        context.exit()


@click.group(
    "tutor",
    cls=_OrderedGroup,
    params=[completion.install_option, completion.show_option],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version", is_flag=True, callback=_show_version, expose_value=False, help="Show the version."
)
def app() -> None:
    """A personal tutor that remembers you and grades honestly.

    Try `tutor learn rust-ownership`, a sentence such as `tutor quiz me on joins`, or `tutor` alone
    for a menu.
    """


for _module in (learning, library, studying, cards, serving, upkeep):
    for _command in _module.COMMANDS:
        _command.epilog = examples.of(str(_command.name))
        # The whole first paragraph, which Click would cut to fit one line of the list.
        _command.short_help = str(_command.help).partition("\n\n")[0]
        app.add_command(_command)
app.add_command(sentence)


def run(arguments: list[str]) -> int:
    """Run the command that the arguments name, and give its exit status."""
    try:
        status = app.main(
            _command_first(arguments),
            prog_name="tutor",
            standalone_mode=False,  # in which Ctrl-C would exit with 1, not 130
            windows_expand_args=False,  # a sentence may hold `?` or `*`
        )
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    return int(status or 0)


def _command_first(arguments: list[str]) -> list[str]:
    """Flags may come before the command, and Click wants them after it."""
    if arguments and arguments[0] in OWN_FLAGS:
        return arguments
    at = _after_flags(arguments)
    if at < len(arguments) and _is_command(arguments[at]):
        return [arguments[at], *arguments[:at], *arguments[at + 1 :]]
    own = list(takewhile(lambda argument: argument != "--", arguments))
    if arguments == ["help"] or "-h" in own or "--help" in own:
        return ["--help"]
    return ["sentence", *arguments]


def _is_command(word: str) -> bool:
    return word in app.commands and not app.commands[word].hidden


def _after_flags(arguments: list[str]) -> int:
    """The index of the first argument that is neither a flag nor a flag's value."""
    # `wait` has all the flags that may come first: the shared ones, and those that pick a card.
    takes_a_value = set()
    for parameter in cards.wait.params:
        if isinstance(parameter, click.Option) and not parameter.is_flag:
            takes_a_value.update(parameter.opts)
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in takes_a_value else 1
    return at
