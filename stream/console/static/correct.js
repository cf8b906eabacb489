// Every correction goes one way: show what it would move, ask, send it, and say what it did.

import { signed, tell } from "./dialog.js";
import { h } from "./dom.js";
import { refused } from "./judgements.js";
import { action, byWhom, hue, label, panel, time, title, verdict } from "./parts.js";
import { live, send } from "./source.js";
import { count, number } from "./words.js";

const REMEMBERED = 20;
const underWay = new Set();

export const pairKey = (name, ids) => JSON.stringify([name, ...[...ids].sort()]);

export const isUnderWay = (name, ids) => underWay.has(pairKey(name, ids));

/** Resolves as soon as the operator has answered. `done` runs once Kafka has it. */
export async function correct(heading, intent, done = () => {}) {
  const plan = await send("preview", intent);
  if (!plan.steps.length) return void tell("warn", "Nothing to do: it is so already.");
  const fields = await signed(heading, effects(plan), "Confirm");
  if (fields) deliver(heading, plan, fields.by, done);
}

async function deliver(heading, { name, steps, undo }, by, done) {
  const pairs = steps.map(({ ids }) => pairKey(name, ids));
  pairs.forEach((pair) => underWay.add(pair));
  tell("warn", "Sending…");
  try {
    const { applied, people } = await send("corrections", { name, steps, by });
    const entry = { heading, name, undo, at: Date.now() };
    done();
    remember([entry, ...recent()]);
    const now = people.map((person) => `“${label(person)}” (${count(person.size, "document")})`).join("; ");
    if (applied) tell("good", now ? `Done. Now: ${now}.` : "Done.", undoButton(entry));
    else tell("warn", "Sent, but no worker has applied it yet. The overview shows whether one is running.");
  } catch (error) {
    if (error.status < 500) refused(error);
    else tell("bad", `Not confirmed. ${error.message}`);
  }
  pairs.forEach((pair) => underWay.delete(pair));
  dispatchEvent(new Event("corrected"));
}

function effects({ name, steps, overridden, results }) {
  const result = (shares) => h("li",
    h("p", h("b", `One person with ${count(shares.reduce((sum, share) => sum + share.count, 0), "document")}`)),
    shares.map((share) => part(name, share)));
  return [
    results.length ? [h("p.muted", "Afterwards there will be:"), h("ul.results", results.map(result))] : h("p", "No document moves. Later refits will keep to this."),
    steps.length > 1 && h("p.muted", `It takes ${count(steps.length, "judgement")}, which can be undone together.`),
    overridden.length > 0 && [
      h("p.muted", `It ends ${count(overridden.length, "earlier judgement")}:`),
      h("ul.overridden", overridden.map((each) => h("li", verdict(each.verdict), byWhom(each)))),
    ],
  ];
}

function part(name, { source, count: taken, documents }) {
  const whole = taken === source.size;
  return h(`div.subject.${hue(name, source.id)}`,
    h("p", whole ? `All ${number(taken)} from ` : `${number(taken)} of the ${number(source.size)} from `, h("q", h("bdi", label(source)))),
    2 * taken <= source.size && h("ul.muted.titles", documents.map((page) => h("li", h("bdi", title(page)))), taken > documents.length && h("li", `and ${number(taken - documents.length)} more`)));
}

const recent = () => JSON.parse(sessionStorage.getItem("corrections") ?? "[]");

const remember = (entries) => sessionStorage.setItem("corrections", JSON.stringify(entries.slice(0, REMEMBERED)));

const undoButton = ({ at }) => action("undo", { at }, "Undo");

export function undo({ at }) {
  const entry = recent().find((each) => each.at === at);
  if (!entry) return tell("warn", "That has been undone already.");
  return correct(`Undo: ${entry.heading}`, { name: entry.name, undo: entry.undo }, () => remember(recent().filter((each) => each.at !== at)));
}

/** What this tab has sent, of one name or all, so that any of it can be undone. */
export function recentCorrections(name) {
  const entries = recent().filter((each) => !name || each.name === name);
  const row = (entry) => h("li", { "data-key": entry.at }, h("p", h("bdi", entry.heading), h("span.muted", " · ", h("bdi.name", entry.name), " · ", time(entry.at))), undoButton(entry));
  return entries.length > 0 && panel("Your latest corrections", null, h("ul.entries", entries.map(row)));
}

const CHOICES = {
  same: ["Same", "Judge them the same person", "S"],
  different: ["Different", "Judge them different people", "D"],
  unsure: ["Withdraw", "Withdraw the judgement"],
};
const withdrawn = new Set();

export const wasWithdrawn = (name, ids) => withdrawn.has(pairKey(name, ids));

/** `current` is the verdict that the operator sees. If a colleague has changed it, the server refuses. */
export const judgeButtons = (name, ids, ...rest) => buttons("judge", { name, ids }, ...rest);

function buttons(what, pair, current = "unsure", { onlyWithdraw, more } = {}) {
  const button = (verdict) =>
    action(what, { ...pair, verdict, replaces: current }, CHOICES[verdict][0], { "data-verdict": verdict, "aria-keyshortcuts": CHOICES[verdict][2], "aria-pressed": verdict !== "unsure" && String(verdict === current) });
  return live && h("div.choices", { role: "group", "aria-label": "Judge this pair" },
    current !== "unsure" && button("unsure"), !onlyWithdraw && [button("same"), button("different")], more);
}

export async function judge({ name, ids, verdict, replaces }) {
  if (verdict === replaces || isUnderWay(name, ids)) return;
  if (verdict === "unsure") withdrawn.add(pairKey(name, ids));
  await correct(CHOICES[verdict][1], { name, steps: [{ ids, verdict, replaces }] });
}

export const joinKey = ({ names, ids }) => JSON.stringify(names.map((name, n) => JSON.stringify([name, ids[n]])).sort());

/** The same buttons for documents of two names. */
export const joinButtons = ({ names, ids }, ...rest) => buttons("judgeJoin", { names, ids }, ...rest);

export async function judgeJoin({ verdict, replaces, ...pair }) {
  if (verdict === replaces) return;
  await signed(CHOICES[verdict][1], h("p", "No document moves. It decides whether the two are shown and published as one person."), "Confirm", async ({ by }) => {
    try {
      await send("join-judgements", { ...pair, verdict, by });
      tell("good", "Sent. The persons change with the next refit cycle.");
    } catch (error) {
      if (!error.judgements?.length) throw error;
      refused(error);
    }
  });
}
