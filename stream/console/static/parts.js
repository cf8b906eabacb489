// Small pieces that several screens show.

import { h, svg } from "./dom.js";
import { changed, href } from "./routes.js";
import { ago, number, percent, plain, score, sentence } from "./words.js";

const HUES = 8;
const hues = new Map();

/** A cluster keeps its colour for as long as the page is open, however the clusters are reordered. */
export function hue(name, cluster) {
  if (!hues.has(name)) hues.set(name, new Map());
  const known = hues.get(name);
  if (!known.has(cluster)) known.set(cluster, known.size % HUES);
  return `hue-${known.get(cluster)}`;
}

export const title = (page) => page.title || page.excerpt || page.id;

export const nameLink = (name) => h("a.name", { href: href("name", { name }) }, h("bdi", name));

export const label = (person) => person.profile.label || person.id;

export const personLink = (name, person) => h("a", { href: href("cluster", { name, cluster: person.id }) }, h("bdi", label(person)));

export const clusterLink = (name, id) => h("a", { href: href("cluster", { name, cluster: id }) }, h("code", id));

/** Only http and https become links: any other scheme could run code or open a program. */
export function address({ url }) {
  if (!/^https?:\/\//i.test(url)) return url ? h("bdi.address", url) : null;
  return h("a.address", { href: url, target: "_blank", rel: "noopener noreferrer" }, h("bdi", url.replace(/^https?:\/\//i, "")));
}

export function chips(words, selector = "") {
  return words.length ? h(`ul.chips.${selector}`, words.map((word) => h("li", { dir: "auto" }, word))) : null;
}

/** A passage of a page, with the words of the name picked out. */
export function excerpt(text, name) {
  const wanted = new Set(name.split(" "));
  return h("p.excerpt", { dir: "auto" }, text.split(/([\p{L}\p{M}]+)/u).map((part) => (wanted.has(plain(part)) ? h("b", part) : part)));
}

/** A message of the service, with its `commands` set as code. */
export const prose = (text) => text.split("`").map((part, n) => (n % 2 ? h("code", part) : part));

export function time(milliseconds) {
  return h("time", { title: new Date(milliseconds).toLocaleString() }, ago(milliseconds));
}

export const published = (page) => page.published && h("time.muted", { datetime: page.published }, page.published.slice(0, 10));

export function bar(share) {
  return svg("svg.share", { "aria-hidden": true }, svg("rect", { width: `${Math.max(1, 100 * share).toFixed(1)}%`, height: "100%", rx: 3 }));
}

/** A score as a bar, with the threshold as a tick in the middle. */
export function gauge({ score: value, threshold }, accepted) {
  const reach = value === null || threshold === null ? Number(accepted) : 0.5 + (value - threshold) / (2 * Math.abs(threshold) || 2);
  const meter = bar(Math.min(1, reach));
  meter.append(svg("line", { x1: "50%", x2: "50%", y1: -3, y2: 9 }));
  return h(`p.gauge.${accepted ? "yes" : "no"}`, meter, h("span", h("b", score(value)), ` against a threshold of ${score(threshold)}`));
}

const ACCEPTED = new Set(["linked", "copy", "identifier", "same"]);
const VERDICTS = new Map(Object.entries({
  identifier: "Same identifier", weak: "Too weak", also: "Also about", fact: "Facts differ", same: "Same person", different: "Different people",
}));

export const isAccepted = (link) => ACCEPTED.has(link.verdict);

export function verdict(word) {
  return h(`span.tag.${ACCEPTED.has(word) ? "good" : word === "weak" ? "" : "warn"}`, VERDICTS.get(word) ?? sentence(word));
}

export const isDoubtful = ({ confidence }) => confidence !== null && confidence < 0.7;

/** How far a person's documents can be trusted to be about one person. */
export function sureness({ confidence, doubtful }) {
  return confidence !== null && h("span.sureness", { title: "The mean chance that one of these documents is about the same person as most of the others" },
    `${percent(confidence)} sure`, doubtful > 0 && [" ", h("span.tag.warn", `${number(doubtful)} doubtful`)]);
}

export const byWhom = ({ by, at }) => h("span.muted", by && [" by ", h("bdi", by)], at > 0 && [", ", time(at)]);

/** A button that runs one of the functions in actions.js with an argument. */
export function action(name, given, text, attributes = {}) {
  return h("button.button", { "data-action": name, "data-given": JSON.stringify(given), "data-key": text, ...attributes }, text);
}

export function panel(heading, aside, ...content) {
  return h("section.panel", { "data-key": heading }, h("header", h("h2", heading), aside), content);
}

export function pager(route, offset, size, shown, total) {
  if (!offset && shown >= total) return null;
  return h("nav.pager", { "aria-label": "Pages" },
    offset > 0 && h("a.button.back", { href: changed(route, { offset: Math.max(0, offset - size) }) }, "Previous"),
    h("span.muted", shown ? `${number(offset + 1)}–${number(offset + shown)} of ${number(total)}` : "Nothing this far"),
    shown === size && offset + shown < total && h("a.button.on", { href: changed(route, { offset: offset + size }) }, "Next"));
}

export const empty = (heading, ...text) => h("div.empty", h("h2", heading), h("p", text));
