// What is known of a person, and what one document says.

import { h } from "./dom.js";
import { href } from "./routes.js";
import { count, plain } from "./words.js";

const KINDS = { occupation: "Occupation", affiliation: "Affiliation", place: "Place", born: "Born", died: "Died", name: "Written as", identifier: "Identifier" };

/** A form of the name is worth a line only if it adds something. */
function table(name, facts, show) {
  const told = (kind) => (facts[kind] ?? []).filter((fact) => plain(fact.value ?? fact) !== name);
  const rows = Object.entries(KINDS).filter(([kind]) => told(kind).length);
  return rows.length > 0 && h("dl.known", rows.map(([kind, heading]) => [h("dt", heading), h("dd", show(told(kind)))]));
}

/** Each value leads to a document that says so. */
export function personFacts(name, { id, profile }, most = Infinity) {
  const value = (fact) =>
    h("a", { href: href("cluster", { name, cluster: id, id: fact.source }), title: `Stated in ${count(fact.documents, "document")}. Open one.` },
      h("bdi", fact.value), h("span.count", fact.documents));
  return table(name, profile.facts, (values) => values.slice(0, most).map(value));
}

export const pageFacts = (name, page) => table(name, page.facts, (values) => values.map((value) => h("bdi", value)));
