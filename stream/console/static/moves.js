// Select documents and move or remove them; merge or remove whole people.

import { correct } from "./correct.js";
import { question, tell } from "./dialog.js";
import { h } from "./dom.js";
import { action, hue, label } from "./parts.js";
import { href } from "./routes.js";
import { ask, live, send } from "./source.js";
import { count } from "./words.js";

const MOST = 200;
let selection = { name: "", ids: new Set() };

const selected = (name) => (selection.name === name ? selection.ids : new Set());

export function select({ name, id }) {
  selection = { name, ids: selected(name) };
  if (!selection.ids.delete(id) && selection.ids.size < MOST) selection.ids.add(id);
}

export const deselect = () => selection.ids.clear();

export function checkbox(name, id, what) {
  return live && h("button.check", {
    role: "checkbox", "aria-checked": String(selected(name).has(id)), "aria-label": `Select ${what}`,
    "data-action": "select", "data-given": JSON.stringify({ name, id }),
  });
}

export function selectionBar(name) {
  const { size } = selected(name);
  return size > 0 && h("div.selection", { role: "group", "aria-label": "Selected documents" },
    h("b", `${count(size, "document")} selected`),
    action("move", { name }, "Move to…"), action("separate", { name }, "New person"), action("removeSelected", { name }, "Remove…"), action("deselect", {}, "Clear"));
}

async function choosePerson(heading, name, except) {
  const { clusters, cluster_count } = await ask("name", { name, limit: MOST });
  const choice = (person) => h(`button.subject.${hue(name, person.id)}`, { name: "into", value: person.id },
    h("bdi", label(person)), h("span.muted", ` · ${count(person.size, "document")}`));
  const others = clusters.filter(({ id }) => id !== except);
  const cut = cluster_count > clusters.length && h("p.muted", `These are the ${MOST} largest.`);
  const fields = await question(heading, [h("div.people", others.length ? others.map(choice) : "There is nobody else."), cut]);
  return others.find(({ id }) => id === fields?.into);
}

export async function move({ name }) {
  const person = await choosePerson("Move to which person?", name);
  if (person) await moveSelected(name, `“${label(person)}”`, person.id);
}

export const separate = ({ name }) => moveSelected(name, "a new person", "");

async function moveSelected(name, whom, into) {
  const ids = [...selected(name)];
  if (await correct(`Move ${count(ids.length, "document")} to ${whom}`, { name, ids, into })) deselect();
}

export async function merge({ name, cluster, who }) {
  const person = await choosePerson(`Merge “${who}” with whom?`, name, cluster);
  if (person) await correct(`Merge “${who}” with “${label(person)}”`, { name, cluster, into: person.id });
}

export async function removeSelected({ name }) {
  const ids = [...selected(name)];
  if (await remove(count(ids.length, "document"), { name, ids })) deselect();
}

export async function removePerson({ name, cluster, who, size }) {
  if (await remove(`“${who}”, with ${count(size, "document")}`, { name, cluster })) location.assign(href("name", { name }));
}

async function remove(what, removal) {
  const warning = h("p", "This cannot be undone, and their judgements go with them. A document comes back if it is sent again.");
  if (!(await question(`Remove ${what}?`, warning, h("button.button.primary.bad", "Remove")))) return false;
  await send("removals", removal);
  tell("good", `Sent. A worker removes ${what}.`);
  return true;
}
