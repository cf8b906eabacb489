// Numbers and times in words.

export const number = (value) => value.toLocaleString("en");

export function count(value, one, many = `${one}s`) {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export const people = (value) => count(value, "person", "people");

/** Only a judgement makes anything certain, so nothing else is rounded up to it. */
export const percent = (share) => `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;

export function score(value) {
  return value === null ? "∞" : String(Number(value.toPrecision(3)));
}

export function bytes(value) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), units.length - 1);
  return `${Number((value / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

export function ago(milliseconds) {
  const seconds = (Date.now() - milliseconds) / 1000;
  const [unit, length] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, n]) => seconds >= n) ?? [];
  return unit ? `${count(Math.floor(seconds / length), unit)} ago` : "just now";
}

const REGIONS = new Intl.DisplayNames("en", { type: "region" });

export const country = (text) => (/^[A-Z]{2}$/.test(text) ? REGIONS.of(text) : text);

export const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const isDoubtful = ({ confidence }) => confidence !== null && confidence < 0.7;
