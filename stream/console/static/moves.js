// Tick documents and move or remove them; merge or remove whole people.

import { correct } from "./correct.js";
import { question, tell } from "./dialog.js";
import { h } from "./dom.js";
import { action, hue, label, title } from "./parts.js";
import { currentRoute, href } from "./routes.js";
import { ask, live, send } from "./source.js";
import { count, number } from "./words.js";

const MOST = 200;
const REMOVED_AT_ONCE = 1000;
/** Ticks belong to the screen where they were made: a name's cards, or one person's documents. */
const ticks = new Map();

/** The titles of this screen's ticked documents, by id. */
function selected() {
  const { screen, name, cluster } = currentRoute();
  const key = JSON.stringify([screen, name, cluster]);
  if (!ticks.has(key)) ticks.set(key, new Map());
  return ticks.get(key);
}

export function select({ id, what }) {
  if (selected().delete(id)) return;
  if (selected().size < MOST) selected().set(id, what);
  else tell("warn", `At most ${MOST} documents can be ticked at once.`);
}

export const deselect = () => selected().clear();

export function checkbox(id, what) {
  return live && h("button.check", {
    role: "checkbox", "aria-checked": String(selected().has(id)), "aria-label": `Select ${what}`,
    "data-action": "select", "data-given": JSON.stringify({ id, what }),
  });
}

export function selectionBar(name) {
  const { size } = selected();
  return size > 0 && h("div.selection", { role: "group", "aria-label": "Selected documents" },
    h("b", `${count(size, "document")} selected`),
    action("move", { name }, "Move to…"), action("separate", { name }, "New person"), action("removeSelected", { name }, "Remove…"), action("deselect", {}, "Clear"));
}

async function choosePerson(heading, name, except, offset = 0) {
  const { clusters, cluster_count } = await ask("name", { name, limit: MOST, offset });
  const choice = (person) => h(`button.subject.${hue(name, person.id)}`, { name: "into", value: person.id },
    h("bdi", label(person)), h("span.muted", ` · ${count(person.size, "document")}`));
  const others = clusters.filter(({ id }) => id !== except);
  const end = offset + clusters.length;
  const cut = end < cluster_count && h("p.muted", `${number(offset + 1)}–${number(end)} of ${number(cluster_count)}, largest first. `, h("button.button", { name: "onward", value: 1 }, "Next"));
  const fields = await question(heading, [h("div.people", others.length ? others.map(choice) : "There is nobody else."), cut]);
  return fields?.onward ? choosePerson(heading, name, except, end) : others.find(({ id }) => id === fields?.into);
}

export async function move({ name }) {
  const person = await choosePerson("Move to which person?", name);
  if (person) await moveSelected(name, `“${label(person)}”`, person.id);
}

export const separate = ({ name }) => moveSelected(name, "a new person", "");

/** The ticks stay until Kafka has the correction. */
function moveSelected(name, whom, into) {
  const ticked = selected();
  const ids = [...ticked.keys()];
  return correct(`Move ${count(ids.length, "document")} to ${whom}`, { name, ids, into }, () => ids.forEach((id) => ticked.delete(id)));
}

export async function merge({ name, cluster, who }) {
  const person = await choosePerson(`Merge “${who}” with whom?`, name, cluster);
  if (person) await correct(`Merge “${who}” with “${label(person)}”`, { name, cluster, into: person.id });
}

export async function removeSelected({ name }) {
  const ticked = selected();
  if (await remove(count(ticked.size, "document"), ticked, { name })) ticked.clear();
}

export async function removePerson({ name, cluster, who }) {
  const titles = new Map();
  for (let offset = 0, size = 1; offset < size; offset += MOST) {
    const { person } = await ask("cluster", { name, id: cluster, offset, limit: MOST });
    if (person.id !== cluster) return tell("bad", "This person has been merged with another meanwhile. Look at the documents again.");
    person.documents.forEach((page) => titles.set(page.id, title(page)));
    size = person.size;
  }
  if (await remove(`“${who}”, with ${count(titles.size, "document")}`, titles, { name, person: true })) location.assign(href("name", { name }));
}

/** Remove the documents that the question lists, and none that has joined them since. */
function remove(what, titles, removal) {
  const ids = [...titles.keys()];
  const content = [
    h("p", "This cannot be undone. A document comes back if it is sent again."),
    h("ul.muted.titles.doomed", [...titles.values()].map((each) => h("li", h("bdi", each)))),
  ];
  return question(`Remove ${what}?`, content, h("button.button.primary.bad", "Remove"), async () => {
    for (let start = 0; start < ids.length; start += REMOVED_AT_ONCE) await send("removals", { ...removal, ids: ids.slice(start, start + REMOVED_AT_ONCE) });
    tell("good", `Sent. A worker removes ${what}.`);
  });
}
