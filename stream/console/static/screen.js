// Show the screen that the address names, keep it up to date, and say when that fails.

import { alerts } from "./alerts.js";
import { cluster } from "./cluster.js";
import { h, update } from "./dom.js";
import { judgements } from "./judgements.js";
import { name } from "./name.js";
import { names, search } from "./names.js";
import { overview, rejected } from "./overview.js";
import { empty, nameLink, prose } from "./parts.js";
import { person } from "./person.js";
import { review } from "./review.js";
import { currentRoute, restoreScroll } from "./routes.js";
import { ask, live } from "./source.js";
import { watch, watches } from "./watches.js";

const SCREENS = new Map(Object.entries({ name, names, cluster, person, review, judgements, search, ...(live && { alerts, rejected, watch, watches }) }));
const PAUSE = 1000;
const STALLED = { status: 504, message: "There has been no answer for some seconds. Redis or Kafka may be hanging." };
const STALL = 4000;
const main = document.getElementById("main");
const pulse = document.getElementById("pulse");
const outage = document.getElementById("outage");

let shown = {};
let turn = 0;
let timer;
let wanted;

export const isCurrent = () => shown.hash === location.hash;

function screenOf(route) {
  const screen = SCREENS.get(route.screen) ?? overview;
  return screen.needs?.some((key) => !route[key]) ? names : screen;
}

/** Load and draw, then focus what a selector names. Of several calls that overlap, the last one wins. */
export async function refresh(selector) {
  wanted = selector ?? wanted;
  const [mine, hash, route] = [++turn, location.hash, currentRoute()];
  const screen = screenOf(route);
  const started = Date.now();
  const before = isCurrent() ? shown.data : undefined;
  clearTimeout(timer);
  if (!isCurrent()) main.ariaBusy = "true";
  timer = setTimeout(stall, STALL);
  const { data = before, error } = await screen.load(route, before, shown.route).then((data) => ({ data }), (error) => ({ error }));
  if (mine !== turn) return;
  clearTimeout(timer);
  // Through an outage the last answer stays, marked as old.
  const lost = error && !(error.status >= 500 && before);
  const earlier = shown;
  shown = { hash, route, screen, error, data: lost ? undefined : data };
  redraw();
  if (earlier.hash !== hash) arrive(earlier.route ?? {}, route);
  if (wanted) main.querySelector(wanted)?.focus();
  wanted = null;
  // A screen that reads whole names takes a small, fixed share of the servers' time.
  const rest = screen.costly && !error ? 10 * (Date.now() - started) : 0;
  if (live && error?.status !== 401) timer = setTimeout(poll, Math.max(screen.pause ?? PAUSE, rest));
}

function poll() {
  if (document.hidden) timer = setTimeout(poll, PAUSE);
  else refresh();
}

function stall() {
  if (!isCurrent()) return showPulse(STALLED);
  shown.error ??= STALLED;
  redraw();
}

/** Draw the last answer again. */
export function redraw() {
  const { route, screen, data, error } = shown;
  const focused = document.activeElement;
  const key = JSON.stringify([route.screen, route.name, route.cluster, route.watch, route.person]);
  update(main, [h("div", { "data-key": key }, data ? screen.draw(data, route, Boolean(error)) : trouble(error))]);
  main.ariaBusy = null;
  document.title = `${screen.title(route, data)} · namedis`;
  showPulse(error, Boolean(data));
  for (const link of document.querySelectorAll("[data-screen]")) link.ariaCurrent = link.dataset.screen === route.screen ? "page" : null;
  if (document.activeElement === document.body && focused !== document.body) (focused.isConnected ? focused : main).focus({ preventScroll: true });
}

function arrive(earlier, route) {
  const differs = (...keys) => keys.some((key) => earlier[key] !== route[key]);
  if (!restoreScroll() && differs("screen", "name", "cluster", "offset", "after", "batch", "reason", "watch", "person")) {
    scrollTo(0, 0);
    main.querySelector(".full [aria-current]")?.scrollIntoView({ block: "center" });
  }
  if (differs("id", "other")) reveal(earlier.id, route);
}

/** The focus follows the reasons when they open, and returns to their document when they close. */
function reveal(earlier, route) {
  const rows = [...main.querySelectorAll(".documents > li")];
  const target = route.id ? main.querySelector(".why") : rows.find((row) => row.dataset.key === earlier)?.querySelector("a");
  if (!document.activeElement.closest(".node")) target?.focus({ preventScroll: true });
}

/** `outdated` says that an old answer is on the screen in spite of the error. */
function showPulse(error, outdated) {
  const word = !live ? "Report" : error?.status === 504 ? "Waiting" : error?.status >= 500 ? "Offline" : error?.status === 401 ? "Locked" : "Live";
  if (pulse.textContent !== word) pulse.textContent = word;
  pulse.className = `pulse ${word.toLowerCase()}`;
  update(outage, error && outdated ? [h("p.bad", h("b", "This may be out of date. "), prose(error.message))] : []);
}

function trouble({ status, message, suggestions = [] }) {
  if (status === 401) return signIn();
  return [
    empty(status === 404 ? "Not found" : "That did not work", status === 404 ? message : prose(message)),
    suggestions.length > 0 && h("ul.suggestions", { "aria-label": "Names like it" }, suggestions.map((name) => h("li", nameLink(name)))),
  ];
}

function signIn() {
  return h("form.panel.sign-in", { id: "sign-in" },
    h("h1", "Sign in"),
    h("label", { for: "token" }, "Enter this console's token, the value of ", h("code", "NAMEDIS_CONSOLE_TOKEN"), "."),
    h("input", { id: "token", type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "current-password" }),
    sessionStorage.getItem("token") && h("p.tag.bad", { role: "alert" }, "That is not the token."),
    h("button.button", "Sign in"));
}
