// Why the chosen document is where it is, or why the two chosen are together or apart.

import { judgeButtons } from "./correct.js";
import { h } from "./dom.js";
import { address, byWhom, chips, gauge, hue, isAccepted, personLink, title, verdict } from "./parts.js";
import { changed } from "./routes.js";
import { ask, live } from "./source.js";
import { count, percent, sentence } from "./words.js";

export async function loadWhy({ name, id, other }) {
  if (!id) return null;
  return ask("why", { name, id, other }).catch((error) => {
    if (error.status !== 404) throw error;
    return { missing: error.message };
  });
}

export function reasons(why, route) {
  if (!why) return null;
  const close = h("a.icon", { href: changed(route, { id: "", other: "", pick: "" }), "aria-label": "Close", title: "Close (Esc)", id: "close" }, "×");
  const heading = why.ids?.length === 2 ? (why.clusters[0] === why.clusters[1] ? "Why together" : "Why apart") : "Why it is here";
  return h("section.panel.why", { "data-key": JSON.stringify([route.id, route.other]), tabindex: -1, "aria-label": heading },
    h("header", h("h2", heading), close),
    why.missing ? h("p.muted", why.missing) : account(why, route));
}

function account(why, route) {
  const pages = new Map(why.documents.map((page) => [page.id, page]));
  const subjects = why.ids.map((id) => subject(why, pages.get(id)));
  if (route.pick) {
    return [subjects, h("p.prompt", "Now choose the other document, on a card or in the picture. ", h("a", { href: changed(route, { pick: "" }) }, "Cancel"))];
  }
  const pair = why.ids.length === 2;
  const judged = pair && why.judgements.find(({ ids }) => ids.every((id) => why.ids.includes(id)));
  const ends = (ids) => partners(why, ids, pages, route);
  return [
    subjects,
    h("p.summary", why.summary),
    pair ? judgeButtons(why.name, why.ids, judged?.verdict) : live && h("a.button", { href: changed(route, { pick: 1 }) }, "Compare with another document"),
    h("ul.reasons",
      why.comparison && comparison(why.comparison),
      why.judgements.map((each) => h("li", h("p.ends", verdict(each.verdict), ends(each.ids)),
        h("p.muted", "Judged", byWhom(each)))),
      why.links.map((link) => h("li", h("p.ends", { title: link.stage === "refit" ? "Decided in a refit" : "Decided on arrival" }, verdict(link.verdict), ends(link.ids)),
        link.verdict !== "linked" && meaning(why, link, pages), gauge(link, isAccepted(link)), chips(link.evidence.slice(0, 6))))),
    h("p.muted.threshold", why.threshold_reason),
    why.sampled && h("p.muted", "The scores of links are the recorded ones. Shared evidence was weighed on a sample of this large name."),
  ];
}

const personOf = ({ people }, page) => people.find(({ id }) => id === page.cluster);

function subject(why, page) {
  const person = personOf(why, page);
  return h(`div.subject.${hue(why.name, page.cluster)}`, h("h3", h("bdi", title(page))), address(page),
    h("p.muted", "Filed under ", personLink(why.name, person), ` · ${count(person.size, "document")}`),
    page.confidence !== null && h("p.muted", `We are ${percent(page.confidence)} sure that it is about this person.`));
}

/** Why a link counts or does not, and to whom it would have led. */
function meaning(why, link, pages) {
  const far = link.ids.map((id) => pages.get(id)).find((page) => !why.clusters.includes(page.cluster));
  return h("p.muted.meaning", link.meaning, far && [" That document is about ", personLink(why.name, personOf(why, far)), "."]);
}

/** Beside one document, a link needs only its far end. It leads to the pair, where there is a server. */
function partners(why, ids, pages, route) {
  const shown = why.ids.length === 1 ? ids.filter((id) => id !== why.ids[0]) : ids;
  const target = (id) => (live && why.ids.length === 1 ? { other: id } : { id, other: "" });
  return h("span", shown.map((id) => h(`a.end.${hue(why.name, pages.get(id).cluster)}`, { href: changed(route, target(id)) }, h("bdi", title(pages.get(id))))));
}

function comparison(now) {
  return h("li", h("p", h("b", "Side by side now")), gauge(now, !now.veto && now.score >= now.threshold),
    now.veto && h("p", h("span.tag.warn", sentence(now.veto))) || null,
    chips(now.evidence) ?? h("p.muted", "They share nothing that counts."));
}
