// Building elements. A string child is always text; only `prose` takes HTML, which the server made.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

/** `h("p.quiet", {title}, "text")` */
export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return filled(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function prose(html, name = "div.prose") {
  const element = h(name, { dir: "auto" });
  element.innerHTML = html;
  for (const wide of element.querySelectorAll("pre, table")) wide.tabIndex = 0;
  return element;
}

const ICONS = {
  tick: "M4 10.5l4 4 8-9",
  cross: "M5 5l10 10M15 5L5 15",
  up: "M10 16V4M5 9l5-5 5 5",
  down: "M10 4v12M5 11l5 5 5-5",
  half: "M4 10h12",
};

export function icon(name) {
  const box = { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" };
  return svg("svg", box, svg("path", { d: ICONS[name] }));
}

export const button = (label, onclick, style = "", more = {}) =>
  h(`button${style}`, { type: "button", onclick: guarded(onclick), ...more }, label);

export const form = (style, onsubmit, ...children) => {
  const submit = (event) => (event.preventDefault(), guarded(onsubmit)(event));
  return h(`form${style}`, { onsubmit: submit }, children);
};

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

export const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);
export const problems = (errors) => errors.map((text) => h("p.problem", {}, text));
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const day = (iso, parts = { month: "short", day: "numeric" }) =>
  new Date(`${iso}T12:00`).toLocaleDateString("en", parts);

let fading;

export function notify(text, seconds = 8) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  clearTimeout(fading);
  if (text && seconds) fading = setTimeout(() => notify(""), seconds * 1000);
}

/** For a screen reader only. */
export function speak(text) {
  document.getElementById("spoken").textContent = text;
}

/** A handler whose failure is shown, and which ignores a second press while it is at work. */
export function guarded(handler) {
  let busy = false;
  return async (...details) => {
    if (busy) return;
    busy = true;
    try {
      await handler(...details);
    } catch (error) {
      notify(error.message);
    } finally {
      busy = false;
    }
  };
}
