// Names that match what is typed, the clusters that hold a URL, or the watch with that id.

import { h } from "./dom.js";
import { nameTable } from "./overview.js";
import { empty, panel } from "./parts.js";
import { href } from "./routes.js";
import { ask, live } from "./source.js";
import { findWatch, watchRow } from "./watches.js";

const LONGEST_NAME = 200;

export const search = {
  title: () => "Search",
  still: true,

  async load({ text = "" }) {
    const wanted = text.trim();
    const [names, holders, watch] = await Promise.all([
      wanted.length > LONGEST_NAME ? [] : ask("names", { search: wanted, limit: 30 }),
      /[:/.]/.test(wanted) ? ask("holders", { url: wanted }) : [],
      live && findWatch(wanted),
    ]);
    return { names, holders, watch };
  },

  draw({ names, holders, watch }, { text = "" }) {
    return [
      h("h1", "Search"),
      holders.length > 0 && panel("This URL is held under", null, h("table", h("tbody", holders.map(holder)))),
      watch && panel("Watch", null, h("ul.entries", watchRow(watch))),
      names.length > 0 && panel("Names", null, nameTable(names)),
      !holders.length && !names.length && !watch && empty("Nothing found", "No name is like ", h("q", h("bdi", text)), ", and no document has that URL."),
    ];
  },
};

function holder({ name, id, cluster }) {
  const place = href("cluster", { name, cluster, id });
  return h("tr", h("td", h("a.name", { href: place }, h("bdi", name))), h("td.figure", h("a.holder", { href: place }, "Open the person, at this document")));
}
