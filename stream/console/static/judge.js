// Judge one pair of documents, or withdraw the judgement on it.

import { correct, isUnderWay, pairKey } from "./correct.js";
import { h } from "./dom.js";
import { action } from "./parts.js";
import { live } from "./source.js";

const CHOICES = {
  same: ["Same", "Judge them the same person"],
  different: ["Different", "Judge them different people"],
  unsure: ["Withdraw", "Withdraw the judgement"],
};
const withdrawn = new Set();

export const wasWithdrawn = (name, ids) => withdrawn.has(pairKey(name, ids));

/** `current` is the verdict that the operator sees. If a colleague has changed it, the server refuses. */
export function judgeButtons(name, ids, current = "unsure", ...more) {
  const button = (verdict) =>
    action("judge", { name, ids, verdict, replaces: current }, CHOICES[verdict][0], { "data-verdict": verdict, "aria-pressed": verdict !== "unsure" && String(verdict === current) });
  return live && h("div.choices", { role: "group", "aria-label": "Judge this pair" },
    current !== "unsure" && button("unsure"), button("same"), button("different"), more);
}

export async function judge({ name, ids, verdict, replaces }) {
  if (verdict === replaces || isUnderWay(name, ids)) return;
  if (verdict === "unsure") withdrawn.add(pairKey(name, ids));
  await correct(CHOICES[verdict][1], { name, steps: [{ ids, verdict, replaces }] });
}
