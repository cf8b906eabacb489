// What stands in for a screen that cannot be shown, and the sign that says whether one is live.

import { h, update } from "./dom.js";
import { empty, nameLink, prose } from "./parts.js";
import { live } from "./source.js";

const pulse = document.getElementById("pulse");
const outage = document.getElementById("outage");

/** `outdated` says that an old answer is on the screen in spite of the error. */
export function showPulse(error, outdated) {
  const word = !live ? "Report" : error?.status === 504 ? "Waiting" : error?.status >= 500 ? "Offline" : error?.status === 401 ? "Locked" : "Live";
  if (pulse.textContent !== word) pulse.textContent = word;
  pulse.className = `pulse ${word.toLowerCase()}`;
  update(outage, error && outdated ? [h("p.bad", h("b", "This may be out of date. "), prose(error.message))] : []);
}

export function trouble({ status, message, suggestions = [] }) {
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
