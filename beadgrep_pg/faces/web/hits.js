// Hits, grouped by bead or document; and ranked results, which are never mixed with them.

import { documentAddress } from "./documents.js";
import { citation, copyButton, counted, el, marked, notice, someOf } from "./dom.js";
import { fromAddress, toAddress } from "./options.js";

// FNV-1a of a line's start: enough to find the line again after its document has changed.
export const checksum = (text) =>
  Array.from(text.slice(0, 200))
    .reduce((sum, char) => Math.imul(sum ^ char.codePointAt(0), 16777619) >>> 0, 2166136261)
    .toString(36);

// Ranked search goes by stems, so a word is marked whatever its ending.
export function wordSpans(text, words) {
  if (!words.length) return [];
  const fold = (word) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const stems = words.map((word) => fold(word).replace(/(?<=...)(ing|ed|ies|es|[sey])$/, ""));
  const isWanted = (word) =>
    stems.some((stem) =>
      stem.length < 4
        ? new RegExp(`^${stem.replace(/\W/g, "\\$&")}(e?s|e|ed|ing|y|ies)?$`).test(word)
        : word.startsWith(stem),
    );
  const spans = [];
  let at = 0;
  for (const [n, piece] of text.split(/([\p{L}\p{N}\p{M}]+)/u).entries()) {
    const end = at + Array.from(piece).length;
    if (n % 2 && isWanted(fold(piece))) spans.push([at, end]);
    at = end;
  }
  return spans;
}

export function hitList(query) {
  const matching = {
    pattern: query.pattern,
    ...fromAddress(toAddress(query), "main", "more"),
    ...(query.at && { at: query.at }),
  };
  const node = el("div");
  const beads = new Map();
  const documents = new Map();

  function card(result) {
    const { bead } = result;
    if (!bead) return node.appendChild(el("section", { class: "card" }));
    const key = `${result.vault} ${bead.guid}`;
    if (!beads.has(key)) {
      const title = el(
        "h2",
        { class: "bead" },
        bead.slug,
        el("span", { class: "muted" }, ` (${bead.guid.slice(0, 8)}) · ${result.vault}`),
      );
      beads.set(key, node.appendChild(el("section", { class: "card" }, title)));
    }
    return beads.get(key);
  }

  // Returns the first new hit's link, and whether a document that continues from the last page
  // has changed in between.
  function add(page) {
    let link, hasChanged;
    for (const result of page) {
      if (!documents.has(result.uri)) {
        const shown = { lines: el("div", { class: "lines" }), last: 0, hash: result.content_hash };
        card(result).append(heading(result, matching), shown.lines);
        documents.set(result.uri, shown);
      }
      hasChanged ||= documents.get(result.uri).hash !== result.content_hash;
      const first = addLines(documents.get(result.uri), result, matching);
      link ??= first;
    }
    return { link, hasChanged };
  }

  return { node, add };
}

function heading(result, matching) {
  const { bead } = result;
  return el(
    "div",
    { class: "file" },
    el(
      bead ? "h3" : "h2",
      {},
      !bead && el("span", { class: "muted" }, `${result.vault} / `),
      el("a", { href: documentAddress(result.uri, matching) }, bead ? bead.label : result.path),
    ),
    el("span", { class: "muted title" }, !result.path.endsWith(result.title) && result.title),
    el("span", { class: "muted count" }, counted(result.total_matches, "line")),
    copyButton("Copy URI", result.uri),
  );
}

function addLines(shown, result, matching) {
  const rows = new Map(
    result.matches.flatMap((match) => match.context ?? []).map((row) => [row.line, row]),
  );
  for (const match of result.matches) rows.set(match.line, match);
  let first;
  for (const row of [...rows.values()].sort((a, b) => a.line - b.line)) {
    // The last page may have shown this hit as context.
    if (row.line <= shown.last && !row.spans) continue;
    if (row.line <= shown.last) shown.lines.lastChild.remove();
    const gap = shown.last && row.line > shown.last + 1 ? " gap" : "";
    const number = row.spans
      ? el(
          "a",
          {
            class: "number",
            href: documentAddress(result.uri, {
              line: row.line,
              sum: checksum(row.text),
              ...matching,
            }),
            "data-key": `${result.uri} ${row.line}`,
            title: row.section || null,
          },
          `${row.line}`,
        )
      : el("span", { class: "number" }, `${row.line}`);
    shown.lines.append(
      el(
        "div",
        { class: `line ${row.spans ? "hit" : "context"}${gap}` },
        number,
        el("code", {}, row.spans ? marked(row.text, row.spans) : row.text),
        "commit" in row &&
          el(
            "span",
            { class: "muted blame", title: row.commit },
            row.commit ? `${row.author}, ${row.date.slice(0, 10)}` : "uncommitted",
          ),
        row.spans &&
          copyButton(
            "Cite",
            citation(result, row.line, row.text, row.spans),
            `Cite line ${row.line}`,
          ),
      ),
    );
    if (row.spans) first ??= number;
    shown.last = row.line;
  }
  return first;
}

export function rankedList({ query, total, results, corrections = {} }, at) {
  if (!results.length) return notice("hint", "No document is close to those words either.");
  const corrected = Object.entries(corrections).map(
    ([typed, word]) => ` Reading ${typed} as ${word}.`,
  );
  const words = [...(query.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []), ...Object.values(corrections)];
  const count = someOf(results.length, total, "document");
  const lit = (text) => marked(text, wordSpans(text, words));
  return el(
    "section",
    { class: "card ranked" },
    el(
      "h2",
      { class: "bead" },
      "Ranked results",
      el("span", { class: "muted" }, ` · ${count} · not exact matches.`, corrected),
    ),
    el(
      "ol",
      {},
      results.map((result) =>
        el(
          "li",
          {},
          el(
            "a",
            {
              href: documentAddress(result.uri, {
                line: result.line,
                sum: checksum(result.text),
                words,
                ...(at && { at }),
              }),
              "data-key": result.uri,
            },
            lit(result.title),
          ),
          el("span", { class: "muted" }, ` ${result.vault} / ${result.path}`),
          el("code", {}, lit(result.text.trim())),
        ),
      ),
    ),
  );
}
