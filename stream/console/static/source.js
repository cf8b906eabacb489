// Where the answers come from: the server, or a report's own copy of them.

import { embedded } from "./embedded.js";
import { query } from "./routes.js";

const PATIENCE = 60_000;
const answers = document.getElementById("answers");

export const live = answers === null;

/** Resolves to an answer, or rejects with `status`, `message` and perhaps `suggestions`, or the `judgements` in the way. */
export const ask = live ? (path, parameters = {}) => call(path + query(parameters)) : embedded(JSON.parse(answers.text));

export function send(path, body) {
  return call(path, { method: "POST", body: JSON.stringify(body) }, { "Content-Type": "application/json" });
}

/** A plain link would not carry the token. */
export async function download(path, parameters) {
  const url = URL.createObjectURL(await call(path + query(parameters), { signal: null }, {}, "blob"));
  Object.assign(document.createElement("a"), { href: url, download: path }).click();
  setTimeout(() => URL.revokeObjectURL(url), PATIENCE);
}

async function call(path, options = {}, headers = {}, kind = "json") {
  const token = sessionStorage.getItem("token");
  if (token) headers.Authorization = `Bearer ${token}`;
  let response;
  try {
    response = await fetch(`api/${path}`, { signal: AbortSignal.timeout(PATIENCE), ...options, headers });
    if (response.ok) return await response[kind]();
  } catch {
    throw { status: 503, message: "The console does not answer." };
  }
  const body = await response.json().catch(() => ({}));
  const said = typeof body.detail === "string" ? body.detail : `The console answered ${response.status}.`;
  throw { ...body, status: response.status, message: body.document_gone ? "That document is no longer stored under this name." : said };
}
