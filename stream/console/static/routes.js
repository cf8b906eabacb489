// The address holds all that is shown, so every view can be bookmarked: #/screen?key=value.

export function href(screen, parameters = {}) {
  return `#/${screen}${query(parameters)}`;
}

export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export function currentRoute() {
  const [, screen, parameters] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { ...Object.fromEntries(new URLSearchParams(parameters)), screen };
}

export const offsetOf = (route, key = "offset") => Math.max(0, parseInt(route[key]) || 0);

/** The same view with some parameters changed. */
export function changed({ screen, ...parameters }, changes) {
  return href(screen, { ...parameters, ...changes });
}

/** Where choosing a document leads: to its reasons or, while a partner is sought, to the pair's. */
export function choosing(route, id) {
  const pair = route.pick && route.id !== id;
  return changed(route, pair ? { other: id, pick: "" } : { id, other: "", pick: "" });
}

// Each entry of the browser's history keeps its scroll position. The browser's own restoring comes before the content.

let timer;

history.scrollRestoration = "manual";

/** Call while the screen still belongs to the address. */
export function saveScroll() {
  clearTimeout(timer);
  if (history.state?.scrolled !== scrollY) history.replaceState({ scrolled: scrollY }, "");
}

/** Browsers limit how often the history may be written, so wait for the scrolling to end. */
export function saveScrollSoon(isCurrent) {
  clearTimeout(timer);
  timer = setTimeout(() => isCurrent() && saveScroll(), 150);
}

/** Go to where this entry was left. Returns false for a new entry. */
export function restoreScroll() {
  if (history.state) scrollTo(0, history.state.scrolled);
  return Boolean(history.state);
}
