// The inbox: alerts to read and decide, by keyboard or by thumb.

import { decisionButtons, hasUndo, keyOf, settle, unsentCount, unsettled } from "./decide.js";
import { operator } from "./dialog.js";
import { h } from "./dom.js";
import { evidence, field, likelihood } from "./matching.js";
import { action, address, byWhom, empty, excerpt, keyHelp, MATCH, onward, published, time, title } from "./parts.js";
import { changed, href } from "./routes.js";
import { ask, download } from "./source.js";
import { nameOf, record } from "./watches.js";
import { count, number, sentence } from "./words.js";

const ROWS = 25;
const MOST_HELD = 100;
const CHOICES = 8;

/** Each tab with what it asks for, and the counts that it sums. */
const TABS = {
  open: [{ decision: "open" }, "matches", "possible"],
  matches: [{ decision: "open", band: "match" }, "matches"],
  possible: [{ decision: "open", band: "possible" }, "possible"],
  confirmed: [{ decision: "confirmed" }, "confirmed"],
  dismissed: [{ decision: "dismissed" }, "dismissed"],
  all: [{}, "matches", "possible", "confirmed", "dismissed"],
};
const SECTIONS = { matches: "Matches", possible: "Possible", confirmed: "Confirmed", dismissed: "Dismissed" };
let showArrivals = false;

const tabOf = (route) => (Object.hasOwn(TABS, route.tab ?? "") ? route.tab : "open");

export const sumOf = (counts, tab) => TABS[tab].slice(1).reduce((sum, key) => sum + counts[key], 0);

const sectionOf = ({ decision, confidence }) => (decision !== "open" ? decision : confidence >= MATCH ? "matches" : "possible");

/** The first moment of a day in the reader's time zone, or of a day so many later. */
function midnight(day, later = 0) {
  const moment = new Date(`${day}T00:00`);
  return Math.max(0, moment.setDate(moment.getDate() + later)) || "";
}

export const alerts = {
  title: (route, data) => (data?.counts?.matches ? `Alerts (${number(data.counts.matches)})` : "Alerts"),

  async load(route, before) {
    const named = route.customer?.trim() ? await ask("watch-list", { search: route.customer, limit: CHOICES }) : null;
    const chosen = named && (named.rows.length === 1 ? named.rows[0] : named.rows.find(({ watch }) => watch.id === route.customer.trim()));
    if (named && !chosen) return { named };
    const query = { ...TABS[tabOf(route)][0], watch: chosen?.watch.id, since: midnight(route.since), until: midnight(route.until, 1) };
    return { query, ...(await loadAlerts(query, route, before?.query?.watch === query.watch ? before : undefined)) };
  },

  draw(data, route) {
    return h("div.inbox",
      h("div.heading", h("h1", "Alerts"), h("div.choices", decider(), data.query && action("exportAlerts", data.query, "Export CSV"))),
      h("form.filter",
        field("Customer", "customer", { type: "search", value: route.customer, placeholder: "Name or id" }),
        field("Raised from", "since", { type: "date", value: route.since }),
        field("To", "until", { type: "date", value: route.until })),
      data.named ? whichCustomer(data.named, route) : [tabs(data.counts, route), data.rows.length ? alertList(data, route, true) : nothing(data, route)]);
  },
};

const decider = () => operator() && action("introduce", {}, `Deciding as ${operator()}`, { "data-key": "decider", title: "Change the name that your decisions bear" });

function tabs(counts, route) {
  return h("nav.tabs", { "aria-label": "Decisions" }, Object.keys(TABS).map((tab) =>
    h("a", { href: changed(route, { tab: tab !== "open" && tab, after: "" }), "aria-current": tabOf(route) === tab && "page" }, sentence(tab), h("span.count", number(sumOf(counts, tab))))));
}

function whichCustomer({ rows, next }, route) {
  if (!rows.length) return empty("No such customer", "No watch has this id, or a name with these words.");
  return h("div.panel.which", h("h2", "Which customer?"),
    h("ul.entries", rows.map(({ watch, counts }) => h("li",
      h("a.watch", { href: changed(route, { customer: watch.id }) }, nameOf(watch), h("span.muted", ` · ${watch.id}`)), h("span.muted", `${number(sumOf(counts, "open"))} open`)))),
    next && h("p.muted", "There are more. Type more of the name, or ", h("a", { href: href("watches", { search: route.customer }) }, "see them all"), ".") || null);
}

function nothing({ counts, watched }, route) {
  if (!watched) return empty("Nobody is watched", "Alerts come from ", h("a", { href: href("watches") }, "watches"), ". To load a list, run ", h("code", "namedis watch --file LIST"), ".");
  const filtered = route.customer || route.since || route.until;
  return [
    empty(TABS[tabOf(route)][0].decision === "open" && sumOf(counts, "all") ? "Nothing to decide" : "No alerts", filtered ? "None passes these filters." : "New alerts appear here as documents arrive."),
    onward(route, ""),
  ];
}

/**
 * The rows hold still, so that a key or a click never lands on an alert that has just moved in. A decided row keeps
 * its place, rows from the next page follow at the end, and those that would come earlier are only counted.
 */
