// Typing code in a text box: Tab and Enter keep its indentation.

const STEP = "    ";

/** Through the browser's own command where there is one, so that Undo still works. */
function put(box, text, from = box.selectionStart, to = box.selectionEnd) {
  box.setSelectionRange(from, to);
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  box.setRangeText(text, from, to, "end");
  box.dispatchEvent(new Event("input"));
}

function shift(box, lineStart, outwards) {
  const { selectionStart: from, selectionEnd: to, value } = box;
  if (from === to && !outwards) return put(box, STEP);
  const lines = value.slice(lineStart, to);
  const moved = outwards ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, STEP);
  if (moved === lines) return;
  put(box, moved, lineStart, to);
  if (from !== to) box.setSelectionRange(lineStart, lineStart + moved.length);
}

/** While `active()`. After Escape, Tab leaves the box as it would any other. */
export function indenting(box, active) {
  let escaped = false;
  box.addEventListener("keydown", (event) => {
    const leaving = escaped;
    if (event.key !== "Shift") escaped = event.key === "Escape";
    if (!active() || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const before = box.value.slice(0, box.selectionStart);
    const lineStart = before.lastIndexOf("\n") + 1;
    const line = before.slice(lineStart);
    if (event.key === "Tab" && !leaving) shift(box, lineStart, event.shiftKey);
    else if (event.key === "Enter") put(box, `\n${line.match(/^[ \t]*/)[0]}${/[:{([]\s*$/.test(line) ? STEP : ""}`);
    else if (event.key === "}" && /^( {4})+$/.test(line)) put(box, "}", box.selectionStart - STEP.length);
    else return;
    event.preventDefault();
  });
}
