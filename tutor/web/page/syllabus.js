// A list of units to reorder, cut, reword and add to, by pointer or by keyboard.

import { button, form, guarded, h, icon, speak } from "./dom.js";
import { drafted, keep } from "./drafts.js";

/** `before` is the editor that this one replaces, so that the focus follows a unit that moved. */
export function syllabus(units, before, draft, edit, first = 1) {
  const editor = { focus: null };
  let dragged;

  const act = (change, focus, said) => () => {
    editor.focus = focus;
    speak(said);
    return change();
  };

  function row(title, at) {
    const tool = (name, label, handler, disabled) =>
      button(icon(name), handler, `.square.${name}`, { "aria-label": `${label}: ${title}`, title: label, disabled });
    const move = (to, name) => act(() => edit.move(at, to), [to, `.${name}`], `${title} is now unit ${to + first}.`);
    const input = h("input", { value: title, "aria-label": `Unit ${at + first}`, maxlength: 200, dir: "auto" });
    input.onchange = guarded(() => (input.value.trim() ? edit.reword(at, input.value) : (input.value = title)));
    const grip = { draggable: "true", title: "Drag to reorder", ondragstart: () => (dragged = at) };
    const target = {
      ondragover: (event) => dragged !== undefined && event.preventDefault(),
      ondrop: guarded(() => dragged !== at && edit.move(dragged, at)),
    };
    return h(
      "li",
      target,
      h("span.number", grip, `${at + first}`),
      input,
      tool("up", "Move up", move(at - 1, "up"), at === 0),
      tool("down", "Move down", move(at + 1, "down"), at === units.length - 1),
      tool("cross", "Cut", act(() => edit.cut(at), [at, ".cross"], `Cut ${title}.`), units.length + first <= 2),
    );
  }

  const about = { "aria-label": "A unit to add", placeholder: "Add a unit" };
  const added = drafted(draft, h("input", { required: true, maxlength: 200, ...about }));
  const add = async () => {
    editor.focus = [-1];
    await edit.add(added.value.trim());
  };
  if (units.includes(added.value.trim())) keep(draft, (added.value = ""));
  const list = h("ol", {}, units.map(row));
  editor.element = h("div.units", {}, list, form(".inline", add, added, h("button", {}, "Add")));

  editor.refocus = () => {
    const [at, tool] = before?.focus ?? [];
    before = null;
    if (at === undefined) return false;
    const item = list.children[Math.min(at, units.length - 1)];
    const wanted = item?.querySelector(`${tool}:enabled`) ?? item?.querySelector("button:enabled");
    (wanted ?? added).focus();
    return true;
  };
  return editor;
}
