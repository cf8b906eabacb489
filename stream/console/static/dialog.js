// Talk to the operator: a question that must be answered, and a note that fades.

import { h, update } from "./dom.js";
import { prose } from "./parts.js";

const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
let fading;

/** Resolves to the form's fields, with that of the button that was pressed, or to null if it is cancelled. */
export function question(heading, content, ...buttons) {
  const cancel = h("button.button", { type: "button" }, buttons.length ? "Cancel" : "Close");
  const form = h("form", h("h2", { id: "question" }, heading), content, h("footer", buttons, cancel));
  let fields = null;
  cancel.onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    fields = Object.fromEntries(new FormData(form, event.submitter));
    dialog.close();
  };
  dialog.replaceChildren(form);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(fields)));
}

/** As `question`, for something that is recorded with who did it. Resolves to that name, or null. */
export async function signed(heading, content, label) {
  const known = localStorage.getItem("by");
  const field = h("label.field", "Who is judging?", h("input", { name: "by", required: true, maxlength: 200, pattern: ".*\\S.*", value: known, autofocus: !known && "" }));
  const fields = await question(heading, [content, field], h("button.button.primary", { autofocus: known ? "" : null }, label));
  if (fields) localStorage.setItem("by", fields.by.trim());
  return fields && fields.by.trim();
}

/** Bad news stays longer. */
export function tell(tone, text, ...more) {
  update(toast, [h(`p.${tone}`, h("span", prose(text)), more)]);
  clearTimeout(fading);
  fading = setTimeout(() => update(toast, []), tone === "good" ? 10_000 : 30_000);
}
