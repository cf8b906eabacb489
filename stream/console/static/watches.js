// Watched people: the list, one watch with its documents and all who bear its names, and the form.

import { alertList, loadAlerts, sumOf } from "./alerts.js";
import { question, signed, tell } from "./dialog.js";
import { h } from "./dom.js";
import { refused } from "./judgements.js";
import { candidate, field } from "./matching.js";
import { action, byWhom, empty, nameLink, onward, pager } from "./parts.js";
import { changed, href, offsetOf } from "./routes.js";
import { ask, live, send } from "./source.js";
import { count, country, number } from "./words.js";

const ROWS = 25;
const PEOPLE = 10;
/** By id, the watches that this page has sent and not yet seen stored. */
const waiting = new Map();

export const watches = {
  title: () => "Watches",
  load: ({ search, open, after }) => ask("watch-list", { search, open, after, limit: ROWS }),

  draw({ rows, next, total, open }, route) {
    const tab = (text, value, n) => h("a", { href: changed(route, { open: value, after: "" }), "aria-current": (route.open ?? "") === value && "page" }, text, h("span.count", number(n)));
    const none = route.open ? empty("Nothing open", "No such watch has an alert that awaits a decision.") : route.search ? empty("No such watch", "No watch has this id, or a name with these words.") : empty("No watches", "A watch follows one person through new documents, under all their names.");
    return h("div.narrow",
      h("div.heading", h("h1", "Watches"), h("div.choices", action("editWatch", {}, "Watch a person…"))),
      h("div.content",
        h("form.filter", field("Name or id", "search", { type: "search", value: route.search })),
        h("nav.tabs.flush", { "aria-label": "Which watches" }, tab("All", "", total), tab("With something open", "true", open)),
        rows.length ? h("ul.panel.entries.bare", rows.map(watchRow)) : none,
        onward(route, next, !route.search && `${number(rows.length)} of ${number(route.open ? open : total)}`)));
  },
};

export const watch = {
  needs: ["watch"],
  title: (route, data) => (data?.watch ? shownName(data.watch) : `Watch ${route.watch}`),

  async load(route, before) {
    const id = route.watch;
    try {
      const people = await ask("watch-people", { id, limit: PEOPLE, offset: offsetOf(route) });
      waiting.delete(id);
      return { watch: people.watch, people, alerts: await loadAlerts({ watch: id, order: "published" }, route, before?.alerts) };
    } catch (error) {
      if (error.status !== 404) throw error;
      return {};
    }
  },

  draw({ watch, people, alerts }, route) {
    if (!watch && waiting.has(route.watch)) return [empty("Waiting for a worker", "Kafka has the watch, and it appears here once a worker has applied it."), h("div.panel.narrow", record(waiting.get(route.watch)))];
    if (!watch) return empty("This watch is gone", "No watch has the id ", h("q", h("bdi", route.watch)), ". It has been removed, or no worker has applied it yet. ", h("a", { href: href("watches") }, "All watches"));
    const { id } = watch;
    return [
      h("p.crumb", "Watch ", h("bdi", id)),
      h("div.heading", h("h1", nameOf(watch)), h("div.choices", action("editWatch", watch, "Edit…"), action("unwatch", { id }, "Stop watching…"))),
      h("p.facts", watch.names.map((name) => h("span", nameLink(name))), said(watch).map((text) => h("span", h("bdi", text)))),
      h("div.split.watched-person",
        h("div.content",
          h("h2", "Documents, the latest published first"),
          alerts.rows.length ? alertList(alerts, route) : h("p.muted", people.total ? "Documents with this name were found, and all were ruled out." : "Nothing found.")),
        h("div.content",
          h("h2", "People of this name"),
          people.total ? people.rows.map((each) => candidate(each, decision(id, each))) : h("p.muted", "No stored document has any of these names."),
          pager(route, { size: PEOPLE, found: people.rows.length, total: people.total }))),
    ];
  },
};

const writtenNames = ({ written, names, spellings = [] }) => (written?.length ? written : names.filter((name) => !spellings.includes(name)));

