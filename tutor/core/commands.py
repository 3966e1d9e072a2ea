"""The slash commands, and replies that amount to one."""

import re
from collections.abc import Sequence

from tutor.core.events import AskKind
from tutor.core.language.answers import pick
from tutor.core.language.requests import to_save
from tutor.core.language.wishes import Wish

COMMANDS = {
    "hint": "a hint; a hinted answer earns no pass",
    "skip": "skip this question or step",
    "ask": "`/ask QUESTION` asks the tutor something, also while a question is open",
    "dispute": "`/dispute WHY` has your last missed answer graded again, blind",
    "overrule": "`/overrule right|partial|wrong` sets a grade yourself; the log says so",
    "withdraw": "strike out a faulty question",
    "strict": "blind grading for this topic from now on; `/strict off` ends it",
    "plan": "change the units that are still to come (after a lesson)",
    "later": "`/later [TEXT]` saves a topic for later, and goes on",
    "help": "this list",
    "quit": "stop; the next run picks up here",
}


def command(reply: str) -> tuple[str, str]:
    """A reply's command and argument; no command if it has none."""
    found = re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", reply.strip(), re.I | re.S)
    name = found[1].casefold() if found else ""
    name = "quit" if name in ("exit", "q", "stop", "bye") else name
    return (name, found[2] or "") if found and name in COMMANDS else ("", "")


def for_later(reply: str, kind: AskKind) -> str | None:
    """ "Save the result for later" may well be an answer; "save this for later" is not."""
    name, argument = command(reply)
    if name == "later":
        return argument
    text = to_save(reply)
    return (
        text
        if kind != "answer" or re.match(r"\W*(\w+ ){1,3}this for later\b", reply, re.I)
        else None
    )


def chosen(reply: str, choices: Sequence[str]) -> int | None:
    if not reply.strip():
        return 0
    if command(reply)[0] == "skip":
        return pick("no", choices) or 0
    if Wish.GO_ON.said(reply):
        reply = "yes" if any(choice.startswith("Yes") for choice in choices) else "1"
    return pick("no" if Wish.NO_MORE.said(reply) else reply, choices)
