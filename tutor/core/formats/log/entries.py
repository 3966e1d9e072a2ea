"""What the syllabus and the review queue share: a list row with details indented under it."""

import re
from dataclasses import dataclass, field

from tutor.core.exercise import Exercise
from tutor.core.formats.log import grounds, memories
from tutor.core.formats.log.document import MarkdownFile, Problem, Splice
from tutor.core.formats.log.fields import Keys, escape, live, read_rubric, unescape, write_question
from tutor.core.schedule.fsrs import Memory

DETAILS = Keys("pass", "ask", "rubric", "unit", grounds.RESTS_ON, grounds.DRAWN_FROM)
_ROW = re.compile(r"(\s*(?:~~)?(?:(\d{1,6})[.)]\s*|[-*+•–]\s+))(.*)")
_SUB_BULLET = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s+")


@dataclass
class Entry:
    start: int
    end: int
    bullet: str
    number: int | None
    text: str  # without its bullet and whatever is struck
    details: dict[str, str] = field(default_factory=dict)
    detail_lines: dict[str, int] = field(default_factory=dict)
    memory: Memory | None = None

    @property
    def memory_line(self) -> int | None:
        return self.detail_lines.get(memories.KEY)

    @property
    def asked(self) -> str:
        return unescape(self.details.get("pass") or self.details.get("ask", ""))

    @property
    def question(self) -> Exercise | None:
        rubric = read_rubric(self.details.get("rubric", ""))
        if not self.asked or not rubric:
            return None
        return grounds.read(Exercise(self.asked, rubric), self.details.get(grounds.RESTS_ON, ""))


def says_nothing(text: str) -> bool:
    return text.strip(" \t_*()").casefold() in ("", "none", "empty", "none yet")


def read(document: MarkdownFile, section: str, problems: list[Problem]) -> list[Entry]:
    """Every row of a section. A struck row is there too, with no text."""
    entries: list[Entry] = []
    depth, last_key = 0, ""
    for n, line in document.content(section):
        text = live(line)
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        details = DETAILS.read(text)
        is_detail = bool(details) and not DETAILS.before(text).strip()
        row = _ROW.fullmatch(line)
        nested = bool(entries) and indent > depth + 1
        if nested and (opening := memories.OPENING.match(text)):
            _take_memory(entries[-1], n, text[opening.end() :], problems)
            last_key = ""
            continue
        if row and not is_detail and not nested:
            body = row[3] if "~~" not in row[1] else "~~" + row[3]
            number = int(row[2]) if row[2] else None
            entries.append(Entry(n, n + 1, row[1], number, DETAILS.before(live(body)).strip()))
            depth, last_key = indent, ""
        elif entries and (is_detail or nested):
            entry = entries[-1]
            entry.end = n + 1
            if not is_detail and text.strip() and not _continue(entry, last_key, text):
                problems.append(Problem(n + 1, "not a question or a rubric; kept as your note"))
                continue
        else:
            if not says_nothing(text):
                problems.append(
                    Problem(n + 1, f"not a row of the {section.lower()}; kept as it is")
                )
            continue
        if "pass" in details or "ask" in details:  # a passage above it is an earlier question's
            entries[-1].details.pop(grounds.RESTS_ON, None)
        for key, value in details.items():
            entries[-1].details[key], entries[-1].detail_lines[key], last_key = value, n, key
    return entries


def _take_memory(entry: Entry, n: int, text: str, problems: list[Problem]) -> None:
    entry.end = n + 1
    try:
        entry.memory, entry.detail_lines[memories.KEY] = memories.read(text), n
    except ValueError as error:
        problems.append(Problem(n + 1, f"{error}; kept as your note"))


def _continue(entry: Entry, key: str, text: str) -> bool:
    """Take a line as the rest of a wrapped question or rubric, or as a criterion in a list."""
    if not key or key == "unit":
        return False
    so_far, more = entry.details[key], DETAILS.before(text).strip()
    if key == "rubric" and _SUB_BULLET.match(text) and (not so_far or so_far.endswith(";")):
        entry.details[key] = f"{so_far} {_SUB_BULLET.sub('', text)};"
    elif _SUB_BULLET.match(text) or (key == "rubric" and not _runs_on(so_far, more)):
        return False
    else:
        entry.details[key] = f"{so_far} {more}".rstrip(" ·")
    return True


def _runs_on(rubric: str, line: str) -> bool:
    """A note starts with a capital or a label; a wrapped rubric goes on in mid-sentence."""
    return rubric[-1:] in ("", ";") or (line[:1].islower() and not re.match(r"[\w ]{1,12}:", line))


def under(bullet: str, text: str) -> str:
    """A line that is indented under a row with this bullet."""
    return re.sub(r"\S", " ", bullet) + text


def question_lines(bullet: str, key: str, question: Exercise, unit: str = "") -> list[str]:
    """A question with its rubric, and then what its key rests on."""
    line = write_question(key, question)
    if unit:
        line += f" · unit: {escape(unit)}"
    return [under(bullet, line), *_grounds_lines(bullet, question)]


def _grounds_lines(bullet: str, question: Exercise) -> list[str]:
    value = grounds.write(question)
    return [under(bullet, f"{grounds.RESTS_ON}: {value}")] if value else []


def add_question(entry: Entry, key: str, question: Exercise, unit: str = "") -> Splice:
    return Splice(entry.end, entry.end, question_lines(entry.bullet, key, question, unit))


def set_grounds(entry: Entry, question: Exercise) -> Splice:
    """Say what the entry's key rests on, in place of whatever was said."""
    lines = _grounds_lines(entry.bullet, question)
    at = entry.detail_lines.get(grounds.RESTS_ON)
    if at is None or at == entry.detail_lines.get("rubric"):
        return Splice(entry.end, entry.end, lines)
    return Splice(at, at + 1, lines)


def struck(line: str) -> str:
    """The line, superseded: still readable, no longer counted."""
    row = _ROW.fullmatch(line)
    lead = row[1] if row and "~~" not in row[1] else line[: len(line) - len(line.lstrip())]
    body = line[len(lead) :].rstrip()
    if not live(body).strip():
        return line
    return f"{lead}~~{body.replace('~~', '')}~~"


def strike(document: MarkdownFile, entry: Entry) -> list[Splice]:
    """Strike a row and its question, leaving the learner's notes under it as they are."""
    lines = sorted({entry.start, *entry.detail_lines.values()})
    return [Splice(n, n + 1, [struck(document.lines[n])]) for n in lines]


def strike_details(document: MarkdownFile, entry: Entry) -> list[Splice]:
    """Strike a row's question, under it or on the row itself."""
    kept = (entry.start, entry.memory_line, entry.detail_lines.get(grounds.DRAWN_FROM))
    splices = [splice for splice in strike(document, entry) if splice.start not in kept]
    if entry.start in entry.detail_lines.values():
        row = document.lines[entry.start]
        own = DETAILS.before(row)
        question = row[len(own) :].strip().replace("~~", "")
        splices.append(Splice(entry.start, entry.start + 1, [f"{own} ~~{question}~~"]))
    return splices
