// Watched people: the list, and each one's matches and newest documents.

import { question, signed, tell } from "./dialog.js";
import { h } from "./dom.js";
import { candidate, described, descriptionFields, field, MATCH } from "./matching.js";
import { action, address, byWhom, empty, excerpt, nameLink, panel, personLink, published, title } from "./parts.js";
import { href } from "./routes.js";
import { ask, send } from "./source.js";
import { count, percent } from "./words.js";

const ROWS = 20;

export const watches = {
  title: () => "Watches",
  load: ({ after }) => ask("watches", { after, limit: ROWS + 1 }),

  draw(found, { after }) {
    const shown = found.slice(0, ROWS);
    return h("div.narrow",
      h("div.heading", h("h1", "Watches"), h("div.choices", action("editWatch", {}, "Watch a person…"))),
      h("div.content",
        shown.length ? panel("By id", null, h("ul.entries", shown.map(watchRow))) : empty("No watches", "A watch follows one person through new documents, under all their names."),
        h("nav.pager", { "aria-label": "Pages" },
          after && h("a.button.back", { href: href("watches") }, "First"),
          found.length > ROWS && h("a.button.on", { href: href("watches", { after: shown.at(-1).watch.id }) }, "Next"))));
  },
};

export const watch = {
  needs: ["watch"],
  title: (route) => `Watch ${route.watch}`,
  load: async (route) => (route.sent ? (await findWatch(route.watch)) ?? {} : ask("watch", { id: route.watch })),

  draw({ watch, candidates, documents }) {
    if (!watch) return empty("Waiting for a worker", "The watch has been sent, and appears here once it is applied.");
    const { id, names, description, born, identifiers } = watch;
    const given = { id, names: names.join("; "), description, born, identifier: identifiers.join("; ") };
    return [
      h("div.heading", h("h1", h("bdi", id)), h("div.choices", action("editWatch", given, "Edit…"), action("unwatch", { id }, "Stop watching…"))),
      summary(watch),
      h("div.columns.top",
        h("div.content", candidates.length
          ? candidates.map((each) => candidate(each, decision(id, each)))
          : empty("Nobody matches yet", "Matches appear here as documents arrive. A watch needs a description, or a person tied to it on their page.")),
        documents.length > 0 && panel("Newest documents", h("span.muted", "by date of publication"), h("ul.entries.sightings", documents.map(sighting)))),
    ];
  },
};

function summary({ names, description, born, identifiers }) {
  const said = [description, born && `born ${born}`, ...identifiers].filter(Boolean);
  return h("p.facts", names.map((name) => h("span", nameLink(name))), said.map((text) => h("span", h("bdi", text))));
}

export function watchRow({ watch, candidates }) {
  const matches = candidates.filter(({ confidence }) => confidence >= MATCH);
  const found = ({ name, person, confidence }) => h("p.muted", h("span.tag.good", percent(confidence)), " ", personLink(name, person), ` · ${count(person.size, "document")}`);
  return h("li", { "data-key": watch.id },
    h("div", h("h3", h("a.watch", { href: href("watch", { watch: watch.id }) }, h("bdi", watch.id))), summary(watch), matches.map(found)),
    !matches.length && h("span.muted", "No match"));
}

function sighting({ name, document: page }) {
  return h("li", { "data-key": JSON.stringify([name, page.id]) }, h("div",
    h("h3", h("a", { href: href("cluster", { name, cluster: page.cluster, id: page.id }) }, h("bdi", title(page))), page.copy_of && [" ", h("span.tag", "copy")]),
    excerpt(page.excerpt, name),
    h("p.source", published(page) || h("span.muted", "Undated"), address(page))));
}

const VERDICTS = { same: ["This is them", "Confirmed"], different: ["A namesake", "Dismissed"], unsure: ["Withdraw"] };

/** A judgement is on one document, and holds for whichever cluster has it. */
function decision(watch, { name, person, judgement }) {
  const document = judgement?.document ?? person.profile.representative.id;
  const button = (verdict) => action("judgeWatch", { name, watch, document, verdict }, VERDICTS[verdict][0], { "data-verdict": verdict });
  return h("div.heading",
    judgement && h("p.decided", h("b", VERDICTS[judgement.verdict][1]), byWhom(judgement)),
    h("div.choices", judgement ? button("unsure") : [button("same"), button("different")]));
}

export async function judgeWatch(given) {
  const by = await signed(VERDICTS[given.verdict][0], h("p", "It holds for whichever person has this document, through merges and refits. No document moves."), "Confirm");
  if (!by) return;
  await send("watch-judgements", { ...given, by });
  tell("good", "Sent. A worker applies it.");
}

export async function tieToWatch({ name, document }) {
  const fields = await question("Which watched person is this?", field("The id of a watch on this name", "watch", { required: true }), h("button.button.primary", "Next"));
  if (fields) await judgeWatch({ name, document, watch: fields.watch.trim(), verdict: "same" });
}

export async function editWatch(given) {
  const fields = await question(given.id ? "Edit the watch" : "Watch a person", [
    field("Your id for them", "id", { value: given.id, required: true, readonly: given.id && "", placeholder: "crm-17" }),
    field("Names, with semicolons between them", "names", { value: given.names, required: true, placeholder: "Maria Novak; Мария Новак" }),
    descriptionFields(given),
  ], h("button.button.primary", "Watch"));
  if (!fields) return;
  const id = fields.id.trim();
  if (!given.id && !(await mayReplace(id))) return;
  await send("watches", { id, names: fields.names.split(";"), ...described(fields) });
  location.assign(href("watch", { watch: id, sent: 1 }));
}

async function mayReplace(id) {
  const old = await findWatch(id);
  return !old || question("Replace the watch that has this id?", summary(old.watch), h("button.button.primary.bad", "Replace"));
}

export const findWatch = (id) => ask("watch", { id }).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

export async function unwatch({ id }) {
  if (!(await question(`Stop watching ${id}?`, h("p", "Its confirmations go with it. The documents stay."), h("button.button.primary.bad", "Stop watching")))) return;
  await send("unwatch", { id });
  location.assign(href("watches"));
}
