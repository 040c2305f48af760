// Hits, grouped by bead or document; and ranked results, which are never mixed with them.

import { address, citation, copyButton, counted, el, marked, notice } from "./dom.js";

export const documentAddress = (uri, line) => address({ view: "document", uri, ...(line && { line }) });

export function hitList(results) {
  const node = el("div");
  const beads = new Map();
  const documents = new Map();

  function card(result) {
    const { bead } = result;
    if (!bead) return node.appendChild(el("section", { class: "card" }));
    const key = `${result.vault} ${bead.guid}`;
    if (!beads.has(key)) {
      const title = el("h2", { class: "bead" }, bead.slug, el("span", { class: "muted" }, ` (${bead.guid.slice(0, 8)}) · ${result.vault}`));
      beads.set(key, node.appendChild(el("section", { class: "card" }, title)));
    }
    return beads.get(key);
  }

  // Returns the link of the first new hit.
  function add(page) {
    let first;
    for (const result of page) {
      if (!documents.has(result.uri)) {
        const shown = { lines: el("div", { class: "lines" }), last: 0 };
        card(result).append(heading(result), shown.lines);
        documents.set(result.uri, shown);
      }
      const link = addLines(documents.get(result.uri), result);
      first ??= link;
    }
    return first;
  }

  add(results);
  return { node, add };
}

function heading(result) {
  const { bead } = result;
  return el("div", { class: "file" },
    el(bead ? "h3" : "h2", {},
      !bead && el("span", { class: "muted" }, `${result.vault} / `),
      el("a", { href: documentAddress(result.uri) }, bead ? bead.label : result.path)),
    el("span", { class: "muted title" }, !result.path.endsWith(result.title) && result.title),
    el("span", { class: "muted count" }, counted(result.total_matches, "line")),
    copyButton("Copy URI", result.uri));
}

function addLines(shown, result) {
  const rows = new Map(result.matches.flatMap((match) => match.context ?? []).map((row) => [row.line, row]));
  for (const match of result.matches) rows.set(match.line, match);
  let first;
  for (const row of [...rows.values()].sort((a, b) => a.line - b.line)) {
    // The last page may have shown this hit as context.
    if (row.line <= shown.last && !row.spans) continue;
    if (row.line <= shown.last) shown.lines.lastChild.remove();
    const gap = shown.last && row.line > shown.last + 1 ? " gap" : "";
    const number = row.spans
      ? el("a", { class: "number", href: documentAddress(result.uri, row.line), title: row.section || null }, `${row.line}`)
      : el("span", { class: "number" }, `${row.line}`);
    shown.lines.append(el("div", { class: `line ${row.spans ? "hit" : "context"}${gap}` },
      number,
      el("code", {}, row.spans ? marked(row.text, row.spans) : row.text),
      row.spans && copyButton("Cite", citation(result, row.line, row.text), `Cite line ${row.line}`)));
    if (row.spans) first ??= number;
    shown.last = row.line;
  }
  return first;
}

export function rankedList({ results, corrections = {} }) {
  if (!results.length) return notice("hint", "No document is close to those words either.");
  const mended = Object.entries(corrections).map(([typed, word]) => ` Reading ${typed} as ${word}.`);
  return el("section", { class: "card ranked" },
    el("h2", { class: "bead" }, "Ranked results", el("span", { class: "muted" }, " · not exact matches.", mended)),
    el("ol", {}, results.map((result) => el("li", {},
      el("a", { href: documentAddress(result.uri, result.line) }, result.title),
      el("span", { class: "muted" }, ` ${result.vault} / ${result.path}`),
      el("code", {}, result.text.trim())))));
}