export const shownName = (watch) => writtenNames(watch)[0];

/** A watch that an earlier release stored has only the normal form of its names. */
export const nameOf = (watch) => h(watch.written?.length ? "bdi" : "bdi.name", shownName(watch));

const LABELS = { born: "born ", died: "died ", associate: "with " };

function said({ description, born, identifiers = [], facts = {} }) {
  const told = Object.entries(facts).filter(([, values]) => values.length).map(([kind, values]) => (LABELS[kind] ?? "") + values.map(kind === "country" ? country : String).join(kind === "born" ? " or " : ", "));
  return [description, ...told, born && `born ${born}`, ...identifiers].filter(Boolean);
}

/** What the user knows of a watched person. */
export function record(watch) {
  const others = writtenNames(watch).slice(1);
  return h("div.record",
    h("h3", h("a.watch", { href: href("watch", { watch: watch.id }) }, nameOf(watch)), " ", h("bdi.muted", watch.id)),
    h("p.facts", others.map((name) => h("span", h("bdi", name))), said(watch).map((text) => h("span", h("bdi", text)))));
}

/** "Nothing found" says that no document has the name at all. "Ruled out" says that some do, and are about others. */
function findings({ watch, counts, documents }) {
  const tag = (tone, tab, text) => counts[tab] > 0 && h(`a.tag.${tone}`, { href: href("alerts", { customer: watch.id, tab }) }, text);
  return h("p.findings",
    tag("bad", "matches", count(counts.matches, "open match", "open matches")), tag("warn", "possible", `${number(counts.possible)} possible`),
    tag("good", "confirmed", `${number(counts.confirmed)} confirmed`), tag("", "dismissed", `${number(counts.dismissed)} dismissed`),
    !sumOf(counts, "all") && (documents ? h("a.tag", { href: href("watch", { watch: watch.id }) }, "Found and ruled out") : h("span.muted", "Nothing found")));
}

export const watchRow = (row) => h("li", { "data-key": row.watch.id }, record(row.watch), findings(row));

const VERDICTS = { same: ["This is them", "Confirmed", "good"], different: ["A namesake", "Dismissed", "warn"], unsure: ["Withdraw", "Withdrawn", ""] };

export function watchVerdict(judgement) {
  const [, word, tone] = VERDICTS[judgement.verdict];
  return [h(`span.tag.${tone}`, word), byWhom(judgement)];
}

/** `seen` is the judgement on the screen. If a colleague has judged since, the server refuses. */
export function watchButtons(subject, seen, onlyWithdraw) {
  const offered = ["unsure", "same", "different"].filter((each) => each !== (seen?.verdict ?? "unsure") && (!onlyWithdraw || each === "unsure"));
  return live && h("div.choices", offered.map((verdict) => action("judgeWatch", { ...subject, verdict, seen }, VERDICTS[verdict][0], { "data-verdict": verdict })));
}

/** A judgement is on one document, and holds for whichever cluster has it. */
function decision(watch, { name, person, judgement }) {
  const document = judgement?.document ?? person.profile.representative.id;
  return h("div.heading", judgement && h("p.decided", watchVerdict(judgement)), watchButtons({ name, watch, document }, judgement));
}

export function judgeWatch({ seen, ...given }) {
  const content = [
    h("p", "It holds for all of this person's documents, now and later."),
    seen && seen.verdict !== "unsure" && h("ul.notices", h("li.warn", "It ends this judgement: ", watchVerdict(seen))),
  ];
  return signed(VERDICTS[given.verdict][0], content, "Confirm", async ({ by, overrule }) => {
    try {
      await send("watch-judgements", { ...given, by, replaces: overrule ? null : seen?.verdict ?? "unsure" });
    } catch (error) {
      if (error.forestalled) throw { ...error, consent: { name: "overrule", label: "Overrule that judgement" } };
      if (!error.judgements?.length) throw error;
      return refused(error);
    }
    tell("good", "Sent. A worker applies it.");
  });
}

