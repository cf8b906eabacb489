// What is known of a person, and what one document says.

import { h } from "./dom.js";
import { MATCH } from "./matching.js";
import { href } from "./routes.js";
import { live } from "./source.js";
import { count, percent, plain } from "./words.js";

const KINDS = { occupation: "Occupation", affiliation: "Affiliation", place: "Place", born: "Born", died: "Died", name: "Written as", identifier: "Identifier" };

/** A form of the name is worth a line only if it adds something. */
function table(name, facts, show) {
  const told = (kind) => (facts[kind] ?? []).filter((fact) => plain(fact.value ?? fact) !== name);
  const rows = Object.entries(KINDS).filter(([kind]) => told(kind).length);
  return rows.length > 0 && h("dl.known", rows.map(([kind, heading]) => [h("dt", heading), h("dd", show(told(kind)))]));
}

/** Each value leads to a document that says so. A card has room only for the chief ones. */
export function personFacts(name, { id, profile }, brief = false) {
  const value = (fact) =>
    h("a", { href: href("cluster", { name, cluster: id, id: fact.source }), title: `Stated in ${count(fact.documents, "document")}. Open one.` },
      h("bdi", fact.value), fact.documents > 1 && h("span.count", `×${fact.documents}`));
  const facts = brief ? { ...profile.facts, name: [], identifier: [] } : profile.facts;
  return table(name, facts, (values) => values.slice(0, brief ? 2 : undefined).map(value));
}

export function watchTags({ watches }) {
  const tag = ({ id, confidence }) => h(`${live ? "a" : "span"}.tag.${confidence >= MATCH ? "good" : ""}`, { href: live && href("watch", { watch: id }) }, "Watch ", h("bdi", id), ` · ${percent(confidence)}`);
  return watches.length > 0 && h("p.chips.watched", watches.map(tag));
}

export const pageFacts = (name, page) => table(name, page.facts, (values) => values.map((value) => h("bdi", value)));
