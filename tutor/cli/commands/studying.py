"""Commands that test the learner outside a course, and bookmarks."""

from pathlib import Path
from typing import Annotated

import typer

from tutor.cli import reports
from tutor.cli.commands.converse import Link, converse
from tutor.cli.commands.options import Words, shared
from tutor.cli.flags import Options
from tutor.core.errors import UsageError
from tutor.core.language import requests
from tutor.core.language.requests import MAX_COUNT, Activity, Mode, Request

app = typer.Typer()


@app.command()
@shared
def study(
    options: Options,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE [quiz|explain|plan|anki]", show_default=False),
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=1, max=MAX_COUNT, help="How many questions or cards.")
    ] = None,
    link: Link = "",
    save: Annotated[bool, typer.Option("--save", help="Keep the plan as plan.md.")] = False,
) -> int:
    """Study a file, folder, web page or skill: a quiz, teaching back, a plan or Anki cards."""
    name, activity = list(words or []), Activity.QUIZ
    if name[:2] == ["plan", "for"]:
        return converse(options, requests.request(f"study {' '.join(name)}") or Request(Mode.STUDY))
    if name[1:] and name[-1] in tuple(Activity):
        activity = Activity(name.pop())
    request = Request(
        Mode.STUDY, " ".join(name), activity=activity, count=count, link=link, save=save
    )
    return converse(options, request)


@app.command()
@shared
def level(
    options: Options,
    topic: Words = None,
    exam: Annotated[
        bool, typer.Option("--exam", help="Sit the whole bank, or the exam named after this.")
    ] = False,
) -> int:
    """Measure your level in a topic, against a fixed bank of questions."""
    return converse(
        options, Request(Mode.LEVEL, " ".join(topic or []), exam="quiz" if exam else "")
    )


@app.command("check-exam")
@shared
def check_exam(
    options: Options, paths: Annotated[list[Path], typer.Argument(metavar="FILE")]
) -> int:
    """Report every error in an exam.json. Writes nothing."""
    from tutor.store import exams

    return reports.problems(options, [(path, exams.problems(path)) for path in paths])


@app.command()
@shared
def later(
    options: Options,
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT", show_default=False)] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show what is saved.")] = False,
    done: Annotated[str, typer.Option(metavar="TITLE", help="Take one off the list.")] = "",
) -> int | None:
    """Save a topic for later."""
    from tutor.actions import saved_topics
    from tutor.cli import saving

    text, settings = " ".join(words or []), options.settings
    if listing and (text or done):
        raise UsageError("`--list` takes nothing else.")
    if listing:
        reports.bookmarks(options)
    elif done:
        reports.show(options, saved_topics.done(settings.workspace, f"{done} {text}", settings.now))
    else:
        return saving.later(options, text)
    return None


@app.command()
@shared
def review(
    options: Options,
    count: Annotated[
        int | None, typer.Option(min=1, max=MAX_COUNT, help="At most this many.")
    ] = None,
) -> int:
    """Answer all that is due today, from your topics, sources and decks."""
    return converse(options, Request(Mode.REVIEW, count=count))


@app.command()
@shared
def stats(options: Options) -> None:
    """Progress, streak, reviews ahead, weakest ideas, and how well your confidence fits."""
    reports.stats(options)
