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
