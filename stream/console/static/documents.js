// A document as a row, with marks for what deserves a look.

import { h } from "./dom.js";
import { checkbox } from "./moves.js";
import { title } from "./parts.js";
import { choosing } from "./routes.js";
import { isDoubtful, percent } from "./words.js";

const firstSeen = new Map();

/** Note how many documents a name had had when this page first showed it. */
export function noteArrivals({ name, last_arrival }) {
  if (!(firstSeen.get(name) <= last_arrival)) firstSeen.set(name, last_arrival);
}

export const isNew = (name, arrival) => arrival > firstSeen.get(name);

export const newTag = (name, arrival) => isNew(name, arrival) && h("span.tag.good", { title: "Arrived since you opened this name" }, "new");

export function documentRow(name, route, page, ...details) {
  const chosen = route.id === page.id || route.other === page.id;
  return h("li", { "data-key": page.id },
    checkbox(page.id, title(page)),
    h("a.document", { href: choosing(route, page.id), "aria-current": chosen && "true" },
      h("bdi.title", title(page)),
      newTag(name, page.arrival),
      isDoubtful(page) && h("span.tag.warn.doubt", { title: "The chance that it is about this person" }, percent(page.confidence)),
      page.copy_of && h("span.tag", { title: "It repeats another document of this name." }, "copy"),
      page.also.length > 0 && h("span.tag.warn", { title: "This page is about several namesakes." }, "several"),
      h("bdi.site", page.site)),
    details);
}
