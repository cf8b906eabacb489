// The picture of the links between a name's documents.

import { isNew } from "./documents.js";
import { h, svg } from "./dom.js";
import { layout } from "./layout.js";
import { hue, isAccepted, panel, title } from "./parts.js";
import { choosing } from "./routes.js";
import { count, number } from "./words.js";

const KINDS = { linked: "Link", weak: "Near miss", also: "Also about", barred: "Kept apart", same: "Judged same" };
const SMALLEST_WIDTH = 280;
const MOST_MISSES = 12;
let last = {};

/** `places` gives the number on each cluster's card. */
export function picture(graph, route, places) {
  const ties = tiesOf(graph);
  const subject = JSON.stringify([graph.name, route.cluster]);
  if (last.graph !== graph) {
    const earlier = last.subject === subject ? last.layout : undefined;
    last = { graph, subject, layout: layout(graph.documents, ties.filter(joins).map(({ ids }) => ids), earlier) };
  }
  const { discs, points } = last.layout;
  const chosen = [route.id, route.other].filter((id) => points.has(id));
  const box = frame(discs);
  // The numbers of the larger discs keep their size, however far the picture is shrunk.
  const zoom = Math.max(1, box[2] / 420, box[3] / 300);
  const numbered = discs.filter(({ cluster, radius }) => places.has(cluster) && radius > 11 * zoom);
  const drawn = uncluttered(ties, chosen);
  const shown = graph.documents.length;
  const extent = shown < graph.document_count ? `${number(shown)} of ${count(graph.document_count, "document")}` : "";
  return panel("Links", h("span.muted", extent || (route.id ? "" : "Choose a document to see why")),
    shown > 0 && svg(`svg.graph.${chosen.length ? "focused" : ""}`, { viewBox: box.join(" "), role: "group", "aria-label": "Documents and their links. Arrow keys move between documents." },
      svg("g.discs", discs.map((each) => disc(graph.name, each))),
      svg("g.ties", drawn.map((tie) => line(graph, tie, points, chosen))),
      svg("g.plates", { "aria-hidden": true }, numbered.map((each) => plate(graph.name, each, places.get(each.cluster), zoom))),
      svg("g.nodes", graph.documents.map((page, n) => node(graph.name, page, points.get(page.id), route, chosen.length ? page.id === chosen[0] : n === 0)))),
    h("ul.legend", Object.entries(KINDS).filter(([kind]) => drawn.some((tie) => tie.kind === kind)).map(([kind, label]) =>
      h("li", svg("svg", { "aria-hidden": true }, svg(`line.tie.${kind}`, { x1: 0, x2: 22, y1: 4, y2: 4 })), label))));
}

const joins = ({ kind }) => kind === "linked" || kind === "same";

const missed = ({ kind, score }) => kind === "weak" || (kind === "barred" && score !== undefined);

const kindOf = (tie) => (Object.hasOwn(KINDS, tie.verdict) ? tie.verdict : isAccepted(tie) ? "linked" : "barred");

function tiesOf({ documents, links, judgements }) {
  const clusters = new Map(documents.map(({ id, cluster }) => [id, cluster]));
  return [...links, ...judgements]
    .map((tie) => ({ ids: tie.ids, score: tie.score, kind: kindOf(tie), sides: tie.ids.map((id) => clusters.get(id)) }))
    // A miss within a cluster changed nothing, and would only clutter it.
    .filter((tie) => tie.sides.every(Boolean) && (joins(tie) || tie.sides[0] !== tie.sides[1]));
}

/** Of the links that were not accepted, only the best between any two clusters, and those of the chosen documents. */
function uncluttered(ties, chosen) {
  const best = new Map();
  for (const tie of ties.filter(missed).sort((a, b) => b.score - a.score)) {
    const sides = [...tie.sides].sort().join();
    if (!best.has(sides) && best.size < MOST_MISSES) best.set(sides, tie);
  }
  const kept = new Set(best.values());
  return ties.filter((tie) => !missed(tie) || kept.has(tie) || touches(tie, chosen));
}

/** With two documents chosen, only what lies between them. */
const touches = ({ ids }, chosen) => chosen.length > 0 && chosen.every((id) => ids.includes(id));

function frame(discs) {
  const span = (axis, least) => {
    const low = Math.min(...discs.map((each) => each[axis] - each.radius)) - 10;
    const high = Math.max(...discs.map((each) => each[axis] + each.radius)) + 10;
    const length = Math.max(high - low, least);
    return [(low + high - length) / 2, length];
  };
  const [[left, width], [top, height]] = [span("x", SMALLEST_WIDTH), span("y", 0)];
  return [left, top, width, height].map(Math.round);
}

const at = (value) => value.toFixed(1);

function disc(name, { cluster, x, y, radius }) {
  return svg(`circle.disc.${hue(name, cluster)}`, { cx: at(x), cy: at(y), r: at(radius) });
}

function plate(name, { cluster, x, y, radius }, place, zoom) {
  const transform = `translate(${at(x - radius * 0.75)} ${at(y - radius * 0.75)}) scale(${at(zoom)})`;
  return svg(`g.${hue(name, cluster)}`, { transform }, svg("circle.plate", { r: 8 }), svg("text", place));
}

function line({ name }, { ids, kind, sides }, points, chosen) {
  const [from, to] = ids.map((id) => points.get(id));
  const classes = [kind, kind === "linked" && hue(name, sides[0]), touches({ ids }, chosen) && "near"];
  return svg(`line.tie.${classes.filter(Boolean).join(".")}`, { x1: at(from.x), y1: at(from.y), x2: at(to.x), y2: at(to.y) });
}

function node(name, page, { x, y }, route, entry) {
  const current = (route.id === page.id || route.other === page.id) && "true";
  return svg(`a.node.${hue(name, page.cluster)}.${isNew(name, page.arrival) ? "new" : ""}`,
    { href: choosing(route, page.id), tabindex: entry ? 0 : -1, "aria-current": current, "data-key": page.id },
    svg("title", title(page)),
    svg("circle.target", { cx: at(x), cy: at(y), r: 12 }),
    svg("circle.dot", { cx: at(x), cy: at(y), r: 6 }));
}

/** The picture is one stop for Tab; the arrows move within it. */
export function graphKeys(event) {
  const here = event.target.closest(".node");
  const way = { ArrowRight: "next", ArrowDown: "next", ArrowLeft: "previous", ArrowUp: "previous" }[event.key];
  if (!here || !way) return;
  event.preventDefault();
  here[`${way}ElementSibling`]?.focus();
}
