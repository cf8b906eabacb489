// A name: its people as cards beside the picture of their links, its topics and its judgements.

import { documentRow, newTag, noteArrivals } from "./documents.js";
import { h } from "./dom.js";
import { picture } from "./graph.js";
import { judgementList, loadJudgements } from "./judgements.js";
import { loadMatches, matches } from "./matching.js";
import { selectionBar } from "./moves.js";
import { action, bar, chips, empty, excerpt, hue, label, pager, panel, personFacts, personLink, sureness, watchTags, wholePerson } from "./parts.js";
import { loadCalls, queue } from "./review.js";
import { href, offsetOf } from "./routes.js";
import { ask, live } from "./source.js";
import { loadWhy, reasons } from "./why.js";
import { count, number, people, sentence } from "./words.js";

const CARDS = 24;
const ROWS = 4;
const COMMONNESS = { "very low": "A very rare name", low: "A rare name", medium: "A fairly common name", high: "A common name", "very high": "A very common name" };

const TABS = new Map(Object.entries({
  people: { load: loadPicture, draw: cards },
  ...(live && { find: { load: loadMatches, draw: matches } }),
  review: { load: (view, route, before) => loadCalls(view.name, before?.tab), draw: (view, calls, route) => queue(calls, route) },
  topics: { load: () => null, draw: topics },
  judgements: { load: (view, route, before) => loadJudgements(view.name, route, before?.tab), draw: (view, rows, route) => judgementList(rows, route, view.judgement_count) },
}));

/** The cards on the screen, by cluster. The operator's own correction sorts them by size again. */
let order = [];
addEventListener("corrected", () => (order = []));

/** A card that gains documents keeps its place, so that it does not jump while it is being read. */
function inOrderShown(clusters) {
  const place = ({ id }) => (order.includes(id) ? order.indexOf(id) : order.length);
  const sorted = clusters.toSorted((a, b) => place(a) - place(b));
  order = sorted.map(({ id }) => id);
  return sorted;
}

const tabOf = (route) => (TABS.has(route.tab) ? route.tab : "people");

export const name = {
  needs: ["name"],
  title: (route) => (tabOf(route) === "people" ? route.name : `${sentence(route.tab)} · ${route.name}`),

  async load(route, before, from) {
    const view = await ask("name", { name: route.name, offset: offsetOf(route), limit: tabOf(route) === "people" ? CARDS : 0 });
    if (["screen", "name", "offset"].some((key) => from?.[key] !== route[key])) order = [];
    view.clusters = inOrderShown(view.clusters);
    view.clusters.forEach(({ id }) => hue(view.name, id));
    noteArrivals(view);
    return { view, tab: await TABS.get(tabOf(route)).load(view, route, before) };
  },

  draw({ view, tab }, route) {
    return [
      h("h1.name", h("bdi", view.name)),
      h("p.facts",
        h("span", h("b", people(view.cluster_count)), ` in ${count(view.document_count, "document")}`),
        h("span", { title: `${sentence(view.perplexity.reason)}. The commoner a name, the more evidence a link needs.` }, COMMONNESS[view.perplexity.label]),
        view.refit_due && h("span", { title: "The next refit decides all of its documents again, together." }, "Refit due")),
      tabs(view, route),
      TABS.get(tabOf(route)).draw(view, tab, route),
    ];
  },
};

async function loadPicture(view, route, before) {
  if (JSON.stringify(before?.view) === JSON.stringify(view)) return before.tab;
  const [graph, why] = await Promise.all([ask("links", { name: view.name }), loadWhy(route)]);
  return { graph, why };
}

function tabs(view, route) {
  const tab = (key, n) =>
    h("a", { href: href("name", { name: view.name, tab: key !== "people" && key }), "aria-current": tabOf(route) === key && "page" },
      sentence(key), n > 0 && h("span.count", number(n)));
  return h("nav.tabs", { "aria-label": "Views of this name" },
    tab("people", view.cluster_count), live && tab("find"), tab("review"), tab("topics", view.topics.length), tab("judgements", view.judgement_count));
}

function cards(view, { graph, why }, route) {
  const places = new Map(view.clusters.map(({ id }, place) => [id, view.offset + place + 1]));
  return h("div.split",
    h("aside", picture(graph, route, places), reasons(why, route)),
    h("div.content",
      h("div.cards", view.clusters.map((person) => card(view.name, person, places.get(person.id), route))),
      pager(route, { size: CARDS, found: view.clusters.length, total: view.cluster_count }),
      selectionBar(view.name)));
}

function card(name, person, place, route) {
  const { id, size, profile, documents } = person;
  const shown = documents.slice(0, size === ROWS + 1 ? size : ROWS);
  const facts = personFacts(name, person, true);
  const said = profile.label.toLowerCase();
  const words = [...profile.phrases.slice(0, 3), ...profile.terms].filter((word, n, all) =>
    ![said, ...all.slice(0, n)].some((earlier) => earlier.toLowerCase().includes(word.toLowerCase())));
  return h(`article.card.${hue(name, id)}`, { "data-key": id },
    h("header",
      h("span.badge", { "aria-hidden": true }, place),
      h("div", h("h2", personLink(name, person)), h("p.facts.muted", h("span.size", { "data-key": size }, count(size, "document")), sureness(person), person.joined && h("span", wholePerson(person)))),
      newTag(name, person.last_arrival)),
    watchTags(person),
    facts,
    excerpt(profile.representative.excerpt, name),
    !facts && chips(words.slice(0, 6)),
    h("ul.documents", shown.map((each) => documentRow(name, route, each))),
    h("footer",
      size > shown.length && h("a.more", { href: href("cluster", { name, cluster: id }) }, `All ${count(size, "document")}`),
      live && action("merge", { name, cluster: id, who: label(person) }, "Merge with…")));
}

function topics(view) {
  if (!view.topics.length) return empty("No topics yet", "They are found at this name's next refit.");
  return panel("Topics", h("span.muted", "Words that occur together, and their share of the text. A topic is not always one person."),
    h("ol.topics", view.topics.map(({ weight, words }) => h("li", h("b", `${Math.round(100 * weight)}%`), bar(weight), chips(words)))));
}
