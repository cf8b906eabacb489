// Answer the API's questions from what a report holds.

import { isDoubtful } from "./parts.js";
import { plain } from "./words.js";

/** A URL without what differs between its spellings. */
function bare(url) {
  const full = `http://${url.replace(/^(https?:\/\/)?(www\.)?/i, "")}`;
  if (!URL.canParse(full)) return url;
  const { host, pathname, search } = new URL(full);
  return host + pathname.replace(/\/+$/, "") + search;
}

export function embedded({ totals, names, shown }) {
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

  const questions = {
    status: () => totals,
    names: ({ search = "", order, after = "", limit }) => {
      const words = plain(search).split(/[\s,"]+/);
      const found = names.filter(({ name }) => name > after && words.every((word) => plain(name).includes(word)));
      return (order === "alphabetical" ? found.sort((a, b) => (a.name < b.name ? -1 : 1)) : found).slice(0, limit);
    },
    name: ({ name, offset = 0, limit }) => {
      const view = entry(name).name;
      return { ...view, offset, clusters: view.clusters.slice(offset, offset + limit) };
    },
    cluster: ({ name, id, offset, limit, document }) => {
      const found = person(name, id);
      const place = found.documents.findIndex((page) => page.id === document);
      if (place >= 0) offset = place - (place % limit);
      const documents = found.documents.slice(offset, offset + limit);
      return { name, asked: id, offset, person: { ...found, documents }, history: [], doubtful: found.documents.filter(isDoubtful) };
    },
    links: ({ name, cluster }) => links(name, cluster),
    why: ({ name, id }) => why(name, id),
    review: ({ name }) =>
      ofName(name).flatMap(({ review }) => review).sort((a, b) => worth(b) - worth(a)).slice(0, 20),
    judgements: ({ name }) => ofName(name).flatMap(({ judgements }) => judgements),
    holders: ({ url }) =>
      shown.flatMap(({ name: { name, clusters } }) =>
        clusters.flatMap(({ documents }) => documents).filter((page) => bare(page.url) === bare(url)).map((page) => ({ ...page, name }))),
  };
  return async (path, parameters = {}) => questions[path](parameters);
}
