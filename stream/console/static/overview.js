// The deployment: its health, totals, largest and latest names, and the messages that it rejected.

import { h } from "./dom.js";
import { nameTable } from "./names.js";
import { empty, pager, panel, prose, time } from "./parts.js";
import { changed, href, offsetOf } from "./routes.js";
import { ask, live } from "./source.js";
import { bytes, count, number } from "./words.js";

const REJECTIONS = 10;

export const overview = {
  title: () => "Overview",

  async load() {
    // Health is worth showing even when the names cannot be read.
    const names = (order) => ask("names", { order, limit: live ? 10 : 5000 }).catch(() => []);
    const [status, largest, latest] = await Promise.all([ask("status"), names("largest"), live ? names("latest") : []]);
    return { status, largest, latest };
  },

  draw({ status, largest, latest }, route, outdated) {
    if (!live) return [h("h1", "Who was found"), h("dl.tiles", totals(status)), panel("Names", null, nameTable(largest))];
    return [
      h("div.heading", h("h1", "Overview"), health(status, outdated)),
      h("p.facts", h("span", "Prefix ", h("code", status.prefix)), status.method && h("span", "Method ", h("code", status.method))),
      h("ul.notices", status.problems.map((text) => h("li.bad", prose(text))), status.warnings.map((text) => h("li.warn", prose(text)))),
      status.totals && h("dl.tiles", totals(status.totals), status.watches > 0 && status.alerts && tile(h("a", { href: href("alerts") }, "Open alerts"), status.alerts.open), status.lag && tile("Messages waiting", status.lag.read + status.lag.assign + status.lag.publish)),
      largest.length > 0
        ? h("div.columns.names", panel("Largest names", h("a", { href: href("names") }, "All names"), nameTable(largest)), panel("Latest names", null, nameTable(latest, true)))
        : status.totals && empty("No names yet", "Send some documents with ", h("code", "namedis produce FILE"), ". They appear here as they arrive."),
      status.totals && h("div.columns.three", flow(status), workers(status), storage(status)),
    ];
  },
};

function health({ healthy }, outdated) {
  const [tone, word] = outdated ? ["warn", "Unknown"] : healthy ? ["good", "Healthy"] : ["bad", "Unhealthy"];
  return h(`span.tag.big.${tone}`, word);
}

const tile = (label, value) => h("div", h("dt", label), h("dd", number(value)));

function totals({ names, clusters, documents }) {
  return [tile("Names", names), tile("People", clusters), tile("Documents", documents)];
}

function rows(...pairs) {
  return h("dl.rows", pairs.filter(Boolean).map(([label, value]) => h("div", h("dt", label), h("dd", value))));
}

function flow({ lag, totals: { due, rejections } }) {
  const rejected = Object.entries(rejections);
  return panel("Flow", null, rows(
    lag && ["Waiting to be read", number(lag.read)],
    lag && ["Waiting to be assigned", number(lag.assign)],
    lag && ["Waiting to be published", number(lag.publish)],
    ["Names due for a refit", number(due)],
    [h("a", { href: href("rejected") }, "Rejected"), number(rejected.reduce((sum, [, n]) => sum + n, 0))],
    ...rejected.map(([reason, n]) => [h("code", reason), number(n)])));
}

function workers({ workers }) {
  const work = (each) => each.problem || (each.role === "worker" ? count(each.partitions.length, "partition") : each.role);
  return panel("Workers", null, workers.length ? rows(...workers.map((each) => [h("code", each.id), work(each)])) : h("p.muted", "None is running."));
}

function storage({ model, last_refit, redis }) {
  const limit = redis?.memory_limit ? ` of ${bytes(redis.memory_limit)}` : "";
  return panel("Model and store", null, rows(
    ["Words last counted", model?.published ? time(model.published) : "not yet"],
    ["Last refit", last_refit ? time(last_refit) : "never"],
    redis && ["Redis memory", bytes(redis.memory) + limit]));
}

export const rejected = {
  title: () => "Rejected messages",

  /** Reading the topic is costly, so it is read again only when the counts change or an outbox has been delivered. */
  async load(route, before) {
    const { totals } = await ask("status");
    const mark = JSON.stringify([totals?.rejections, totals?.outbox]);
    return before?.mark === mark && totals ? before : { mark, ...(await ask("rejected", { limit: REJECTIONS, offset: offsetOf(route) })) };
  },

  draw({ counts, rejections }, route) {
    const reason = ([code, total]) => {
      const rows = rejections.filter((each) => each.reason === code);
      const extent = route.reason || total <= rows.length ? h("span.muted", count(total, "message"))
        : h("a", { href: changed(route, { reason: code }) }, `${number(rows.length)} of ${number(total)}: see all`);
      return [panel(code, extent, h("ul.entries", rows.map(rejection))), route.reason && pager(route, { size: REJECTIONS, found: rows.length, total })];
    };
    return h("div.narrow", h("h1", "Rejected messages"),
      h("p.muted", prose("The latest that Kafka holds. Once the cause is mended, `namedis rejected --resend` sends them again.")),
      h("div.content", rejections.length ? Object.entries(counts).filter(([code]) => code === (route.reason ?? code)).map(reason) : empty("No rejections", "Every recent message was accepted.")));
  },
};

function rejection({ at, partition, offset, detail, payload }) {
  return h("li", h("div", h("p", h("bdi", detail)), h("p.muted", time(at), ` · partition ${partition}, offset ${offset}`), h("code.payload", h("bdi", payload))));
}
