"""Drafting a syllabus, agreeing it with the learner, and writing its pass questions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from tutor.agents.ahead import Job
from tutor.core.commands import command
from tutor.core.course import standing, syllabus_edits
from tutor.core.course.units import Freshness, Mark, Profile, Unit
from tutor.core.errors import ModelDownError, ModelError, UsageError
from tutor.core.events import Error
from tutor.core.language.text import one_line
from tutor.core.language.wishes import Wish
from tutor.flows.learn import exercises, material_lesson
from tutor.flows.learn.course import Course
from tutor.flows.session.desk import Desk

REPLAN = "replan"


def _listing(titles: Sequence[str]) -> str:
    return "".join(f"{number}. {title}\n" for number, title in enumerate(titles, 1))


async def draft(
    desk: Desk,
    topic: str,
    profile: Profile,
    known: Sequence[str] = (),
    facts: Sequence[str] = (),
    edges: Mapping[str, int] | None = None,
) -> list[str]:
    show = desk.stream()
    return await desk.wait(
        "Drafting the syllabus",
        lambda: desk.team.planner.draft(
            topic, profile, lambda so_far: show(_listing(so_far)), known, facts, edges or {}
        ),
    )


async def agree(
    desk: Desk,
    topic: str,
    profile: Profile,
    titles: list[str],
    keep: Callable[[list[str]], None] = lambda _: None,
    written: Sequence[str] = (),
) -> list[str]:
    """Let the learner change the titles until they accept them. Rubrics never show."""
    versions = [titles]
    while True:
        keep(versions[-1])
        desk.say(_listing(versions[-1]))
        unwritten = (title for title in versions[-1] if title not in written and not profile.source)
        desk.meanwhile(*(exercises.draft_job(desk, topic, profile, t) for t in unwritten))
        reply = await desk.ask_text(
            "syllabus",
            f"Enter accepts this plan. Or say what to change, or use {syllabus_edits.HELP}.",
        )
        if not reply.strip() or Wish.GO_ON.said(reply) or command(reply)[0] == "skip":
            return versions[-1]
        if reply.strip().casefold().removeprefix("/") == "undo":
            versions = versions[:-1] or versions
        elif not command(reply)[0] and not Wish.NO_MORE.said(reply):
            try:
                versions.append(await _changed(desk, topic, versions[-1], reply))
            except (UsageError, ModelError) as error:
                desk.learner.tell(Error(str(error)))


async def _changed(desk: Desk, topic: str, titles: list[str], wish: str) -> list[str]:
    return syllabus_edits.edited(titles, wish) or syllabus_edits.checked(
        await desk.wait("Changing the plan", lambda: desk.team.planner.change(topic, titles, wish))
    )


def freshness_job(desk: Desk, topic: str) -> Job[Freshness]:
    return Job(("freshness", topic), lambda: desk.team.planner.freshness(topic))


async def judge_freshness(course: Course) -> None:
    if course.log.profile.freshness is None and course.index:
        course.save(lambda log: log.with_setting("Freshness", Freshness.STABLE))
    elif course.log.profile.freshness is None:
        pace = await course.desk.wait(
            "Judging how fast this subject moves", freshness_job(course.desk, course.title)
        )
        course.save(
            lambda log: log if log.profile.freshness else log.with_setting("Freshness", pace)
        )


async def write_pass_questions(course: Course) -> None:
    """Rubrics come before any teaching, so that no lesson can bend them.

    No lesson can bend the learner's material, so there each is written just before its lesson.
    """
    if course.index:
        return
    units = [unit for unit in course.log.units if unit.mark is Mark.NEW]

    async def write(done: int, unit: Unit) -> None:
        try:
            await exercises.draft_pass_question(
                course, unit, f"Writing pass question {done} of {len(units)}"
            )
        except ModelDownError:
            raise
        except ModelError:
            course.desk.say(
                f"Unit {unit} has no sound pass question yet. It gets one before its lesson."
            )

    await course.desk.team.each(partial(write, *numbered) for numbered in enumerate(units, 1))


async def revise(course: Course) -> None:
    coming = [unit.title for unit in course.log.units if unit.mark is Mark.NEW]
    await (_replan(course, coming) if coming else extend(course))


async def extend(course: Course) -> None:
    known = [unit.title for unit in standing.covered(course.log)]
    if course.index:
        titles = await material_lesson.titles(course.desk, course.index, known)
    else:
        titles = await draft(course.desk, course.title, course.log.profile, known[-20:])
    await _replan(course, titles)


async def _replan(course: Course, titles: list[str]) -> None:
    written = [unit.title for unit in course.log.units if unit.question]
    topic, kept = course.topic, course.topic.scratch(REPLAN)
    resumed = kept.get("units") if kept.get("from") == titles else None
    agreed = await agree(
        course.desk,
        course.title,
        course.log.profile,
        [one_line(str(title)) for title in resumed] if isinstance(resumed, list) else titles,
        keep=lambda units: topic.keep_scratch(REPLAN, {"from": titles, "units": units}),
        written=written,
    )
    topic.keep_scratch(REPLAN, {})
    course.save(lambda log: log.replanned(agreed))
    await write_pass_questions(course)
