// One person: the profile, every document, the most frequent words, and the history.

import { documentRow, noteArrivals } from "./documents.js";
import { h } from "./dom.js";
import { picture } from "./graph.js";
import { selectionBar } from "./moves.js";
import { action, address, bar, chips, clusterLink, excerpt, hue, label, nameLink, pager, panel, personFacts, published, sureness, time, title, watchTags, wholePerson } from "./parts.js";
import { href, offsetOf } from "./routes.js";
import { ask, live } from "./source.js";
import { loadWhy, reasons } from "./why.js";
import { count, number, sentence } from "./words.js";

const ROWS = 25;
const DOUBTS = 10;

export const cluster = {
  needs: ["name", "cluster"],
  title: (route, data) => (data ? `${label(data.view.person)} · ${data.view.name}` : route.name),

  async load(route, before) {
    const view = await ask("cluster", { name: route.name, id: route.cluster, offset: offsetOf(route), limit: ROWS, document: !route.offset && route.id, doubts_offset: offsetOf(route, "doubts") });
    const name = await ask("name", { name: view.name, limit: 0 });
    noteArrivals(name);
    // A judgement or a refit can change the links and leave the cluster as it is.
    const mark = JSON.stringify([view, name]);
    if (before?.mark === mark) return before;
    const [graph, why] = await Promise.all([ask("links", { name: view.name, cluster: view.person.id }), loadWhy(route)]);
    return { mark, view, graph, why };
  },

  draw({ view, graph, why }, asked) {
    const { name, person } = view;
    const { id, size, profile, terms, documents } = person;
    const route = { ...asked, offset: view.offset || "" };
    const details = (page) => h("div.details", excerpt(page.excerpt, name), h("p.source", published(page), address(page)));
    const given = { name, cluster: id, who: label(person) };
    return h(`div.person.${hue(name, id)}`,
      h("p.crumb", "One of the people called ", nameLink(name)),
      h("div.heading", h("h1", h("bdi", label(person))), live && h("div.choices",
        action("merge", given, "Merge with…"), action("tieToWatch", { name, document: profile.representative.id }, "Tie to a watch…"), action("removePerson", given, "Remove person…"))),
      h("p.facts", h("span", h("b", count(size, "document"))), sureness(person), h("span", wholePerson(person)), h("span", h("code", id)), profile.sites.map((site) => h("span", h("bdi", site)))),
      h("ul.notices", view.asked !== id && h("li.warn", h("code", view.asked), " was merged into this cluster.")),
      h("div.split",
        h("aside", picture(graph, route, new Map()), reasons(why, route)),
        h("div.content",
          panel("Profile", watchTags(person), personFacts(name, person), chips(profile.phrases, "strong"), chips(profile.terms)),
          size > ROWS && person.doubtful > 0 && panel("Doubtful documents", null,
            h("ul.documents", view.doubtful.map((page) => documentRow(name, route, page))),
            pager(route, { key: "doubts", size: DOUBTS, found: view.doubtful.length, total: person.doubtful })),
          panel("Documents", null, h("ul.documents.full", documents.map((page) => documentRow(name, route, page, details(page))))),
          pager(route, { size: ROWS, found: documents.length, total: size }),
          frequentWords(terms),
          live && history(view),
          selectionBar(name))));
  },
};

function frequentWords(terms) {
  return panel("Most frequent words", null,
    h("ol.terms", terms.map(({ word, count }) => h("li", h("bdi", word), bar(count / terms[0].count), h("span.muted", number(count))))));
}

const CAUSES = { documents: "Arrival", correction: "Judgement", delete: "Deletion" };

function history({ name, person, history }) {
  const named = (page) => h("a.end", { href: href("cluster", { name, cluster: page.cluster, id: page.id }) }, h("bdi", title(page)));
  const step = (event) => h("li", { "data-key": `${event.epoch} ${event.version}` },
    h("p", h("b", deed(event)), event.related.map((id) => [" ", clusterLink(name, id)])),
    event.documents.map(named),
    event.documents.length > 0 && event.added > event.documents.length && h("p.muted", `and ${number(event.added - event.documents.length)} more`),
    h("p.muted", `${CAUSES[event.cause] ?? sentence(event.cause)} · `, time(event.at), ` · size ${number(event.size)}`));
  // Where two steps do not meet, those between them are gone. So the sizes always lead to the present one.
  const gap = (from, to) => from !== to && h("li.cut", h("p", h("b", deed({ added: Math.max(0, to - from), removed: Math.max(0, from - to), related: [] }))),
    h("p.muted", `In steps that are no longer kept · size ${number(to)}`));
  return panel("History", null, h("ol.history", gap(history[0]?.size ?? 0, person.size),
    history.map((event, n) => [step(event), gap(history[n + 1]?.size ?? 0, event.size - event.added + event.removed)])));
}

function deed({ event, added, removed, related }) {
  if (event === "created") return `Created with ${count(added, "document")}`;
  if (event === "split") return "Split from";
  const moves = [added && `gained ${count(added, "document")}`, removed && `lost ${count(removed, "document")}`].filter(Boolean).join(" and ");
  const partner = !related.length ? "" : added && removed ? ", with" : added ? " from" : " to";
  return moves ? sentence(moves + partner) : "Updated";
}
