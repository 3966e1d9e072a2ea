"""`card`, `wait`, `status` and `later` without Typer, whose start takes longer than all their work.

Anything but their plain forms (help, a mistake, `card status`) is left to Typer.
"""

from tutor.cli.flags import SHARED, run_with, spelt

_FILTERS = ("course", "deck", "type")
_VALUED = {spelt(name): name for name, spec in SHARED.items() if spec[1]}
_VALUED |= {spelt(name): name for name in (*_FILTERS, "after")}
_SWITCHES = {spelt(name): name for name, spec in SHARED.items() if not spec[1]}


def run(arguments: list[str]) -> int | None:
    """The command's exit status, or None if the arguments are not for this module."""
    before, rest = _flags(arguments)
    after, words = _flags(rest[1:])
    given = before | after
    wanted = [given.get(name, "") for name in _FILTERS]
    if rest[:1] == ["card"] and not words and "after" not in given:
        from tutor.cli.cards import draw

        return run_with(given, lambda options: draw.draw(options, *wanted))
    if rest[:1] == ["wait"] and words and (words[0] == "--" or not words[0].startswith("-")):
        from tutor.cli.cards.wait import wait as run_command

        command = words[1:] if words[0] == "--" else words
        return run_command(command, given, wanted, given.get("after"))
    if not given.keys() <= SHARED.keys() or any(word.startswith("-") for word in words):
        return None
    if rest[:1] == ["status"] and not words:
        from tutor.cli import reports

        return run_with(given, reports.status)
    if rest[:1] == ["later"]:
        from tutor.cli import saving

        return run_with(given, lambda options: saving.later(options, " ".join(words)))
    return None


def _flags(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """The known flags that the arguments start with, and all that follows them."""
    given, rest = {}, list(arguments)
    while rest:
        flag, joined, value = rest[0].partition("=")
        if rest[0] in _SWITCHES:
            given[_SWITCHES[rest.pop(0)]] = "true"
        elif flag in _VALUED and joined:
            given[_VALUED[flag]], rest = value, rest[1:]
        elif flag in _VALUED and rest[1:]:
            given[_VALUED[flag]], rest = rest[1], rest[2:]
        else:
            break
    return given, rest
