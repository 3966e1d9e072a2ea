// One topic: its syllabus as a path, its lessons, and its log.

import { begin, call, get } from "./api.js";
import { button, capital, field, fill, form, h, prose } from "./dom.js";
import { path } from "./pictures.js";
import { syllabus } from "./syllabus.js";

const TABS = { "": "Syllabus", lessons: "Lessons", log: "Log" };

export async function topic([slug, tab = ""]) {
  const name = encodeURIComponent(slug);
  const address = `/topics/${name}`;
  const course = await get(address);
  const tabs = Object.entries(TABS).map(([key, label]) =>
    h("a", { href: `#/topic/${name}/${key}`, "aria-current": key === tab && "page" }, label),
  );
  const content = { lessons, log }[tab] ?? plan;
  return [
    h("p.eyebrow", {}, `${course.units_done} of ${course.units_total} units passed`),
    h("h1", { dir: "auto" }, course.title),
    course.goal && h("p.lead", { dir: "auto" }, `Goal: ${course.goal}`),
    course.pace && h(course.on_track === false ? "p.behind" : "p.quiet", {}, capital(course.pace)),
    h(
      "p.actions",
      {},
      button("Continue", () => begin({ topic: slug }), ".primary", { title: capital(course.next) }),
      button("Quiz me", () => begin({ mode: "quiz", topic: slug })),
      button("Practise", () => begin({ mode: "practice", topic: slug })),
      button("Cram", () => begin({ mode: "practice", topic: slug, cram: true }), ".plain", {
        title: "Practise without changing your reviews",
      }),
      button("Measure my level", () => begin({ mode: "level", topic: slug }), ".plain"),
    ),
    h("nav.tabs", { "aria-label": "This topic" }, tabs),
    await content(address, course),
  ];
}

function plan(address, course) {
  const place = h("div");
  let editor;

  function view() {
    const change = button("Change the units to come", edit);
    fill(place, path(course.units), change, deadline(address, course));
    return change;
  }

  function edit() {
    const was = course.units.filter((unit) => unit.state === "new").map((unit) => unit.title);
    const save = async (units) => {
      course = await call("PUT", `${address}/syllabus`, { was, units });
      edit();
    };
    const changes = {
      move: (from, to) => save(was.toSpliced(from, 1).toSpliced(to, 0, was[from])),
      cut: (at) => save(was.toSpliced(at, 1)),
      add: (title) => save([...was, title]),
      reword: (at, title) => save(was.with(at, title)),
    };
    editor = syllabus(was, editor, `${address}:unit`, changes, course.units.length - was.length + 1);
    const note = h("p.quiet", {}, "Each change is saved at once.");
    fill(place, note, editor.element, h("p", {}, button("Done", () => view().focus(), ".primary")));
    if (!editor.refocus()) place.querySelector("input").focus();
  }

  view();
  return place;
}

function deadline(address, course) {
  const input = h("input", { type: "date", value: course.deadline });
  const save = async () => {
    await call("PUT", `${address}/deadline`, { by: input.value || "none" });
    dispatchEvent(new HashChangeEvent("hashchange")); // the pace and the next step have changed too
  };
  const hint = "The units are spread before that day, and end in a mock exam. Leave it empty for none.";
  return form(".deadline", save, field("Exam or deadline", input, hint), h("button", {}, "Set the deadline"));
}

async function lessons(address) {
  try {
    return prose((await get(`${address}/notes`)).html);
  } catch (error) {
    if (error.status !== 404) throw error;
    return h("p.quiet", {}, "Each lesson is kept here once it has been taught.");
  }
}

async function log(address) {
  return [
    h(
      "p.actions",
      {},
      h("a.button", { href: `/v1${address}/log.md`, download: true }, "Download the log"),
      h("span.quiet", {}, "It holds the answers to questions that are still to come."),
    ),
    prose((await get(`${address}/log`)).html, "div.prose.record"),
  ];
}
