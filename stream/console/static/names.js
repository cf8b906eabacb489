// Every name, in alphabetical order.

import { h } from "./dom.js";
import { nameTable } from "./overview.js";
import { empty, panel } from "./parts.js";
import { href } from "./routes.js";
import { ask, live } from "./source.js";

const ROWS = 100;

export const names = {
  title: () => "Names",
  load: ({ after }) => ask("names", { order: "alphabetical", after, limit: ROWS + 1 }),

  draw(found, { after }) {
    const shown = found.slice(0, ROWS);
    return h("div.narrow", h("h1", "Names"),
      h("div.content",
        shown.length ? panel("From A to Z", null, nameTable(shown, live)) : empty("No names", "Names appear here as their documents arrive."),
        h("nav.pager", { "aria-label": "Pages" },
          after && h("a.button.back", { href: href("names") }, "First"),
          found.length > ROWS && h("a.button.on", { href: href("names", { after: shown.at(-1).name }) }, "Next"))));
  },
};
