// Find names: all of them from A to Z, or by what is typed, with the watches and the URLs that fit it.

import { h } from "./dom.js";
import { bar, empty, label, nameLink, onward, pager, panel, time } from "./parts.js";
import { href, offsetOf } from "./routes.js";
import { ask, live } from "./source.js";
import { watchRow } from "./watches.js";
import { number } from "./words.js";

const ROWS = 100;
const FOUND = 30;
const WATCHES = 5;
const NAMES_OF_PERSONS = 4;
const LONGEST_NAME = 200;

export const names = {
  title: () => "Names",
  load: ({ after }) => ask("names", { order: "alphabetical", after, limit: ROWS + 1 }),

  draw(found, route) {
    const shown = found.slice(0, ROWS);
    return h("div.narrow", h("h1", "Names"),
      h("div.content",
        shown.length ? panel("From A to Z", null, nameTable(shown, live)) : empty("No names", "Names appear here as their documents arrive."),
        onward(route, found.length > ROWS && shown.at(-1).name)));
  },
};

export const search = {
  title: () => "Search",
  pause: 3000,

  async load(route) {
    const wanted = route.text?.trim() ?? "";
    const isName = wanted && wanted.length <= LONGEST_NAME;
    const [names, holders, watches] = await Promise.all([
      isName ? ask("names", { search: wanted, limit: FOUND + 1, offset: offsetOf(route) }) : [],
      /[:/.]/.test(wanted) ? ask("holders", { url: wanted, limit: FOUND + 1, offset: offsetOf(route, "held") }) : [],
      live && wanted ? ask("watch-list", { search: wanted, limit: WATCHES }) : { rows: [] },
    ]);
    return { names, holders, watches, persons: offsetOf(route) ? [] : await personsOf(names.slice(0, NAMES_OF_PERSONS)) };
  },

  draw({ names, holders, watches, persons }, route) {
    const { text = "" } = route;
    return h("div.narrow", h("h1", "Search"), h("div.content",
      holders.length > 0 && panel("This URL is held under", null, h("table", h("tbody", holders.slice(0, FOUND).map(holder)))),
      pager(route, { key: "held", size: FOUND, found: holders.length }),
      watches.rows.length > 0 && panel("Watches", watches.next && h("a", { href: href("watches", { search: text }) }, "More watches"), h("ul.entries", watches.rows.map(watchRow))),
      persons.length > 0 && panel("People", h("span.muted", "the largest under the first names"), h("ul.entries.persons", persons.map(personRow))),
      names.length > 0 && panel("Names", null, nameTable(names.slice(0, FOUND))),
      pager(route, { size: FOUND, found: names.length }),
      !holders.length && !names.length && !watches.rows.length && empty("Nothing found", "No name is like ", h("q", h("bdi", text)), ", and no document has that URL.")));
  },
};

/** The largest clusters of these names, with those of one person together. */
async function personsOf(listings) {
  const views = await Promise.all(listings.map(({ name }) => ask("name", { name, limit: 3 }).catch(() => ({ clusters: [] }))));
  const cards = views.flatMap(({ name, clusters }) => clusters.map((card) => ({ ...card, name })));
  return [...Map.groupBy(cards, ({ person }) => person).values()];
}

function personRow(cards) {
  const names = [...new Set(cards.map(({ name }) => name))];
  return h("li", { "data-key": cards[0].person }, h("div",
    h("h3", h("a", { href: href("person", { person: cards[0].person }) }, names.map((name, n) => [n > 0 && " · ", h("bdi.name", name)]))),
    h("p.muted", h("bdi", label(cards.reduce((a, b) => (b.size > a.size ? b : a)))))));
}

function holder({ name, id, cluster }) {
  const place = href("cluster", { name, cluster, id });
  return h("tr", h("td", h("a.name", { href: place }, h("bdi", name))), h("td.figure", h("a.holder", { href: place }, "Open the person, at this document")));
}

export function nameTable(names, timed = false) {
  const most = Math.max(...names.map(({ documents }) => documents));
  return h("table",
    h("thead", h("tr", h("th", "Name"), h("th.figure", "People"), h("th.figure", "Documents"), h("th.figure.extra", timed ? "Changed" : ""))),
    h("tbody", names.map((each) => h("tr", { "data-key": each.name },
      h("td", nameLink(each.name)),
      h("td.figure", number(each.clusters)),
      h("td.figure", number(each.documents)),
      h("td.figure.extra.muted", timed ? time(each.changed) : bar(each.documents / most))))));
}
