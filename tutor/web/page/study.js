// The learner's own material: add some, and choose what to do with it.

import { begin, call, get } from "./api.js";
import { button, counted, field, fill, form, guarded, h, notify, section } from "./dom.js";
import { drafted, keep } from "./drafts.js";

const MAX_BYTES = 50e6;

export async function study() {
  const list = h("ul.rows");
  const show = async () => {
    const sources = await get("/sources");
    fill(list, sources.length ? sources.map(row) : h("li.quiet", {}, "What you add appears here."));
  };
  const upload = guarded(async (files) => {
    for (const file of files) {
      if (file.size > MAX_BYTES) throw new Error(`${file.name} is over the limit of 50 MB.`);
      notify(`Sending ${file.name}…`, 0);
      await call("PUT", `/sources/${encodeURIComponent(file.name)}`, file);
      await show();
      notify(`Added ${file.name}.`, 3);
    }
    picker.value = "";
  });
  const picker = h("input.unseen", { type: "file", multiple: true });
  picker.onchange = () => upload([...picker.files]);
  const dropping = {
    ondragover: (event) => event.preventDefault(),
    ondrop: (event) => (event.preventDefault(), upload([...event.dataTransfer.files])),
  };
  const about = { "aria-label": "An address, or a path in your folder", required: true };
  const named = drafted("source", h("input", { placeholder: "Or an address, or a path", ...about }));
  const quiz = async () => {
    await begin({ mode: "study", topic: named.value.trim() });
    keep("source", "");
  };
  await show();
  return [
    h("h1", {}, "Study"),
    h("p.lead", {}, "Questions drawn from your own material, each with the passage that answers it."),
    h(
      "label.drop",
      dropping,
      picker,
      h("strong", {}, "Choose a file, or drop one here"),
      h("span.quiet", {}, "PDF, EPUB, Markdown, text, HTML or subtitles, up to 50 MB"),
    ),
    form(".inline", quiz, named, h("button", {}, "Quiz me")),
    section("Your material", list),
  ];
}

function row({ source, name, cards, due }) {
  const link = drafted(`link:${source}`, h("input", { type: "url", placeholder: "https://…" }));
  const action = (label, request, style = ".plain") =>
    button(label, () => begin({ ...request, link: link.value.trim() }), style, { "aria-label": `${label}: ${name}` });
  const studying = (activity) => ({ mode: "study", topic: source, activity, save: true });
  return h(
    "li.source",
    {},
    h(
      "div",
      { dir: "auto" },
      h("span.name", {}, name),
      due > 0 && h("span.badge", {}, `${due} due`),
      h("p.quiet", {}, `${source} · ${counted(cards, "card")}`),
    ),
    /\.(srt|vtt)$/i.test(source) && field("The video's address", link, "Citations then open it at their second."),
    h(
      "p.actions",
      {},
      action("Quiz me", studying("quiz"), ""),
      action("Explain it back", studying("explain")),
      action("Study plan", studying("plan")),
      action("Anki cards", studying("anki")),
      action("Make a course", { topic: name, source }),
    ),
  );
}
