// Start the page, and route its events. A screen's elements have no listeners of their own, so any can be reused.

import { act } from "./actions.js";
import { graphKeys } from "./graph.js";
import { reviewKeys } from "./review.js";
import { changed, currentRoute, href } from "./routes.js";
import { isCurrent, refresh } from "./screen.js";
import { saveScroll, saveScrollSoon } from "./scrolling.js";
import { live } from "./source.js";

const root = document.documentElement;
const box = document.querySelector("#search input");
let typing;

function find() {
  clearTimeout(typing);
  const target = box.value.trim() ? href("search", { text: box.value }) : href("");
  if (currentRoute().screen === "search") location.replace(target);
  else location.assign(target);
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

addEventListener("corrected", () => refresh());

addEventListener("scroll", () => saveScrollSoon(isCurrent));

addEventListener("click", ({ target }) => {
  if (target.closest("a") && isCurrent()) saveScroll();
  if (target.closest("#theme")) switchTheme();
  if (target.closest("#skip")) document.getElementById("main").focus();
  if (target.closest("[data-action]")) act(target.closest("[data-action]"));
});

addEventListener("input", ({ target }) => {
  if (target === box) {
    clearTimeout(typing);
    typing = setTimeout(find, 150);
  }
});

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  if (event.target.id === "sign-in") sessionStorage.setItem("token", event.target.token.value.trim());
  else if (event.target.id === "describe") location.assign(changed(currentRoute(), Object.fromEntries(new FormData(event.target))));
  else find();
  refresh("td a");
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, dialog")) return;
  if (event.key === "/") {
    event.preventDefault();
    box.select();
    box.focus();
  }
  if (event.key === "Escape") document.getElementById("close")?.click();
  graphKeys(event);
  reviewKeys(event);
});

if (live && localStorage.getItem("theme")) root.dataset.theme = localStorage.getItem("theme");
if (!live) document.querySelector("[data-live]").remove();
box.value = currentRoute().text ?? "";
refresh();
