"""Commands that test the learner outside a course, and bookmarks."""

from pathlib import Path

import click

from tutor.cli import reports
from tutor.cli.commands.options import command, link_option, topic_words
from tutor.cli.conversation import serve
from tutor.cli.flags import Options
from tutor.cli.output import print_text
from tutor.core.errors import UsageError
from tutor.core.language import requests
from tutor.core.language.requests import MAX_COUNT, Activity, Mode, Request


@command()
@click.argument("words", nargs=-1, metavar="SOURCE [quiz|explain|plan|anki]")
@click.option("--count", type=click.IntRange(1, MAX_COUNT), help="How many questions or cards.")
@link_option
@click.option("--save", is_flag=True, help="Keep the plan as plan.md.")
def study(
    options: Options, words: tuple[str, ...], count: int | None, link: str, save: bool
) -> int:
    """Study a file, folder, web page or skill: a quiz, teaching back, a plan or Anki cards."""
    if words[:2] == ("plan", "for"):  # the sentence "study plan for SOURCE"
        request = requests.request(" ".join(["study", *words]))
        return serve(options, request or Request(Mode.STUDY))
    activity = Activity.QUIZ
    if len(words) > 1 and words[-1] in tuple(Activity):  # a lone word is the source's name
        words, activity = words[:-1], Activity(words[-1])
    source = " ".join(words)
    return serve(
        options, Request(Mode.STUDY, source, activity=activity, count=count, link=link, save=save)
    )


@command()
@topic_words
@click.option("--exam", is_flag=True, help="Sit the whole bank, or the exam named after this.")
def level(options: Options, words: tuple[str, ...], exam: bool) -> int:
    """Measure your level in a topic, against a fixed bank of questions."""
    return serve(options, Request(Mode.LEVEL, " ".join(words), exam="quiz" if exam else ""))


@command("check-exam")
@click.argument("paths", nargs=-1, required=True, metavar="FILE", type=Path)
def check_exam(options: Options, paths: tuple[Path, ...]) -> int:
    """Report every error in an exam.json. Writes nothing."""
    from tutor.reports.check import bank_problems

    return reports.problems(options, bank_problems(paths))


@command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--list", "listing", is_flag=True, help="Show what is saved.")
@click.option("--done", default="", metavar="TITLE", help="Take one off the list.")
def later(options: Options, words: tuple[str, ...], listing: bool, done: str) -> int | None:
    """Save a topic for later."""
    from tutor.actions import saved_topics

    text, settings = " ".join(words), options.settings
    if listing and (text or done):
        raise UsageError("`--list` takes nothing else.")
    if listing:
        reports.bookmarks(options)
        return None
    if done:
        title = f"{done} {text}"  # a title without quotes runs on into the words
        reports.show(options, saved_topics.done(settings.workspace, title, settings.now))
        return None
    # A clear title is saved without the slow start of a conversation. `--json` promises events.
    if not options.json:
        confirmation = saved_topics.save_at_once(settings.workspace, text, settings.now)
        if confirmation:
            print_text(confirmation)
            return None
    return serve(options, Request(Mode.LATER, text))


@command()
@click.option("--count", type=click.IntRange(1, MAX_COUNT), help="At most this many.")
def review(options: Options, count: int | None) -> int:
    """Answer all that is due today, from your topics, sources and decks."""
    return serve(options, Request(Mode.REVIEW, count=count))


@command()
def stats(options: Options) -> None:
    """Progress, streak, reviews ahead, weakest ideas, and how well your confidence fits."""
    reports.stats(options)


COMMANDS = (study, level, check_exam, later, review, stats)