export async function loadAlerts(query, route, before) {
  const page = await ask("alerts", { ...query, after: route.after, limit: ROWS });
  const fresh = new Map(page.rows.map((row) => [keyOf(row.alert), { ...row, section: sectionOf(row.alert) }]));
  const held = await Promise.all((showArrivals ? [] : before?.rows ?? []).map((row) => updated(row, fresh.get(keyOf(row.alert)))));
  showArrivals = false;
  const known = new Set(held.map(({ alert }) => keyOf(alert)));
  const last = [...fresh.keys()].findLastIndex((key) => known.has(key));
  const order = Object.keys(SECTIONS);
  const follows = (row, place) => place > last && (query.order || order.indexOf(row.section) >= order.indexOf(held.at(-1)?.section));
  const unknown = [...fresh.values()].map((row, place) => ({ row, place })).filter(({ row }) => !known.has(keyOf(row.alert)));
  const following = unknown.filter(({ row, place }) => follows(row, place)).map(({ row }) => row);
  const rows = [...held, ...following].filter((row, place, all) => !row.left || place >= all.length - MOST_HELD);
  rows.forEach(settle);
  return { ...page, rows, arrivals: unknown.length - following.length };
}

/** A row that is no longer on the page is asked for alone: once, and again while a decision on it is under way. */
async function updated(row, fresh) {
  if (fresh) return { ...fresh, section: row.section };
  if (row.left && !unsettled(row.alert)) return row;
  try {
    return { ...(await ask("alert", { watch: row.alert.watch, document: row.alert.document })), section: row.section, left: true };
  } catch (error) {
    if (error.status !== 404) throw error;
    return { ...row, left: true, withdrawn: true };
  }
}

export function showNewAlerts() {
  showArrivals = true;
  scrollTo(0, 0);
  dispatchEvent(new CustomEvent("corrected", { detail: "[data-row]" }));
}

export const exportAlerts = (query) => download("alerts.csv", query);

/** In the inbox the rows stand under headings, and beside their customers. */
export function alertList({ rows, counts, next, arrivals }, route, inInbox) {
  const heading = ({ section }, place) => inInbox && section !== rows[place - 1]?.section && h("h2.section", { "data-key": section }, SECTIONS[section], h("span.count", number(counts[section])));
  const total = sumOf(counts, inInbox ? tabOf(route) : "all");
  return h("div.alerts",
    h("div.tools",
      h("p.muted", keyHelp(["JK", "move"], ["C", "confirm"], ["D", "dismiss"], ["N", "note"], ["O", "open"], ["U", "undo"])),
      hasUndo() && action("undoDecision", {}, "Undo", { "aria-keyshortcuts": "U", "data-anywhere": "" })),
    rows.map((row, place) => [heading(row, place), alertRow(row, inInbox)]),
    onward(route, next, `${number(rows.filter(({ left }) => !left).length)} of ${number(total)}`),
    h("div.arrivals", { role: "status" },
      unsentCount() > 0 && action("retryDecisions", {}, `${count(unsentCount(), "decision")} not sent: try again`, { "data-key": "retry", class: "button primary bad" }),
      arrivals > 0 && action("showNewAlerts", {}, [`Show ${count(arrivals, "new alert")} `, h("kbd", "R")], { "data-key": "new", "aria-keyshortcuts": "R", "data-anywhere": "", class: "button primary" })));
}

function alertRow(row, withRecord) {
  const { alert, watch, copies, history, withdrawn } = row;
  const { name, cluster, document: id, confidence } = alert;
  const decision = unsettled(alert)?.decision ?? alert.decision;
  const band = confidence >= MATCH ? "match" : "possible";
  return h(`article.alert.${band}.${withdrawn ? "withdrawn" : decision}`, { "data-key": keyOf(alert), "data-row": "", tabindex: -1 },
    withRecord && record(watch),
    h("div.story",
      h("header",
        h("h3", h("bdi", title({ title: alert.title, excerpt: alert.mention, url: alert.url }))),
        likelihood(confidence)),
      h("p.source", published(alert) || h("span.muted", "Undated"), address(alert, { "aria-keyshortcuts": "O" })),
      excerpt(alert.passage, name, alert.mention),
      evidence(alert, name, id),
      copies.length > 0 && h("p.copies.muted", `Decided together with ${count(copies.length, "copy", "copies")}: `, copies.map((copy) => address(copy) ?? h("bdi", title(copy)))),
      h("footer",
        withdrawn ? h("span.tag", "Withdrawn: it no longer holds") : decisionButtons(alert),
        history.length > 0 && h("ol.decisions", history.map(pastDecision)),
        h("span.muted.raised", "Raised ", time(Date.parse(alert.raised)), " · ", h("a", { href: href("cluster", { name, cluster, id }) }, "Who this is")))));
}

function pastDecision({ decision, by, note, at }) {
  return h("li", h("b", decision === "open" ? "Left open" : sentence(decision)), byWhom({ by, at }), note && [": ", h("q", h("bdi", note))]);
}
