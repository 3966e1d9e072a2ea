// From the address to the view that it names.

import { get } from "./api.js";
import { cards } from "./cards.js";
import { button, fill, h, notify } from "./dom.js";
import { keepFor } from "./drafts.js";
import { home } from "./home.js";
import { progress } from "./progress.js";
import { settings } from "./settings.js";
import { sitting } from "./sitting.js";
import { study } from "./study.js";
import { topic } from "./topic.js";

const VIEWS = { "": home, c: sitting, topic, study, cards, progress, settings };
const main = document.querySelector("main");
let leaving, known;

async function show() {
  const first = !leaving;
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const [name = "", ...parts] = location.hash.slice(2).split("/");
  let view;
  try {
    keepFor((known ??= await get("/settings")).learner);
    const build = Object.hasOwn(VIEWS, name) ? VIEWS[name] : home;
    view = await build(parts.map(decodeURIComponent), signal);
  } catch (error) {
    view = [
      h("h1", {}, "That didn't load"),
      h("p.problem", {}, error.message),
      button("Try again", show, ".primary"),
    ];
  }
  if (signal.aborted) return;
  notify("");
  document.body.dataset.view = name;
  fill(main, view);
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  document.title = `${main.querySelector("h1").textContent} · Tutor`;
  scrollTo(0, 0);
  if (!first) main.focus({ preventScroll: true });
}

document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", show);
show();
