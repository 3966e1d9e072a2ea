// What has been typed and not yet taken by the server. It outlasts a reload and a closed tab.

let learner = "";
const fallback = new Map(); // where the browser refuses storage
const keyOf = (name) => `tutor:${learner}:${name}`;

export function keepFor(name) {
  learner = name;
}

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name))) ?? fallback.get(name);
  } catch {
    return fallback.get(name);
  }
}

export function keep(name, value) {
  fallback.delete(name);
  try {
    if (value) localStorage.setItem(keyOf(name), JSON.stringify(value));
    else localStorage.removeItem(keyOf(name));
  } catch {
    fallback.set(name, value);
  }
}

/** The same input, holding its draft. */
export function drafted(name, input) {
  input.value = recall(name) ?? "";
  input.addEventListener("input", () => keep(name, input.value));
  return input;
}
