// One person under all their names: facts, associates, documents by date, and why the names are one.

import { joinButtons } from "./correct.js";
import { h, svg } from "./dom.js";
import { address, excerpt, factTable, nameLink, pager, panel, published, title } from "./parts.js";
import { changed, href, offsetOf } from "./routes.js";
import { ask } from "./source.js";
import { count, number, percent } from "./words.js";

const ROWS = 30;
const MOST_BARS = 40;

export const person = {
  needs: ["person"],
  pause: 3000,
  costly: true,
  title: (route, data) => data?.name ?? "Person",
  load: (route) => ask("person", { id: route.person }),

  draw({ id, name, names, label, facts, associates, clusters, documents, joins }, route) {
    const sources = new Map(documents.map((page) => [page.id, page]));
    const dated = documents.filter((page) => page.published).reverse();
    const newestFirst = [...dated, ...documents.filter((page) => !page.published)];
    const shown = newestFirst.slice(offsetOf(route), offsetOf(route) + ROWS);
    return [
      h("p.crumb", names.length > 1 ? `One person under ${count(names.length, "name")}` : "One person"),
      h("h1", h("bdi", name)),
      h("p.facts", label && h("span", h("b", h("bdi", label))) || null, h("span", count(documents.length, "document")), h("span", h("code", id))),
      h("div.split.whole-person",
        h("div.content.about",
          panel("Names", null, h("ul.rows.names", clusters.map((each) => h("li",
            h("a.name", { href: href("cluster", { name: each.name, cluster: each.id }) }, h("bdi", each.name)), h("span.muted", count(each.size, "document")))))),
          Object.keys(facts).length > 0 && panel("Facts", h("span.muted", "each leads to a source"), factTable(names[0], facts, (fact) => place(sources.get(fact.source)))),
          associates.length > 0 && panel("Most often named with", null, h("ul.rows.associates", associates.map(({ value, documents }) => h("li",
            h("a", { href: href("search", { text: value }) }, h("bdi", value)), h("span.muted", count(documents, "document"))))))),
        h("div.content",
          panel("Timeline", h("span.muted", "the latest first"), histogram(dated, route), h("ol.timeline", shown.map((page, n) => entry(page, shown[n - 1])))),
          pager(route, { size: ROWS, found: shown.length, total: documents.length }),
          joins.length > 0 && panel("Why these are one person", null, h("ul.entries.joins", joins.map(join))))),
    ];
  },
};

const place = (page) => page && href("cluster", { name: page.name, cluster: page.cluster, id: page.id });

const yearOf = (page) => page.published.slice(0, 4) || "Undated";

function entry(page, previous) {
  return [
    yearOf(page) !== (previous && yearOf(previous)) && h("li.year", { "data-key": yearOf(page) }, h("h3", yearOf(page))),
    h("li", { "data-key": JSON.stringify([page.name, page.id]) },
      h("h3", h("a", { href: place(page) }, h("bdi", title(page)))),
      h("p.source", published(page) || null, address(page)),
      page.title && excerpt(page.excerpt, page.name, page.mention) || null),
  ];
}

/** Documents by month or, over a longer span, by so many years. A bar leads to its place in the list. */
function histogram(dated, route) {
  const month = ({ published }) => 12 * Number(published.slice(0, 4)) + Number(published.slice(5, 7) || 1) - 1;
  if (dated.length < 2 || month(dated[0]) === month(dated.at(-1))) return null;
  const [first, last] = [month(dated.at(-1)), month(dated[0])];
  const step = last - first < MOST_BARS ? 1 : 12 * Math.ceil((last - first) / 12 / MOST_BARS);
  const bars = [...Map.groupBy(dated.keys(), (n) => Math.floor(month(dated[n]) / step))];
  const [start, length] = [Math.floor(first / step), Math.floor(last / step) - Math.floor(first / step) + 1];
  const most = Math.max(...bars.map(([, places]) => places.length));
  const when = (page) => page.published.slice(0, step === 1 ? 7 : 4);
  const bar = ([slot, places]) => svg("a", { href: changed(route, { offset: places[0] }), tabindex: -1 },
    svg("title", `${when(dated[places.at(-1)])}: ${count(places.length, "document")}`),
    svg("rect", { x: slot - start + 0.1, width: 0.8, y: most - places.length, height: places.length }));
  return h("figure.histogram",
    svg("svg", { viewBox: `0 0 ${length} ${most}`, preserveAspectRatio: "none", role: "img", "aria-label": `${number(dated.length)} dated documents over time` }, bars.map(bar)),
    h("figcaption.muted", h("span", when(dated.at(-1))), h("span", when(dated[0]))));
}

function join({ names, ids, confidence, evidence, at }) {
  return h("li", { "data-key": JSON.stringify([names, ids]) },
    h("div", h("p", nameLink(names[0]), " and ", nameLink(names[1]), !at && h("span.muted", ` · ${percent(confidence)}`)), evidence.map((text) => h("p.muted", h("bdi", text)))),
    joinButtons({ names, ids }, at ? "same" : "unsure"));
}
