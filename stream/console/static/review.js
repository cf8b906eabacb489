// The queue of the calls that most deserve a judgement.

import { isUnderWay, joinButtons, joinKey, judgeButtons, pairKey } from "./correct.js";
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

const keyOf = ({ name, link, join }) => (join ? joinKey(join) : pairKey(name, link.ids));

/** Passing over a call sends nothing. It stays out of this page's queue until a reload. */
export const skip = ({ key }) => skipped.add(key);

/** The calls on the screen have been seen, judged or not. */
export function nextCalls({ keys }) {
  keys.forEach((key) => skipped.add(key));
  location.assign(changed(currentRoute(), { batch: (Number(currentRoute().batch) || 0) + 1 }));
}

async function freshCalls(name) {
  const limit = Math.min(200, SHOWN + 1 + skipped.size);
  const found = await Promise.all([ask("review", { name, limit }), ask("review-joins", { name, limit })]);
  return found.flat().filter((each) => !skipped.has(keyOf(each))).sort((a, b) => b.doubt * b.at_stake - a.doubt * a.at_stake);
}

/** The calls hold still, so that a click never lands on a pair that has just moved in. Their judgements are live. */
export async function loadCalls(name, before) {
  const calls = before?.calls.length ? before.calls : await freshCalls(name);
  const [pairs, joins] = await Promise.all([ask("judgements", { name, limit: 50 }), calls.some(({ join }) => join) ? ask("join-judgements", { name, limit: 25 }) : []]);
  return { calls, judged: new Map([...pairs.map((row) => [judgementKey(row), row.judgement]), ...joins.map(({ judgement }) => [joinKey(judgement), judgement])]) };
}

export function queue({ calls: found, judged }, route) {
  const calls = found.slice(0, SHOWN);
  if (!calls.length) return empty("Nothing to review", skipped.size ? "To see the calls that you passed over, reload the page." : "Doubtful decisions are listed here.");
  return h("div.queue",
    h("p.muted", "Doubtful decisions, first those where a judgement would change most.",
      keyHelp(["JK", "move"], ["S", "same"], ["D", "different"], ["U", "skip"])),
    calls.map((each) => call(each, judged.get(keyOf(each)), !route.name)),
    h("nav.pager", h("span.muted", found.length > SHOWN ? `${SHOWN} calls, and more` : count(calls.length, "call")), action("nextCalls", { keys: calls.map(keyOf) }, "Load the next calls")));
}

/** A call is on a link within a name, or on a join between two names. */
function call(each, judgement, named) {
  const { name, link, join, documents, people } = each;
  const [key, names] = [keyOf(each), join?.names ?? [name, name]];
  const together = join?.joined ?? documents[0].cluster === documents[1].cluster;
  const subject = join ? [nameLink(names[0]), " and ", nameLink(names[1]), ": "] : named && [nameLink(name), ": "];
  const state = link && isUnderWay(name, link.ids) ? "Sending…" : judgement ? [verdict(judgement.verdict), byWhom(judgement)] : skipped.has(key) && "Skipped";
  const options = { more: action("skip", { key }, "Skip", { "aria-keyshortcuts": "U" }) };
  return h(`article.call.${state ? "done" : ""}`, { "data-key": key, "data-row": "", tabindex: -1 },
    h("header",
      h("h2", subject, together ? "taken for one person" : "taken for two people"),
      h("span.state", state || h("span.muted", `${percent(each.doubt)} doubt · ${count(each.at_stake, "document")} at stake`)),
      link && h("a", { href: href("name", { name, id: link.ids[0], other: live && link.ids[1] }) }, "Why")),
    h("div.sides", documents.map((page, n) => side(names[n], page, people[n]))),
    join
      ? h("footer", h("div", join.evidence.map((text) => h("p.muted", h("bdi", text)))), joinButtons(join, judgement?.verdict, options))
      : h("footer", h("div", !isAccepted(link) && h("p.muted", link.meaning), gauge(link, isAccepted(link)), chips(link.evidence.slice(0, 8))), judgeButtons(name, link.ids, judgement?.verdict, options)));
}

function side(name, page, person) {
  return h(`div.subject.${hue(name, page.cluster)}`,
    h("h3", h("bdi", title(page))),
    address(page),
    excerpt(page.excerpt, name),
    pageFacts(name, page),
    h("p.muted", "Filed under ", personLink(name, person), ` · ${count(person.size, "document")}`));
}
