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

export const offsetOf = (route) => Math.max(0, parseInt(route.offset) || 0);

/** The same view with some parameters changed. */
export function changed({ screen, ...parameters }, changes) {
  return href(screen, { ...parameters, ...changes });
}

/** Where choosing a document leads: to its reasons or, while a partner is sought, to the pair's. */
export function choosing(route, id) {
  const pair = route.pick && route.id !== id;
  return changed(route, pair ? { other: id, pick: "" } : { id, other: "", pick: "" });
}
