// The queue of the calls that most deserve a judgement.

import { isUnderWay, judgeButtons, pairKey } from "./correct.js";
import { h } from "./dom.js";
import { judgementKey } from "./judgements.js";
import { action, address, byWhom, chips, empty, excerpt, gauge, hue, isAccepted, keyHelp, nameLink, pageFacts, personLink, title, verdict } from "./parts.js";
import { changed, currentRoute, href } from "./routes.js";
import { ask, live } from "./source.js";
import { count, percent } from "./words.js";

const SHOWN = 10;
const skipped = new Set();

export const review = {
  title: () => "Review",
  load: (route, before) => loadCalls("", before),
  draw: (data, route) => h("div.narrow", h("h1", "Review"), queue(data, route)),
};

/** Passing over a call sends nothing. It stays out of this page's queue until a reload. */
export const skip = ({ name, ids }) => skipped.add(pairKey(name, ids));

/** The calls on the screen have been seen, judged or not. */
export function nextCalls({ keys }) {
  keys.forEach((key) => skipped.add(key));
  location.assign(changed(currentRoute(), { batch: (Number(currentRoute().batch) || 0) + 1 }));
}

const isSkipped = ({ name, link }) => skipped.has(pairKey(name, link.ids));

/** The calls hold still, so that a click never lands on a pair that has just moved in. Their judgements are live. */
export async function loadCalls(name, before) {
  const fresh = async () => (await ask("review", { name, limit: Math.min(200, SHOWN + 1 + skipped.size) })).filter((each) => !isSkipped(each));
  const [calls, latest] = await Promise.all([before?.calls.length ? before.calls : fresh(), ask("judgements", { name, limit: 50 })]);
  return { calls, judged: new Map(latest.map((row) => [judgementKey(row), row.judgement])) };
}

export function queue({ calls: found, judged }, route) {
  const calls = found.slice(0, SHOWN);
  if (!calls.length) return empty("Nothing to review", skipped.size ? "To see the calls that you passed over, reload the page." : "Doubtful decisions are listed here.");
  const keys = calls.map(({ name, link }) => pairKey(name, link.ids));
  return h("div.queue",
    h("p.muted", "Doubtful decisions, first those where a judgement would change most.",
      keyHelp(["JK", "move"], ["S", "same"], ["D", "different"], ["U", "skip"])),
    calls.map((each) => call(each, judged.get(pairKey(each.name, each.link.ids)), !route.name)),
    h("nav.pager", h("span.muted", found.length > SHOWN ? `${SHOWN} calls, and more` : count(calls.length, "call")), action("nextCalls", { keys }, "Load the next calls")));
}

function call(each, judgement, named) {
  const { name, link, documents, people } = each;
  const together = documents[0].cluster === documents[1].cluster;
  const why = href("name", { name, id: link.ids[0], other: live && link.ids[1] });
  const state = isUnderWay(name, link.ids) ? "Sending…" : judgement ? [verdict(judgement.verdict), byWhom(judgement)] : isSkipped(each) && "Skipped";
  return h(`article.call.${state ? "done" : ""}`, { "data-key": pairKey(name, link.ids), "data-row": "", tabindex: -1 },
    h("header", h("h2", named && [nameLink(name), ": "], together ? "taken for one person" : "taken for two people"), h("span.state", state || h("span.muted", `${percent(each.doubt)} doubt · ${count(each.at_stake, "document")} at stake`)), h("a", { href: why }, "Why")),
    h("div.sides", documents.map((page, n) => side(name, page, people[n]))),
    h("footer", h("div", !isAccepted(link) && h("p.muted", link.meaning), gauge(link, isAccepted(link)), chips(link.evidence.slice(0, 8))),
      judgeButtons(name, link.ids, judgement?.verdict, { more: action("skip", { name, ids: link.ids }, "Skip", { "aria-keyshortcuts": "U" }) })));
}

function side(name, page, person) {
  return h(`div.subject.${hue(name, page.cluster)}`,
    h("h3", h("bdi", title(page))),
    address(page),
    excerpt(page.excerpt, name),
    pageFacts(name, page),
    h("p.muted", "Filed under ", personLink(name, person), ` · ${count(person.size, "document")}`));
}
