// Decide alerts. A decision shows at once and is sent in the background, so that the next key need not wait.

import { failure, operator, signed, tell } from "./dialog.js";
import { h } from "./dom.js";
import { action } from "./parts.js";
import { send } from "./source.js";
import { sentence } from "./words.js";

const REMEMBERED = 100;
/** By alert, the decision that the store does not show yet: `sending`, `sent` or `unsent`. */
const pending = new Map();
/** What reverses each of this page's decisions, the latest last. */
const reversals = [];
let queue = Promise.resolve();

export const keyOf = ({ watch, document }) => JSON.stringify([watch, document]);

export const unsettled = (alert) => pending.get(keyOf(alert));

export const hasUndo = () => reversals.length > 0;

const unsent = () => [...pending.values()].filter(({ state }) => state === "unsent");

export const unsentCount = () => unsent().length;

const changed = () => dispatchEvent(new Event("corrected"));

addEventListener("beforeunload", (event) => [...pending.values()].some(({ state }) => state !== "sent") && event.preventDefault());

/** End the wait for a decision once its row shows it, or shows a colleague's that came first. */
export function settle({ alert, withdrawn }) {
  const mine = unsettled(alert);
  if (mine?.state !== "sent") return;
  const applied = alert.decision === mine.decision && (alert.note === mine.note || alert.version > mine.shown);
  const overtaken = alert.decision !== mine.decision && alert.version > mine.shown && alert.by && alert.by !== mine.by;
  if (overtaken) tell("bad", `${alert.by} decided “${mine.what}” first, and that stands.`);
  if (applied || overtaken || withdrawn) pending.delete(keyOf(alert));
}

const STATES = { sending: "Sending…", sent: "Waiting for a worker", unsent: "Not sent" };

export function decisionButtons(alert) {
  const { watch, document, version, title, mention } = alert;
  const mine = unsettled(alert);
  const seen = { watch, document, version, shown: version, what: title || mention, decision: (mine ?? alert).decision, note: (mine ?? alert).note };
  const button = (decision, text, letter) =>
    action("decide", { seen, decision }, text, { "data-decision": decision, "aria-keyshortcuts": letter, "aria-pressed": decision !== "open" && String(decision === seen.decision) });
  return h("div.choices", { role: "group", "aria-label": "Decide this alert" },
    button("confirmed", "Confirm", "C"), button("dismissed", "Dismiss", "D"), action("annotate", { seen }, "Note…", { "aria-keyshortcuts": "N" }),
    seen.decision !== "open" && button("open", "Reopen"),
    mine && h(`span.state.${mine.state}`, STATES[mine.state]));
}

export const introduce = () => signed("Your name", h("p", "Every decision is kept with who made it, and when."), "Continue");

export async function decide({ seen, decision }) {
  if (!operator() && !(await introduce())) return;
  if (decision !== seen.decision) {
    remember(seen);
    inBackground({ ...seen, decision, note: seen.decision === "open" ? seen.note : "" });
    tell("good", `${decision === "open" ? "Reopened" : sentence(decision)}: “${seen.what}”`, action("undoDecision", {}, "Undo"));
  }
  if (decision !== "open") focusAfter(seen);
}

/** The note is sent while its form is open, so that a failure loses nothing. */
export async function annotate({ seen }) {
  const note = h("label.field", "Why?", h("input", { name: "note", value: seen.note, maxlength: 2000, dir: "auto", autocomplete: "off", autofocus: "" }));
  const choice = (decision, text) => h("button.button", { name: "decision", value: decision, "data-decision": decision }, text);
  const buttons = [h("button.button.primary", { name: "decision", value: seen.decision }, "Save the note"), seen.decision !== "confirmed" && choice("confirmed", "Confirm"), seen.decision !== "dismissed" && choice("dismissed", "Dismiss")];
  const fields = await signed(`A note on “${seen.what}”, for ${seen.watch}`, note, buttons, async ({ decision, note, overrule }) => {
    await queue;
    const mine = { ...seen, decision, note, by: operator(), version: overrule ? 0 : seen.version };
    await post(mine).catch((error) => Promise.reject(error.forestalled ? { ...error, consent: { name: "overrule", label: "Overrule that decision" } } : error));
    pending.set(keyOf(seen), { ...mine, state: "sent" });
    remember(seen);
  });
  changed();
  if (fields && fields.decision !== seen.decision) focusAfter(seen);
}

export function undoDecision() {
  const earlier = reversals.pop();
  if (!earlier) return;
  inBackground(earlier);
  tell("good", `“${earlier.what}” is ${earlier.decision} again.`);
  rowOf(earlier)?.focus();
}

export const retryDecisions = () => unsent().forEach(inBackground);

function remember(seen) {
  reversals.push(seen);
  reversals.splice(0, reversals.length - REMEMBERED);
}

const post = ({ watch, document, decision, by, note, version }) => send("decisions", { watch, document, decision, by, note, version });

/** One after the other, so that an undo cannot overtake its decision. */
function inBackground(given) {
  const [key, mine] = [keyOf(given), { ...given, by: operator(), state: "sending" }];
  pending.set(key, mine);
  queue = queue.then(async () => {
    try {
      await post(mine);
      mine.state = "sent";
    } catch (error) {
      mine.state = "unsent";
      if (error.status < 500 && error.status !== 401) {
        if (pending.get(key) === mine) pending.delete(key);
        reversals.splice(0, Infinity, ...reversals.filter((each) => keyOf(each) !== key));
      }
      tell("bad", `“${mine.what}”: ${failure(error)}`);
    }
    changed();
  });
}

const rowOf = (alert) => [...document.querySelectorAll(".alert")].find((row) => row.dataset.key === keyOf(alert));

/** For the keyboard, go on to the next open alert. A pointer's page does not move under it. */
function focusAfter(alert) {
  const rows = [...document.querySelectorAll(".alert")];
  const here = rowOf(alert);
  if (document.activeElement === here) rows.slice(rows.indexOf(here) + 1).find((row) => row.matches(".open"))?.focus();
}
