// Describe a person, and see which of a name's people fit.

import { h } from "./dom.js";
import { action, empty, excerpt, hue, MATCH, personLink } from "./parts.js";
import { href } from "./routes.js";
import { send } from "./source.js";
import { count, country, percent } from "./words.js";

const POSSIBLE = 0.1;
const KINDS = { word: "mentions", subject: "about", year: "active in", affiliation: "at", associate: "with", others: "somebody else:" };

const described = ({ description = "", born = "", identifier = "" }) => ({ description, born, identifiers: identifier.split(";").filter((each) => each.trim()) });

export const field = (text, name, attributes) => h("label.field", text, h("input", { name, dir: "auto", autocomplete: "off", ...attributes }));

function descriptionFields({ description, born, identifier }) {
  return [
    field("Description", "description", { value: description, maxlength: 2000, placeholder: "cellist, Aurin Quartet, Vienna" }),
    field("Born", "born", { value: born, pattern: "\\d{4}(-\\d\\d){0,2}", placeholder: "1971 or 1971-07-07" }),
    field("Identifiers", "identifier", { value: identifier, placeholder: "ORCID; own site" }),
  ];
}

export async function loadMatches({ name }, route) {
  const given = described(route);
  if (!given.description.trim() && !given.born && !given.identifiers.length) return null;
  return send("match", { name, ...given }).catch((error) => {
    if (error.status !== 422) throw error;
    return { problem: error.message };
  });
}

export function matches({ name }, found, route) {
  return h("div.queue",
    h("form.panel.describe", { id: "describe" }, descriptionFields(route), h("button.button.primary", "Find")),
    !found ? empty("Who are you looking for?", "An occupation with an employer or a town says most.") : found.problem ? empty("That did not work", found.problem) : [
      h("div.heading",
        h("h2", found[0]?.confidence >= MATCH ? "A match is a lead: read its documents" : "Nobody here matches"),
        h("div.choices", action("editWatch", { names: [name.replace(/(?<!\p{L})\p{L}/gu, (first) => first.toUpperCase())], ...described(route) }, "Watch for this person…"))),
      found.map((each) => candidate(each)),
    ]);
}

/** A town also tells its country, but need not be quoted twice. */
const addsSomething = (piece, _, all) => piece.kind !== "country" || !all.some(({ kind, found }) => kind === "place" && found === piece.found);

/** What speaks for and against. A piece from another document than the one `shown` leads to its source. */
export function evidence({ agreeing, conflicting, cluster }, name, shown) {
  const piece = (against) => ({ kind, given, found, source }) => {
    if (!found) return h("span", h("span.muted", against ? "no page names " : `${kind} `), h("bdi", given));
    const quoted = h("bdi", kind === "country" ? country(found) : found);
    return h("span", { title: given && `The record says: ${given}` || null },
      h("span.muted", `${KINDS[kind] ?? kind} `),
      source && source !== shown ? h("a", { href: href("cluster", { name, cluster, id: source }) }, quoted) : quoted,
      against && source && given && h("span.muted", ", not ", h("bdi", given)) || null);
  };
  const line = (heading, items) => items.length > 0 && h("p.evidence", { "data-key": heading }, h("span.tag", heading), items.filter(addsSomething).map(piece(heading === "Against")));
  return [line("For", agreeing), line("Against", conflicting)];
}

export function likelihood(confidence) {
  const [word, tone] = confidence >= MATCH ? ["Match", "bad"] : confidence >= POSSIBLE ? ["Possible", "warn"] : ["Ruled out", ""];
  return h(`span.tag.big.${tone}`, { title: "The chance that this is the person" }, `${word} · ${percent(confidence)}`);
}

export function candidate(found, ...more) {
  const { name, person, confidence } = found;
  return h(`article.card.candidate.${hue(name, person.id)}`, { "data-key": JSON.stringify([name, person.id]) },
    h("header",
      h("div", h("h2", personLink(name, person)), h("p.muted", h("bdi.name", name), ` · ${count(person.size, "document")}`)),
      likelihood(confidence)),
    evidence(found, name),
    excerpt(person.profile.representative.excerpt, name), more);
}
