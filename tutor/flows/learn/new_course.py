"""NEW: a short interview, a syllabus agreed, then unit 1."""

from dataclasses import replace
from typing import Any

from tutor.core.commands import command
from tutor.core.course.units import Freshness, Profile, Unit
from tutor.core.errors import TutorError
from tutor.core.events import Error
from tutor.core.formats.log.learner import read_minutes
from tutor.core.formats.log.log import Log
from tutor.core.language.answers import pick
from tutor.core.language.requests import Request
from tutor.core.language.text import one_line
from tutor.core.staircase import Edges, listed
from tutor.flows.learn import material_lesson, sitting, syllabus, web_facts
from tutor.flows.learn.course import Course
from tutor.flows.level.mission import Mission
from tutor.flows.level.start import measure
from tutor.flows.material import opening as materials
from tutor.flows.session.desk import Desk
from tutor.reports.status import RETEST_DAYS
from tutor.store.exams import level_topic
from tutor.store.settings import EMBEDDED
from tutor.store.topic import Topic

DRAFT = "interview"
MAX_REPLY = 500
SMALL_MODEL = (
    "*The embedded model is small, and its lessons and answers have mistakes, most of all about "
    "code. Check what matters, `/withdraw` a faulty question, or pass `--from` a text that you "
    "trust, or a larger `--model`.*"
)
LEVELS = ("beginner", "intermediate", "advanced")
MINUTES = ("15 minutes", "30 minutes", "45 minutes")


async def start(desk: Desk, topic: Topic, request: Request) -> str:
    draft = _draft(topic, request)
    title = draft["title"]
    material = None
    if name := request.source or draft.get("source"):
        material = await materials.opened(desk, await materials.meant(desk, name), request.link)
        if draft.get("source") != material.study.source:
            draft = draft | {"source": material.study.source, "units": []}
    desk.meanwhile(*([] if material else [syllabus.freshness_job(desk, title)]))
    profile = await _interview(desk, topic, draft)
    edges = {} if material or draft.get("units") else await _diagnosis(desk, topic, draft, profile)
    pace, reading, proposed = Freshness.STABLE, web_facts.Reading(), draft.get("units")
    if material:  # it is the only authority, however fast its subject moves
        profile = replace(profile, source=desk.workspace.portable(material.study.source))
        proposed = proposed or await material_lesson.titles(desk, material.index, [])
    else:
        job = syllabus.freshness_job(desk, title)
        pace = await desk.wait("Judging how fast this subject moves", job)
    if pace is Freshness.FAST_MOVING and not proposed:
        reading = await web_facts.releases(desk, title)
    titles = await syllabus.agree(
        desk,
        title,
        profile,
        proposed or await syllabus.draft(desk, title, profile, facts=reading.texts, edges=edges),
        keep=lambda units: topic.keep_scratch(DRAFT, draft | {"units": units}),
    )

    course = Course(desk, topic, request.skip_check, index=material.index if material else None)
    units = (Unit(number, unit) for number, unit in enumerate(titles, 1))
    log = Log.new(title, replace(profile, freshness=pace, strict=desk.strict), units)
    if reading.facts:
        log = log.with_setting("Freshness", f"{pace} — on {desk.today}: {reading.texts[0]}")
    topic.create(log.citing(reading.cited, web_facts.RELEASES, desk.today))
    course.announce()
    topic.keep_scratch(DRAFT, {})
    await syllabus.write_pass_questions(course)
    if desk.team.model.name == EMBEDDED and not material:
        desk.say(SMALL_MODEL)
    if await desk.choose(
        "The syllabus is saved. Start unit 1 now?", ("Yes, start", "No, stop here")
    ):
        return f"Your syllabus is in {topic.path}. Go on with `tutor learn {topic.slug}`."
    return await sitting.sit(course)


async def _diagnosis(desk: Desk, topic: Topic, draft: dict[str, Any], profile: Profile) -> Edges:
    """The edges of a recent level quiz, or of one taken now if the learner likes."""
    measured = level_topic(desk.workspace, topic.slug)
    last = measured.latest()
    if not last or (desk.today - last[0]).days >= RETEST_DAYS:
        if "diagnosis" not in draft:
            slow = "" if measured.exam_names() else " Its questions take some minutes to write."
            offer = f"Take a level quiz first, so that the syllabus skips what you know?{slow}"
            wanted = await desk.choose(offer, ("No, plan the course", "Yes, quiz me"))
            draft["diagnosis"] = "yes" if wanted else "no"
            topic.keep_scratch(DRAFT, draft)
        if draft["diagnosis"] == "yes":
            try:
                desk.say(await measure(desk, measured, Mission.of(draft["title"], profile)))
            except TutorError as error:
                desk.learner.tell(Error(f"The course is planned without the quiz. {error}"))
    if last := measured.latest():
        desk.say(f"The plan starts from your level on {last[0]}: {listed(last[1])}.")
    return last[1] if last else {}


def _draft(topic: Topic, request: Request) -> dict[str, Any]:
    """What an interrupted interview had gathered, under what this request says."""
    saved = topic.scratch(DRAFT)
    draft: dict[str, Any] = {key: value for key, value in saved.items() if isinstance(value, str)}
    said = {
        key: getattr(request, key) for key in ("goal", "level", "background", "minutes", "language")
    }
    said = {key: one_line(str(value))[:MAX_REPLY] for key, value in said.items() if value}
    units = saved.get("units")
    if isinstance(units, list) and all(draft.get(key) == value for key, value in said.items()):
        draft["units"] = [one_line(str(unit)) for unit in units]
    name = one_line(request.topic)
    return {"title": name.replace("-", " ") if name == topic.slug else name} | draft | said


async def _interview(desk: Desk, topic: Topic, draft: dict[str, Any]) -> Profile:
    """Each reply is kept as it comes, so an interrupted interview goes on where it was."""
    title = draft["title"]
    asks = {
        "goal": (f"What do you want to be able to do with {title}?", (), ""),
        "level": ("How much of it do you know already?", LEVELS, LEVELS[0]),
        "background": (
            "What do you know well, from work or a hobby? Examples will come from it.",
            (),
            "",
        ),
        "minutes": ("How long is a sitting? Enter takes 30 minutes.", MINUTES, MINUTES[1]),
    }
    for key, (text, choices, default) in asks.items():
        while key not in draft:
            reply = one_line(await desk.ask_text("interview", text, choices))
            index = pick(reply, choices)
            value = (
                default
                if not reply or command(reply)[0]
                else reply
                if index is None
                else choices[index]
            )
            if len(value) > MAX_REPLY:
                desk.say(f"Please keep that under {MAX_REPLY} characters.")
            elif key == "minutes" and read_minutes(value) not in (15, 30, 45):
                desk.say("A sitting takes 15, 30 or 45 minutes.")
            else:
                draft[key] = value
                topic.keep_scratch(DRAFT, draft)
    if "language" not in draft:
        own_words = f"{draft['goal']}. {draft['background']}".strip(". ") or title
        draft["language"] = await desk.wait(
            "Getting ready", lambda: desk.team.planner.language(own_words)
        )
    return Profile(
        goal=draft["goal"] or title,
        level=draft["level"],
        background=draft["background"],
        minutes=read_minutes(draft["minutes"]) or Profile.minutes,
        language=draft["language"].capitalize(),
    )
