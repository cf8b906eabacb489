// Start the page, and route its events. A screen's elements have no listeners of their own, so any can be reused.

import { exportAlerts, showNewAlerts } from "./alerts.js";
import { judge, judgeJoin, undo } from "./correct.js";
import { annotate, decide, introduce, retryDecisions, undoDecision } from "./decide.js";
import { graphKeys } from "./graph.js";
import { refused } from "./judgements.js";
import { deselect, merge, move, removePerson, removeSelected, select, separate } from "./moves.js";
import { nextCalls, skip } from "./review.js";
import { changed, currentRoute, href, saveScroll, saveScrollSoon } from "./routes.js";
import { isCurrent, redraw, refresh } from "./screen.js";
import { live } from "./source.js";
import { editWatch, judgeWatch, tieToWatch, unwatch } from "./watches.js";

/** A button names one of these in `data-action`, and its argument in `data-given`. */
const ACTIONS = {
  annotate, decide, deselect, editWatch, exportAlerts, introduce, judge, judgeJoin, judgeWatch, merge, move, nextCalls, removePerson,
  removeSelected, retryDecisions, select, separate, showNewAlerts, skip, tieToWatch, undo, undoDecision, unwatch,
};

const root = document.documentElement;
const main = document.getElementById("main");
const box = document.querySelector("#search input");
let typing;
let busy = false;

/** One at a time, and never from a screen that is about to be replaced. */
async function act(button) {
  if (busy || (main.contains(button) && !isCurrent())) return;
  busy = true;
  try {
    await ACTIONS[button.dataset.action](JSON.parse(button.dataset.given));
  } catch (error) {
    if (!error.status) throw error;
    refused(error);
  } finally {
    busy = false;
  }
  redraw();
}

function find() {
  const target = box.value.trim() ? href("search", { text: box.value }) : href("");
  if (currentRoute().screen === "search") location.replace(target);
  else location.assign(target);
}

/** A form of the class `filter` is its screen's address, and a change starts from the first page. */
const filtered = (form) => changed(currentRoute(), { after: "", offset: "", ...Object.fromEntries(new FormData(form)) });

/** J and K move among a screen's rows. Another letter presses the button that has it as its shortcut, in the row or marked `data-anywhere`. */
function rowKeys(event) {
  const rows = [...main.querySelectorAll("[data-row]")];
  const here = event.target.closest("[data-row]");
  const letter = event.key.toUpperCase();
  if (letter === "J" || letter === "K") {
    rows[here ? rows.indexOf(here) + (letter === "J" ? 1 : -1) : 0]?.focus();
  } else if (/^[A-Z]$/.test(letter) && !event.repeat) {
    const shortcut = `[aria-keyshortcuts=${letter}]`;
    const button = here?.querySelector(shortcut) ?? main.querySelector(`${shortcut}[data-anywhere]`);
    if (!button) return;
    event.preventDefault();
    here?.focus({ preventScroll: true });
    button.click();
  }
}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  if (live) localStorage.setItem("theme", root.dataset.theme);
}

addEventListener("hashchange", () => {
  if (document.activeElement !== box) box.value = currentRoute().text ?? "";
  refresh();
});

addEventListener("corrected", ({ detail }) => refresh(detail));

addEventListener("scroll", () => saveScrollSoon(isCurrent));

addEventListener("click", ({ target }) => {
  if (target.closest("a") && isCurrent()) saveScroll();
  if (target.closest("dialog a[href^='#']")) target.closest("dialog").close();
  if (target.closest("#theme")) switchTheme();
  if (target.closest("#skip")) main.focus();
  if (target.closest("[data-action]")) act(target.closest("[data-action]"));
});

addEventListener("input", ({ target }) => {
  const form = target.closest("form.filter");
  if (target !== box && !form) return;
  clearTimeout(typing);
  typing = setTimeout(form ? () => form.isConnected && location.replace(filtered(form)) : find, target.type === "search" ? 150 : 0);
});

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  clearTimeout(typing);
  if (event.target.id === "sign-in") sessionStorage.setItem("token", event.target.token.value.trim());
  else if (event.target.id === "search") find();
  else location.assign(filtered(event.target));
  refresh("td a, a.watch, [data-row]");
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  if (event.key === "/") {
    event.preventDefault();
    box.select();
    box.focus();
  }
  if (event.key === "Escape") document.getElementById("close")?.click();
  if (!isCurrent()) return;
  graphKeys(event);
  rowKeys(event);
});

if (live && localStorage.getItem("theme")) root.dataset.theme = localStorage.getItem("theme");
if (!live) document.querySelectorAll("[data-live]").forEach((link) => link.remove());
box.value = currentRoute().text ?? "";
refresh();
