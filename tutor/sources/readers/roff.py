"""The syntax of roff, the language of man pages: its lines, arguments and escapes.

Nothing is run or included. Definitions of macros and conditional parts are passed over, since in a
man page they almost always serve the layout.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

UNKNOWN = "\ufffd"  # no question rests on a sentence that has this
JOINS_NEXT = "\x00"  # stands for \c, after which the next line follows with no space
LONGEST_STRING = 200  # so that strings defined by each other can't grow without end

# fmt: off
_CHARACTERS = {
    "aq": "'", "dq": '"', "lq": "“", "rq": "”", "oq": "‘", "cq": "’", "ga": "`", "aa": "´",
    "em": "—", "en": "–", "hy": "-", "mi": "-", "bu": "•", "ha": "^", "ti": "~", "rs": "\\",
    "sl": "/", "ba": "|", "bv": "|", "or": "|", "ul": "_", "la": "<", "ra": ">", "Fo": "«",
    "Fc": "»", "co": "©", "rg": "®", "tm": "™", "de": "°", "sc": "§", "dg": "†", "mc": "µ",
    "mu": "×", "di": "÷", "pl": "+", "eq": "=", "+-": "±", "<=": "≤", ">=": "≥", "!=": "≠",
    "->": "→", "<-": "←", "**": "*", "at": "@", "sh": "#", "Do": "$", "ss": "ß", "*p": "π",
}
# Those that the man macros, DocBook and Perl's pod2man define, the last two under a condition.
_STRINGS = {
    "lq": "“", "rq": "”", "R": "®", "Tm": "™", "la": "<", "ra": ">", "S": "", "Aq": "'",
    'L"': "“", 'R"': "”", "C`": "`", "C'": "`", "C+": "C++", "--": "—", "PI": "π",
}
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303", ":": "\u0308"}
_ONE_LETTER = {
    "e": "\\", "\\": "\\", "t": "\t", "c": JOINS_NEXT, "u": "^", "'": "'",
    **dict.fromkeys(" ~0", " "), **dict.fromkeys("&|^/,:%)dprz{}", ""),
}
# fmt: on

_NAME = r"(?:\(..|\[[^\]]*\]|.)"
_ESCAPE = re.compile(
    rf"""\\(?: \*(?P<string>{_NAME})
             | (?P<character>\(..|\[[^\]]*\])
             | (?P<register>n[-+]?{_NAME})
             | N'(?P<code>\d{{1,3}})'
             | (?P<layout> [fFmMk]{_NAME} | s[-+]?(?:\(\d\d|\[[^\]]*\]|[1-3]\d|\d)
                         | [hvwlLDxXZbo]'[^']*' )
             | (?P<letter>.) )""",
    re.VERBOSE,
)
_BEFORE_COMMENT = re.compile(r'(?:[^\\]|\\[^"#])*+')
_REQUEST = re.compile(r"[.'][ \t]*(?P<name>[^\s\\]*)[ \t]*(?P<rest>.*)")
_ARGUMENT = re.compile(r'"(?P<quoted>(?:[^"]|"")*+)"?|(?P<bare>(?:\\.|\S)+)')


@dataclass(frozen=True)
class RoffLine:
    """A call of a macro, or a line of text, whose `macro` is "". Its escapes are resolved."""

    macro: str
    arguments: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.arguments)


def lines(source: str) -> Iterator[RoffLine]:
    strings = dict(_STRINGS)
    remaining = _logical_lines(source)
    for line in remaining:
        request = _REQUEST.match(line)
        if request is None:
            yield RoffLine("", (_plain(line, strings),))
        elif request["name"] in ("de", "de1", "am", "ig"):
            _skip_definition(remaining)
        elif request["name"] in ("if", "ie", "el", "while"):
            _skip_condition(line, remaining)
        elif request["name"] == "ds":
            name, _, value = request["rest"].partition(" ")
            strings[name] = _plain(value.lstrip().removeprefix('"'), strings)[:LONGEST_STRING]
        elif request["name"]:
            arguments = (_plain(argument, strings) for argument in _arguments(request["rest"]))
            yield RoffLine(request["name"], tuple(arguments))


def _logical_lines(source: str) -> Iterator[str]:
    """Without comments, and joined where a line ends in a backslash."""
    begun = ""
    for line in source.splitlines():
        found = _BEFORE_COMMENT.match(line)
        kept = found[0] if found else ""
        if line[len(kept) :] == "\\":
            begun += kept
        else:
            yield begun + kept
            begun = ""


def _skip_definition(remaining: Iterator[str]) -> None:
    for line in remaining:
        if re.fullmatch(r"\.\s*\.\s*", line):
            return


def _skip_condition(line: str, remaining: Iterator[str]) -> None:
    depth = line.count(r"\{") - line.count(r"\}")
    while depth > 0:
        line = next(remaining, r"\}" * depth)
        depth += line.count(r"\{") - line.count(r"\}")


def _arguments(text: str) -> Iterator[str]:
    for found in _ARGUMENT.finditer(text):
        yield found["bare"] or found["quoted"].replace('""', '"')


def _plain(text: str, strings: dict[str, str]) -> str:
    def resolved(escape: re.Match[str]) -> str:
        if escape["string"]:
            return strings.get(_bare_name(escape["string"]), UNKNOWN)
        if escape["character"]:
            return _character(_bare_name(escape["character"]))
        if escape["code"]:
            return chr(int(escape["code"]))
        if escape["letter"]:
            return _ONE_LETTER.get(escape["letter"], escape["letter"])
        return UNKNOWN if escape["register"] else ""

    return _ESCAPE.sub(resolved, text)


def _bare_name(name: str) -> str:
    """A name is written `x`, `(xx` or `[xxx]`."""
    return name[1:-1] if name.startswith("[") else name.removeprefix("(")


def _character(name: str) -> str:
    if name in _CHARACTERS:
        return _CHARACTERS[name]
    if re.fullmatch(r"u[0-9A-F]{4}", name):
        return chr(int(name[1:], 16))
    if len(name) == 2 and name[0] in _ACCENTS and name[1].isalpha():
        return unicodedata.normalize("NFC", name[1] + _ACCENTS[name[0]])
    return UNKNOWN
