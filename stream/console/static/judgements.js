// The judgements in force, of one name or across names.

import { pairKey, recentCorrections } from "./correct.js";
import { h } from "./dom.js";
import { judgeButtons, wasWithdrawn } from "./judge.js";
import { byWhom, empty, hue, nameLink, panel, title, verdict } from "./parts.js";
import { href } from "./routes.js";
import { ask, live } from "./source.js";

const LISTED = 200;

export const judgements = {
  title: () => "Judgements",
  load: (route, before) => loadJudgements("", before),
  draw: (rows) => h("div.narrow", h("h1", "Judgements"), judgementList(rows)),
};

export const judgementKey = ({ name, judgement }) => pairKey(name, judgement.ids);

/** A row that the operator withdraws keeps its place, so that no other row moves under the mouse. */
export async function loadJudgements(name, before = []) {
  const rows = await ask("judgements", { name, limit: LISTED });
  const listed = new Set(rows.map(judgementKey));
  const ended = before.filter((row) => !listed.has(judgementKey(row)) && wasWithdrawn(row.name, row.judgement.ids));
  return [...rows, ...ended.map((row) => ({ ...row, ended: true }))].sort((a, b) => b.judgement.at - a.judgement.at || judgementKey(a).localeCompare(judgementKey(b)));
}

export function judgementList(rows, name) {
  const cut = rows.length >= LISTED && h("span.muted", `the latest ${LISTED}`);
  return h("div.content",
    rows.length
      ? panel("In force", cut, h("ul.entries.judgements", rows.map((each) => row(each, !name))))
      : empty("No judgements", "Move documents, merge people, or review the doubtful calls to correct a mistake."),
    live && recentCorrections(name));
}

function row(each, named) {
  const { name, judgement, documents, ended } = each;
  const end = (page, n) => h(`a.end.${hue(name, page.cluster)}`, { href: href("name", { name, id: page.id, other: live && judgement.ids[1 - n] }) }, h("bdi", title(page)));
  return h("li", { "data-key": judgementKey(each) },
    h("div", h("p", ended ? h("span.tag", "Withdrawn") : [verdict(judgement.verdict), byWhom(judgement)], named && [" · ", nameLink(name)]), documents.map(end)),
    !ended && judgeButtons(name, judgement.ids, judgement.verdict));
}
