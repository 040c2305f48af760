// What the parts of the Admin view share: addresses, lists and details.

import { api } from "./api.js";
import { address, button, el, factList, fill, grouped, table } from "./dom.js";
import { textBox } from "./options.js";
import { stayAt } from "./place.js";

const MOST_ROWS = 200;

export const route = (...names) => `admin/${names.map(encodeURIComponent).join("/")}`;
export const listOf = async (what, signal) => (await api(route(what), { signal }))[what];

export const adminAddress = (part, more = {}) => address({ view: "admin", part, ...more });
export const itemLink = (part, item, text = item) =>
  el("a", { href: adminAddress(part, { item }), "data-key": `${part} ${item}` }, text);

// A button that has the focus again after the view is redrawn.
export const action = (label, onclick, more = {}) =>
  button(label, onclick, { "data-key": more["aria-label"] ?? label, ...more });

export const chip = (text, kind = text) => el("span", { class: `chip ${kind}` }, text);
export const muted = (text) => el("span", { class: "muted" }, text);

export function missing(what) {
  const remedy = "It may have been removed. The list has those that there are.";
  return Object.assign(new Error(`There is no such ${what}.`), { remedy });
}

// Puts `fresh` in the place of `shown` only if they differ, which spares a selection or the focus.
export function renew(shown, fresh) {
  if (shown.isEqualNode(fresh)) return shown;
  shown.replaceWith(fresh);
  return fresh;
}

/**
 * A table with a filter. `update` may be called at any time: it touches only the cells that have
 * changed, so it neither takes the focus nor swallows a click.
 */
export function itemList(page, { label, headings, keyOf, textOf, cellsOf, create, empty }) {
  const node = table(label, headings, []);
  const [body] = node.tBodies;
  const [card, note] = [el("div", { class: "card items" }, node), el("p", { class: "more muted" })];
  const box = textBox({
    type: "search",
    "aria-label": "Filter",
    placeholder: "Filter",
    value: page.parameters.get("filter"),
    oninput() {
      page.parameters.set("filter", box.value);
      stayAt(`?${page.parameters}`);
      update(items);
    },
  });
  const rows = new Map();
  let items = [];

  function update(latest) {
    items = latest;
    const wanted = box.value.trim().toLowerCase();
    const found = items.filter((item) => textOf(item).join(" ").toLowerCase().includes(wanted));
    const shown = found.slice(0, MOST_ROWS);
    const keys = new Set(shown.map(keyOf));
    for (const [key, row] of rows) if (!keys.has(key) && rows.delete(key)) row.remove();
    const fresh = [...table(label, headings, shown.map(cellsOf)).tBodies[0].rows];
    for (const [index, item] of shown.entries()) {
      const row = rows.get(keyOf(item));
      if (row) for (const [n, cell] of [...fresh[index].cells].entries()) renew(row.cells[n], cell);
      else rows.set(keyOf(item), body.insertBefore(fresh[index], body.rows[index] ?? null));
    }
    card.hidden = !found.length;
    fill(
      note,
      !found.length && (items.length ? "Nothing matches the filter." : empty),
      found.length > MOST_ROWS &&
        `These are ${MOST_ROWS} of ${grouped(found.length)}. Filter to see the rest.`,
    );
  }

  const summary = el("span", { class: "muted tally" });
  const tools = el("div", { class: "heading" }, box, summary, create);
  return { nodes: [tools, card, note], summary, update };
}

export const detailHeading = (title, ...actions) =>
  el(
    "div",
    { class: "heading" },
    el("h2", { class: "item" }, title),
    el("div", { class: "buttons" }, actions),
  );

export const factCard = (facts, ...more) =>
  el("section", { class: "card detail" }, more, factList(facts));

export const section = (title, tool, headings, rows, empty) =>
  el(
    "section",
    { class: "card" },
    el("div", { class: "file section" }, el("h3", {}, title), tool),
    rows.length ? table(title, headings, rows) : el("p", { class: "muted none" }, empty),
  );
