// The messages that were rejected, by reason.

import { h } from "./dom.js";
import { empty, panel, prose, time } from "./parts.js";
import { ask } from "./source.js";
import { count, number } from "./words.js";

export const rejected = {
  title: () => "Rejected messages",
  still: true,
  load: () => ask("rejected"),

  draw({ counts, rejections }) {
    const reason = ([code, total]) => {
      const rows = rejections.filter((each) => each.reason === code);
      const extent = count(total, "message") + (total > rows.length ? `, the last ${number(rows.length)} shown` : "");
      return panel(code, h("span.muted", extent), h("ul.entries", rows.map(row)));
    };
    return h("div.narrow", h("h1", "Rejected messages"),
      h("p.muted", prose("The latest that Kafka holds. Once the cause is mended, `namedis rejected --resend` sends them again.")),
      h("div.content", rejections.length ? Object.entries(counts).map(reason) : empty("No rejections", "Every recent message was accepted.")));
  },
};

function row({ at, partition, offset, detail, payload }) {
  return h("li", h("div", h("p", h("bdi", detail)), h("p.muted", time(at), ` · partition ${partition}, offset ${offset}`), h("code.payload", h("bdi", payload))));
}
