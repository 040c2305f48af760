// Building the page. Text only ever becomes text nodes; the security policy forbids anything else.

import { causeOf, remedyOf, worded } from "./wording.js";

const [BRIEF, ROWS_AT_ONCE] = [60, 200];
const TIME_UNITS = Object.entries({ second: 1, minute: 60, hour: 3600, day: 86400 });
const BYTE_UNITS = Object.entries({ bytes: 1, kB: 1e3, MB: 1e6, GB: 1e9 });

/**
 * Makes an element. An attribute named `on…` is a listener, and a false or null one is left out.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// Replaces a node's children. Lists are flattened, and falsy children are left out.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

export const button = (label, onclick, more = {}) =>
  el("button", { type: "button", onclick, ...more }, label);

export const grouped = (number) => number.toLocaleString("en");

export function counted(number, noun) {
  const plural = noun.endsWith("h") ? `${noun}es` : `${noun}s`;
  return `${grouped(number)} ${number === 1 ? noun : plural}`;
}

// "3 of 5 matches", or "5 matches" if that is all of them.
export const someOf = (some, all, noun) =>
  `${some < all ? `${grouped(some)} of ` : ""}${counted(all, noun)}`;

// The start of a text, on one line.
export function brief(text) {
  const characters = Array.from(text.replaceAll("\n", "⏎"));
  return characters.slice(0, BRIEF).join("") + (characters.length > BRIEF ? "…" : "") || "∅";
}

// "a, b and 3 more"
export function listed(names, most = 10) {
  const rest = names.length > most ? ` and ${grouped(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + rest;
}

export const when = (time) =>
  time ? new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "never";

export const address = (parameters) => `?${new URLSearchParams(parameters)}`;

// Spans count code points, as the server does; a string's own indexes count UTF-16 units.
export function marked(text, spans) {
  if (!spans.length) return text;
  const characters = Array.from(text);
  const parts = [];
  let position = 0;
  for (const [start, end] of spans) {
    parts.push(characters.slice(position, start).join(""));
    if (end > start) parts.push(el("mark", {}, characters.slice(start, end).join("")));
    position = end;
  }
  return [...parts, characters.slice(position).join("")];
}

export const notice = (kind, ...children) =>
  el("div", { class: `notice ${kind}`, role: kind === "error" ? "alert" : null }, children);

// It appears only after a moment, so that a quick view does not flash.
export const loading = (text = "Loading…") =>
  el("p", { class: "loading muted", role: "status" }, el("span", { class: "running" }, text));

// Links between the parts of a view. Each entry has a label, an address, and whether it is open.
export const tabs = (label, entries) =>
  el(
    "nav",
    { "aria-label": label, class: "parts" },
    entries.map(([text, href, isOpen]) =>
      el("a", { href, "aria-current": isOpen && "page" }, text),
    ),
  );

export const failure = (error, ...more) =>
  notice("error", el("strong", {}, causeOf(error)), " ", remedyOf(error), " ", more);

export const warnings = (reply) => worded(reply, "warnings").map((text) => notice("warning", text));

// A reply's hint about hits that wrap across lines. Its other hints are about paging.
export function missedByWrapping(reply) {
  const codes = ["phrase_finds_more", "wrapped_hits_uncounted"];
  const notices = reply.notices?.filter(({ code }) => codes.includes(code));
  return worded({ notices }, "hint").map((text) => notice("hint", text));
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

export function table(label, headings, rows) {
  const head = el(
    "tr",
    {},
    headings.map((text) => el("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    el(
      "tr",
      {},
      cells.map((cell, n) => el("td", { "data-label": headings[n] }, cell)),
    ),
  );
  return el("table", { "aria-label": label }, el("thead", {}, head), el("tbody", {}, body));
}

// A table of any number of items, which draws a few hundred more at each press of a button.
export function longTable(label, headings, items, cellsOf) {
  const [node, footer] = [table(label, headings, []), el("div", { class: "more" })];
  const [body] = node.tBodies;

  function showMore() {
    const next = items.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(cellsOf);
    body.append(...table(label, headings, next).tBodies[0].rows);
    const rest = items.length - body.rows.length;
    fill(footer, rest > 0 && button(`Show more (${grouped(rest)} left)`, showMore));
  }

  showMore();
  return [node, footer];
}

// Labelled values. One that is false, null or empty is left out.
export const factList = (facts) =>
  el(
    "dl",
    { class: "facts" },
    Object.entries(facts).map(
      ([name, value]) => value && el("div", {}, el("dt", {}, name), el("dd", {}, value)),
    ),
  );

export function inBytes(bytes) {
  const [unit, size] = BYTE_UNITS.findLast(([, size]) => bytes >= size) ?? BYTE_UNITS[0];
  return `${(bytes / size).toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
}

// In the largest unit that says it exactly.
export function inSeconds(seconds) {
  const [unit, size] = TIME_UNITS.findLast(([, size]) => seconds % size === 0) ?? TIME_UNITS[0];
  return counted(seconds / size, unit);
}

let toastTimer;
export function toast(text) {
  const node = document.getElementById("toast");
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.textContent = ""), 2500);
}

export function copyButton(label, text, name = label) {
  return button(
    label,
    async () => {
      try {
        await navigator.clipboard.writeText(text);
        toast("Copied.");
      } catch {
        prompt("Copy this:", text); // There is no clipboard over plain HTTP.
      }
    },
    { class: "quiet", "aria-label": name },
  );
}
