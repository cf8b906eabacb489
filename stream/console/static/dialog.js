// Talk to the operator: a question that must be answered, and a note that fades.

import { h, update } from "./dom.js";
import { prose } from "./parts.js";

const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
/** By heading, what was typed into a form that could not be sent. */
const unsent = new Map();
let cancel;
let fading;

dialog.onclose = () => dialog.open || cancel();

/** What a failed request means for the operator. */
export const failure = ({ status, message }) => `${status < 500 ? "Refused" : "Not sent"}. ${message}`;

/**
 * Resolves to the form's fields, with that of the button that was pressed, or to null if it is cancelled.
 * `submit` gets the fields while the form is still open. If it fails, the form stays as it was filled in and says why.
 * An error with `consent` adds a box of that name and label, which the operator can tick to go ahead.
 */
export function question(heading, content, button, submit = () => {}) {
  const [consents, state] = [h("div.consents"), h("div.problem", { role: "alert" })];
  const close = h("button.button", { type: "button" }, button ? "Cancel" : "Close");
  const form = h("form", h("h2", { id: "question" }, heading), content, consents, state, h("footer", button, close));
  for (const field of form.querySelectorAll("input, textarea")) field.value = unsent.get(heading)?.[field.name] ?? field.value;
  close.onclick = () => dialog.close();
  cancel?.();
  dialog.replaceChildren(form);
  if (dialog.open) form.querySelector("[autofocus], button").focus();
  else dialog.showModal();
  return new Promise((resolve) => {
    cancel = () => resolve(null);
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (form.ariaBusy) return;
      const fields = Object.fromEntries(new FormData(form, event.submitter));
      form.ariaBusy = "true";
      update(state, [h("p.muted", "Sending…")]);
      try {
        await submit(fields);
        unsent.delete(heading);
        resolve(fields);
        if (form.isConnected) dialog.close();
      } catch (error) {
        if (!error.status) throw error;
        unsent.set(heading, fields);
        update(state, [h("p.bad", prose(error.consent ? error.message : failure(error)))]);
        if (error.consent && !form.elements[error.consent.name]) consents.append(h("label", h("input", { type: "checkbox", name: error.consent.name }), " ", error.consent.label));
        if (!form.isConnected || !dialog.open) tell("bad", failure(error));
      } finally {
        form.ariaBusy = null;
      }
    };
  });
}

export const operator = () => localStorage.getItem("by");

/** As `question`, for something that is recorded with who did it. That is the field `by`. `buttons` may be just the label of one. */
export function signed(heading, content, buttons, submit = () => {}) {
  const field = h("label.field", "Who is judging?", h("input", { name: "by", required: true, maxlength: 200, pattern: ".*\\S.*", value: operator(), autofocus: !operator() && "" }));
  return question(heading, [content, field], Array.isArray(buttons) ? buttons : h("button.button.primary", { autofocus: operator() ? "" : null }, buttons), (fields) => {
    localStorage.setItem("by", (fields.by = fields.by.trim()));
    return submit(fields);
  });
}

/** Bad news stays longer. */
export function tell(tone, text, ...more) {
  update(toast, [h(`p.${tone}`, h("span", prose(text)), more)]);
  clearTimeout(fading);
  fading = setTimeout(() => update(toast, []), tone === "good" ? 10_000 : 30_000);
}
