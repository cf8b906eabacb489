// Answer the API's questions from what a report holds.

import { isDoubtful, plain } from "./words.js";

/** A URL without what differs between its spellings. */
function bare(url) {
  const full = `http://${url.replace(/^(https?:\/\/)?(www\.)?/i, "")}`;
  if (!URL.canParse(full)) return url;
  const { host, pathname, searchParams } = new URL(full);
  const kept = [...searchParams].filter(([key]) => !/^utm_|clid$/i.test(key)).sort();
  return JSON.stringify([host, new URLSearchParams(`path=${pathname.replace(/\/+$/, "")}`).toString(), kept]);
}

export function embedded({ totals, names, shown, persons, joins }) {
  const held = new Map(shown.map((entry) => [entry.name.name, entry]));
  const missing = (message) => ({ status: 404, message });
  const worth = ({ doubt, at_stake }) => doubt * at_stake;
  const ofName = (name) => (name ? [entry(name)] : shown);

  function entry(name) {
    if (held.has(name)) return held.get(name);
    throw missing("A report shows only the largest names. Cluster this one on its own to see it.");
  }

  function links(name, cluster) {
    const { links, why, documents } = entry(name);
    const explained = new Set(why.map(({ ids }) => ids[0]));
    const drawn = documents.filter((page) => explained.has(page.id) && (!cluster || page.cluster === cluster));
    return { ...links, documents: drawn, ...(cluster && { document_count: person(name, cluster).size }) };
  }

  function person(name, id) {
    const found = entry(name).name.clusters.find((each) => each.id === id);
    if (found) return found;
    throw missing("This cluster is not among those in the report.");
  }

  function why(name, id) {
    const found = entry(name).why.find(({ ids }) => ids[0] === id);
    if (found) return { ...found, documents: entry(name).documents, people: entry(name).people };
    throw missing("A report explains only the documents in its picture.");
  }

  const judged = (kind) => ({ name, offset = 0, limit }) =>
    ofName(name).flatMap((each) => each[kind]).sort((a, b) => b.judgement.at - a.judgement.at).slice(offset, offset + limit);

  const questions = {
    status: () => totals,
    names: ({ search = "", order, after = "", offset = 0, limit }) => {
      const words = plain(search).split(/[\s,"]+/);
      const found = names.filter(({ name, romanised }) => name > after && words.every((word) => `${plain(name)} ${romanised}`.includes(word)));
      return (order === "alphabetical" ? found.sort((a, b) => (a.name < b.name ? -1 : 1)) : found).slice(offset, offset + limit);
    },
    name: ({ name, offset = 0, limit }) => {
      const view = entry(name).name;
      return { ...view, offset, clusters: view.clusters.slice(offset, offset + limit) };
    },
    cluster: ({ name, id, offset, limit, document, doubts_offset }) => {
      const found = person(name, id);
      const place = found.documents.findIndex((page) => page.id === document);
      if (place >= 0) offset = place - (place % limit);
      const documents = found.documents.slice(offset, offset + limit);
      return { name, asked: id, offset, person: { ...found, documents }, history: [], doubtful: found.documents.filter(isDoubtful).slice(doubts_offset, doubts_offset + 10) };
    },
    links: ({ name, cluster }) => links(name, cluster),
    why: ({ name, id }) => why(name, id),
    review: ({ name, limit }) =>
      ofName(name).flatMap(({ review }) => review).sort((a, b) => worth(b) - worth(a)).slice(0, limit),
    "review-joins": ({ name, limit }) => joins.filter(({ join }) => !name || join.names.includes(name)).sort((a, b) => worth(b) - worth(a)).slice(0, limit),
    person: ({ id }) => persons.find((each) => each.id === id) ?? Promise.reject(missing("This person is not among those in the report.")),
    "join-judgements": () => [],
    judgements: judged("judgements"),
    "watch-judgements": judged("watch-judgements"),
    holders: ({ url, offset, limit }) =>
      shown.flatMap(({ name: { name, clusters } }) =>
        clusters.flatMap(({ documents }) => documents).filter((page) => bare(page.url) === bare(url)).map((page) => ({ ...page, name }))).slice(offset, offset + limit),
  };
  return async (path, parameters = {}) => questions[path](parameters);
}
