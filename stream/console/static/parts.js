// Small pieces that several screens show.

import { h, svg } from "./dom.js";
import { changed, href, offsetOf } from "./routes.js";
import { live } from "./source.js";
import { ago, count, country, number, percent, plain, score, sentence } from "./words.js";

export const MATCH = 0.5;
const WORD = /([\p{L}\p{M}]+)/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Katakana}\p{sc=Thai}ー]{2,}/gu;
const HUES = 8;
const hues = new Map();

/** A cluster keeps its colour for as long as the page is open, however the clusters are reordered. */
export function hue(name, cluster) {
  if (!hues.has(name)) hues.set(name, new Map());
  const known = hues.get(name);
  if (!known.has(cluster)) known.set(cluster, known.size % HUES);
  return `hue-${known.get(cluster)}`;
}

export const title = (page) => page.title || page.excerpt || page.url || "Untitled document";

export const nameLink = (name) => h("a.name", { href: href("name", { name }) }, h("bdi", name));

export const label = (person) => person.profile.label || person.id;

export const personLink = (name, person) => h("a", { href: href("cluster", { name, cluster: person.id }) }, h("bdi", label(person)));

export const watchLink = (id) => (live ? h("a", { href: href("watch", { watch: id }) }, h("bdi", id)) : h("bdi", id));

export const clusterLink = (name, id) => h("a", { href: href("cluster", { name, cluster: id }) }, h("code", id));

/** Only http and https become links: any other scheme could run code or open a program. */
export function address({ url }, attributes) {
  if (!/^https?:\/\//i.test(url)) return url ? h("bdi.address", url) : null;
  return h("a.address", { href: url, target: "_blank", rel: "noopener noreferrer", ...attributes }, h("bdi", url.replace(/^https?:\/\//i, "")));
}

export function chips(words, selector = "") {
  return words.length ? h(`ul.chips.${selector}`, words.map((word) => h("li", { dir: "auto" }, word))) : null;
}

/** A passage of a page, with the words of a name picked out, in any of these spellings. */
export function excerpt(text, ...names) {
  const wanted = new Set(names.flatMap((name) => plain(name).match(WORD) ?? []));
  const unspaced = names.flatMap((name) => name.match(UNSPACED) ?? []);
  const pieces = unspaced.length ? text.split(new RegExp(`(${unspaced.join("|")})`)) : [text];
  const parts = pieces.flatMap((piece) => piece.split(WORD));
  return h("p.excerpt", { dir: "auto" }, parts.map((part) => (wanted.has(plain(part)) ? h("b", part) : part)));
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

/** How far a person's documents can be trusted to be about one person. */
export function sureness({ confidence, doubtful }) {
  return confidence !== null && h("span.sureness", { title: "The mean chance that one of these documents is about the same person as most of the others" },
    `${percent(confidence)} sure`, doubtful > 0 && [" ", h("span.tag.warn", `${number(doubtful)} doubtful`)]);
}

export const byWhom = ({ by, at }) => h("span.muted", by && [" by ", h("bdi", by)], at > 0 && [", ", time(at)]);

/** A button that runs one of the functions in main.js with an argument. */
export function action(name, given, text, attributes = {}) {
  return h("button.button", { type: "button", "data-action": name, "data-given": JSON.stringify(given), "data-key": text, ...attributes }, text);
}

/** The keys of a screen, from pairs of letters and what they do. */
export const keyHelp = (...pairs) => live && h("span.keys", pairs.map(([letters, what]) => h("span", [...letters].map((letter) => [h("kbd", letter), " "]), what)));

export function panel(heading, aside, ...content) {
  return h("section.panel", { "data-key": heading }, h("header", h("h2", heading), aside), content);
}

/** A link that leads nowhere stays in its place, and so keeps the focus. */
function turn(text, target) {
  return h("a.button", { "data-key": text, href: target || null, role: "link", tabindex: target ? 0 : -1, "aria-disabled": !target && "true" }, text);
}

/** For a list that is paged by the parameter `key`. Without `total`, ask for one row more than `size`, and say how many were `found`. */
export function pager(route, { key = "offset", size, found, total }) {
  const [offset, shown] = [offsetOf(route, key), Math.min(found, size)];
  const more = total === undefined ? found > size : shown === size && offset + shown < total;
  if (!offset && !more) return null;
  const of = total !== undefined ? ` of ${number(total)}` : more ? ", and more" : ` of ${number(offset + shown)}`;
  return h("nav.pager", { "aria-label": "Pages", "data-key": `pager ${key}` },
    turn("Previous", offset > 0 && changed(route, { [key]: Math.max(0, offset - size) })),
    h("span.muted", shown ? `${number(offset + 1)}–${number(offset + shown)}${of}` : "Nothing this far"),
    turn("Next", more && changed(route, { [key]: offset + size })));
}

/** For a list that goes on from a place: `next` is where, if there is more. */
export function onward(route, next, extent) {
  return (route.after || next) && h("nav.pager", { "aria-label": "Pages" },
    turn("First", route.after && changed(route, { after: "" })), extent && h("span.muted", extent), turn("Next", next && changed(route, { after: next }))) || null;
}

export const empty = (heading, ...text) => h("div.empty", h("h2", heading), h("p", text));

const KINDS = { occupation: "Occupation", affiliation: "Affiliation", place: "Place", born: "Born", died: "Died", country: "Country", associate: "Named with", topic: "Topic", name: "Written as", identifier: "Identifier" };

/** A form of the name is worth a line only if it adds something. */
function table(name, facts, show) {
  const told = (kind) => (facts[kind] ?? []).filter((fact) => plain(fact.value ?? fact) !== name);
  const rows = Object.entries(KINDS).filter(([kind]) => told(kind).length);
  return rows.length > 0 && h("dl.known", rows.map(([kind, heading]) => [h("dt", heading), h("dd", show(told(kind), kind === "country" ? country : String))]));
}

/** Each value leads to a document that says so, at the address that `source` gives. */
export function factTable(name, facts, source, most) {
  const value = (worded) => (fact) =>
    h("a", { href: source(fact), title: `Stated in ${count(fact.documents, "document")}. Open one.` },
      h("bdi", worded(fact.value)), fact.documents > 1 && h("span.count", `×${fact.documents}`));
  return table(name, facts, (values, worded) => values.slice(0, most).map(value(worded)));
}

/** A card has room only for the chief ones. */
export function personFacts(name, { id, profile }, brief = false) {
  const facts = brief ? { ...profile.facts, name: [], identifier: [], associate: [], topic: [], country: [] } : profile.facts;
  return factTable(name, facts, (fact) => href("cluster", { name, cluster: id, id: fact.source }), brief ? 2 : undefined);
}

export const wholePerson = ({ person, joined }) => h("a.whole", { href: href("person", { person }) }, joined ? "Also under other names" : "Timeline");

export function watchTags({ watches }) {
  const tag = ({ id, confidence }) => h(`${live ? "a" : "span"}.tag.${confidence >= MATCH ? "good" : ""}`, { href: live && href("watch", { watch: id }) }, "Watch ", h("bdi", id), ` · ${percent(confidence)}`);
  return watches.length > 0 && h("p.chips.watched", watches.map(tag));
}

export const pageFacts = (name, page) => table(name, page.facts, (values, worded) => values.map((value) => h("bdi", worded(value))));
