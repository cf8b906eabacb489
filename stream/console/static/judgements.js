// Judgements as rows: those in force, and those that stand in a correction's way.

import { joinButtons, joinKey, judgeButtons, pairKey, recentCorrections, wasWithdrawn } from "./correct.js";
import { failure, question, tell } from "./dialog.js";
import { h } from "./dom.js";
import { byWhom, empty, hue, nameLink, pager, panel, title, verdict, watchLink } from "./parts.js";
import { href, offsetOf } from "./routes.js";
import { ask, live } from "./source.js";
import { watchButtons, watchVerdict } from "./watches.js";

const ROWS = 25;

export const judgements = {
  title: () => "Judgements",
  load: (route, before) => loadJudgements("", route, before),
  draw: (data, route) => h("div.narrow", h("h1", "Judgements"), judgementList(data, route)),
};

export const judgementKey = ({ name, judgement }) => pairKey(name, judgement.ids);

/** A row that the operator withdraws keeps its place, so that no other row moves under the mouse. */
export async function loadJudgements(name, route, before) {
  const page = (path, key) => ask(path, { name, limit: ROWS + 1, offset: offsetOf(route, key) });
  const [found, joins, watches] = await Promise.all([page("judgements", "offset"), page("join-judgements", "joined"), page("watch-judgements", "watched")]);
  const rows = found.slice(0, ROWS);
  const listed = new Set(rows.map(judgementKey));
  const ended = (before?.pairs ?? []).filter((row) => !listed.has(judgementKey(row)) && wasWithdrawn(row.name, row.judgement.ids));
  const pairs = [...rows, ...ended.map((row) => ({ ...row, ended: true }))];
  pairs.sort((a, b) => b.judgement.at - a.judgement.at || judgementKey(a).localeCompare(judgementKey(b)));
  return { pairs, found: found.length, joins, watches };
}

export function judgementList({ pairs, found, joins, watches }, route, total) {
  const list = (rows) => h("ul.entries.judgements", rows.map((each) => row(each, !route.name)));
  return h("div.content",
    pairs.length > 0 && panel("On documents", null, list(pairs)),
    pager(route, { size: ROWS, found, total }),
    joins.length > 0 && panel("Across names", null, list(joins.slice(0, ROWS))),
    pager(route, { key: "joined", size: ROWS, found: joins.length }),
    watches.length > 0 && panel("On watches", null, list(watches.slice(0, ROWS))),
    pager(route, { key: "watched", size: ROWS, found: watches.length }),
    !pairs.length && !joins.length && !watches.length && empty("No judgements", "Move documents, merge people, or review the doubtful calls to correct a mistake."),
    live && recentCorrections(route.name));
}

const row = (each, ...options) => (each.judgement.watch ? watchRow : each.judgement.names ? joinRow : pairRow)(each, ...options);

function pairRow(each, named, onlyWithdraw) {
  const { name, judgement, documents, ended } = each;
  const link = (page, n) => h(`a.end.${hue(name, page.cluster)}`, { href: href("name", { name, id: page.id, other: live && judgement.ids[1 - n] }) }, h("bdi", title(page)));
  return h("li", { "data-key": judgementKey(each) },
    h("div", h("p", ended ? h("span.tag", "Withdrawn") : [verdict(judgement.verdict), byWhom(judgement)], named && [" · ", nameLink(name)]), documents.map(link)),
    !ended && judgeButtons(name, judgement.ids, judgement.verdict, { onlyWithdraw }));
}

function joinRow({ judgement, documents }, named, onlyWithdraw) {
  const { names } = judgement;
  return h("li", { "data-key": joinKey(judgement) },
    h("div", h("p", verdict(judgement.verdict), byWhom(judgement), " · ", nameLink(names[0]), " and ", nameLink(names[1])), documents.map((page, n) => end(names[n], page))),
    joinButtons(judgement, judgement.verdict, { onlyWithdraw }));
}

const end = (name, page) => h(`a.end.${hue(name, page.cluster)}`, { href: href("cluster", { name, cluster: page.cluster, id: page.id }) }, h("bdi", title(page)));

function watchRow({ name, judgement, documents }, named, onlyWithdraw) {
  const { watch, document } = judgement;
  return h("li", { "data-key": JSON.stringify([name, watch, document]) },
    h("div", h("p", watchVerdict(judgement), " · ", watchLink(watch), named && [" · ", nameLink(name)]), documents.map((page) => end(name, page))),
    documents.length > 0 && watchButtons({ name, watch, document }, judgement, onlyWithdraw));
}

/** Say why a request failed. Judgements that are in its way are listed, each with a button to withdraw it. */
export function refused(error) {
  if (!error.judgements?.length) return tell("bad", failure(error));
  tell("bad", "Refused. Nothing has changed.");
  question("Other judgements are in the way", [
    h("p", "This would contradict what has been judged, perhaps since your screen was drawn. Withdraw a judgement that is wrong, then try again."),
    h("ul.entries.judgements", error.judgements.map((each) => row(each, false, true))),
  ]);
}