export async function tieToWatch({ name, document }) {
  const { rows } = await ask("watch-list", { search: name, limit: 200 });
  const choices = rows.map(({ watch }) => watch).filter(({ names }) => names.includes(name))
    .map((watch) => h("button.subject", { name: "watch", value: watch.id }, nameOf(watch), h("span.muted", ` · ${[watch.id, ...said(watch)].join(" · ")}`)));
  const fields = await question("Which watched person is this?", h("div.people", choices.length ? choices : "Nobody of this name is watched."));
  if (fields) await judgeWatch({ name, document, watch: fields.watch, verdict: "same" });
}

const parts = (text) => text.split(";").map((each) => each.trim()).filter(Boolean);

/** "Novak, Maria" and "Maria Novak, Jr." are one name each. With two words on both sides of the comma it is probably two. */
const looksLikeTwo = (name) => name.split(/[,，、]/).filter((side) => /\p{L}{2}\s+\S*\p{L}{2}|[\p{sc=Han}\p{sc=Hangul}]{3}/u.test(side)).length > 1;

const FACT_FIELDS = { occupation: ["Occupation", "cellist"], affiliation: ["Employer", "Aurin Quartet"], place: ["Town", "Vienna"], country: ["Country", "Austria"] };

/** `old` is a watch to edit or, if it has no id, what is known of a new one. */
export async function editWatch(old) {
  const { facts = {}, identifiers = [], names = [] } = old;
  const content = [
    field("Your id for them", "id", { value: old.id, required: true, readonly: old.id && "", pattern: ".*\\S.*", placeholder: "crm-17" }),
    field("Names, with semicolons between them", "names", { value: writtenNames({ ...old, names }).join("; "), required: true, placeholder: "Maria Novak; Maria Kovač" }),
    h("div.fields",
      Object.entries(FACT_FIELDS).map(([kind, [text, placeholder]]) => field(text, kind, { value: facts[kind]?.join("; "), placeholder })),
      field("Born", "born", { value: [old.born, ...(facts.born ?? [])].filter(Boolean).join("; "), placeholder: "1971 or 1971-07-07" }),
      field("Identifiers", "identifiers", { value: identifiers.join("; "), placeholder: "ORCID; own site" })),
    field("Description", "description", { value: old.description, maxlength: 2000, placeholder: "Anything else that is known" }),
  ];
  await question(old.id ? `Edit the watch ${old.id}` : "Watch a person", content, h("button.button.primary", old.id ? "Save" : "Watch"), (fields) => sendWatch(old, fields));
}

async function sendWatch(old, fields) {
  const [id, names] = [fields.id.trim(), parts(fields.names)];
  const doubled = names.find(looksLikeTwo);
  if (doubled && !fields.oneName) {
    throw { status: 422, message: `“${doubled}” looks like two names. Put a semicolon between them.`, consent: { name: "oneName", label: "It is one name" } };
  }
  const told = Object.fromEntries([...Object.keys(FACT_FIELDS), "born"].map((kind) => [kind, parts(fields[kind])]));
  const born = /^\d{4}(-\d\d){0,2}$/.test(fields.born.trim()) ? told.born.pop() : "";
  const watch = { id, names, description: fields.description, born, identifiers: parts(fields.identifiers), facts: { ...old.facts, ...told } };
  try {
    await send(`watches?expect=${fields.replace ? "any" : old.id ? "edit" : "new"}`, watch);
  } catch (error) {
    throw error.status === 409 ? { ...error, consent: { name: "replace", label: "Replace that watch" } } : error;
  }
  if (old.id) tell("good", "Sent. A worker applies it.");
  waiting.set(id, { ...watch, written: names });
  location.assign(href("watch", { watch: id }));
}

export function unwatch({ id }) {
  return question(`Stop watching ${id}?`, h("p", "Its alerts and judgements go with it. The documents stay."), h("button.button.primary.bad", "Stop watching"), async () => {
    await send("unwatch", { id });
    waiting.delete(id);
    location.assign(href("watches"));
  });
}
